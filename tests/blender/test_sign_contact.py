"""Contacts on other proportions, measured between the skins as Blender deforms them."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from support import rigs
from support.signers import (
    along,
    degrees_between,
    go_to,
    hand_axes,
    head,
    import_script,
    reshaped_signer,
    tail,
)  # fmt: skip
from support.skin import gap_between
from support.touches import Skin, hand_bones

from rhycap_addon.blender.rig import read_rig
from rhycap_addon.blender.signer import reference
from rhycap_addon.files import data_folder
from rhycap_addon.signing.reader import Reader

BUILDS = {
    "stocky": {
        **{"upper_arm": (1, 1.2, 1), "forearm": (1, 0.88, 1), "hand": (0.88, 0.88, 0.88)},
        **{"head": (1.2, 1.2, 1.2), "chest": (1.15, 1.1, 1.3), "shoulder": (1, 1.2, 1)},
    },
    "slight": {
        **{"upper_arm": (1, 0.85, 1), "forearm": (1, 1.1, 1), "hand": (1.15, 1.15, 1.15)},
        **{"head": (0.9, 0.9, 0.9), "neck": (1, 1.4, 1), "shoulder": (1, 0.9, 1)},
    },
}
# sign -> (the mesh that it touches, the bone whose end touches it)
TOUCHES = {
    "thank_you": ("Head", "f_middle.03.R"),
    "think": ("Head", "f_index.03.R"),
    "mother": ("Head", "thumb.03.R"),
    "me": ("Body", "f_index.03.R"),
    "more": ("Hand.L", "f_middle.03.R"),
    "again": ("Hand.L", "f_middle.03.R"),
}
PATHS = [Path(data_folder("sign_files"), "signs", f"{name}.joa") for name in TOUCHES]


def signing(scales):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    signer = reshaped_signer(scales)
    files = [{"name": path.name} for path in PATHS]
    bpy.ops.rhycap.import_sign(directory=str(PATHS[0].parent), files=files)
    return signer


def deformed(signer, part):
    item = next(item for item in signer.children if item.name.endswith(part))
    return item.evaluated_get(bpy.context.evaluated_depsgraph_get())


@pytest.fixture(scope="module")
def on_our_signer(addon):
    """sign -> (when it is nearest, the polygon that it touches, the fingertip from there)."""
    signer, script, found = signing({}), Reader().script(PATHS), {}
    for (sign, (part, bone)), word in zip(TOUCHES.items(), script.words, strict=True):
        touches = []
        for time_s in script.times_s[script.times_s > word.start_s + 1e-6][:3]:
            go_to(time_s)
            skin, tip = deformed(signer, part), tail(signer, bone)
            *_, index = skin.closest_point_on_mesh(tip)
            touches.append((time_s, index, tip - skin.data.polygons[index].center))
        found[sign] = min(touches, key=lambda touch: np.linalg.norm(touch[2]))
    return found


@pytest.mark.parametrize("build", BUILDS)
def test_a_fingertip_touches_the_same_piece_of_skin_within_a_centimetre(on_our_signer, build):
    signer = signing(BUILDS[build])
    for sign, (time_s, index, ours) in on_our_signer.items():
        assert np.linalg.norm(ours) < 0.02, sign
        go_to(time_s)
        part, bone = TOUCHES[sign]
        theirs = tail(signer, bone) - deformed(signer, part).data.polygons[index].center
        assert np.linalg.norm(theirs - ours) < 0.01, sign


def test_a_skeleton_without_skin_keeps_its_fingertip_at_the_same_place_on_the_head(scene):
    def from_head(scales):
        signer = reshaped_signer(scales)
        bpy.data.batch_remove(signer.children)
        go_to(0.0)
        bpy.ops.rhycap.import_sign(filepath=str(PATHS[1]))
        go_to(Reader().script(PATHS[1:2]).times_s[2])
        return tail(signer, "f_index.03.R") - head(signer, "head")

    long_armed = from_head({"upper_arm": (1, 1.25, 1), "forearm": (1, 1.15, 1)})
    assert np.linalg.norm(long_armed - from_head({})) < 0.01
    assert np.linalg.norm(long_armed) < 0.2


def test_away_from_contact_the_angles_are_as_written(scene, tmp_path):
    def directions(scales):
        signer = reshaped_signer(scales)
        go_to(0.0)
        import_script(tmp_path, '"letters/b.jos" 500 "letters/h.jos" 500 "rest.jos" 500')
        seen = []
        for time_s in (0.5, 1.0, 1.5):
            go_to(time_s)
            seen += [along(signer, bone) for bone in ("upper_arm.R", "forearm.R", "forearm.L")]
            seen.append(hand_axes(signer, "R")[2])
        return seen

    assert max(map(degrees_between, directions({}), directions(BUILDS["stocky"]))) < 0.5


HAND_ON = {part: ("hand.R", part) for part in ("head", "trunk", "hand.L")}
MET = {"head": "thank_you not think", "trunk": "sorry me", "hand.L": "how nice more name again"}
PASSAGE = [PATHS[0].with_stem(sign) for signs in MET.values() for sign in signs.split()]


def performing(armature):
    bpy.context.view_layer.objects.active = armature
    files = [{"name": path.name} for path in PASSAGE]
    bpy.ops.rhycap.import_sign(directory=str(PASSAGE[0].parent), files=files)
    return armature


def bones_apart(armature):
    bones = read_rig(armature).bones
    return gap_between(*(hand_bones(armature, bones, side) for side in "LR"))


@pytest.fixture(scope="module")
def our_touches(addon):
    """(sign, time, the part touched, the gap, that between the hands' bones) at touches."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.rhycap.add_signer()
    signer, script, found = performing(bpy.context.object), Reader().script(PASSAGE), []
    skin, parts = Skin(signer), [part for part, signs in MET.items() for _ in signs.split()]
    for word, part in zip(script.words, parts, strict=True):
        for time_s in script.times_s[script.times_s > word.start_s + 1e-6][:5]:
            go_to(time_s)
            if time_s < word.end_s and (gap_m := skin.gaps(HAND_ON[part])[0]) < 0.005:
                found.append((word.text, time_s, part, gap_m, bones_apart(signer)))
    assert len({sign for sign, *_ in found}) == len(PASSAGE)
    return found


@pytest.mark.parametrize("kind", ["def", "unreal"])
def test_a_users_skin_touches_within_a_centimetre_with_the_forearm_clear(our_touches, scene, kind):
    skin = Skin(performing(rigs.make(kind)))
    for sign, time_s, part, ours_m, _ in our_touches:
        go_to(time_s)
        touch_m, forearm_m = skin.gaps(HAND_ON[part], ("forearm.R", "trunk"))
        assert abs(touch_m - ours_m) < 0.01 and forearm_m > -0.01, (sign, time_s)


@pytest.mark.parametrize("kind", ["makehuman", "mixamo", "metarig", "rigify"])
def test_a_bare_skeletons_hands_meet_within_a_centimetre(our_touches, scene, kind):
    armature = performing(rigs.make(kind))
    for sign, time_s, part, _, ours_m in our_touches:
        go_to(time_s)
        assert part != "hand.L" or abs(bones_apart(armature) - ours_m) < 0.01, (sign, time_s)


def test_a_touch_between_two_shapes_is_kept(scene, tmp_path):
    """One hand sweeps up past the other, and is well clear of it at both ends."""
    sweep = '"handshapes/open_b.jos" & "handshapes/left/open_b.jos" & '
    sweep += "lShoulder 15 20 -42 & lElbow 100 -90 & lWrist 0 0 & "
    sweep += "rShoulder 15 20 -42 & rElbow 50 -90 & rWrist 0 0 500 rElbow 140 -90 1000"
    gaps_m = []
    for scales in ({}, {"shoulder": (1, 1.2, 1)}):
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        skin = Skin(reshaped_signer(scales))
        import_script(tmp_path, sweep)
        gaps_m.append([])
        for time_s in np.linspace(0.5, 1.5, 9):
            go_to(time_s)
            gaps_m[-1] += skin.gaps(HAND_ON["hand.L"])
    ours_m, theirs_m = np.array(gaps_m)
    assert min(ours_m[[0, -1]]) > 0.03 and abs(ours_m.min()) < 0.01
    assert abs(theirs_m.min() - ours_m.min()) < 0.01


def test_the_stored_measurements_are_those_of_the_signer_as_it_is_sculpted():
    stored, measured = json.loads(reference.STORED.read_bytes()), reference.measurements()
    assert stored.keys() == measured.keys()
    for name, values in measured.items():
        assert np.allclose(stored[name], values, atol=1e-4), "Run tools/measure_signer.py"
