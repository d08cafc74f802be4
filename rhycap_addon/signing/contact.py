"""Keeps a sign's contacts on a body with other proportions.

Angles are written for our signer. Wherever one of its hands is at the face, the chest or the other
hand, the other body's wrists are moved by IK until the same point of the hand is at the same
place. Hands keep their shape, and all other poses keep their angles.
"""

from collections.abc import Callable

import numpy as np

from ..motion import rotations
from ..motion.arrays import Array, distances, dot, length, unit
from .animate import poses_at
from .bodies import PARTS, Body
from .joints import WIDTH
from .passing import Passing
from .posed import ARM_COLUMNS, Posed, of_hands, posed
from .reaching import reached, room_ahead_m
from .surfaces import Surface

# Within the first gap a contact is kept in full. By the second the written angles rule again.
TOUCH_M, AWAY_M = 0.025, 0.06

_LOWEST_CHEST = -1.6  # in the chest's sizes: below this a hand merely hangs by the body
_AS_NEAR_M = 0.002
# On the face a fingertip means more than the knuckles that brush past: a point counts as nearer by
# this share of its distance from the wrist.
_POINTING = {"head": 0.25, "chest": 0.0}
_MOST_LIFT_M = {"head": 0.005, "chest": 0.05}  # Nor may those knuckles lift the fingertip away.
_MOST_PARTING_M = 0.02
# A move is looked at after every so many degrees, and gets keys where a touch strays this far.
_LOOK_EVERY_DEG, _MOST_LOOKS, _STRAY_M = 15.0, 7, 0.004
_SHORTEST_S = 0.04
_BATCH = 2048


def kept_in_contact(
    times_s: Array, poses: Array, ours: Body, theirs: Body
) -> tuple[Array, list[Passing]]:
    """(K, WIDTH) poses with their arms' angles changed where they touch, and touches between."""
    # An arm that is still as it stood at the start has been fitted to this body already.
    free = np.logical_or.accumulate((poses != poses[0])[:, ARM_COLUMNS].any(axis=2))
    steps, at_s = _looks(times_s, poses)
    between = poses_at(times_s, poses, at_s)
    touching = _once_each(lambda rows: _touches(*posed(rows, ours)), between) & free[steps + 1]
    looked = touching.any(axis=1)
    steps, at_s, touching = steps[looked], at_s[looked], touching[looked]

    rows = np.block([[poses, free], [between[looked], free[steps + 1]]])
    result = _once_each(
        lambda rows: _fitted(rows[:, :WIDTH], rows[:, WIDTH:] > 0, ours, theirs), rows
    )
    fitted, wanted = np.split(result, [len(poses)])
    if not len(steps):
        return fitted, []
    pairs = np.hstack([wanted, poses_at(times_s, fitted, at_s)])
    strays = _once_each(lambda rows: _strays(rows, theirs), pairs) & touching
    shapes = np.full(wanted.shape, np.nan)
    for index, own in enumerate(ARM_COLUMNS):
        keyed = touching[:, index] & np.isin(steps, steps[strays[:, index]])
        shapes[np.ix_(keyed, own)] = wanted[np.ix_(keyed, own)]
    return fitted, [Passing(at_s, shapes)]


