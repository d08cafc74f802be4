"""Which feet move, in what order, to take the dancers from one stance to the next.

One step of the lead foot does it where it can. Where a standing foot is in the wrong place for the
new stance, as in a side step, small gathering steps come first. Both dancers always move the same
foot, which keeps their legs apart and their weight swaying together.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..motion.roles import SIDE_X
from .stances import OTHER, Foothold, direction, outward

Feet = dict[str, Foothold]

_KNEE_OUT = math.radians(10.0)  # while gathering

# All in leg lengths.
CLEARANCE = 0.27  # between the feet, side by side
_WIDEST = 0.98  # between the feet while gathering
_FARTHEST_ASIDE = 0.5  # that a dancer goes without stopping half-way
_GIVE_ALONG, _GIVE_ACROSS = 0.17, 0.04  # how far a stance may stretch to keep to its place


class Change(NamedTuple):
    """What one dancer has to do."""

    feet: Feet
    wanted: Feet
    yaw: float  # midway through any turn
    leg_m: float

    def can_stand(self, side: str, foot: Foothold, other: Foothold) -> bool:
        gap_m = foot.arch(self.leg_m) - other.arch(self.leg_m)
        gap = gap_m / outward(self.yaw, side) / self.leg_m
        return gap.real >= 0.9 * CLEARANCE and abs(gap) <= _WIDEST

    def beside(self, side: str, *others: Foothold) -> Foothold:
        """A place for this foot that is clear of the other's places."""
        out = outward(self.yaw, side)
        local = [foot.ball / out for foot in others]
        across = max(point.real for point in local) + 1.1 * CLEARANCE * self.leg_m
        along = sum(point.imag for point in local) / len(local)
        return self._square(side, complex(across, along) * out)

    def _square(self, side: str, ball: complex) -> Foothold:
        return Foothold(ball, self.yaw, self.yaw + SIDE_X[side] * _KNEE_OUT)

    @property
    def aside(self) -> float:
        moved_m = _centre(self.wanted) - _centre(self.feet)
        return abs((moved_m / direction(self.yaw)).imag) / self.leg_m

    def halfway(self) -> Feet:
        centre = 0.5 * (_centre(self.feet) + _centre(self.wanted))
        half_m = 0.9 * CLEARANCE * self.leg_m
        return {
            side: self._square(side, centre + half_m * outward(self.yaw, side)) for side in OTHER
        }


class Stride(NamedTuple):
    side: str
    to: Sequence[Foothold]  # for each dancer


def _centre(feet: Feet) -> complex:
    return 0.5 * (feet["L"].ball + feet["R"].ball)


def single_step(change: Change, lead: str, slack: float, give: float) -> Feet | None:
    """The wanted stance built on the standing foot, if its centre is then within `slack`.

    This is the chapter's free foot = 2 * centre - stance foot, as far as the stance will `give`.
    """
    feet, wanted, yaw, leg_m = change
    standing = OTHER[lead]
    miss = feet[standing].ball - wanted[standing].ball
    local = 2.0 * miss / direction(yaw) / leg_m
    along = max(-give * _GIVE_ALONG, min(give * _GIVE_ALONG, local.real))
    across = max(-give * _GIVE_ACROSS, min(give * _GIVE_ACROSS, local.imag))
    stretch = complex(along, across) * direction(yaw) * leg_m
    if feet[standing].lift_m or abs(miss - 0.5 * stretch) > slack * leg_m:
        return None
    return {
        standing: wanted[standing]._replace(ball=feet[standing].ball),
        lead: wanted[lead]._replace(ball=wanted[lead].ball + miss - stretch),
    }


def strides(changes: Sequence[Change], lead: str, either_last: bool) -> list[Stride]:
    """Moves all the feet to where they are wanted. The lead lands last, unless `either_last`."""
    other = OTHER[lead]

    def then(first: list[Stride]) -> list[Stride]:
        rest = [
            change._replace(feet=change.feet | {step.side: step.to[dancer] for step in first})
            for dancer, change in enumerate(changes)
        ]
        return first + strides(rest, lead, either_last)

    def can_go_first(side: str) -> bool:
        return all(
            not c.feet[OTHER[side]].lift_m
            and c.can_stand(side, c.wanted[side], c.feet[OTHER[side]])
            for c in changes
        )

    last_two = [Stride(side, [change.wanted[side] for change in changes]) for side in (other, lead)]
    if any(change.aside > _FARTHEST_ASIDE for change in changes):
        return then(strides([c._replace(wanted=c.halfway()) for c in changes], lead, True))
    if can_go_first(other):
        return last_two
    if any(change.feet[other].lift_m for change in changes):
        return then([Stride(other, [c.beside(other, c.feet[lead]) for c in changes])])
    if either_last and can_go_first(lead):
        return last_two[::-1]
    return [
        Stride(lead, [c.beside(lead, c.feet[other], c.wanted[other]) for c in changes]),
        *last_two,
    ]
