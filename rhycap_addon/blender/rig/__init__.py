"""Reads any humanoid armature into a skeleton, and turns clips into that armature's channels."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...errors import RhyCAPError
from ...motion import roles, rotations
from ...motion.arrays import Array, unit
from ...motion.clip import Clip
from ...motion.curves import eased
from ...motion.recognition import BoneTree
from ...motion.retargeting import Motion, Twist
from ...motion.skeleton import Skeleton
from ..actions import ensure_not_tweaked
from ..keys import Channel
from . import rigify
from .driving import Driver, rotation_of, set_values
from .mapping import bone_tree, mapping
from .reporting import check_essentials, notes
from .rest_pose import measure
from .wiring import wiring

__all__ = ["Rig", "read_rig", "set_values"]


@dataclass(frozen=True)
class Rig:
    armature: bpy.types.Object
    bones: Mapping[str, str]  # role -> the bone that shows it, if it has one
    controls: Mapping[str, str]  # role -> the bone that is keyed: the same, but for Rigify's limbs
    skeleton: Skeleton  # has every body role, even those without a bone
    facing: Array  # the rotation from character axes to the space that the rig was read in
    origin_m: Array  # of character space, in that space
    to_character: Matrix  # from the armature's own space
    tree: BoneTree

    @property
    def notes(self) -> list[str]:
        """What the user should hear about this rig, a sentence each. Usually nothing."""
        return notes(self.armature, self.controls)

    def skin_bone(self, role: str) -> str:
        """The deforming bone that carries what is worn on this part of the body."""
        name = self.bones[role if role in self.bones else roles.nearest_parent(role, self.bones)]
        is_control = rigify.is_control_rig(self.armature)
        return rigify.skin_bone(self.tree, role) if is_control else name

    def channels(self, clip: Clip) -> list[Channel]:
        """All that makes the armature play the clip, whatever its present pose."""
        wired = wiring(
            self.tree,
            tuple(self.controls.items()),
            _self_driven(self.armature, self.controls),
            rigify.is_control_rig(self.armature),
        )
        curves = dict(clip.rotations)
        for forearm in {twist.forearm for twist in wired.twists.values()}:
            # A spin is shared along the arm, so neither end can be keyed without the other.
            ends = {forearm, roles.arm(forearm[-1])[2]}
            if len(absent := ends - curves.keys()) == 1:
                curves |= {role: eased([0.0], self.shown_pose()[role]) for role in absent}
        turns = {
            role: curves[role].mapped(matrix)
            for role, matrix in self._from_rest().items()
            if role in curves
        }
        hips_m = clip.hips_m
        if hips_m is not None:
            axes = rotations.rotate(self.facing, np.eye(3)).T
            hips_m = hips_m.mapped(axes, -self.origin_m @ axes)
        twists = {}
        for node, (parent, forearm, pivot, share) in wired.twists.items():
            pivot_m = self.to_character @ self._bones[pivot].head_local
            axis = unit(self.skeleton.joints_m[roles.arm(forearm[-1])[2]] - np.array(pivot_m))
            twists[node] = Twist(parent, forearm, axis, share)
        motion = Motion(self.skeleton, twists, turns, hips_m, clip.tolerance)
        return Driver(self.armature, self.tree, self.to_character, motion).channels(wired.wires)

    def shown_pose(self) -> dict[str, Array]:
        """Every role's rotation as Blender last evaluated it, constraints and all.

        Where twist bones spin the forearm, the hand's rotation holds that spin.
        """
        pose: Any = self.armature.pose
        whole: dict[str, Array] = {}
        for role in (role for role in roles.ROLES if role in self.skeleton.rest):
            if role in self.bones:
                bone = pose.bones[self.bones[role]]
                posed = rotation_of(self.to_character @ bone.matrix)
                rest = rotation_of(self.to_character @ bone.bone.matrix_local)
                whole[role] = rotations.multiply(
                    posed, rotations.relative(rest, self.skeleton.rest[role])
                )
            else:
                whole[role] = whole[roles.PARENTS[role]]
        above = {role: whole[parent] for role, parent in roles.PARENTS.items() if role in whole}
        above["hips"] = rotations.inverse(self.facing)
        return {role: rotations.relative(above[role], turn) for role, turn in whole.items()}

    @property
    def _bones(self) -> Any:
        assert isinstance(self.armature.data, bpy.types.Armature)
        return self.armature.data.bones

    def _from_rest(self) -> dict[str, Array]:
        """What takes each role's rotation from the reference pose to one from the rest pose."""
        rest, back = self.skeleton.rest, rotations.inverse(self.facing)
        above = np.array([back if role == "hips" else rest[roles.PARENTS[role]] for role in rest])
        matrices = rotations.sandwich(above, rotations.inverse(np.array(list(rest.values()))))
        return dict(zip(rest, matrices, strict=True))


def read_rig(armature: bpy.types.Object, space: Matrix | None = None) -> Rig:
    """Measures the rest pose in the world, or in the space whose world matrix is given."""
    _check_animatable(armature)
    if armature.mode == "EDIT":
        armature.update_from_editmode()
    tree = bone_tree(armature)
    controls = mapping(armature, tree)
    check_essentials(armature, controls)
    to_space = armature.matrix_world if space is None else space.inverted() @ armature.matrix_world
    if to_space.is_negative:  # In a mirror, the bones named left are on the right.
        controls = {roles.opposite(role): name for role, name in controls.items()}
    if "chest" not in controls and "spine" in controls:
        controls["chest"] = controls.pop("spine")
    skeleton, facing, origin_m, to_character = measure(armature, tree, controls, to_space)
    controls = {role: name for role, name in controls.items() if role in skeleton.rest}
    bones = controls
    if rigify.is_control_rig(armature):
        bones = {role: rigify.shown_bone(tree, role, name) for role, name in controls.items()}
    return Rig(armature, bones, controls, skeleton, facing, origin_m, to_character, tree)


def _check_animatable(armature: bpy.types.Object) -> None:
    name = armature.name
    if not armature.is_editable:
        raise RhyCAPError(
            f'"{name}" is linked from another file; '
            "use Object > Library Override > Make, and try again"
        )
    ensure_not_tweaked(armature)
    if armature.matrix_world.to_3x3().determinant() == 0.0:
        raise RhyCAPError(f'"{name}" has a scale of zero')


def _self_driven(armature: Any, controls: Mapping[str, str]) -> frozenset[str]:
    """The bones by the forearms that constraints or drivers already turn."""
    if rigify.is_control_rig(armature):
        return frozenset()
    drivers = armature.animation_data.drivers if armature.animation_data else ()
    driven = {driver.data_path.rpartition(".rotation_")[0] for driver in drivers}
    pose_bones = armature.pose.bones
    forearms = [pose_bones[controls[f"forearm.{side}"]] for side in roles.SIDES]
    near = [child for bone in forearms for child in bone.children]
    return frozenset(
        bone.name for bone in near if len(bone.constraints) or bone.path_from_id() in driven
    )