def _looks(times_s: Array, poses: Array) -> tuple[Array, Array]:
    """Times within the arms' moves, and the number of the step that each is in."""
    arms_deg = poses[:, ARM_COLUMNS.ravel()]
    counts = np.ceil(np.abs(np.diff(arms_deg, axis=0)).max(axis=1) / _LOOK_EVERY_DEG)
    spans_s = np.diff(times_s)
    counts = np.minimum(counts, np.minimum(spans_s // _SHORTEST_S, _MOST_LOOKS)).astype(int)
    steps, ranks = np.nonzero(np.arange(_MOST_LOOKS) < counts[:, None])
    return steps, times_s[steps] + spans_s[steps] * (ranks + 1) / (counts[steps] + 1)


def _once_each(work: Callable[[Array], Array], rows: Array) -> Array:
    """`work(rows)`, in batches, and without doing again what a long script repeats."""
    rounded = np.ascontiguousarray(rows.round(3))
    as_bytes = rounded.view(np.dtype((np.void, rounded.itemsize * rounded.shape[1]))).ravel()
    _, distinct, copies = np.unique(as_bytes, return_index=True, return_inverse=True)
    batches = np.array_split(distinct, len(distinct) // _BATCH + 1)
    results: Array = np.concatenate([work(rows[batch]) for batch in batches])[copies]
    return results


def _touches(model: Posed) -> Array:
    """(N, sides): whether each of our hands is touching anything."""
    touches = np.zeros(len(model.balls_m), dtype=bool)
    for part in PARTS:
        touches[_near_part(part, model, TOUCH_M)] = True
    by_side = touches.reshape(2, -1)
    by_side[:, _hand_gaps(model, TOUCH_M)[0]] = True
    return by_side.T


def _strays(pairs: Array, body: Body) -> Array:
    """(N, sides): whether a hand is noticeably elsewhere in the second of two poses."""
    balls_m = posed(pairs.reshape(-1, WIDTH), body)[0].balls_m
    return np.reshape(length(balls_m[::2] - balls_m[1::2]).max(axis=1) > _STRAY_M, (2, -1)).T


def _fitted(poses: Array, is_free: Array, ours: Body, theirs: Body) -> Array:
    """Until it is done, its arrays go by side and then by pose."""
    (model, own), free = posed(poses, ours, theirs), is_free.T
    (on_head, to_head_m), (on_chest, to_chest_m) = (_to_part(part, model, own) for part in PARTS)
    # The face matters more than the chest that the wrist passes on its way there.
    on_head, on_chest = on_head * free, on_chest * (1.0 - on_head) * free
    bound = np.where(free, on_head + on_chest, 1.0)
    moves_m = on_head[..., None] * to_head_m + on_chest[..., None] * to_chest_m

    # The hands close the gap between them equally, unless one is held to the body.
    weight, apart_m = _between_hands(model, own)
    apart_m = weight[:, None] * (apart_m + moves_m[1] - moves_m[0])
    loose = (1.001 - bound) * free
    shares = loose * [[1.0], [-1.0]] / np.maximum(loose.sum(axis=0), 1e-9)
    moves_m += shares[..., None] * apart_m
    moves_m += room_ahead_m(weight * (1.0 - bound.max(axis=0)), model, own)
    touch = np.maximum(bound, weight) * free
    return reached(poses, moves_m.reshape(-1, 3), touch.ravel(), on_head.ravel(), model, own)


def _closeness(gaps_m: Array) -> Array:
    near = np.clip((AWAY_M - gaps_m) / (AWAY_M - TOUCH_M), 0.0, 1.0)
    eased: Array = near * near * (3.0 - 2.0 * near)
    return eased


def _say(gaps_m: Array, axes: tuple[int, ...]) -> Array:
    """The points that touch share the say, so that a flat hand does not jump between them."""
    say = np.exp(np.maximum((gaps_m.min(axis=axes, keepdims=True) - gaps_m) / _AS_NEAR_M, -30.0))
    shares: Array = say / say.sum(axis=axes, keepdims=True)
    return shares


def _lowest_m(part: str, skin: Surface) -> float:
    return skin.centre_m[2] + _LOWEST_CHEST * skin.sizes_m[2] if part == "chest" else -np.inf


def _near_part(part: str, model: Posed, within_m: float) -> Array:
    """The hands that are so near a part. Each test leaves less for the next, which is slower."""
    skin, radii_m = model.body.surfaces[part], model.radii_m
    hands, lowest_m = model.may_be_near(part, within_m), _lowest_m(part, skin)
    hands = hands[model.boxes_m[1][hands, 2] >= lowest_m]
    balls_m = model.seen_from(part, of_hands(model.balls_m, hands), hands)
    counted = skin.may_be_within(balls_m, within_m + radii_m) & (balls_m[..., 2] >= lowest_m)
    places = np.flatnonzero(counted.T)
    balls, rows = np.divmod(places, max(len(hands), 1))
    gaps_m = skin.heights_m(balls_m.T.reshape(3, -1).take(places, axis=1).T) - radii_m[balls]
    near: Array = hands[np.flatnonzero(np.bincount(rows[gaps_m < within_m]))]
    return near


def _to_part(part: str, model: Posed, own: Posed) -> tuple[Array, Array]:
    """How nearly our hands touch a part, and how far theirs must move to do the same."""
    skin, their_skin = model.body.surfaces[part], own.body.surfaces[part]
    weights, shifts_m = np.zeros(len(model.balls_m)), np.zeros((len(model.balls_m), 3))
    hands = _near_part(part, model, AWAY_M)
    balls_m = model.seen_from(part, of_hands(model.balls_m, hands), hands)
    gaps_m = skin.heights_m(balls_m) - model.radii_m
    gaps_m[balls_m[..., 2] < _lowest_m(part, skin)] = np.inf
    gap_m = gaps_m.min(axis=1)
    weights[hands] = _closeness(gap_m)

    say = _say(gaps_m - _POINTING[part] * length(balls_m - balls_m[:, :1]), axes=(1,))
    their_balls_m = own.seen_from(part, of_hands(own.balls_m, hands), hands)
    anchor_m, their_anchor_m = (np.einsum("np,npi->ni", say, p) for p in (balls_m, their_balls_m))
    scale = own.body.finger_m / model.body.finger_m
    directions = skin.directions(anchor_m)
    goal_m = their_skin.skin_m(directions) + scale * (anchor_m - skin.skin_m(directions))
    shift_m = goal_m - their_anchor_m
    # Another curve of skin, or other fingers, may leave the hand sunk in it or clear of it.
    outward = their_skin.normals(directions)
    slant, lift_m = dot(outward, unit(goal_m - their_skin.centre_m)), np.zeros(len(hands))
    for _ in range(2):
        lifted_m = their_balls_m + (shift_m + outward * lift_m[:, None]).astype(np.float32)[:, None]
        their_gap_m = (their_skin.heights_m(lifted_m) - own.radii_m).min(axis=1)
        lift_m += slant * (gap_m - their_gap_m)
        lift_m = np.minimum(lift_m, _MOST_LIFT_M[part])
    shift_m += outward * lift_m[:, None]
    is_head = part == "head"
    shifts_m[hands] = rotations.rotate(own.head_rotation[hands], shift_m) if is_head else shift_m
    return weights.reshape(2, -1), shifts_m.reshape(2, -1, 3)


def _ball_gaps_m(right_m: Array, left_m: Array, radii_m: Array) -> Array:
    gaps_m = distances(right_m, left_m)
    gaps_m -= radii_m[:, None] + radii_m
    return gaps_m


def _right_and_left_m(body: Posed, rows: Array) -> tuple[Array, Array]:
    """The balls in these poses, from the left wrist: small numbers keep their precision."""
    left_m, right_m = (
        np.ascontiguousarray(of_hands(own_m, rows)) for own_m in np.split(body.balls_m, 2)
    )
    return right_m - left_m[:, :1], left_m - left_m[:, :1]


def _hand_gaps(model: Posed, within_m: float) -> tuple[Array, Array]:
    """The poses in which the hands are so near each other, and the gaps between all their balls."""
    lows_m, highs_m = (corners_m.reshape(2, -1, 3) for corners_m in model.boxes_m)
    boxes_apart_m = np.maximum(lows_m.max(axis=0) - highs_m.min(axis=0), 0.0)
    rows = np.flatnonzero(length(boxes_apart_m) < within_m)
    gaps_m = _ball_gaps_m(*_right_and_left_m(model, rows), model.radii_m)
    near = gaps_m.min(axis=(1, 2)) < within_m
    return rows[near], gaps_m[near]


def _between_hands(model: Posed, own: Posed) -> tuple[Array, Array]:
    """How nearly our hands touch, and how much too far their right hand is from their left."""
    count = len(model.balls_m) // 2
    weights, errors_m = np.zeros(count), np.zeros((count, 3))
    rows, gaps_m = _hand_gaps(model, AWAY_M)
    gap_m = gaps_m.min(axis=(1, 2))
    weights[rows] = _closeness(gap_m)
    say = _say(gaps_m, axes=(1, 2))
    right_say, left_say = say.sum(axis=2)[:, None], say.sum(axis=1)[:, None]
    right_m, left_m = _right_and_left_m(model, rows)
    ours_m = (right_say @ right_m - left_say @ left_m)[:, 0]
    right_m, left_m = _right_and_left_m(own, rows)
    error_m = (right_say @ right_m - left_say @ left_m)[:, 0] - ours_m
    # Thicker palms or longer fingers meet sooner than those points do.
    for _ in range(2):
        their_gaps_m = _ball_gaps_m(right_m - error_m[:, None], left_m, own.radii_m)
        parting_m = np.clip(
            gap_m - their_gaps_m.min(axis=(1, 2)), -_MOST_PARTING_M, _MOST_PARTING_M
        )
        error_m -= parting_m[:, None] * unit(ours_m)
    errors_m[rows] = error_m
    return weights, errors_m
