"""What a sign can touch on a signer, and what it touches with, measured at rest."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..motion import roles, rotations
from ..motion.arrays import Array, Y, Z, distances, dot, length, unit
from ..motion.measuring import LAST_PHALANX
from ..motion.skeleton import Skeleton, digit_direction
from . import digits
from .surfaces import Surface

PARTS = ("head", "chest")
ON_PALM = 0.35, 0.58, 0.8, 1.0  # of the way from the wrist to each finger

# In torso heights, from the hip joints to the neck's base.
_CHEST_DOWN, _CHEST_DEPTH, _CHEST_HEIGHT = 0.22, 0.22, 0.35
_HEAD_SIZE, _HEAD_UP = 0.2, 0.11
# In half heights of the head, from chin to crown.
_HEAD_SIZES = np.array([0.75, 0.85, 1.0])
_PROFILE_LEVELS = 96
# Of the palm's length.
_FINGER_RADIUS, _PALM_RADII, _PALM_BAND = 0.085, (0.185, 0.155, 0.14, 0.135), 0.12
_FOREARM_RADIUS = 0.15  # of its length


class Mesh(NamedTuple):
    """A character's skin at rest, in character space."""

    vertices_m: Array
    triangles: Array

    @classmethod
    def joined(cls, meshes: Iterable["Mesh"]) -> "Mesh":
        vertices_m, triangles = zip(*meshes, strict=True)
        firsts = np.cumsum([0, *map(len, vertices_m)])
        renumbered = [own + first for own, first in zip(triangles, firsts, strict=False)]
        # With each component in one run of memory, measuring is several times quicker.
        return cls(*(np.asfortranarray(np.concatenate(part)) for part in (vertices_m, renumbered)))

    def around(self, centre_m: Array, reach_m: float) -> Array:
        """The vertices so near a point, from that point."""
        from_centre_m = self.vertices_m.T - centre_m[:, None]
        near_m: Array = from_centre_m.compress(length(from_centre_m.T) < reach_m, axis=1).T
        return near_m

    def within(self, inside: Array) -> Array:
        """(T, corners, 3): the triangles that have a vertex among these."""
        corners = self.triangles.T
        kept = corners.compress(inside.take(corners).any(axis=0), axis=1)
        return self.vertices_m.T.take(kept, axis=1).T


@dataclass(frozen=True)
class Body:
    offsets_m: Mapping[str, Array]  # as a skeleton's, with every finger
    tips_m: Mapping[str, Array]  # by side, (5, 3): from each digit's last knuckle to its end
    finger_m: float  # a finger's radius near its end
    finger_middle_m: float  # along Y from a finger's bones to the middle of its flesh
    palm_m: Array  # its front and its back at each of `ON_PALM`, along Y from the bones
    forearm_m: float  # its radius by the elbow
    surfaces: Mapping[str, Surface]  # by the role that carries each

    @cached_property
    def digits_m(self) -> Array:
        """For `digits.terms`. A digit's last point is the centre of its rounded end."""
        tips_m = np.array([self.tips_m[side] for side in roles.SIDES])
        flesh_m = self.finger_middle_m * np.outer([0, 1, 1, 1, 1], Y)
        return digits.weights_m(self.offsets_m, tips_m - self.finger_m * unit(tips_m), flesh_m)


def measure(skeleton: Skeleton, mesh: Mesh | None, like: Body | None = None) -> Body:
    """What the character lacks, a skin or fingers, is taken from `like` in proportion."""
    offsets_m = dict(skeleton.offsets_m)
    if like is not None:
        scale = length(offsets_m["hand.R"]) / length(like.offsets_m["hand.R"])
        offsets_m = {role: scale * like.offsets_m[role] for role in roles.FINGER_ROLES} | offsets_m
    tips_m, radii_m = zip(
        *(_fingertips(skeleton, offsets_m, mesh, s) for s in roles.SIDES), strict=True
    )
    surfaces = {"head": _head(skeleton, mesh, like), "chest": _chest(skeleton, mesh, like)}
    tips = dict(zip(roles.SIDES, tips_m, strict=True))
    thickness = _palm(skeleton, offsets_m, mesh), _forearm_m(skeleton, mesh)
    return Body(
        offsets_m, tips, min(radii_m), _finger_middle_m(skeleton, mesh), *thickness, surfaces
    )


def _near_joint(skeleton: Skeleton, mesh: Mesh | None, role: str, reach_m: float) -> Array:
    """The skin round a joint, from that joint and as it lies in the reference pose."""
    near_m = np.empty((0, 3)) if mesh is None else mesh.around(skeleton.joints_m[role], reach_m)
    return rotations.rotate(rotations.inverse(skeleton.rest[role]), near_m)


