"""A performance as few Bezier keys as keep the feet planted and the hands on their grips."""

from typing import NamedTuple

import numpy as np

from ..motion import roles
from ..motion.arrays import Array, X, Z
from ..motion.clip import Clip
from ..motion.curves import Curve, eased
from ..motion.fitting import FULL_EFFORT, SHORTEST_SPAN_S, Effort, fit
from ..motion.rotations import IDENTITY, about
from ..motion.skeleton import Skeleton
from .bodies import Performance, hips_m

# How far a joint's error may move the foot or hand that it carries, and the lever that it has.
_HIPS_M, _FOOT_M, _HAND_M = 0.0005, 0.0004, 0.0009
_LEG_LEVERS = {"thigh": 0.9, "shin": 0.55, "foot": 0.18, "toe": 0.03}  # in leg lengths
_ARM_LEVERS = {"chest": 0.7, "upper_arm": 0.55, "forearm": 0.4, "hand": 0.15}
_LION_HEAD_LEVER = 0.3
_DRAFT_LOOSER, _DRAFT_HALVINGS = 30.0, 2

_GRIP_DEGREES, _HOLD_DEGREES = (62.0, 78.0, 40.0), (14.0, 22.0, 14.0)
_TAIL_LOOKS_UP_DEGREES = 8.0


class Clips(NamedTuple):
    head: Clip
    tail: Clip
    lion_head_m: Curve
    lion_head_rotation: Curve
    effort: Effort  # with which they were fitted


def draft_effort(from_s: float, until_s: float) -> Effort:
    """A draft has every key pose, but breakdowns only between these times. Its feet may slip."""
    return Effort(from_s, until_s, _DRAFT_HALVINGS)


def key_performance(performance: Performance, effort: Effort = FULL_EFFORT) -> Clips:
    pair = performance.pair
    dancers = {"head": pair.head, "tail": pair.tail}

    def sample(times_s: Array) -> dict[str, Array]:
        bodies = performance.bodies(times_s)
        samples = {"lion_m": bodies.lion_head.position_m, "lion": bodies.lion_head.rotation}
        for who, body, pose in zip(dancers, bodies[1:], performance.poses(bodies), strict=True):
            # The hips carry everything, so a jolt in their place or their turn keys both.
            turn_m = pose.pop("hips") * (2.0 * dancers[who].leg_m)
            samples[who] = np.concatenate([hips_m(dancers[who], body).T, turn_m.T]).T
            samples |= {f"{who} {role}": rotation for role, rotation in pose.items()}
        return samples

    tolerances = {"lion_m": _HAND_M, "lion": _turn(_HAND_M, _LION_HEAD_LEVER, pair.head)}
    for who, skeleton in dancers.items():
        tolerances[who] = _HIPS_M
        for role in roles.BODY_ROLES:
            part = role.partition(".")[0]
            if part in _LEG_LEVERS:
                tolerances[f"{who} {role}"] = _turn(_FOOT_M, _LEG_LEVERS[part], skeleton)
            elif part in _ARM_LEVERS and (who, role) != ("tail", "chest"):
                tolerances[f"{who} {role}"] = _turn(_HAND_M, _ARM_LEVERS[part], skeleton)
    looser = 1.0 if effort == FULL_EFFORT else _DRAFT_LOOSER
    tolerances = {name: looser * error for name, error in tolerances.items()}
    knots_s, is_pose = _knots(performance)
    kept = is_pose | ((knots_s > effort.from_s) & (knots_s < effort.until_s))
    curves = fit(sample, knots_s[kept], tolerances, is_pose[kept], effort)

    def clip(who: str, neck_degrees: float) -> Clip:
        rotations = _still_pose(neck_degrees)
        rotations |= {
            role: curves[key] for role in roles.ROLES if (key := f"{who} {role}") in curves
        }
        place, turn = np.hsplit(np.eye(7), [3])
        rotations["hips"] = curves[who].mapped(turn / (2.0 * dancers[who].leg_m))
        return Clip(rotations, curves[who].mapped(place), looser * Clip.tolerance)

    head = clip("head", 0.0)
    tail = clip("tail", _TAIL_LOOKS_UP_DEGREES)
    return Clips(head, tail, curves["lion_m"], curves["lion"], effort)


def _turn(error_m: float, lever: float, skeleton: Skeleton) -> float:
    """The distance between quaternions that moves the end of this lever so far."""
    return 0.5 * error_m / (lever * skeleton.leg_m)


def _knots(performance: Performance) -> tuple[Array, Array]:
    """Each step's start, wind-up and landing are key poses; the other knots are breakdowns."""
    plan = performance.plan
    poses_s = np.unique(np.append(np.array(plan.phases), plan.length_s))
    others_s = np.unique(np.concatenate([[], *performance.knots_s.values()]))
    others_s = others_s[np.diff(others_s, prepend=-1.0) > SHORTEST_SPAN_S]
    after = np.searchsorted(poses_s, others_s).clip(1, len(poses_s) - 1)
    gaps_s = np.minimum(others_s - poses_s[after - 1], poses_s[after] - others_s)
    knots_s = np.concatenate([poses_s, others_s[gaps_s > SHORTEST_SPAN_S]])
    order = np.argsort(knots_s)
    return knots_s[order], order < len(poses_s)


def _still_pose(neck_degrees: float) -> dict[str, Curve]:
    """Every joint of the body gets a key, so that no earlier pose of the rig shows through."""
    pose = dict.fromkeys(roles.BODY_ROLES, IDENTITY) | {"neck": about(X, -np.radians(neck_degrees))}
    return {role: eased([0.0], [rotation]) for role, rotation in pose.items()}


def _fingers(curl_degrees: tuple[float, ...]) -> dict[str, Curve]:
    pose = dict.fromkeys(roles.FINGER_ROLES, IDENTITY)
    for side, sign in roles.SIDE_X.items():
        pose[f"thumb.01.{side}"] = about(Z, -sign * np.radians(0.6 * curl_degrees[0]))
        for finger in roles.DIGITS[1:]:
            for role, degrees in zip(roles.digit(finger, side), curl_degrees, strict=True):
                pose[role] = about(X, -np.radians(degrees))
    return {role: eased([0.0], [rotation]) for role, rotation in pose.items()}


# They never change, so they stand apart from the clips: the head dancer's, and the tail dancer's.
FINGERS = _fingers(_GRIP_DEGREES), _fingers(_HOLD_DEGREES)
