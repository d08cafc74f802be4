"""Turns a motion into channels, in each bone's own axes and rotation mode."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Matrix, Quaternion

from ...motion import rotation_modes, rotations
from ...motion.arrays import Array
from ...motion.curves import Curve, eased
from ...motion.recognition import BoneTree
from ...motion.retargeting import Link, Motion
from ..keys import Channel, bone_channel, bone_path
from . import rigify
from .wiring import Wire

_AT_REST = {
    "location": (0.0, 0.0, 0.0),
    "scale": (1.0, 1.0, 1.0),
    "rotation_quaternion": (1.0, 0.0, 0.0, 0.0),
    "rotation_euler": (0.0, 0.0, 0.0),
    "rotation_axis_angle": (0.0, 0.0, 1.0, 0.0),
}
_ROTATIONS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}
_POSED = 1e-5


def rotation_of(matrix: Matrix) -> Array:
    """Of a matrix that may also scale and mirror."""
    axes = matrix.to_3x3()
    return np.array((axes * (-1.0 if axes.is_negative else 1.0)).to_quaternion())


def set_values(armature: Any, channels: Iterable[Channel]) -> None:
    """Poses the armature as the channels start, and sets no keys."""
    for channel in channels:
        values, path = channel.curve.values[0], channel.data_path
        if path.endswith("]"):  # one of Rigify's switches
            bone, _, name = path.removesuffix('"]').rpartition('["')
            armature.path_resolve(bone)[name] = float(values[0])
        else:
            first = channel.first_index
            armature.path_resolve(path, False)[first : first + len(values)] = values
    armature.update_tag()


def _still_euler(curve: Curve, order: Any, near: Array) -> Curve:
    """Most of a body's bones are fingers that hold still, and Blender is quicker for one value."""
    angles = Quaternion(curve.values[0]).to_euler(order, Euler(near.tolist(), order))
    values = np.tile(angles[:], (len(curve.times_s), 1))
    return replace(curve, values=values, slopes=np.zeros_like(values))


class Driver:
    """For one armature and one motion."""

    def __init__(self, armature: Any, tree: BoneTree, to_character: Matrix, motion: Motion) -> None:
        self._armature, self._tree = armature, tree
        self._to_character, self._motion = to_character, motion
        self._start_s = min((curve.times_s[0] for curve in motion.turns.values()), default=0.0)

    def channels(self, all_wires: Iterable[Wire]) -> list[Channel]:
        wires = [wire for wire in all_wires if self._motion.moves(wire.node, wire.seen_from)]
        if not wires:
            return []
        channels = [*self._locations(wires), *self._rotations(wires)]
        channels += self._holds(wires, {channel.data_path for channel in channels})
        if rigify.is_control_rig(self._armature):
            channels += self._switches(wires)
        return channels

    def _pose_bone(self, bone: int) -> Any:
        return self._armature.pose.bones[self._tree.names[bone]]

    def _rotations(self, wires: list[Wire]) -> Iterator[Channel]:
        bones = [self._pose_bone(wire.bone) for wire in wires]
        curves: dict[str, Curve] = {}
        eulers: dict[str, rotation_modes.EulerTurn] = {}
        axis_angles: dict[str, Curve] = {}
        links = [
            (wire.node, wire.seen_from if bone.bone.use_inherit_rotation else "")
            for wire, bone in zip(wires, bones, strict=True)
        ]
        turns = self._motion.turned(links)
        rests = np.array([rotation_of(self._to_character @ b.bone.matrix_local) for b in bones])
        to_bones = rotations.sandwich(rotations.inverse(rests), rests)
        for link, bone, to_bone in zip(links, bones, to_bones, strict=True):
            curve = turns[link].mapped(to_bone)
            mode = bone.rotation_mode
            if mode == "AXIS_ANGLE":
                axis_angles[bone.name] = curve
            elif mode != "QUATERNION":
                # A sign may carry on from the present pose; a dance stands alone.
                near = np.array(bone.rotation_euler) * (self._motion.hips_m is None)
                if turns[link].is_still:
                    curve = _still_euler(curve, mode, near)
                else:
                    eulers[bone.name] = rotation_modes.EulerTurn(curve, mode, near)
            curves[bone.name] = curve
        tolerance = self._motion.tolerance
        converted = rotation_modes.eulers(list(eulers.values()), tolerance)
        converted += rotation_modes.axis_angles(list(axis_angles.values()), tolerance)
        curves.update(zip([*eulers, *axis_angles], converted, strict=True))
        for bone in bones:
            attribute = _ROTATIONS.get(bone.rotation_mode, "rotation_euler")
            yield bone_channel(bone.name, attribute, curves[bone.name])

    def _locations(self, wires: list[Wire]) -> Iterator[Channel]:
        points_m: dict[Link, dict[str, Array]] = defaultdict(dict)
        for wire in wires:
            if wire.is_placed:
                # Blender ignores a connected bone's location, so a loose one above it moves.
                line = [self._pose_bone(bone).bone for bone in (wire.bone, *wire.between)]
                head_m = np.array(self._to_character @ line[0].head_local)
                for loose in [bone for bone in line if not bone.use_connect][:1]:
                    points_m[wire.node, wire.seen_from][loose.name] = head_m
        rests_m = {name: at_m for own_m in points_m.values() for name, at_m in own_m.items()}
        for name, place_m in self._motion.places(points_m).items():
            bone = self._armature.data.bones[name]
            frame = bone if bone.use_local_location else bone.parent
            axes = self._to_character @ frame.matrix_local if frame else self._to_character
            to_bone = np.array(axes.to_3x3().inverted()).T
            yield bone_channel(name, "location", place_m.mapped(to_bone, -rests_m[name] @ to_bone))

    def _holds(self, wires: list[Wire], keyed: set[str]) -> Iterator[Channel]:
        """Keys at rest whatever else would move the joints: an old pose, or the NLA's strips."""
        animation = self._armature.animation_data
        tracks = animation.nla_tracks if animation and animation.use_nla else ()
        has_strips = any(len(track.strips) and not track.mute for track in tracks)
        pose_bones = self._armature.pose.bones
        in_play = {self._tree.names[bone] for wire in wires for bone in (wire.bone, *wire.between)}
        names = pose_bones.keys()
        for attribute, rest in _AT_REST.items():
            values = np.empty((len(names), len(rest)), dtype=np.float32)
            pose_bones.foreach_get(attribute, values.ravel())
            posed = (np.abs(values - rest).max(axis=1) > _POSED) | has_strips
            for name in [names[index] for index in np.flatnonzero(posed)]:
                if name in in_play:
                    used = _ROTATIONS.get(pose_bones[name].rotation_mode, "rotation_euler")
                    is_free = bone_path(name, attribute) not in keyed
                    if is_free and attribute in ("location", "scale", used):
                        yield bone_channel(name, attribute, self._constant(rest))

    def _switches(self, wires: list[Wire]) -> Iterator[Channel]:
        for wire in wires:
            control = self._tree.names[wire.bone]
            for owner, name, value in rigify.switches(self._armature, wire.role, control):
                path = f'pose.bones["{bpy.utils.escape_identifier(owner)}"]["{name}"]'
                yield Channel(path, owner, self._constant((value,)))

    def _constant(self, values: tuple[float, ...]) -> Curve:
        return eased([self._start_s], [values])
