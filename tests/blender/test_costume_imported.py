import bpy
import numpy as np
import pytest
from mathutils import Matrix
from support.cover import world_vertices

from rhycap_addon.blender.costume.hinges import hinge_m

# A head 10 units wide, far from the origin: name -> (hinge, middle, size).
HEAD = {
    "Skull": ((30, 0, 0), (30, 0, 4), (10, 10, 8)),
    "LowerJaw": ((30, 0, 0), (30, -3, -0.5), (8, 6, 1)),
    "eyelid_left": ((32, -4, 5), (32, -5, 6), (2, 1, 1)),
    "Ears.R": ((26, 0, 8), (26, 0, 9), (1, 1, 2)),
}
WHOLE = {
    "Head": HEAD["Skull"],
    "Cape": ((30, 0, 0), (30, 12, -3), (10, 16, 6)),
    "Trousers": ((30, 0, 0), (30, 4, -10), (4, 4, 8)),
}


def model(path, table, rigged=False):
    """Saves boxes as loose objects, or as one mesh skinned to bones of those names."""
    boxes = []
    for name, (hinge, middle, size) in table.items():
        bpy.ops.mesh.primitive_cube_add(size=1, location=hinge)
        box = bpy.context.object
        box.name = name
        for vertex in box.data.vertices:
            vertex.co = np.array(vertex.co) * size + middle - hinge
        box.data.materials.append(bpy.data.materials.new(f"Own {name}"))
        boxes.append(box)
    if rigged:
        bpy.ops.object.armature_add(enter_editmode=True)
        armature = bpy.context.object
        for box in boxes:
            bone = armature.data.edit_bones.new(box.name)
            bone.head, bone.tail = box.location, np.add(box.location, (0, 0, 1))
            box.vertex_groups.new(name=box.name).add(range(8), 1.0, "REPLACE")
        bpy.ops.object.mode_set(mode="OBJECT")
        with bpy.context.temp_override(active_object=boxes[0], selected_editable_objects=boxes):
            bpy.ops.object.join()
        boxes[0].name, boxes[0].parent = "Mesh", armature
        boxes[0].modifiers.new("Armature", "ARMATURE").object = armature
    save = {
        ".blend": bpy.ops.wm.save_as_mainfile,
        ".glb": bpy.ops.export_scene.gltf,
        ".fbx": bpy.ops.export_scene.fbx,
    }
    save[path.suffix](filepath=str(path))
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return path


def wear(path):
    bpy.ops.rhycap.add_lion(filepath=str(path))
    lion = bpy.data.objects["Lion"]
    lion.animation_data_clear()
    for bone in lion.pose.bones:
        bone.matrix_basis = Matrix()
    return lion


def box_m(name):
    """The evaluated corners of one of the model's boxes, found by its material."""
    bpy.context.view_layer.update()
    for item in bpy.context.scene.objects:
        if f"Own {name}" in item.material_slots:
            slot = item.material_slots.find(f"Own {name}")
            faces = [face for face in item.data.polygons if face.material_index == slot]
            return world_vertices(item)[sorted({v for face in faces for v in face.vertices})]
    return None


