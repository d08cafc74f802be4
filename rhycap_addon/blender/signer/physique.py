"""Measures a rig and its skin for keeping contacts."""

from typing import Any

import bpy
import numpy as np

from ...motion import roles
from ...motion.arrays import Array
from ...motion.skeleton import Skeleton
from ...signing.bodies import Mesh, measure
from ...signing.contact import kept_in_contact
from ...signing.passing import Passing
from ..marks import SIGNER
from ..meshes import triangulated
from ..rig import Rig
from .reference import our_body, our_skeleton


def fitted_to(rig: Rig, times_s: Array, poses: Array) -> tuple[Array, list[Passing]]:
    """The (K, WIDTH) poses, touching on this rig what they touch on our signer."""
    if rig.armature.get(SIGNER) and _has_our_proportions(rig.skeleton):
        return poses, []
    theirs = measure(rig.skeleton, _skin(rig), like=our_body())
    return kept_in_contact(times_s, poses, our_body(), theirs)


def _has_our_proportions(skeleton: Skeleton) -> bool:
    ours = our_skeleton()
    if not all(role in skeleton.offsets_m for role in roles.PARENTS):
        return False
    offsets = [
        np.array([one.offsets_m[role] for role in roles.PARENTS]) / one.arm_m
        for one in (ours, skeleton)
    ]
    return np.allclose(offsets[0], offsets[1], atol=1e-3)


def _skin(rig: Rig) -> Mesh | None:
    """The meshes that the armature deforms, at rest and without their other modifiers."""
    armature: Any = rig.armature
    from_world = rig.to_character @ armature.matrix_world.inverted()
    meshes = []
    for item in bpy.data.objects:
        mesh: Any = item.data
        if item.type != "MESH" or item.hide_render or item.find_armature() != armature:
            continue
        if not item.users_scene or not len(mesh.loop_triangles):
            continue
        vertices, triangles = triangulated(mesh)
        placing = np.array(from_world @ item.matrix_world)[:3]
        meshes.append(Mesh((placing[:, :3] @ vertices.T + placing[:, 3:]).T, triangles))
    return Mesh.joined(meshes) if meshes else None
