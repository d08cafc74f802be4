"""The foot and torso posers. Each moves one end effector's track over its span of the action."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from ..motion.roles import SIDE_X, SIDES
from ..motion.skeleton import Skeleton
from ..motion.tracks import Track
from .footwork import CLEARANCE, Feet
from .graphs import Node
from .stances import OTHER, Foothold, outward
from .styling import Phases, exaggerate, extent

# Least useful motion and extreme, in leg lengths unless named otherwise.
_LIFT = (0.05, 0.42)
_RISE = (0.015, 0.14)
_SWING_WIDE = (1.0, 1.45)  # times the feet's clearance
_WEIGHT_ON_STANDING_FOOT = (0.86, 0.96)
_FARTHEST_FROM_FREE_FOOT = 0.73
_FARTHEST_CHAMBER = (1.2, 0.5)  # High and far back, a foot would kick the tail dancer's knee.
_HOLDS_DOWN = 0.75  # A foot so far from the other holds the body down.
_SEEN_S = 0.04  # A quicker lift is over within a frame.
_HOVER = 0.022
LEAST_LIFT_M = 0.03
_PEEL = (math.radians(12.0), math.radians(52.0))  # The heel leaves the floor before the ball.


class Foot:
    def __init__(self, at: Foothold) -> None:
        self.at = at
        self.ball = Track(at.ball)
        self.lift_m = Track(at.lift_m)
        self.yaws = Track((at.yaw, at.knee_yaw))
        self.heel = Track(at.heel)


@dataclass(frozen=True)
class Carriage:
    """Where a stance holds the pelvis."""

    pelvis: complex
    height_m: float  # of the hip joints
    yaw: float  # the way that the dancer faces
    twist: float  # of the pelvis from there
    lean: float


class LowerBody:
    """One dancer's pelvis and feet, as tracks that the posers extend."""

    def __init__(self, skeleton: Skeleton, feet: Feet, carriage: Carriage) -> None:
        self.skeleton = skeleton
        self.leg_m = skeleton.leg_m
        self.feet = {side: Foot(feet[side]) for side in SIDES}
        self.carriage = carriage
        self.pelvis = Track(carriage.pelvis)
        self.height_m = Track(carriage.height_m)
        self.angles = Track((carriage.yaw, carriage.twist, carriage.lean))
        self.knots_s: list[float] = []

    @property
    def footprints(self) -> Feet:
        return {side: foot.at for side, foot in self.feet.items()}


@dataclass
class Pass:
    """One walk through the Stance Action Graph: one foot moves while the other stands."""

    body: LowerBody
    side: str
    to: Feet
    carriage: Carriage  # at the end
    phases: Phases
    exaggeration: float
    shift_from_s: float  # After a gathering step the weight is already on its way.
    yaw: float  # midway through any turn

    def run(self, nodes: list[Node]) -> None:
        for node in nodes:
            start_s, end_s = self.phases.at(node.span[0]), self.phases.at(node.span[1])
            POSERS[node.poser](self, node, start_s, end_s, exaggerate(node.ex, self.exaggeration))

    @property
    def free(self) -> Foot:
        return self.body.feet[self.side]

    @property
    def standing(self) -> Foot:
        return self.body.feet[OTHER[self.side]]

    def from_standing(self, point: complex) -> complex:
        """In leg lengths from the standing foot, with the real axis toward the free foot's side."""
        return (point - self.standing.at.ball) / outward(self.yaw, self.side) / self.body.leg_m

    def on_floor(self, across: float, along: float) -> complex:
        offset = complex(across, along) * outward(self.yaw, self.side) * self.body.leg_m
        return self.standing.at.ball + offset


def shift_leg(step: Pass, node: Node, start_s: float, end_s: float, ex: float) -> None:
    """PF1: carries the free foot round the standing leg, or to its footprint."""
    foot, to = step.free, step.to[step.side]
    if node.toward == "around":
        along = step.from_standing(to.ball).imag
        wide = step.on_floor(0.8 * CLEARANCE * extent(_SWING_WIDE, ex), 0.95 * along)
        foot.ball.move(start_s, end_s, wide, through=True)
        return
    landing_s = step.phases.landing_s
    foot.ball.move(start_s, landing_s if to.lift_m else end_s, to.ball)
    foot.yaws.move(start_s, end_s, (to.yaw, to.knee_yaw))
    foot.heel.move(start_s, landing_s, to.heel)
    foot.lift_m.move(start_s, landing_s, to.lift_m)
    foot.at = to
    step.body.knots_s += (start_s, end_s, landing_s)


