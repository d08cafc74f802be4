"""Poses that put the lion's mouth at a given height: on the floor, or up at the greens."""

import math
from typing import NamedTuple

import numpy as np

from ..errors import RhyCAPError
from ..motion.arrays import Array, pack
from .pair import MOUTH_M, Pair, ankle_height_m, torso_m
from .torsos import carry_head


class Posture(NamedTuple):
    height: float  # of the head dancer's hip joints, in leg lengths
    lean: float
    elevation: float
    nod: float
    radius: float


def _posture(height: float, lean: float, elevation: float, nod: float, radius: float) -> Posture:
    return Posture(height, math.radians(lean), math.radians(elevation), math.radians(nod), radius)


LYING = _posture(0.33, 33.0, -47.0, -16.0, 0.68)
_LOW_TO_HIGH = np.array(
    [
        _posture(0.34, 30.0, -54.0, 12.0, 0.70),
        _posture(0.62, 12.0, -36.0, 0.0, 0.80),
        _posture(0.72, 8.0, 0.0, 0.0, 0.85),
        _posture(0.86, 0.0, 62.0, 0.0, 0.92),
    ]
)
_SHARES = np.linspace(0.0, len(_LOW_TO_HIGH) - 1.0, 181)
_POSTURES = pack(*(np.interp(_SHARES, np.arange(len(_LOW_TO_HIGH)), c) for c in _LOW_TO_HIGH.T))
_USUAL_REACH_M = 2.3
_FLOOR_GRACE_M = 0.2  # The jaw opens down this far, to greens that lie on the floor.

# In the stack, in the tail dancer's leg lengths.
STACK_TAIL_HEIGHT = 0.58
STACK_FEET_AHEAD = 0.32
_STACK_FEET_HEIGHT = 0.56
_ARMS_UP = 0.88  # in his arm lengths


class Bite(NamedTuple):
    posture: Posture
    stacked: bool
    ahead_m: float  # of the centre of the head dancer's stance on the floor


def riding_m(pair: Pair, height: Array | float) -> Array:
    """Of the head dancer's hip joints in the stack, with his waist in the tail dancer's reach."""
    head, tail = pair.head, pair.tail
    wanted_m = ankle_height_m(head) + height * head.leg_m + _STACK_FEET_HEIGHT * tail.leg_m
    shoulders_m = ankle_height_m(tail) + STACK_TAIL_HEIGHT * tail.leg_m + torso_m(tail)[2]
    held_m: Array = np.minimum(wanted_m, shoulders_m + _ARMS_UP * tail.arm_m - pair.waist_m("L")[2])
    return held_m


def _mouths_m(pair: Pair) -> tuple[Array, Array]:
    """In each of the postures: its place from the floor, and its height from the stack."""
    height, lean, elevation, nod, radius = _POSTURES.T
    pelvis_m = pack(0.0, 0.0, ankle_height_m(pair.head) + height * pair.head.leg_m)
    hands = pack(0.0, elevation, nod, radius, 0.0)
    mouth_m = carry_head(pair, pelvis_m, pack(0.0, 0.0, lean), hands)[1].point(MOUTH_M * pair.scale)
    return mouth_m, mouth_m[:, 2] + riding_m(pair, height) - pelvis_m[:, 2]


def own_height_m(pair: Pair, usual_m: float) -> float:
    """Our own greens' height, from that for dancers of 1.70 m. Any pair reaches what those do."""
    scaled_m = usual_m * pair.scale
    return min(scaled_m, float(_mouths_m(pair)[1][-1])) if usual_m <= _USUAL_REACH_M else scaled_m


def reach_for(pair: Pair, height_m: float) -> Bite:
    """How to bring the mouth to this height, standing on the floor if that will do."""
    mouth_m, stacked_m = _mouths_m(pair)
    if not min(mouth_m[0, 2] - _FLOOR_GRACE_M * pair.scale, 0.0) <= height_m <= stacked_m[-1]:
        raise RhyCAPError(
            f"the greens are {height_m:.2f} m above the floor, "
            f"and the lion reaches from the floor up to {stacked_m[-1]:.2f} m"
        )
    stacked = bool(height_m > mouth_m[-1, 2])
    best = int(np.abs((stacked_m if stacked else mouth_m[:, 2]) - height_m).argmin())
    back_m = stacked * (pair.spacing_m - STACK_FEET_AHEAD * pair.tail.leg_m)
    return Bite(Posture(*_POSTURES[best].tolist()), stacked, -float(mouth_m[best, 1]) - back_m)
