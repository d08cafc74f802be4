"""The one key writer: curves go onto F-curves in bulk, as Bezier keys at exact times."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ..motion.arrays import Array
from ..motion.curves import Curve
from . import compat
from .timeline import Timeline

# Blender's values for these enums. As bytes they are copied without conversion.
_KEYFRAME, _BREAKDOWN = np.uint8(0), np.uint8(2)
_FREE_HANDLE = 0
_POINTS = ("handle_left", "co", "handle_right")
_MODES = ("type", "handle_left_type", "handle_right_type", "interpolation")
_BEZIER = 2
_END_HANDLE_S = 0.03
_STILL = 1e-6  # A component that moves less than this needs one key.
_SAME_VALUE = 0.005  # Curves that were fitted to one motion differ by less.
_FEW = 0.06  # of the keys: so many are quicker to remove one by one than to start afresh
_MERGE_FRAMES = 0.01  # Blender takes keys closer than this for one.


@dataclass(frozen=True)
class Channel:
    data_path: str
    group: str
    curve: Curve
    first_index: int = 0  # the array index of the curve's first component


def bone_path(bone: str, attribute: str) -> str:
    return f'pose.bones["{bpy.utils.escape_identifier(bone)}"].{attribute}'


def bone_channel(bone: str, attribute: str, curve: Curve, first_index: int = 0) -> Channel:
    return Channel(bone_path(bone, attribute), bone, curve, first_index)


def write_keys(
    owner: Any, channels: Iterable[Channel], timeline: Timeline, *, splice: bool = False
) -> int:
    """Writes into the action that `owner` plays (see `actions.our_action`).

    The channels replace all that it held, and the result is its new `fingerprint`. With `splice`
    they replace only the keys within their own span of time.
    """
    holder = compat.curve_holder(owner)
    fcurves, groups = holder.fcurves, holder.groups
    unused = {(curve.data_path, curve.array_index): curve for curve in fcurves}
    written, timing, resized = 0, None, []
    for channel in channels:
        curve, group = channel.curve, None
        if timing is None or not timing.serves(curve):
            timing = _Timing(curve, timeline)
        (points, moves), modes = timing.bezier_points(curve), timing.modes
        for offset, own_points in enumerate(points):
            index, own_modes = channel.first_index + offset, modes
            fcurve = unused.pop((channel.data_path, index), None)
            if fcurve is None:
                fcurve = fcurves.new(channel.data_path, index=index)
                group = group or groups.get(channel.group) or groups.new(channel.group)
                fcurve.group = group
            if splice:
                own_points, own_modes = _spliced(fcurve, own_points, modes)
            elif not moves[offset]:
                own_points, own_modes = own_points[:, :1], modes[:, :1]
            if len(fcurve.keyframe_points) != own_points.shape[1]:
                resized.append(fcurve)
            written += _set_keys(fcurve, own_points, own_modes)
    # New keys are selected, and would all move with the first one that the animator drags.
    compat.deselect_keys(owner.animation_data.action, resized)
    if not splice:
        for fcurve in unused.values():
            fcurves.remove(fcurve)
    owner.animation_data.action.update_tag()
    owner.update_tag()
    return written


def fingerprint(owner: Any) -> int:
    """A number that changes with any edit that changes how the action plays."""
    total = 0
    for fcurve in compat.curve_holder(owner).fcurves:
        keys = fcurve.keyframe_points
        if len(keys) == 1:
            total += _digest(fcurve, keys[0].co[:])
            continue
        points = np.empty((3, 2 * len(keys)), dtype=np.float32)
        for name, row in zip(_POINTS, points, strict=True):
            keys.foreach_get(name, row)
        interpolations = np.empty(len(keys), dtype=np.uint8)
        keys.foreach_get("interpolation", interpolations)
        total += _digest(fcurve, _checksums(points, interpolations))
    return total


def _checksums(points: Array, interpolations: Array) -> tuple[int, int]:
    return zlib.crc32(points.data), zlib.crc32(interpolations.data)


def _digest(fcurve: bpy.types.FCurve, keys: tuple[float, ...]) -> int:
    # Python's hash of numbers is the same in every process, which that of text is not.
    extras = fcurve.mute, fcurve.extrapolation == "CONSTANT", len(fcurve.modifiers)
    return hash((keys, fcurve.array_index, extras))


class _Timing:
    """What follows from a curve's times alone. Still fingers, and loose bones, share it."""

    def __init__(self, curve: Curve, timeline: Timeline) -> None:
        times_s = curve.times_s
        self._key = times_s.tobytes(), curve.is_pose.tobytes()
        reach_s = np.zeros((3, len(times_s)))
        reach_s[2, :-1] = (times_s[1:] - times_s[:-1]) / 3.0
        reach_s[0, 1:] = -reach_s[2, :-1]
        reach_s[0, 0], reach_s[2, -1] = -_END_HANDLE_S, _END_HANDLE_S
        self._reach_s = reach_s.astype(np.float32)
        self._frames = timeline.frames(times_s + reach_s).astype(np.float32)
        self.modes = np.empty((len(_MODES), len(times_s)), dtype=np.uint8)
        self.modes[0] = np.where(curve.is_pose, _KEYFRAME, _BREAKDOWN)
        self.modes[1:3], self.modes[3] = _FREE_HANDLE, _BEZIER

    def serves(self, curve: Curve) -> bool:
        return (curve.times_s.tobytes(), curve.is_pose.tobytes()) == self._key

    def bezier_points(self, curve: Curve) -> tuple[Array, list[bool]]:
        """(D, 3, K, 2) left handles, keys and right handles, and whether each component moves."""
        values = np.ascontiguousarray(curve.values.T, np.float32)
        heights = np.ascontiguousarray(curve.slopes.T, np.float32)[:, None] * self._reach_s
        heights += values[:, None]
        points = np.empty((*heights.shape, 2), dtype=np.float32)
        points[..., 0], points[..., 1] = self._frames, heights
        return points, (heights.max(axis=(1, 2)) - heights.min(axis=(1, 2)) > _STILL).tolist()


