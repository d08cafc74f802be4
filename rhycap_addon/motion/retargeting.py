"""A clip as any hierarchy of bones must play it.

Each role is a *node* that turns about its joint, carrying the nodes below it. Twist bones add
nodes of their own. A bone that follows one node while hanging from another plays the motion of
the first as seen from the second. Here every rotation is from the rest pose, in character axes,
and the node "" is the world.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from . import roles, rotations
from .arrays import Array, length, unit
from .curves import Curve, eased
from .fitting import SHORTEST_SPAN_S, Sampler, fit
from .skeleton import Frame, Skeleton

_LEVER_M = 0.8  # from a quaternion's tolerance to a place's
_SAME_PLACE_M = 1e-5
_ORIGIN_M, _START_S = np.zeros(3), np.zeros(1)

Link = tuple[str, str]  # a node, and the one that it is seen from
_Nodes = tuple[str, ...]
_Path = tuple[_Nodes, _Nodes]


class Twist(NamedTuple):
    """A node that turns about `axis` by a share of a forearm's spin."""

    parent: str
    forearm: str
    axis: Array
    share: float


def _wrist(forearm: str) -> str:
    return roles.arm(forearm[-1])[2]


@dataclass(frozen=True)
class Motion:
    skeleton: Skeleton
    twists: Mapping[str, Twist]
    turns: Mapping[str, Curve]  # by role, against the parent role; one that is absent is at rest
    hips_m: Curve | None  # in character space
    tolerance: float  # as a clip's

    def moves(self, node: str, seen_from: str) -> bool:
        """Whether the clip has a say in how the one lies against the other."""
        up, down = self._path(node, seen_from)
        return bool(self._sources(up + down))

    def turned(self, links: Iterable[Link]) -> dict[Link, Curve]:
        """How each link's node turns, as it is seen."""
        curves: dict[Link, Curve] = {}
        parts: dict[Link, tuple[_Path, Array]] = {}
        for link in dict.fromkeys(links):
            up, down = self._path(*link)
            if (own := self._given(up, down)) is not None:
                curves[link] = own
                continue
            # Joints that hold still at either end only multiply the rest, which is exact.
            first, last = self._moving_part(down)
            first = 0 if up else first
            before, after = self._held(down[:first]), self._held(down[last:])
            if up or first < last:
                parts[link] = (up, down[first:last]), rotations.sandwich(before, after)
            else:
                curves[link] = _still(after, self._sources(down))
        products = self._products([path for path, _ in parts.values()])
        return curves | {link: products[path].mapped(ends) for link, (path, ends) in parts.items()}

    def places(self, points_m: Mapping[Link, Mapping[str, Array]]) -> dict[str, Curve]:
        """Where named points are seen, which lie so at rest and move with a link's node."""
        curves: dict[str, Curve] = {}
        together: dict[_Path, dict[str, Array]] = defaultdict(dict)
        for link, own_m in points_m.items():
            up, down = self._path(*link)
            rest_m, sources = np.array(list(own_m.values())), self._sources(up + down)
            if down and np.abs(rest_m - self._pivot_m(down[-1])).max() < _SAME_PLACE_M:
                if down == ("hips",) and self.hips_m is not None:
                    curves |= dict.fromkeys(own_m, self.hips_m)
                    continue
                down = down[:-1]  # It does not move its own joint.
            last = self._moving_part(down)[1]
            held_m = self._carried(down[last:], self._first_turn, _START_S).point(rest_m)
            if up or last:
                together[up, down[:last]].update(zip(own_m, held_m, strict=True))
            else:
                curves.update(zip(own_m, (_still(at_m, sources) for at_m in held_m), strict=True))
        for path, own_m in together.items():
            curves |= self._carried_points(*path, own_m)
        return curves

    def _given(self, up: _Nodes, down: _Nodes) -> Curve | None:
        return self.turns.get(down[0]) if not up and len(down) == 1 else None

    def _products(self, paths: list[_Path]) -> dict[_Path, Curve]:
        """Those that come of the same joints, such as a forearm's twists, are fitted together."""
        curves: dict[_Path, Curve] = {}
        together: dict[_Nodes, dict[str, _Path]] = defaultdict(dict)
        for up, down in paths:
            if (own := self._given(up, down)) is not None:
                curves[up, down] = own
            else:
                together[self._source_roles(up + down)][str((up, down))] = up, down
        for sources, named in together.items():

            def sample(times_s: Array, named: dict[str, _Path] = named) -> dict[str, Array]:
                turns = self._sampler(times_s)
                return {
                    name: rotations.multiply(
                        *(rotations.inverse(turns(node)) for node in up[::-1]), *map(turns, down)
                    )
                    for name, (up, down) in named.items()
                }

            fitted = _fitted(sample, self._sources(sources), dict.fromkeys(named, self.tolerance))
            curves |= {path: fitted[name] for name, path in named.items()}
        return curves

    def _carried_points(
        self, up: _Nodes, down: _Nodes, points_m: Mapping[str, Array]
    ) -> dict[str, Curve]:
        sources = self._sources(up + down)
        if self.hips_m is not None and "hips" in up + down:
            sources.append(self.hips_m)
        markers_m, weights = _markers(np.array(list(points_m.values())))

        def sample(times_s: Array) -> dict[str, Array]:
            turns = self._sampler(times_s)
            seen = self._carried(down, turns, times_s)
            if up:
                seer = self._carried(up, turns, times_s)
                back = rotations.inverse(seer.rotation)
                offset_m = rotations.rotate(back, seen.position_m - seer.position_m)
                seen = Frame(offset_m, rotations.multiply(back, seen.rotation))
            first_m, *others_m = markers_m
            arms_m = [rotations.rotate(seen.rotation, arm_m) for arm_m in others_m]
            return {"": np.hstack([seen.point(first_m), *arms_m])}

        # A point's error is a weighted sum of the markers' errors.
        tolerance_m = _LEVER_M * self.tolerance / length(weights).max()
        curve = _fitted(sample, sources, {"": tolerance_m})[""]
        mixes = (weights[:, :, None, None] * np.eye(3)).reshape(len(weights), -1, 3)
        return dict(zip(points_m, map(curve.mapped, mixes), strict=True))

    def _moving_part(self, nodes: _Nodes) -> tuple[int, int]:
        """From the first node that moves to just past the last."""
        moving = [index for index, node in enumerate(nodes) if self._is_moving(node)]
        return (moving[0], moving[-1] + 1) if moving else (0, 0)

    def _is_moving(self, node: str) -> bool:
        if node in self.twists or (node == "hips" and self.hips_m is not None):
            return True
        return node in self.turns and not self.turns[node].is_still

    def _first_turn(self, node: str) -> Array:
        return unit(self.turns[node].values[0]) if node in self.turns else rotations.IDENTITY

    def _held(self, nodes: _Nodes) -> Array:
        return rotations.multiply(rotations.IDENTITY, *map(self._first_turn, nodes))

    def _pivot_m(self, node: str) -> Array:
        role = _wrist(self.twists[node].forearm) if node in self.twists else node
        return self.skeleton.joints_m[role]

    def _carried(self, nodes: _Nodes, turns: Callable[[str], Array], times_s: Array) -> Frame:
        """The frame that takes rest points to where these nodes put them."""
        frame, last_m = Frame(_ORIGIN_M, rotations.IDENTITY), _ORIGIN_M
        for node in nodes:
            joint_m = placed_m = self._pivot_m(node)
            if node == "hips" and self.hips_m is not None:
                placed_m = self.hips_m.at(times_s)
            frame = frame.child(placed_m - last_m, unit(turns(node)))
            last_m = joint_m
        return Frame(frame.point(-last_m), frame.rotation)

    @cached_property
    def _lines(self) -> dict[str, _Nodes]:
        """By node, the nodes from the world to it, but for those that stay at rest."""
        lines = {"": (), "hips": ("hips",)}
        twist_parents = {node: twist.parent for node, twist in self.twists.items()}
        for node, parent in (roles.PARENTS | twist_parents).items():
            turns = node in self.turns or node in self.twists
            lines[node] = (*lines[parent], node) if turns else lines[parent]
        return lines

    def _path(self, node: str, seen_from: str) -> _Path:
        """The nodes from these two's common ancestor to `seen_from`, and to `node`."""
        up, down = self._lines[seen_from], self._lines[node]
        shared = len(set(up).intersection(down))
        return up[shared:], down[shared:]

    def _source_roles(self, nodes: _Nodes) -> _Nodes:
        own = {self.twists[node].forearm if node in self.twists else node for node in nodes}
        return tuple(sorted(own & self.turns.keys()))

    def _sources(self, nodes: _Nodes) -> list[Curve]:
        return [self.turns[role] for role in self._source_roles(nodes)]

    def _sampler(self, times_s: Array) -> Callable[[str], Array]:
        sampled: dict[str, Array] = {}
        spun: dict[str, Array] = {}

        def turns(node: str) -> Array:
            if node in self.twists:
                _, forearm, axis, share = self.twists[node]
                if forearm not in spun:
                    spun[forearm] = spins(forearm)
                return rotations.about(axis, share * spun[forearm])
            if node not in self.turns:
                return np.broadcast_to(rotations.IDENTITY, (len(times_s), 4))
            if node not in sampled:
                sampled[node] = self.turns[node].at(times_s)
            return sampled[node]

        def spins(forearm: str) -> Array:
            # Of a quaternion's two signs, one reads as a whole turn more.
            flipped = forearm in self.turns and self.turns[forearm].values[:, 0].sum() < 0.0
            turned = -turns(forearm) if flipped else turns(forearm)
            joints_m = self.skeleton.joints_m
            return rotations.twist_angles(
                turned, unit(joints_m[_wrist(forearm)] - joints_m[forearm])
            )

        return turns


