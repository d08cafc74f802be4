"""Humanoid rigs as people have them: the shared files, Rigify, other naming schemes, variations."""

import functools
import json
import sys
import tempfile
from pathlib import Path

import addon_utils
import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector

from rhycap_addon.blender.figure import proportions
from rhycap_addon.blender.importing import import_objects, main_armature
from rhycap_addon.motion import roles

from .processes import outside

DATA = Path(__file__).resolve().parents[3] / "shared" / "data" / "rigs"
FILES = {
    "unreal": "unreal-names.glb",
    "def": "AnimationLibrary_Godot_Standard.gltf",
    "makehuman": "makehuman-default.json",
    "mixamo": "makehuman-mixamo.json",
}
MODES = ("QUATERNION", "AXIS_ANGLE", "XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX")


def _scheme(torso, pattern, sides, limbs, digits, knuckles):
    names = dict(zip(roles.TORSO, torso.split(), strict=True))
    for side, word in zip(roles.SIDES, sides.split(), strict=True):
        own = (f"shoulder.{side}", *roles.arm(side), *roles.leg(side), f"toe.{side}")
        names |= {role: pattern.format(word, n) for role, n in zip(own, limbs.split(), strict=True)}
        for digit, name in zip(roles.DIGITS, digits.split(), strict=True):
            for role, knuckle in zip(roles.digit(digit, side), knuckles.split(), strict=True):
                names[role] = pattern.format(word, name + knuckle)
    return names


_VRM_LIMBS = "Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot "
_VRM_DIGITS = "Thumb Index Middle Ring Little"
_MIXAMO = (
    "Left Right",
    "Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase",
    "HandThumb HandIndex HandMiddle HandRing HandPinky",
    "1 2 3",
)
_MIXAMO_TORSO = "{0}Hips {0}Spine {0}Spine2 {0}Neck {0}Head"
SCHEMES = {
    "ours": {role: role for role in roles.ROLES},
    "vrm": _scheme(
        "hips spine chest neck head", "{}{}", "left right", _VRM_LIMBS + "Toes",
        _VRM_DIGITS, "Proximal Intermediate Distal",
    ) | {"thumb.01.L": "leftThumbMetacarpal", "thumb.01.R": "rightThumbMetacarpal"},
    "vroid": _scheme(
        "J_Bip_C_Hips J_Bip_C_Spine J_Bip_C_Chest J_Bip_C_Neck J_Bip_C_Head", "J_Bip_{}_{}", "L R",
        _VRM_LIMBS + "ToeBase", _VRM_DIGITS, "1 2 3",
    ),
    "daz": _scheme(
        "hip abdomenLower chestLower neckLower head", "{}{}", "l r",
        "Collar ShldrBend ForearmBend Hand ThighBend Shin Foot Toe",
        "Thumb Index Mid Ring Pinky", "1 2 3",
    ),
    "daz9": _scheme(
        "hip spine1 spine3 neck1 head", "{}_{}", "l r",
        "shoulder upperarm forearm hand thigh shin foot toes",
        "thumb index mid ring pinky", "1 2 3",
    ),
    "creator": _scheme(
        "CC_Base_Hip CC_Base_Waist CC_Base_Spine02 CC_Base_NeckTwist01 CC_Base_Head",
        "CC_Base_{}_{}", "L R", "Clavicle Upperarm Forearm Hand Thigh Calf Foot ToeBase",
        "Thumb Index Mid Ring Pinky", "1 2 3",
    ),
    "format": _scheme(
        "Hips Spine1 Spine2 Neck Head", "{}{}", "l r",
        "Collar Shoulder Elbow Wrist Hip Knee Ankle Toe", "Thumb Index Middle Ring Pinky", "1 2 3",
    ),
    "mixamo7": _scheme(_MIXAMO_TORSO.format("mixamorig7:"), "mixamorig7:{}{}", *_MIXAMO),
    "mixamo_joined": _scheme(_MIXAMO_TORSO.format("mixamorig"), "mixamorig{}{}", *_MIXAMO),
    "chinese": {role: f'骨"骼\\{index}' for index, role in enumerate(reversed(roles.ROLES))},
}  # fmt: skip

# Bones beside the joints: name, the role that it lies along and how far, and whether it is in line.
_EXTRAS = {
    "daz": [
        ("{s}ForearmTwist", "forearm", 0.5, True),
        ("{s}ShldrTwist", "upper_arm", 0.45, True),
        ("{s}ThighTwist", "thigh", 0.45, True),
        ("{s}Metatarsals", "foot", 0.3, False),
    ],
    "daz9": [
        ("{s}_forearmtwist1", "forearm", 0.35, False),
        ("{s}_forearmtwist2", "forearm", 0.7, False),
        ("{s}_indexmetacarpal", "hand", 0.2, False),
    ],
    "creator": [
        ("CC_Base_{S}_ForearmTwist01", "forearm", 0.0, False),
        ("CC_Base_{S}_ForearmTwist02", "forearm", 0.5, False),
        ("CC_Base_{S}_ElbowShareBone", "forearm", 0.0, False),
        ("CC_Base_{S}_CalfTwist01", "shin", 0.0, False),
        ("CC_Base_{S}_IndexToe1", "toe", 0.5, False),
    ],
    "vroid": [("J_Sec_{S}_Bust1", "shoulder", 0.3, False)],
}


def from_table(name, table):
    """Name -> head, tail, parent's name. The new armature is the active object."""
    armature = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    bpy.context.scene.collection.objects.link(armature)
    bones = edit(armature)
    for bone_name, (head, tail, _) in table.items():
        bone = bones.new(bone_name)
        bone.head, bone.tail = head, tail
    for bone_name, (_, _, parent) in table.items():
        bones[bone_name].parent = bones.get(parent or "")
    bpy.ops.object.mode_set(mode="OBJECT")
    return armature


