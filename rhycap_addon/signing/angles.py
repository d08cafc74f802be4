"""From a pose back to the format's angles, and from those to the text of a .jos file."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..motion import roles, rotations
from ..motion.arrays import Array, cross, dot, pack
from .joints import BY_ROLE, JOINTS, WIDTH, Joint, role_rotations

# A forearm spins from 20 to -160 degrees, so its angles wrap round as far from that as they can.
_LEAST_SPIN_DEG = -250.0
_NO_DIRECTION = 1e-4


def shape_of(pose: Mapping[str, Array]) -> Array:
    """The (..., WIDTH) shapes nearest to a pose. Joints whose role it lacks are left unnamed."""
    shapes = np.full((*next(iter(pose.values())).shape[:-1], WIDTH), np.nan)
    for role, rotation in pose.items():
        if role in BY_ROLE:
            shapes[..., BY_ROLE[role].columns] = joint_angles_deg(rotation, BY_ROLE[role].axes)
    for side in roles.SIDES:
        _, forearm, hand = roles.arm(side)
        if forearm in pose and hand in pose:
            _read_spin_from_hand(shapes, pose, forearm, hand)
    return shapes


def beyond_freedom(pose: Mapping[str, Array], shape: Array, tolerance_deg: float) -> list[Joint]:
    """The joints that `pose` turns in a way that their angles in `shape` cannot express."""
    wanted, kept = dict(pose), role_rotations(shape)
    for side in roles.SIDES:
        # The forearm and the hand share one spin, so only their sum need agree.
        _, forearm, hand = roles.arm(side)
        for rotation in (wanted, kept):
            rotation[hand] = rotations.multiply(rotation[forearm], rotation[hand])
            spin = rotations.twist_angles(rotation[forearm], BY_ROLE[forearm].axes[1])
            unspin = rotations.about(BY_ROLE[forearm].axes[1], -spin)
            rotation[forearm] = rotations.multiply(rotation[forearm], unspin)
    least = np.cos(np.radians(tolerance_deg) / 2.0)
    return [
        joint
        for role, joint in BY_ROLE.items()
        if role in wanted and abs(dot(wanted[role], kept[role])) < least
    ]


def shape_text(shape: Array) -> str:
    """A .jos file that declares the joints that the shape names, one to a line."""
    lines = [
        " ".join([name, *(f"{round(value, 2) + 0.0:g}" for value in shape[joint.columns])])
        for name, joint in JOINTS.items()
        if not np.isnan(shape[joint.first_column])
    ]
    return " &\n".join(lines) + "\n"


def _read_spin_from_hand(shapes: Array, pose: Mapping[str, Array], forearm: str, hand: str) -> None:
    """Whether a rig spins its forearm, a twist bone or its hand, the hand shows the whole spin."""
    elbow, wrist = BY_ROLE[forearm], BY_ROLE[hand]
    bend = rotations.about(elbow.axes[0], np.radians(shapes[..., elbow.first_column]))
    turn = rotations.relative(bend, rotations.multiply(pose[forearm], pose[hand]))
    angles_deg = joint_angles_deg(turn, (elbow.axes[1], *wrist.axes))
    spin_deg = (angles_deg[..., 0] - _LEAST_SPIN_DEG) % 360.0 + _LEAST_SPIN_DEG
    shapes[..., elbow.first_column + 1] = spin_deg
    shapes[..., wrist.columns] = angles_deg[..., 1:]


def joint_angles_deg(rotation: Array, axes: Sequence[Array]) -> Array:
    """The turns about each axis in order that make up a rotation."""
    angles = []
    for index, axis in enumerate(axes[:-1]):
        # The turns that follow leave the last axis in the half plane of `axis` and `start`.
        start = axes[-1] if abs(axis @ axes[-1]) < 0.5 else cross(axes[index + 1], axes[-1])
        end = rotations.rotate(rotation, axes[-1])
        sine, cosine = dot(cross(axis, start), end), dot(start, end)
        angle = np.where(np.hypot(sine, cosine) > _NO_DIRECTION, np.arctan2(sine, cosine), 0.0)
        rotation = rotations.relative(rotations.about(axis, angle), rotation)
        angles.append(angle)
    angles.append(rotations.twist_angles(rotation, axes[-1]))
    wrapped_deg: Array = (np.degrees(pack(*angles)) + 180.0) % 360.0 - 180.0
    return wrapped_deg