@pytest.mark.parametrize("rigged", [False, True])
@pytest.mark.parametrize("suffix", [".blend", ".glb", ".fbx"])
def test_a_users_head_is_carried_and_its_named_parts_turn_on_their_hinges(
    scene, tmp_path, suffix, rigged
):
    lion = wear(model(tmp_path / f"獅頭{suffix}", HEAD, rigged))
    bones = lion.pose.bones
    assert "Lion head" not in bpy.data.objects and "Lion cloth" in bpy.data.objects
    skull_m = box_m("Skull")
    width_m = np.ptp(skull_m[:, 0])
    assert 0.65 < width_m < 0.85
    assert np.abs(skull_m.min(axis=0)[2] - bones["head"].head.z) < 0.1

    unit_m, corner_m = width_m / 10, skull_m.min(axis=0)
    for name, bone, axis in (
        ("LowerJaw", "jaw", 0),
        ("eyelid_left", "lid.L", 1),
        ("Ears.R", "ear.R", 0),
    ):
        pivot_m = corner_m + unit_m * np.subtract(HEAD[name][0], (25, -5, 0))
        x, y, z = (box_m(name) - pivot_m).T
        bones[bone].rotation_euler[axis] = np.pi / 2
        assert box_m(name) - pivot_m == pytest.approx(np.column_stack([x, -z, y]), abs=2e-3), name
        assert box_m("Skull") == pytest.approx(skull_m, abs=1e-5)
    bones["head"].location.z = 0.5
    assert box_m("Skull") == pytest.approx(skull_m + np.array([0, 0, 0.5]), abs=1e-4)


@pytest.mark.parametrize("origins", ["the world's", "their middles"])
def test_parts_whose_origins_are_no_hinges_stay_on_the_head(scene, tmp_path, origins):
    share = 0.0 if origins == "the world's" else 1.0
    table = {
        name: (share * np.add(middle, 20), np.add(middle, 20), size)
        for name, (_, middle, size) in HEAD.items()
    }
    lion = wear(model(tmp_path / "applied.glb", table))
    unit_m = np.ptp(box_m("Skull")[:, 0]) / 10
    for name, bone in (("LowerJaw", "jaw"), ("Ears.R", "ear.R")):
        before_m = box_m(name)
        lion.pose.bones[bone].rotation_euler.x = 0.4
        moved = np.linalg.norm(box_m(name) - before_m, axis=1) / unit_m
        # The jaw's back and the ear's foot move no more than a turn within them makes them.
        held = before_m[:, 1].argmax() if bone == "jaw" else before_m[:, 2].argmin()
        assert moved[held] < 0.5 and moved.max() > 0.4, name


def test_a_lid_with_no_hinge_slides_over_its_eyeball():
    up, around = np.meshgrid(np.linspace(0.3, 1.4, 8), np.linspace(-1.0, 1.0, 8))
    on_ball = np.dstack([np.cos(up) * np.sin(around), -np.cos(up) * np.cos(around), np.sin(up)])
    eye_m = np.array([0.2, -0.3, 1.5])
    lid_m = eye_m + 0.08 * on_ball.reshape(-1, 3)
    assert hinge_m("lid", lid_m, lid_m, [np.zeros(3)]) == pytest.approx(eye_m)


def test_a_beard_does_not_lift_the_head_off_the_grips(scene, tmp_path):
    tassel = {"Tassel": ((30, 0, 0), (30, -4, -3), (2, 1, 6))}
    lion = wear(model(tmp_path / "bearded.blend", HEAD | tassel))
    assert abs(box_m("Skull")[:, 2].min() - lion.pose.bones["head"].head.z) < 0.1


def test_a_whole_costume_takes_the_place_of_our_cloth_and_follows_the_rump(scene, tmp_path):
    lion = wear(model(tmp_path / "whole.blend", WHOLE))
    assert "Lion cloth" not in bpy.data.objects and box_m("Trousers") is None
    cape_m, head_m = box_m("Cape"), box_m("Head")
    lion.pose.bones["cloth.rump"].location.x = 0.3
    moved_m = (box_m("Cape") - cape_m)[:, 0]
    assert moved_m[cape_m[:, 1] > cape_m[:, 1].mean()] == pytest.approx(0.3, abs=0.01)
    assert box_m("Head") == pytest.approx(head_m)


def test_a_file_with_no_mesh_is_refused_and_leaves_nothing(scene, tmp_path):
    bpy.ops.object.empty_add()
    path = model(tmp_path / "empty.blend", {})
    with pytest.raises(RuntimeError, match="no mesh for the lion's head"):
        wear(path)
    assert "Empty" not in bpy.data.objects and "Lion" not in bpy.data.objects
