"""Our own signer, for whom signs are written, as contacts need it measured.

Sculpting its skin takes several times as long as importing a minute of signs, so its measurements
are stored. `tools/measure_signer.py` takes them again.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np

from ...motion import roles
from ...motion.arrays import Array
from ...motion.skeleton import Skeleton
from ...signing.bodies import PARTS, Body, Mesh, measure
from ...signing.surfaces import Surface
from ..figure import outfits, proportions

STORED = Path(__file__).with_suffix(".json")
_NUMBERS = ("finger_m", "finger_middle_m", "palm_m", "forearm_m")
_OF_SURFACES = ("centre_m", "sizes_m", "radii")


@cache
def our_skeleton() -> Skeleton:
    bones = proportions.body_bones().items()
    heads_m = {role: bone.head_m for role, bone in bones}
    return Skeleton.from_joints(heads_m, {role: bone.tail_m for role, bone in bones})


@cache
def our_bare_body() -> Body:
    """By its bones alone."""
    return measure(our_skeleton(), None)


@cache
def our_body() -> Body:
    stored = json.loads(STORED.read_bytes())
    return Body(
        our_skeleton().offsets_m,
        {side: np.array(stored[f"tips_m {side}"]) for side in roles.SIDES},
        stored["finger_m"],
        stored["finger_middle_m"],
        np.array(stored["palm_m"]),
        stored["forearm_m"],
        {
            part: Surface(*(np.array(stored[f"{part} {name}"]) for name in _OF_SURFACES))
            for part in PARTS
        },
    )


def measurements() -> dict[str, Array]:
    """What `STORED` should hold, from the skin as it is sculpted now."""
    skin = Mesh.joined(
        Mesh(part.vertices_m, part.faces[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))
        for part in outfits.signer().values()
    )
    body = measure(our_skeleton(), skin)
    found = {name: np.array(getattr(body, name)) for name in _NUMBERS}
    found |= {f"tips_m {side}": tips_m for side, tips_m in body.tips_m.items()}
    for part, surface in body.surfaces.items():
        found |= {f"{part} {name}": getattr(surface, name) for name in _OF_SURFACES}
    return found
