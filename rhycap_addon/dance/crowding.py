"""Keeps the two dancers' feet apart where a turn has bent the lion."""

import math

from .footwork import Change, Feet, Stride
from .pair import Pair
from .stances import OTHER, Foothold, direction, outward

# In leg lengths.
_BEHIND_BALL = 0.17  # to the ankle
_ROOM = 0.16
_HARDLY = 0.03
_KNEE_AHEAD = 0.4  # of the difference between their legs


def uncrowded(pair: Pair, head_feet: Feet, tail_feet: Feet, front: str, yaw: float) -> Feet:
    """The tail dancer's feet, with the front one moved out of the way."""
    lack_m = _lack_m(pair, head_feet, tail_feet, front, yaw)
    return tail_feet | {front: _moved(tail_feet[front], lack_m)}


def uncrowded_strides(
    pair: Pair, moves: list[Stride], head: Change, tail: Change
) -> tuple[list[Stride], list[Change]]:
    """With each foot landing clear of the other dancer's, and where they then take the two."""
    head_feet, tail_feet, clear = dict(head.feet), dict(tail.feet), []
    for side, to in moves:
        head_feet[side], tail_feet[side] = to
        lack_m = _lack_m(pair, head_feet, tail_feet, OTHER[side], tail.yaw)
        head_feet[side] = _moved(head_feet[side], -lack_m)
        tail_feet = uncrowded(pair, head_feet, tail_feet, side, tail.yaw)
        clear.append(Stride(side, (head_feet[side], tail_feet[side])))
    return clear, [head._replace(wanted=head_feet), tail._replace(wanted=tail_feet)]


def _lack_m(pair: Pair, head_feet: Feet, tail_feet: Feet, front: str, yaw: float) -> complex:
    """The move outward that takes the front foot clear of the head dancer's opposite ankle."""
    rear, out = head_feet[OTHER[front]], outward(yaw, front)
    gap = tail_feet[front].ball - rear.ball + _BEHIND_BALL * pair.head.leg_m * direction(rear.yaw)
    # A small dancer's knee is as low as the other's shin, and comes forward as he is drawn after.
    short_m = max(0.0, -(gap / direction(yaw)).real - _KNEE_AHEAD * pair.outsize_m)
    room_m = _ROOM * 0.5 * (pair.head.leg_m + pair.tail.leg_m)
    lack_m = math.sqrt(room_m**2 - short_m**2) - (gap / out).real if short_m < room_m else 0.0
    return lack_m * out if lack_m > _HARDLY * pair.tail.leg_m else 0j


def _moved(foot: Foothold, by_m: complex) -> Foothold:
    return foot._replace(ball=foot.ball + by_m)
