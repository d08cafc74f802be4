"""Takes one dancer through the stances: chooses his footwork, and runs the posers for it."""

import math
from dataclasses import replace
from typing import NamedTuple

from ..motion.roles import SIDE_X
from .footwork import Change, Feet
from .graphs import stance_action_graph
from .pair import Pair, ankle_height_m
from .posers import Carriage, LowerBody, Pass
from .stances import Foothold, Stance, stances
from .styling import Phases, extent

_SNUG = 0.36  # in leg lengths
_ROOM_TO_CROSS = 0.15  # of the head dancer's greater length of leg
_GATHERING = 0.60  # the share of the anticipation that one gathering step takes
_GATHER_STRIKE = 0.6  # the share of a gathering step that is its own anticipation


class Target(NamedTuple):
    """A stance at a place."""

    name: str
    stance: Stance
    centre: complex
    yaw: float
    front: str
    ex: float


def _shrunk(gap: float, share: float) -> float:
    """A gap between the feet, scaled down but not so far that the legs would meet."""
    return max(gap * share, min(gap, _SNUG))


class Dancer:
    def __init__(self, pair: Pair, is_tail: bool, centre: complex, ex: float) -> None:
        self.skeleton = skeleton = pair.tail if is_tail else pair.head
        self.stride_leg_m, self.height_cap_m = pair.stride_leg_m, pair.height_caps_m[is_tail]
        self.outsize_m = pair.outsize_m
        stance = "brace" if is_tail else "horse"
        self.ankle_m = ankle_height_m(skeleton)
        self.stance_name, self.stance, self.front = stance, stances()[stance], "L"
        feet = self.footprints(self.stance, centre, 0.0, "L", ex)
        self.body = LowerBody(skeleton, feet, self.carriage(feet, 0.0, ex))

    def footprints(
        self, stance: Stance, centre: complex, yaw: float, front: str, ex: float
    ) -> Feet:
        leg_m = self.skeleton.leg_m
        # Both dancers take strides of one length, or their feet would meet.
        shorter = self.stride_leg_m / leg_m
        if shorter < 1.0 and stance.shrinks:
            long, wide = (
                (_shrunk(limits[0], shorter), _shrunk(limits[1], shorter))
                for limits in (stance.long, stance.wide)
            )
            stance = replace(stance, long=long, wide=wide)
        if not stance.shrinks:  # Crossed legs that must crouch need the room of a deeper stance.
            highest_m, lowest_m = map(self.height_m, stance.height)
            ex = max(ex, min(1.0, (highest_m - self.height_cap_m) / (highest_m - lowest_m)))
        if stance.wide[0] < 0.0:  # Held back by a small partner, he crosses his legs farther apart.
            longer = _ROOM_TO_CROSS * self.outsize_m / leg_m
            stance = replace(stance, long=(stance.long[0] + longer, stance.long[1] + longer))
        return stance.footprints(centre, yaw, front, ex, leg_m)

    def carriage(self, feet: Feet, yaw: float, ex: float) -> Carriage:
        """For the present stance on these feet."""
        stance = self.stance
        cap_m = self.height_cap_m
        if not stance.shrinks:
            cap_m = max(cap_m, self.height_m(stance.height[1]))
        height_m = min(cap_m, self.height_m(extent(stance.height, ex)))
        return Carriage(
            stance.pelvis(feet, self.front, self.skeleton.leg_m),
            height_m,
            yaw,
            -SIDE_X[self.front] * math.radians(stance.twist),
            math.radians(stance.lean),
        )

    def height_m(self, leg_lengths: float) -> float:
        return self.ankle_m + leg_lengths * self.skeleton.leg_m

    def stay(self, carriage: Carriage, phases: Phases, exaggeration: float) -> None:
        feet = self.body.footprints
        step = Pass(self.body, self.front, feet, carriage, phases, exaggeration, 0.0, carriage.yaw)
        step.run(stance_action_graph().posers(self.stance_name, "stay"))

    def change(self, target: Target) -> Change:
        wanted = self.footprints(target.stance, target.centre, target.yaw, target.front, target.ex)
        midway_yaw = 0.5 * (self.body.carriage.yaw + target.yaw)
        return Change(self.body.footprints, wanted, midway_yaw, self.skeleton.leg_m)

    def step(
        self,
        target: Target,
        change: Change,
        moves: list[tuple[str, Foothold]],
        phases: Phases,
        exaggeration: float,
    ) -> None:
        """Each move is one foot's. All but the last gather the feet, within the anticipation."""
        body, graph, source = self.body, stance_action_graph(), self.stance_name
        self.stance_name, self.stance, self.front = target.name, target.stance, target.front
        carriage = self.carriage(change.wanted, target.yaw, target.ex)
        gathers = len(moves) - 1
        share = _GATHERING / (1.0 + _GATHERING * (gathers - 1))
        span_s = share * (phases.strike_s - phases.start_s)
        start_s = shift_from_s = phases.start_s
        for index, (side, footprint) in enumerate(moves):
            if index < gathers:
                own = Phases(start_s, start_s + _GATHER_STRIKE * span_s, start_s + span_s)
                to, nodes = {side: footprint}, graph.posers(source, "gather")
            else:
                own = Phases(start_s, phases.strike_s, phases.landing_s)
                to, nodes = change.wanted, graph.posers(source, target.name)
            Pass(body, side, to, carriage, own, exaggeration, shift_from_s, change.yaw).run(nodes)
            source, start_s, shift_from_s = "gather", own.landing_s, own.strike_s
