"""A clip as any hierarchy of bones must play it.

Each role is a *node* that turns about its joint, carrying the nodes below it. Twist bones add
nodes of their own. A bone that follows one node while hanging from another plays the motion of
the first as seen from the second. Here every rotation is from the rest pose, in character axes,
and the node "" is the world.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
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
_Path = tuple[tuple[str, ...], tuple[str, ...]]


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
    _fitted_turns: dict[_Path, Curve] = field(default_factory=dict, init=False)

    def moves(self, node: str, seen_from: str) -> bool:
        """Whether the clip has a say in how the one lies against the other."""
        up, down = self._path(node, seen_from)
        return bool(self._sources(up + down))

    def turn(self, node: str, seen_from: str) -> Curve:
        up, down = self._path(node, seen_from)
        if not up and len(down) == 1 and down[0] in self.turns:
            return self.turns[down[0]]
        # Links that hold still at either end only multiply the rest, which is exact.
        first, last = self._moving_part(down)
        first = 0 if up else first
        before, after = self._held(down[:first]), self._held(down[last:])
        if not up and first == last:
            return _still(rotations.multiply(before, after), self._sources(up + down))
        between = tuple(up), tuple(down[first:last])
        if between not in self._fitted_turns:
            self._fitted_turns[between] = self._product(up, down[first:last])
        return self._fitted_turns[between].mapped(rotations.sandwich(before, after))

    def places(self, points_m: Mapping[Link, Mapping[str, Array]]) -> dict[str, Curve]:
        """Where named points are seen, which lie so at rest and move with a link's node."""
        curves: dict[str, Curve] = {}
        together: dict[_Path, dict[str, Array]] = defaultdict(dict)
        for link, own_m in points_m.items():
            up, down = self._path(*link)
            rest_m, sources = np.array(list(own_m.values())), self._sources(up + down)
            if down and np.abs(rest_m - self._pivot_m(down[-1])).max() < _SAME_PLACE_M:
                if down == ["hips"] and self.hips_m is not None:
                    curves |= dict.fromkeys(own_m, self.hips_m)
                    continue
                down.pop()  # It does not move its own joint.
            last = self._moving_part(down)[1]
            held_m = self._carried(down[last:], self._first_turn, _START_S).point(rest_m)
            if up or last:
                together[tuple(up), tuple(down[:last])].update(zip(own_m, held_m, strict=True))
            else:
                curves.update(zip(own_m, (_still(at_m, sources) for at_m in held_m), strict=True))
        for (seer, carrier), own_m in together.items():
            curves |= self._carried_points(list(seer), list(carrier), own_m)
        return curves

    def _product(self, up: list[str], down: list[str]) -> Curve:
        if not up and len(down) == 1 and down[0] in self.turns:
            return self.turns[down[0]]

        def sample(times_s: Array) -> dict[str, Array]:
            turns = self._sampler(times_s)
            back = [rotations.inverse(turns(link)) for link in reversed(up)]
            return {"": rotations.multiply(*back, *map(turns, down))}

        return _fitted(sample, self._sources(up + down), self.tolerance)

    def _carried_points(
        self, up: list[str], down: list[str], points_m: Mapping[str, Array]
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
        curve = _fitted(sample, sources, _LEVER_M * self.tolerance / length(weights).max())
        mixes = (weights[:, :, None, None] * np.eye(3)).reshape(len(weights), -1, 3)
        return dict(zip(points_m, map(curve.mapped, mixes), strict=True))

    def _moving_part(self, links: list[str]) -> tuple[int, int]:
        """From the first link that moves to just past the last."""
        moving = [index for index, link in enumerate(links) if self._is_moving(link)]
        return (moving[0], moving[-1] + 1) if moving else (0, 0)

    def _is_moving(self, link: str) -> bool:
        if link in self.twists or (link == "hips" and self.hips_m is not None):
            return True
        return link in self.turns and not self.turns[link].is_still

    def _first_turn(self, link: str) -> Array:
        return unit(self.turns[link].values[0]) if link in self.turns else rotations.IDENTITY

    def _held(self, links: list[str]) -> Array:
        return rotations.multiply(rotations.IDENTITY, *map(self._first_turn, links))

    def _pivot_m(self, link: str) -> Array:
        role = _wrist(self.twists[link].forearm) if link in self.twists else link
        return self.skeleton.joints_m[role]

    def _carried(self, links: list[str], turns: Callable[[str], Array], times_s: Array) -> Frame:
        """The frame that takes rest points to where these links put them."""
        frame = Frame(_ORIGIN_M, rotations.IDENTITY)
        for link in links:
            joint_m = placed_m = self._pivot_m(link)
            if link == "hips" and self.hips_m is not None:
                placed_m = self.hips_m.at(times_s)
            frame = frame.child(placed_m, turns(link))
            frame = Frame(frame.point(-joint_m), frame.rotation)
        return frame

    @cached_property
    def _lines(self) -> dict[str, list[str]]:
        """By node, the links from the world to it, but for those that stay at rest."""
        lines = {"": [], "hips": ["hips"]}
        twist_parents = {node: twist.parent for node, twist in self.twists.items()}
        for node, parent in (roles.PARENTS | twist_parents).items():
            turns = node in self.turns or node in self.twists
            lines[node] = [*lines[parent], node] if turns else lines[parent]
        return lines

    def _path(self, node: str, seen_from: str) -> tuple[list[str], list[str]]:
        """The links from the nodes' common ancestor to `seen_from`, and to `node`."""
        up, down = self._lines[seen_from], self._lines[node]
        return [link for link in up if link not in down], [link for link in down if link not in up]

    def _sources(self, links: list[str]) -> list[Curve]:
        own = {self.twists[link].forearm if link in self.twists else link for link in links}
        return [self.turns[role] for role in sorted(own) if role in self.turns]

    def _sampler(self, times_s: Array) -> Callable[[str], Array]:
        sampled: dict[str, Array] = {}

        def turns(link: str) -> Array:
            if link in self.twists:
                _, forearm, axis, share = self.twists[link]
                return rotations.about(axis, share * spins(forearm))
            if link not in sampled and link in self.turns:
                sampled[link] = unit(self.turns[link].at(times_s))
            return sampled.get(link, np.broadcast_to(rotations.IDENTITY, (len(times_s), 4)))

        def spins(forearm: str) -> Array:
            # Of a quaternion's two signs, one reads as a whole turn more.
            flipped = forearm in self.turns and self.turns[forearm].values[:, 0].mean() < 0.0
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


def _fitted(sample: Sampler, sources: list[Curve], tolerance: float) -> Curve:
    """Keyed wherever one of the sources is."""
    times_s = np.concatenate([curve.times_s for curve in sources])
    order = np.argsort(times_s)
    firsts = np.flatnonzero(np.diff(times_s[order], prepend=-np.inf) > SHORTEST_SPAN_S / 2.0)
    is_pose = np.concatenate([curve.is_pose for curve in sources])[order]
    is_pose = np.logical_or.reduceat(is_pose, firsts)
    return fit(sample, times_s[order][firsts], {"": tolerance}, is_pose)[""]
