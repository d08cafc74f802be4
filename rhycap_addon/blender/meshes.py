"""Mesh objects and skin weights from numpy arrays, and arrays from meshes."""

from collections.abc import Mapping, Sequence
from typing import Any

import bpy
import numpy as np

from ..motion.arrays import Array

_WEIGHT_STEPS = 64  # Blender takes one weight a call, so vertices are grouped by rounded weight.


def grid_faces(rows: int, columns: int, *, wrap: bool = False) -> Array:
    """Quads over row-major vertices, facing along (next column) x (next row). `wrap` is a tube."""
    index = np.arange(rows * columns).reshape(rows, columns)
    if wrap:
        index = np.concatenate([index, index[:, :1]], axis=1)
    corners = [index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]]
    faces: Array = np.stack(corners, axis=-1).reshape(-1, 4)
    return faces


def mesh_object(
    name: str,
    collection: bpy.types.Collection,
    vertices_m: Array,
    faces: Array,
    materials: Sequence[bpy.types.Material] = (),
    material_indices: Array | None = None,
) -> bpy.types.Object:
    """An object from (V, 3) vertices and (F, N) faces, with a material index for each face."""
    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(len(vertices_m))
    mesh.attributes["position"].data.foreach_set(  # type: ignore[attr-defined]
        "vector", np.ravel(vertices_m).astype(np.float32)
    )
    mesh.loops.add(faces.size)
    mesh.loops.foreach_set("vertex_index", np.ravel(faces).astype(np.int32))
    mesh.polygons.add(len(faces))
    starts = np.arange(0, faces.size, faces.shape[1], dtype=np.int32)
    mesh.polygons.foreach_set("loop_start", starts)
    for material in materials:
        mesh.materials.append(material)
    if material_indices is not None:
        mesh.polygons.foreach_set("material_index", material_indices.astype(np.int32))
    mesh.update(calc_edges=True)
    made = bpy.data.objects.new(name, mesh)
    collection.objects.link(made)
    return made


def triangulated(mesh: Any) -> tuple[Array, Array]:
    """A mesh's (V, 3) vertices in its own space, and its (T, 3) triangles' vertex indices."""
    vertices = np.empty((len(mesh.vertices), 3), np.float32)
    if len(vertices):
        mesh.attributes["position"].data.foreach_get("vector", vertices.ravel())
    triangles = np.empty((len(mesh.loop_triangles), 3), np.int32)
    # Blender copies them in bulk only into their own type.
    mesh.loop_triangles.foreach_get("vertices", triangles.view(np.uint32).ravel())
    return vertices, triangles


def bind(
    mesh: bpy.types.Object,
    armature: bpy.types.Object,
    weights: Mapping[str, Array],
    *,
    keep_volume: bool = False,
) -> None:
    """Parents a mesh to an armature and skins it, given each bone's weight on every vertex."""
    for bone, bone_weights in weights.items():
        steps = np.rint(bone_weights * _WEIGHT_STEPS).astype(int)
        moved = np.flatnonzero(steps > 0)
        if not len(moved):
            continue
        group = mesh.vertex_groups.new(name=bone)
        moved = moved[np.argsort(steps[moved], kind="stable")]
        for run in np.split(moved, np.flatnonzero(np.diff(steps[moved])) + 1):
            group.add(run.tolist(), steps[run[0]] / _WEIGHT_STEPS, "REPLACE")
    mesh.parent = armature
    modifier = mesh.modifiers.new("Armature", "ARMATURE")
    assert isinstance(modifier, bpy.types.ArmatureModifier)
    modifier.object = armature
    modifier.use_deform_preserve_volume = keep_volume