def _palm(skeleton: Skeleton, offsets_m: Mapping[str, Array], mesh: Mesh | None) -> Array:
    middle_m, little_m = offsets_m["f_middle.01.L"], offsets_m["f_pinky.01.L"]
    palm_m = float(length(middle_m))
    x_m, y_m, z_m = _near_joint(skeleton, mesh, "hand.L", 1.2 * palm_m).T
    along = z_m / middle_m[2]
    y_m = y_m - along * 0.5 * (middle_m[1] + little_m[1])
    # The thumb's side is left out, since its ball stands in another place in every rest pose.
    inside = (x_m > little_m[0]) & (x_m < middle_m[0])
    inside = inside & (np.abs(along - np.array(ON_PALM)[:, None]) < _PALM_BAND)
    front_m = np.where(inside, y_m, np.inf).min(axis=1, initial=np.inf)
    back_m = np.where(inside, y_m, -np.inf).max(axis=1, initial=-np.inf)
    is_likely = (back_m - front_m > 0.15 * palm_m) & (back_m - front_m < 0.7 * palm_m)
    return np.where(is_likely, [front_m, back_m], palm_m * np.outer([-1.0, 1.0], _PALM_RADII))


def _finger_middle_m(skeleton: Skeleton, mesh: Mesh | None) -> float:
    if "f_middle.02.L" not in skeleton.rest:
        return 0.0
    radius_m = _FINGER_RADIUS * float(length(skeleton.offsets_m["f_middle.01.L"]))
    x_m, y_m, _ = _near_joint(skeleton, mesh, "f_middle.02.L", 2.2 * radius_m).T
    y_m = y_m[np.abs(x_m) < radius_m]
    return float(y_m.min() + y_m.max()) / 2.0 if len(y_m) and np.ptp(y_m) > radius_m else 0.0


def _forearm_m(skeleton: Skeleton, mesh: Mesh | None) -> float:
    forearm_m = float(length(skeleton.offsets_m["hand.L"]))
    x_m, y_m, z_m = _near_joint(skeleton, mesh, "forearm.L", 0.6 * forearm_m).T
    radii_m = np.hypot(x_m, y_m)
    radii_m = radii_m[(z_m < 0.0) & (radii_m < 2.0 * _FOREARM_RADIUS * forearm_m)]
    return float(np.quantile(radii_m, 0.95)) if len(radii_m) else _FOREARM_RADIUS * forearm_m


def _torso_m(skeleton: Skeleton) -> float:
    return float(skeleton.joints_m["neck"][2] - skeleton.joints_m["thigh.L"][2])


def _chest(skeleton: Skeleton, mesh: Mesh | None, like: Body | None) -> Surface:
    joints_m, torso_m = skeleton.joints_m, _torso_m(skeleton)
    left_m, right_m = joints_m["upper_arm.L"], joints_m["upper_arm.R"]
    centre_m = 0.5 * (left_m + right_m) - _CHEST_DOWN * torso_m * Z
    half_width_m = 0.5 * length(left_m - right_m)
    sizes_m = np.array([half_width_m, _CHEST_DEPTH * torso_m, _CHEST_HEIGHT * torso_m])
    surface = Surface.round(centre_m - joints_m["chest"], sizes_m)
    if like is not None:
        surface = replace(surface, radii=like.surfaces["chest"].radii)
    if mesh is None:
        return surface
    x_m, y_m, z_m = (mesh.vertices_m - centre_m).T
    breast = (np.abs(x_m) < 0.5 * half_width_m) & (np.abs(z_m) < 0.5 * sizes_m[2]) & (y_m < 0.0)
    if breast.any():
        surface = replace(surface, sizes_m=np.array([sizes_m[0], -y_m[breast].min(), sizes_m[2]]))
    inside = (np.abs(x_m) < half_width_m) & (z_m > -0.7 * torso_m)
    inside &= z_m < joints_m["neck"][2] - centre_m[2]
    return surface.fitted(mesh.within(inside) - joints_m["chest"])


def _head(skeleton: Skeleton, mesh: Mesh | None, like: Body | None) -> Surface:
    joint_m, torso_m = skeleton.joints_m["head"], _torso_m(skeleton)
    surface = Surface.round(_HEAD_UP * torso_m * Z, _HEAD_SIZE * torso_m * _HEAD_SIZES)
    if like is not None:
        scale = _CHEST_HEIGHT * torso_m / like.surfaces["chest"].sizes_m[2]
        usual = like.surfaces["head"]
        surface = Surface(scale * usual.centre_m, scale * usual.sizes_m, usual.radii)
    if mesh is None:
        return surface
    vertices_m = mesh.vertices_m - joint_m
    neck_m = min(skeleton.joints_m["neck"][2] - joint_m[2], -0.1 * torso_m)
    face = _face(vertices_m, mesh.triangles, neck_m)
    if face is None:
        return surface
    chin_m, crown_m, front_m = face
    sizes_m = 0.5 * (crown_m - chin_m) * _HEAD_SIZES
    centre_m = (front_m + sizes_m[1]) * Y + 0.5 * (chin_m + crown_m) * Z
    inside = (vertices_m[:, 2] > chin_m - 0.15 * sizes_m[2]) & (
        np.abs(vertices_m[:, 0]) < 2.0 * sizes_m[0]
    )
    return Surface(centre_m, sizes_m, surface.radii).fitted(mesh.within(inside) - joint_m)


