"""Both dancers and the lion head at any times: eased effector tracks, then IK in one batch."""

from typing import NamedTuple

import numpy as np

from ..motion.arrays import Array, pack
from ..motion.roles import SIDES
from ..motion.skeleton import Frame, Skeleton
from . import torsos
from .choreography import Choreography
from .legs import FootPose, place_foot, solve_leg, within_reach
from .pair import Pair, between_joints_m
from .posers import LowerBody
from .reaction import overshoot
from .steps import Plan

_KNEES_WITH_HIPS = 0.5  # as the tail dancer turns to the waist, so that his thighs do not cross


class Body(NamedTuple):
    """Batched, in stage space."""

    torso: torsos.Torso  # `.pelvis` and `.chest` are frames
    feet: dict[str, FootPose]


class Bodies(NamedTuple):
    lion_head: Frame
    head: Body
    tail: Body


class _Tracks:
    def __init__(self, body: LowerBody) -> None:
        self.skeleton = body.skeleton
        self.pelvis, self.height_m = body.pelvis.curve(), body.height_m.curve()
        self.angles = body.angles.curve()
        self.feet = {
            side: [track.curve() for track in (foot.ball, foot.lift_m, foot.yaws, foot.heel)]
            for side, foot in body.feet.items()
        }

    def at(self, times_s: Array) -> tuple[Array, Array, dict[str, FootPose]]:
        """The pelvis as the posers would have it, its angles, and the feet."""
        feet = {}
        for side, curves in self.feet.items():
            ball_m, lift_m, yaws, heel = (curve.at(times_s) for curve in curves)
            feet[side] = place_foot(self.skeleton, side, ball_m, lift_m[:, 0], yaws, heel[:, 0])
        pelvis_m = pack(*self.pelvis.at(times_s).T, self.height_m.at(times_s)[:, 0])
        return pelvis_m, self.angles.at(times_s), feet


class Performance:
    def __init__(self, plan: Plan, pair: Pair, follow_through: float = 1.0) -> None:
        self.plan, self.pair = plan, pair
        moves = Choreography(plan, pair)
        self._head, self._tail = _Tracks(moves.head.body), _Tracks(moves.tail.body)
        self._hands = [t.curve() for t in (moves.hands.aim, moves.hands.radius, moves.hands.roll)]
        _, strikes_s, landings_s = np.array(plan.phases).T
        travelled = self._gesture(landings_s) - self._gesture(strikes_s)
        self._overshoot = overshoot(plan, travelled, follow_through)
        # Where each track starts and ends its moves.
        self.knots_s = {
            "head": moves.head.body.knots_s,
            "tail": moves.tail.body.knots_s,
            "hands": moves.hands.knots_s,
        }

    def _gesture(self, times_s: Array) -> Array:
        return np.concatenate([curve.at(times_s).T for curve in self._hands]).T

    def bodies(self, times_s: Array) -> Bodies:
        """The torsos, feet and lion head. This is quick: it solves no limbs."""
        pair = self.pair
        pelvis_m, angles, head_feet = self._head.at(times_s)
        tail_m, tail_angles, tail_feet = self._tail.at(times_s)
        hands = self._gesture(times_s) + self._overshoot.at(times_s)

        def lead(wanted_m: Array) -> tuple[torsos.Torso, Frame]:
            held_m = within_reach(pair.head, wanted_m, angles[:, 0] + angles[:, 1], head_feet)
            return torsos.carry_head(pair, held_m, angles, hands)

        head, lion_head = lead(torsos.wait_for_tail(pair, pelvis_m, tail_m))

        # His legs limit his height, that his arms' reach, and that his legs' again.
        pelvis_m = within_reach(pair.tail, tail_m, tail_angles[:, 0], tail_feet)
        drawn_m, yaw = torsos.draw_after_waist(pair, pelvis_m, tail_angles[:, 0], head.pelvis)
        drawn_m[:, 2] = tail_m[:, 2]
        turned = _KNEES_WITH_HIPS * (yaw - tail_angles[:, 0])
        tail_feet = {
            s: foot._replace(knee_yaw=foot.knee_yaw + turned) for s, foot in tail_feet.items()
        }
        pelvis_m = within_reach(pair.tail, drawn_m, yaw, tail_feet)
        tail = torsos.bend_to_waist(pair, pelvis_m, yaw, head.pelvis)
        if pair.outsize_m:
            beyond_m = torsos.beyond_reach_m(pair, tail, head.pelvis)
            head, lion_head = lead(head.pelvis.position_m - beyond_m)
        return Bodies(lion_head, Body(head, head_feet), Body(tail, tail_feet))

    def poses(self, bodies: Bodies) -> tuple[dict[str, Array], dict[str, Array]]:
        """The head dancer's and the tail dancer's rotations, by role."""
        pair, head, tail = self.pair, bodies.head, bodies.tail
        head_pose = head.torso.pose | torsos.arms_on_rim(pair, head.torso, bodies.lion_head)
        tail_pose = tail.torso.pose | torsos.arms_on_waist(pair, tail.torso, head.torso.pelvis)
        for side in SIDES:
            head_pose |= solve_leg(pair.head, side, head.torso.pelvis, head.feet[side])
            tail_pose |= solve_leg(pair.tail, side, tail.torso.pelvis, tail.feet[side])
        return head_pose, tail_pose


def hips_m(skeleton: Skeleton, body: Body) -> Array:
    return body.torso.pelvis.point(skeleton.joints_m["hips"] - between_joints_m(skeleton, "thigh"))
