"""A body in a batch of poses, as its chest sees it: its arms, and its hands as balls.

N poses make 2N *hands*: the left one in each pose, and then the right one in each.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from ..motion import roles, rotations
from ..motion.arrays import Array, Y, length
from ..motion.skeleton import Frame
from . import digits
from .bodies import ON_PALM, Body
from .joints import BY_ROLE, WIDTH

ARM = ("shoulder.L", *roles.arm("L"))
# By side: the columns of the collarbone, and then those of the arm.
_COLUMNS = np.array(
    [
        np.r_[tuple(np.arange(WIDTH)[BY_ROLE[role[:-1] + side].columns] for role in ARM)]
        for side in roles.SIDES
    ]
)
_FIRSTS = np.cumsum([len(BY_ROLE[role].labels) for role in ARM[:-1]])  # of each joint after it
ARM_COLUMNS = _COLUMNS[:, _FIRSTS[0] :]
MIRROR = np.array([[1.0, 1.0, 1.0, 1.0], [1.0, 1.0, -1.0, -1.0]])  # by side, from a left turn

# Along a digit: the middle and last knuckles, halfway to each, and the tip.
_ON_DIGIT = np.array([[0, 2, 0, 0], [0, 0, 2, 0], [1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 0, 2]]) / 2.0
# A hand's balls are the wrist, the palm row by row, the thumb's base, and then those of each digit.
_FLATNESS = 0.85  # A palm is thinner than its thickest part nearly everywhere.
_WRIST_RADIUS = 0.5  # of the forearm's
# In fingertips.
_DIGIT_RADII = np.array([1.9, 1.6, 1.35, 1.9, 1.45, 1.1, *(1.15, 1.0, 1.25, 1.1, 1.0) * 4])
HEEL = slice(9)


@dataclass(frozen=True)
class Posed:
    """Every array has a row for each hand."""

    body: Body
    head_rotation: Array
    collarbone_rotation: Array
    upper_arm: Frame
    elbow_m: Array
    hand: Frame
    balls_m: Array  # (2N, balls, 3)

    @cached_property
    def boxes_m(self) -> tuple[Array, Array]:
        """The lowest and highest corners of a box round each hand."""
        radii_m = self.radii_m[:, None]
        return (self.balls_m - radii_m).min(axis=1), (self.balls_m + radii_m).max(axis=1)

    @cached_property
    def radii_m(self) -> Array:
        body = self.body
        palm_m = 0.5 * _FLATNESS * (body.palm_m[1] - body.palm_m[0]).repeat(4)
        radii_m = [[_WRIST_RADIUS * body.forearm_m], palm_m, _DIGIT_RADII * body.finger_m]
        return np.concatenate(radii_m, dtype=np.float32)

    @property
    def head_m(self) -> Array:
        head_m: Array = self.body.offsets_m["neck"] + self.body.offsets_m["head"]
        return head_m

    def may_be_near(self, part: str, within_m: float) -> Array:
        """The hands that a quick test cannot tell to be farther from a part."""
        skin = self.body.surfaces[part]
        centre_m = skin.centre_m
        if part == "head":
            centre_m = self.head_m + rotations.rotate(self.head_rotation, centre_m)
        apart_m = length(np.clip(centre_m, *self.boxes_m) - centre_m)
        return np.flatnonzero(apart_m < skin.reach_m + within_m)

    def seen_from(self, part: str, points_m: Array, hands: Array) -> Array:
        """These hands' (hands, P, 3) points in the space of a part's joint."""
        if part == "chest":
            return points_m
        back = rotations.inverse(self.head_rotation[hands])
        return placed(Frame(rotations.rotate(back, -self.head_m), back), points_m)


def placed(frames: Frame, points_m: Array) -> Array:
    """(N, P, 3) points, carried by N frames. Single precision is ample, and twice as quick."""
    images = rotations.images(frames.rotation).T.astype(np.float32).reshape(3, 3, -1)
    placed_m: Array = frames.position_m.T.astype(np.float32)[:, None]
    for image, along_m in zip(images, points_m.T, strict=True):
        placed_m = np.add(image[:, None] * along_m, placed_m, order="C")
    return placed_m.T


def posed(poses: Array, *bodies: Body) -> list[Posed]:
    count, angles_deg = len(poses), np.ascontiguousarray(poses.T, np.float32)
    arms_deg = angles_deg[_COLUMNS.T].reshape(_COLUMNS.shape[1], 2 * count)
    mirror = MIRROR.T.repeat(count, axis=1).T
    own_turns = (
        BY_ROLE[role].rotation(own_deg.T) * mirror
        for role, own_deg in zip(ARM, np.split(arms_deg, _FIRSTS), strict=True)
    )
    turns = list(accumulate(own_turns, rotations.multiply))
    head = np.tile(BY_ROLE["head"].rotation(angles_deg[BY_ROLE["head"].columns].T).T, 2).T
    # By link, axis, component, side and pose.
    images = np.array([rotations.images(turn).T for turn in turns[:-1]]).reshape(3, 3, 3, 2, -1)
    terms = digits.terms(angles_deg[digits.COLUMNS])

    def on(body: Body) -> Posed:
        offsets_m = np.array([[body.offsets_m[r[:-1] + s] for s in roles.SIDES] for r in ARM])
        bones_m = np.einsum("lsi,lijsn->ljsn", offsets_m[1:], images)
        bones_m[0] += offsets_m[0].T[..., None]
        shoulder_m = bones_m[0].reshape(3, -1).T
        elbow_m = shoulder_m + bones_m[1].reshape(3, -1).T
        hand = Frame(elbow_m + bones_m[2].reshape(3, -1).T, turns[3])
        balls_m = placed(hand, _balls_in_hand_m(body, terms))
        return Posed(body, head, turns[0], Frame(shoulder_m, turns[1]), elbow_m, hand, balls_m)

    return list(map(on, bodies))


def _balls_in_hand_m(body: Body, terms: Array) -> Array:
    """(2N, balls, 3), from `digits.terms`."""
    count = terms.shape[-1]
    bases_m = body.digits_m[:, :, 0, :, 0].T
    # Bones seldom run through the middle of a palm.
    palm_m = [
        share * bases_m[:, 1:] + middle_m * Y[:, None, None]
        for share, middle_m in zip(ON_PALM, body.palm_m.mean(axis=0), strict=True)
    ]
    fixed_m = np.hstack([np.zeros((3, 1, 2)), *palm_m, bases_m[:, :1]])
    fixed = fixed_m.shape[1]
    balls_m = np.empty((3, fixed + 5 * len(_ON_DIGIT), 2, count), np.float32)
    balls_m[:, :fixed] = fixed_m[..., None]
    weights_m = _ON_DIGIT.astype(np.float32) @ body.digits_m.reshape(2, 5, 4, -1)
    moving_m = weights_m.reshape(2, 5, 15, -1) @ terms
    balls_m[:, fixed:] = moving_m.reshape(2, 5 * len(_ON_DIGIT), 3, count).transpose(2, 1, 0, 3)
    return balls_m.reshape(*balls_m.shape[:2], 2 * count).T


def of_hands(points: Array, hands: Array) -> Array:
    """`points[hands]`, with the hands still side by side in memory."""
    return points.T.take(hands, axis=-1).T
