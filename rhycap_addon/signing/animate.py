"""Poses in time become curves: a clip for the body, and one curve for each control of the face."""

from collections.abc import Sequence

import numpy as np

from ..errors import RhyCAPError
from ..motion import roles, rotations
from ..motion.arrays import Array, unit
from ..motion.clip import Clip
from ..motion.curves import Curve, eased, flowing
from ..motion.fitting import fit
from .angles import joint_angles_deg
from .joints import BY_ROLE, FACE_COLUMNS, WIDTH, Joint
from .passing import Passing, joint_keys

MOST_TURNING_DEG = 100_000_000  # An hour of the fastest fingerspelling turns about a tenth of it.

_SHOULDERS = [roles.arm(side)[0] for side in roles.SIDES]
_TOLERANCE = np.radians(0.5) / 2.0  # A quaternion moves half as far as it turns.
_LONGEST_PLAIN_CURL_DEG = 120.0


def body_clip(times_s: Array, poses: Array, passing: Sequence[Passing] = ()) -> Clip:
    """The motion through (K, WIDTH) poses that name every joint."""
    if np.abs(np.diff(poses, axis=0)).sum() > MOST_TURNING_DEG:
        raise RhyCAPError(f"The joints turn more than the limit of {MOST_TURNING_DEG:,} degrees")
    curves = {}
    for role, joint in BY_ROLE.items():
        own_s, angles_deg = joint_keys(joint, times_s, poses, passing)
        keys = _needed(angles_deg[1:] != angles_deg[:-1])
        curves[role] = _joint_curve(joint, own_s[keys], angles_deg[keys])
    return Clip(curves, tolerance=_TOLERANCE / 4.0)


def poses_at(times_s: Array, poses: Array, at_s: Array) -> Array:
    """The (N, WIDTH) poses that `body_clip` passes through at N times."""
    # Left and right take the same angles, so one shoulder's joint serves for both.
    joint = BY_ROLE[_SHOULDERS[0]]
    columns = np.array([np.arange(WIDTH)[BY_ROLE[role].columns] for role in _SHOULDERS])
    between = flowing(times_s, poses).at(at_s)
    turns = unit(_arcs(joint, times_s, poses[:, columns]).at(at_s).reshape(-1, 4))
    between[:, columns] = joint_angles_deg(turns, joint.axes).reshape(-1, *columns.shape)
    return between


def face_curves(times_s: Array, poses: Array) -> dict[str, Curve]:
    curves = {}
    for control, column in FACE_COLUMNS.items():
        amounts = poses[:, column, None] / 100.0
        keys = _needed(np.diff(amounts, axis=0))
        curves[control] = flowing(times_s[keys], amounts[keys])
    return curves


def _needed(changes: Array) -> Array:
    """Which poses a joint needs a key at: the ends, and wherever a move starts or stops."""
    moves = np.concatenate([[True], changes.any(axis=1), [True]])
    return np.flatnonzero(moves[:-1] | moves[1:])


def _joint_curve(joint: Joint, times_s: Array, angles_deg: Array) -> Curve:
    if len(times_s) == 2 and (angles_deg[0] == angles_deg[1]).all():
        return eased(times_s, joint.rotation(angles_deg))
    if joint.role in _SHOULDERS:
        arcs = _arcs(joint, times_s, angles_deg)
        return fit(lambda at_s: {"": unit(arcs.at(at_s))}, times_s, {"": _TOLERANCE})[""]
    angles = flowing(times_s, angles_deg)
    if len(joint.axes) == 1 and np.abs(np.diff(angles_deg, axis=0)).max() < _LONGEST_PLAIN_CURL_DEG:
        return _hinge_curve(joint, angles)
    return fit(lambda at_s: {"": joint.rotation(angles.at(at_s))}, times_s, {"": _TOLERANCE})[""]


def _arcs(joint: Joint, times_s: Array, angles_deg: Array) -> Curve:
    """A straight line between quaternions, once normalised, is the shortest arc."""
    return flowing(times_s, rotations.same_sign(joint.rotation(angles_deg)))


def _hinge_curve(joint: Joint, angles_deg: Curve) -> Curve:
    """Turns about one axis stay on that axis between keys, so they need no breakdowns."""
    # The derivative of a turn's quaternion is half that of the turn 180 degrees further on.
    slopes = 0.5 * joint.rotation(angles_deg.values + 180.0) * np.radians(angles_deg.slopes)
    return Curve(angles_deg.times_s, joint.rotation(angles_deg.values), slopes, angles_deg.is_pose)