def lift_leg(step: Pass, node: Node, start_s: float, end_s: float, ex: float) -> None:
    """PF2: raises the free foot. Once off the floor, it draws in beside the standing leg."""
    foot, body = step.free, step.body
    lift_m = max(LEAST_LIFT_M, extent(_LIFT, ex) * body.leg_m, 0.7 * step.to[step.side].lift_m)
    foot.lift_m.move(start_s, end_s, lift_m)

    start, end = step.from_standing(foot.at.ball), step.from_standing(step.to[step.side].ball)
    behind = min(1.0, max(0.2, start.imag * SIDE_X[step.side] / _FARTHEST_FROM_FREE_FOOT))
    foot.heel.move(step.phases.start_s, start_s, max(extent(_PEEL, behind), foot.at.heel))
    off_floor_s = start_s + (0.3 if ex < 0.2 else 0.2) * (end_s - start_s)
    if start.real < 0.5 * CLEARANCE:
        # Out from behind or before the standing leg, the foot goes sideways first.
        along = min(0.9 * abs(start.imag), extent(_FARTHEST_CHAMBER, ex))
        chamber = complex(CLEARANCE, math.copysign(along, start.imag))
    else:
        chamber = start + (0.15 + 0.3 * ex) * (end - start)
        drawn_in = chamber.real + 0.6 * ex * (CLEARANCE - chamber.real)
        chamber = complex(max(CLEARANCE, drawn_in), chamber.imag * (1.0 - 0.4 * ex))
    foot.ball.move(off_floor_s, end_s, step.on_floor(chamber.real, chamber.imag), through=True)
    body.knots_s.append(start_s)
    if abs(start) > _HOLDS_DOWN and end_s - start_s > _SEEN_S:  # The body springs up as it leaves.
        body.knots_s.append(off_floor_s)


def lower_leg(step: Pass, node: Node, start_s: float, end_s: float, ex: float) -> None:
    """PF3: brings the free foot down to a hover, so that it has stopped before it lands."""
    lift_m = step.free.lift_m.values[-1]
    assert isinstance(lift_m, float)
    hover_m = min(_HOVER * step.body.leg_m + 0.06 * ex * lift_m, 0.4 * lift_m)
    span_s = step.phases.landing_s - end_s
    step.free.lift_m.hold(start_s)
    step.free.lift_m.key(end_s, hover_m, -1.6 * hover_m / span_s)


def shift_between(step: Pass, node: Node, start_s: float, end_s: float, ex: float) -> None:
    """PT1: moves the weight over the standing foot or into the new stance, or squares the hips."""
    body, carriage = step.body, step.carriage
    if node.toward == "standing_foot":
        standing, free = step.standing.at, step.free.at
        gap = free.arch(body.leg_m) - standing.arch(body.leg_m)
        share = 0.0 if free.lift_m else 1.0 - extent(_WEIGHT_ON_STANDING_FOOT, ex)
        share = max(share, 1.0 - _FARTHEST_FROM_FREE_FOOT * body.leg_m / abs(gap))
        body.pelvis.move(step.shift_from_s, end_s, standing.arch(body.leg_m) + share * gap)
        if standing.heel:
            step.standing.heel.move(start_s, end_s, 0.0)
        return
    if node.toward == "square":
        body.angles.move(start_s, end_s, (step.yaw, 0.0, carriage.lean))
        return
    body.pelvis.move(start_s, end_s, carriage.pelvis)
    # The hips and knees have turned by the time that the free foot arrives.
    turned_s = start_s + 0.8 * (end_s - start_s)
    body.angles.move(start_s, turned_s, (carriage.yaw, carriage.twist, carriage.lean))
    if body.height_m.times_s[-1] <= start_s:
        body.height_m.move(start_s, end_s, carriage.height_m)
    # The standing foot pivots on its ball.
    pivoted = step.to[OTHER[step.side]]
    step.standing.yaws.move(start_s, turned_s, (pivoted.yaw, pivoted.knee_yaw))
    step.standing.heel.move(start_s, end_s, pivoted.heel)
    step.standing.at = pivoted
    body.carriage = carriage


def lift_up(step: Pass, node: Node, start_s: float, end_s: float, ex: float) -> None:
    """PT2: the body rises as it winds up."""
    body = step.body
    body.height_m.move(start_s, end_s, body.carriage.height_m + extent(_RISE, ex) * body.leg_m)


def lower_down(step: Pass, node: Node, start_s: float, end_s: float, ex: float) -> None:
    """PT3: the body sinks into the stance. Its EX sizes the stance: see `stance_ex`."""
    step.body.height_m.move(start_s, end_s, step.carriage.height_m)


POSERS: dict[str, Callable[[Pass, Node, float, float, float], None]] = {
    "PF1": shift_leg,
    "PF2": lift_leg,
    "PF3": lower_leg,
    "PT1": shift_between,
    "PT2": lift_up,
    "PT3": lower_down,
}
