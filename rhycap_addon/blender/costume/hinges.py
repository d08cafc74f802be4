"""Where an imported jaw, lid or ear turns. Each turns about X, so one place does for both sides."""

from collections.abc import Iterable

import numpy as np

from ...motion.arrays import Array, dot, length

# Of the part's size.
_BESIDE = 0.6  # how far from it a hinge can be
_JAW_REAR = 0.6  # from its front
_ROOT = 0.15


def hinge_m(kind: str, part_m: Array, head_m: Array, given_m: Iterable[Array]) -> Array:
    """The first given place that could be its hinge, or else one found from its vertices.

    Origins are often left at the world's, or in the middle of a part, where it would fly off.
    """
    low_m, high_m = part_m.min(axis=0), part_m.max(axis=0)
    size_m = (high_m - low_m).max()
    for place_m in given_m:
        is_near = length((place_m.clip(low_m, high_m) - place_m)[1:]) <= _BESIDE * size_m
        is_rear = place_m[1] >= low_m[1] + _JAW_REAR * (high_m[1] - low_m[1])
        if is_near and (is_rear or kind != "jaw"):
            return place_m
    if kind == "lid" and (eye_m := _eyeball_m(part_m, size_m)) is not None:
        return eye_m
    middle_m = 0.5 * (head_m.min(axis=0) + head_m.max(axis=0))
    # An ear grows from where it is nearest the head's middle; the others hang from their backs.
    away_m = length(part_m - middle_m) if kind == "ear" else -part_m[:, 1]
    root_m: Array = part_m[away_m <= away_m.min() + _ROOT * np.ptp(away_m)].mean(axis=0)
    return root_m


def _eyeball_m(lid_m: Array, size_m: float) -> Array | None:
    """The centre of the ball that a lid curves round, if it does."""
    middle_m = lid_m.mean(axis=0)
    own_m = lid_m - middle_m
    terms = np.column_stack([2.0 * own_m, np.ones(len(own_m))])
    solution, _, rank, _ = np.linalg.lstsq(terms, dot(own_m, own_m), rcond=None)
    centre_m = solution[:3]
    is_curved = rank == len(solution) and 0.1 * size_m < length(centre_m) < size_m
    return middle_m + centre_m if is_curved else None