def _markers(points_m: Array) -> tuple[Array, Array]:
    """A point and up to three vectors, and the weights by which they add up to each of these.

    Rigid motion keeps such sums, so a face of a hundred loose bones needs only four curves.
    """
    centre_m = points_m.mean(axis=0)
    shares, sizes_m, axes = np.linalg.svd(points_m - centre_m, full_matrices=False)
    spread = sizes_m > 1e-9
    shares, arms_m = shares[:, spread], (sizes_m[:, None] * axes)[spread]
    most = np.abs(shares).max(axis=0)
    weights = np.column_stack([np.ones(len(points_m)), shares / most])
    return np.vstack([centre_m, most[:, None] * arms_m]), weights


def _still(value: Array, sources: list[Curve]) -> Curve:
    """For as long as the sources last."""
    ends_s = {min(c.times_s[0] for c in sources), max(c.times_s[-1] for c in sources)}
    return eased(sorted(ends_s), [value] * len(ends_s))


def _fitted(
    sample: Sampler, sources: list[Curve], tolerances: dict[str, float]
) -> dict[str, Curve]:
    """Keyed wherever one of the sources is."""
    times_s = np.concatenate([curve.times_s for curve in sources])
    order = np.argsort(times_s)
    firsts = np.flatnonzero(np.diff(times_s[order], prepend=-np.inf) > SHORTEST_SPAN_S / 2.0)
    is_pose = np.concatenate([curve.is_pose for curve in sources])[order]
    is_pose = np.logical_or.reduceat(is_pose, firsts)
    return fit(sample, times_s[order][firsts], tolerances, is_pose)