def _face(vertices_m: Array, triangles: Array, neck_m: float) -> tuple[float, float, float] | None:
    """The heights of the chin and the crown, and the front of the face, from the side view."""
    # The profile is cut just beside the middle, on whichever side the mesh has.
    side = 1.0 if vertices_m[:, 0].max() > -0.5 * vertices_m[:, 0].min() else -1.0
    beside_m = side * vertices_m[:, 0] + 0.02 * neck_m
    corners = (beside_m > 0.0)[triangles.T]
    cut = triangles[(corners[0] != corners[1]) | (corners[1] != corners[2])]
    starts, ends = cut, np.roll(cut, 1, axis=1)
    crossing = (beside_m[starts] > 0.0) != (beside_m[ends] > 0.0)
    starts, ends = starts[crossing], ends[crossing]
    shares = beside_m[starts] / (beside_m[starts] - beside_m[ends])
    points_m = vertices_m[starts] + shares[:, None] * (vertices_m[ends] - vertices_m[starts])
    if not len(points_m) or (crown_m := points_m[:, 2].max()) <= 0.0:
        return None

    levels_m = np.linspace(neck_m, crown_m, _PROFILE_LEVELS)
    segments_m = points_m.reshape(-1, 2, 3)
    (_, y0, z0), (_, y1, z1) = segments_m[segments_m[:, :, 2].max(axis=1) > neck_m].transpose(
        1, 2, 0
    )
    shares = (levels_m[:, None] - z0) / np.where(z1 == z0, 1e-12, z1 - z0)
    met = (shares >= 0.0) & (shares <= 1.0)
    profile_m = np.where(met, y0 + shares * (y1 - y0), np.inf).min(axis=1)
    levels_m, profile_m = levels_m[met.any(axis=1)], profile_m[met.any(axis=1)]
    if len(levels_m) < _PROFILE_LEVELS // 2:
        return None
    # The throat is the deepest point below the face; the chin is where the profile leaves it.
    lower = len(levels_m) // 2
    throat = int(profile_m[: 2 * lower // 3].argmax())
    halfway_m = 0.5 * (profile_m[throat] + np.median(profile_m[lower : 3 * lower // 2]))
    chin = throat + int((profile_m[throat:] < halfway_m).argmax())
    front_m = np.median(profile_m[chin : chin + max(2 * (len(levels_m) - chin) // 3, 1)])
    return float(levels_m[chin]), float(crown_m), float(front_m)


def _fingertips(
    skeleton: Skeleton, offsets_m: Mapping[str, Array], mesh: Mesh | None, side: str
) -> tuple[Array, float]:
    """Where a hand's digits end, and their radius. The skin tells best, and then the rig."""
    lasts = [roles.digit(name, side)[2] for name in roles.DIGITS]
    directions = np.array([digit_direction(name, side) for name in roles.DIGITS])
    before_m = length(np.array([offsets_m[role] for role in lasts]))
    ends = [(skeleton.tips_m.get(role), skeleton.joints_m.get(role)) for role in lasts]
    told_m = np.array([0.0 if a is None or b is None else length(a - b) for a, b in ends])
    tips_m = np.where(np.abs(told_m - before_m) < 0.5 * before_m, told_m, LAST_PHALANX * before_m)
    radius_m = _FINGER_RADIUS * float(length(offsets_m[f"f_middle.01.{side}"]))
    if mesh is not None and all(role in skeleton.rest for role in lasts):
        knuckles_m = np.array([skeleton.joints_m[role] for role in lasts])
        axes = rotations.rotate(np.array([skeleton.rest[role] for role in lasts]), directions)
        centre_m = knuckles_m.mean(axis=0)
        reach_m = (length(knuckles_m - centre_m) + 2.1 * before_m).max()
        near_m, knuckles_m = mesh.around(centre_m, reach_m), knuckles_m - centre_m
        along_m = axes @ near_m.T - dot(knuckles_m, axes)[:, None]
        aside_m = np.sqrt(np.abs(distances(knuckles_m, near_m) ** 2 - along_m**2))
        on_axis = (aside_m < 0.3 * before_m[:, None]) & (along_m < 2.0 * before_m[:, None])
        ends_m = (along_m * on_axis).max(axis=1, initial=0.0)
        tips_m = np.where(ends_m > 0.4 * before_m, ends_m, tips_m)
        around = (along_m > 0.0) & (along_m < 0.7 * tips_m[:, None]) & (aside_m < 1.6 * radius_m)
        if around[1:].any():
            radius_m = float(np.median(aside_m[1:][around[1:]]))
    return tips_m[:, None] * directions, radius_m
