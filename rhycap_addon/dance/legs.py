"""The legs: from the feet's tracks to joint rotations, with the pelvis kept within their reach."""

import math
from typing import NamedTuple

import numpy as np

from ..motion import ik, roles
from ..motion.arrays import Array, X, Z, cross, length, pack, soft_max, soft_min, unit
from ..motion.rotations import about, inverse, multiply, relative, rotate, yaw_pitch
from ..motion.skeleton import Frame, Skeleton
from .pair import Pair, between_joints_m
from .posers import Carriage
from .stances import Foothold

_KNEE_FORWARD = about(X, np.radians(-35.0))
_TOES_POINTED = np.radians(30.0)  # on a foot that is well clear of the floor
_PERCH, _PERCHED_HEEL = 0.82, math.radians(26.0)  # along the thigh
_THIGH_RADIUS, _ANKLE_RADIUS = 0.085, 0.045  # in leg lengths
_USUAL_HIP, _SPLAY = 0.11, 8.0  # from the middle in leg lengths, and radians for each one less
_STRAIGHTEST = 0.999  # of the leg's reach


class FootPose(NamedTuple):
    ankle: Frame
    knee_yaw: Array
    toe_pitch: Array  # against the foot
    lift_m: Array


def place_foot(
    skeleton: Skeleton, side: str, ball_m: Array, lift_m: Array, yaws: Array, heel: Array
) -> FootPose:
    """The foot turns about its ball, so that pivots and lifted heels do not slide."""
    toe = f"toe.{side}"
    rotation = yaw_pitch(yaws[:, 0], heel)
    ball = Frame(pack(ball_m[:, 0], ball_m[:, 1], skeleton.joints_m[toe][2] + lift_m), rotation)
    pointed = _TOES_POINTED * np.tanh(5.0 * lift_m / skeleton.leg_m)
    # Narrow hips need the knees turned out, or the thighs would meet.
    narrow = max(0.0, _USUAL_HIP - abs(_hip_m(skeleton, side)[0]) / skeleton.leg_m)
    knee_yaw = yaws[:, 1] + roles.SIDE_X[side] * _SPLAY * narrow
    ankle = Frame(ball.point(-skeleton.offsets_m[toe]), rotation)
    return FootPose(ankle, knee_yaw, pointed - heel, lift_m)


def _hip_m(skeleton: Skeleton, side: str) -> Array:
    """In the pelvis's frame."""
    offset_m: Array = skeleton.joints_m[f"thigh.{side}"] - between_joints_m(skeleton, "thigh")
    return offset_m


def within_reach(
    skeleton: Skeleton, pelvis_m: Array, yaw: Array, feet: dict[str, FootPose]
) -> Array:
    """The pelvis, lowered as far as it must be for both feet to be reached."""
    leg_m = skeleton.leg_m
    height_m = pelvis_m[:, 2]
    for side, foot in feet.items():
        across_m = _hip_m(skeleton, side)[0]
        x_m, y_m, z_m = foot.ankle.position_m.T
        x_m = x_m - pelvis_m[:, 0] - across_m * np.cos(yaw)
        y_m = y_m - pelvis_m[:, 1] - across_m * np.sin(yaw)
        reach_m = _STRAIGHTEST * ik.reach_m(*skeleton.lengths_m(roles.leg(side)))
        room = soft_max(reach_m**2 - x_m**2 - y_m**2, (0.2 * leg_m) ** 2, 0.04 * leg_m**2)
        height_m = soft_min(height_m, z_m + np.sqrt(room), 0.08 * leg_m)
    return pack(pelvis_m[:, 0], pelvis_m[:, 1], height_m)


def solve_leg(skeleton: Skeleton, side: str, pelvis: Frame, foot: FootPose) -> dict[str, Array]:
    # Solved in level axes, so that the knee goes where it is sent however the hips lean.
    level = about(Z, foot.knee_yaw)
    goal_m = rotate(inverse(level), foot.ankle.position_m - pelvis.point(_hip_m(skeleton, side)))
    thigh, shin, ankle = roles.leg(side)
    leg = ik.solve_limb(
        goal_m,
        relative(level, foot.ankle.rotation),
        *skeleton.lengths_m((thigh, shin, ankle)),
        ik.KNEE,
        _KNEE_FORWARD,
    )
    return {
        thigh: multiply(inverse(pelvis.rotation), level, leg.upper),
        shin: leg.lower,
        ankle: leg.end,
        f"toe.{side}": about(X, foot.toe_pitch),
    }


def _standing(skeleton: Skeleton, side: str, at: Foothold) -> FootPose:
    ball_m, yaws = np.array([[at.ball.real, at.ball.imag]]), np.array([[at.yaw, at.knee_yaw]])
    return place_foot(skeleton, side, ball_m, np.array([at.lift_m]), yaws, np.array([at.heel]))


def squatting_thigh_m(
    skeleton: Skeleton, side: str, carriage: Carriage, at: Foothold
) -> tuple[Array, Array]:
    """The hip joint and the knee."""
    pelvis_m = np.array([carriage.pelvis.real, carriage.pelvis.imag, carriage.height_m])
    pelvis = Frame(pelvis_m, about(Z, carriage.yaw))
    thigh, shin, _ = roles.leg(side)
    turn = solve_leg(skeleton, side, pelvis, _standing(skeleton, side, at))[thigh][0]
    hip = pelvis.child(_hip_m(skeleton, side), turn)
    return hip.position_m, hip.point(skeleton.offsets_m[shin])


def perched(pair: Pair, side: str, foot: Foothold, hip_m: Array, knee_m: Array) -> Foothold:
    """The head dancer's foot on top of the tail dancer's thigh."""
    x_m, y_m, z_m = (hip_m + _PERCH * (knee_m - hip_m)).tolist()
    thigh_m, along = _THIGH_RADIUS * pair.tail.leg_m, unit(knee_m - hip_m)
    foot = foot._replace(ball=complex(x_m, y_m), heel=_PERCHED_HEEL, lift_m=z_m + thigh_m)
    # The thigh rises behind the foot, and must not go into the ankle.
    ankle_m = _standing(pair.head, side, foot).ankle.position_m[0]
    lack_m = thigh_m + _ANKLE_RADIUS * pair.head.leg_m - length(cross(ankle_m - hip_m, along))
    return foot._replace(lift_m=foot.lift_m + max(0.0, float(lack_m / np.hypot(*along[:2]))))