def _set_keys(fcurve: bpy.types.FCurve, points: Array, modes: Array) -> int:
    keys: Any = fcurve.keyframe_points
    count, before = points.shape[1], len(keys)
    if count == 1:
        digest = _digest(fcurve, lone := tuple(points[1, 0].tolist()))
        if before == 1 and keys[0].co[:] == lone:
            return digest
    else:
        digest = _digest(fcurve, _checksums(points, np.ascontiguousarray(modes[3])))
    _resize(keys, count)
    for name, row in zip(_POINTS, points, strict=True):
        keys.foreach_set(name, row.ravel())
    for name, row in zip(_MODES, modes, strict=True):
        keys.foreach_set(name, np.ascontiguousarray(row))
    return digest


def _resize(keys: Any, count: int) -> None:
    if len(keys) - count > _FEW * count:
        keys.clear()
    for last in range(len(keys) - 1, count - 1, -1):
        keys.remove(keys[last], fast=True)
    if count > len(keys):
        keys.add(count - len(keys))


def _spliced(fcurve: bpy.types.FCurve, points: Array, modes: Array) -> tuple[Array, Array]:
    """The new keys between the old ones that lie before and after them."""
    keys: Any = fcurve.keyframe_points
    if not len(keys):
        return points, modes
    old_points = np.empty((3, len(keys), 2), dtype=np.float32)
    old_modes = np.empty((len(_MODES), len(keys)), dtype=np.uint8)
    for name, row in zip((*_POINTS, *_MODES), (*old_points, *old_modes), strict=True):
        keys.foreach_get(name, row.ravel())
    old_frames, frames = old_points[1, :, 0], points[1, :, 0]
    first = int(np.searchsorted(old_frames, frames[0] - _MERGE_FRAMES))
    last = int(np.searchsorted(old_frames, frames[-1] + _MERGE_FRAMES, side="right"))
    points = points.copy()
    # Where a new end key takes an old key's place, the curve beyond it keeps its shape.
    for end, old, handle in ((0, first, 0), (-1, last - 1, 2)):
        if first < last and abs(old_frames[old] - frames[end]) <= _MERGE_FRAMES:
            jump = points[1, end] - old_points[1, old]
            # At a new value, a handle left behind would pull the curve back toward the old one.
            points[handle, end] = old_points[handle, old] + jump * (abs(jump[1]) > _SAME_VALUE)
    return (
        np.concatenate([old_points[:, :first], points, old_points[:, last:]], axis=1),
        np.concatenate([old_modes[:, :first], modes, old_modes[:, last:]], axis=1),
    )
