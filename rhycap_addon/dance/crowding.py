"""Keeps the two dancers' feet apart where a turn has bent the lion."""

import math

from .footwork import Change, Feet, Stride
from .pair import Pair
from .stances import OTHER, direction, outward

# In leg lengths.
_BEHIND_BALL = 0.17  # to the ankle
_ROOM = 0.16
_HARDLY = 0.03
_KNEE_AHEAD = 0.4  # of the difference between their legs


def uncrowded(pair: Pair, head_feet: Feet, tail_feet: Feet, front: str, yaw: float) -> Feet:
    """The tail dancer's feet, with the front one clear of the head dancer's rear ankle."""
    rear, foot = head_feet[OTHER[front]], tail_feet[front]
    gap = foot.ball - rear.ball + _BEHIND_BALL * pair.head.leg_m * direction(rear.yaw)
    # A small dancer's knee is as low as the other's shin, and comes forward as he is drawn after.
    short_m = max(0.0, -(gap / direction(yaw)).real - _KNEE_AHEAD * pair.outsize_m)
    aside_m = (gap / outward(yaw, front)).real
    room_m = _ROOM * 0.5 * (pair.head.leg_m + pair.tail.leg_m)
    lack_m = math.sqrt(room_m**2 - short_m**2) - aside_m if short_m < room_m else 0.0
    if lack_m < _HARDLY * pair.tail.leg_m:
        return tail_feet
    return tail_feet | {front: foot._replace(ball=foot.ball + lack_m * outward(yaw, front))}


def uncrowded_strides(
    pair: Pair, moves: list[Stride], head: Change, tail: Change
) -> tuple[list[Stride], Change]:
    """The same for each of the tail dancer's steps, and where they then take him."""
    head_feet, tail_feet, clear = head.feet, tail.feet, []
    for side, (head_foot, tail_foot) in moves:
        head_feet = head_feet | {side: head_foot}
        tail_feet = uncrowded(pair, head_feet, tail_feet | {side: tail_foot}, side, tail.yaw)
        clear.append(Stride(side, (head_foot, tail_feet[side])))
    return clear, tail._replace(wanted=tail_feet)