def edit(armature):
    for item in bpy.context.view_layer.objects.selected:
        item.select_set(False)
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    return armature.data.edit_bones


def named_rig(scheme, without=()):
    """The built-in figure's joints, named as another program does, with its extra bones."""
    names, body = SCHEMES[scheme], proportions.body_bones()
    kept = [role for role in body if not role.startswith(tuple(without))]
    table = {
        names[role]: (*body[role][:2], names.get(roles.nearest_parent(role, kept))) for role in kept
    }
    for pattern, part, along, in_line in _EXTRAS.get(scheme, ()):
        for side in roles.SIDES:
            name, parent = pattern.format(s=side.lower(), S=side), names[f"{part}.{side}"]
            if in_line:
                table |= {key: (*row[:2], name) for key, row in table.items() if row[2] == parent}
            head, tail, _ = table[parent]
            table[name] = (head + along * (tail - head), tail, parent)
    return from_table(scheme, table)


def shared_rig(kind):
    path = DATA / FILES[kind]
    if not path.exists():
        pytest.skip("the shared rigs are not here")
    if path.suffix != ".json":
        return imported(path)
    bones = json.loads(path.read_text())
    table = {
        name: (bone["head"]["default_position"], bone["tail"]["default_position"], bone["parent"])
        for name, bone in bones.get("bones", bones).items()
    }
    return from_table(kind, table)


def metarig():
    addon_utils.enable("rigify", default_set=True)
    bpy.ops.object.armature_human_metarig_add()
    return bpy.context.object


_GENERATE_RIGIFY = """
import os, bpy, addon_utils
bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
addon_utils.enable("rigify", default_set=True)
bpy.ops.object.armature_human_metarig_add()
metarig = bpy.context.object
bpy.ops.pose.rigify_generate()
bpy.data.objects.remove(metarig)
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("rigify.blend"))
os._exit(0)
"""


@functools.cache
def _rigify_folder():
    """Once, and in another process: generating leaves 4.2's context tied to that scene."""
    folder = tempfile.TemporaryDirectory()
    outside(folder.name, sys.executable, "-c", _GENERATE_RIGIFY)
    return folder


def imported(path):
    return main_armature(import_objects(path, bpy.context.scene.collection), path)


def _rigify():
    return imported(Path(_rigify_folder().name) / "rigify.blend")


def rigify_deform_bones(face=True):
    """As a game engine gets them: only the deforming bones, so that limbs hang from nothing."""
    source = _rigify()
    table = {}
    for bone in source.data.bones:
        in_face = any(link.name == "ORG-face" for link in bone.parent_recursive)
        if bone.use_deform and (face or not in_face):
            parent = next((link.name for link in bone.parent_recursive if link.use_deform), None)
            table[bone.name] = (bone.head_local.copy(), bone.tail_local.copy(), parent)
    bpy.data.objects.remove(source)
    return from_table("deform", table)


_MAKERS = {"metarig": metarig, "rigify": _rigify, "deform": rigify_deform_bones}
REAL = (*FILES, *_MAKERS)


def make(kind):
    if kind in _MAKERS:
        return _MAKERS[kind]()
    return shared_rig(kind) if kind in FILES else named_rig(kind)


def anonymise(armature, seed=0):
    """Gives old name -> new name."""
    numbers = np.random.default_rng(seed).permutation(len(armature.data.bones))
    renamed = {old: f"joint{n}" for old, n in zip(armature.data.bones.keys(), numbers, strict=True)}
    for old, new in renamed.items():
        armature.data.bones[old].name = new
    return renamed


def place(armature, rng, height=1.0):
    """In centimetres with Y up, under a turned and scaled parent: upright again in the world."""
    lying = Matrix.Rotation(-np.pi / 2, 4, "X") @ Matrix.Scale(100.0, 4)
    parent = bpy.data.objects.new("Parent", None)
    bpy.context.scene.collection.objects.link(parent)
    parent.location, parent.scale = rng.uniform(-2, 2, 3), [height] * 3
    parent.rotation_euler.z = rng.uniform(-np.pi, np.pi)
    if "rig_id" not in armature.data:
        armature.data.transform(lying)
        armature.matrix_basis = lying.inverted()
    armature.parent = parent
    bpy.context.view_layer.update()


def vary(armature, seed, height=1.0, modes=MODES):
    """The same joints, with other tails, rolls, connections, rotation modes, place and pose."""
    rng = np.random.default_rng(seed)
    bones = edit(armature)
    for bone in bones:
        bone.use_connect = False
    for bone in bones:
        bone.roll = rng.uniform(-np.pi, np.pi)
        if seed % 2:
            bone.tail = bone.head + 0.1 * Vector(rng.normal(size=3)).normalized()
    for bone in bones:
        if bone.parent and (bone.parent.tail - bone.head).length < 1e-6:
            bone.use_connect = bool(rng.integers(2))
    bpy.ops.object.mode_set(mode="OBJECT")
    for bone in armature.pose.bones:
        bone.rotation_mode = str(rng.choice(modes))
    place(armature, rng, height)
    return armature


def disturb(bones, seed=0):
    """Leaves pose bones moved, turned and scaled."""
    rng = np.random.default_rng(seed)
    for bone in bones:
        shift, turn = rng.normal(size=(2, 3)) * 0.1
        rotation = Matrix.Rotation(np.linalg.norm(turn), 4, turn)
        bone.matrix_basis = Matrix.Translation(shift) @ rotation @ Matrix.Scale(1.1, 4)
