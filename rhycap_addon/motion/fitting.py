"""Few Bezier keys for any smooth function of time: breakdowns go only where the error asks."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from .arrays import Array
from .curves import Curve

Sampler = Callable[[Array], Mapping[str, Array]]


class Effort(NamedTuple):
    """Only the spans that reach between these times are halved, and only so often."""

    from_s: float = -np.inf
    until_s: float = np.inf
    halvings: float = np.inf


FULL_EFFORT = Effort()

# Blender merges keys a hundredth of a frame apart.
SHORTEST_SPAN_S = 0.001
_NUDGE_S = 1e-6
_BATCH = 800  # spans at a time, so that working memory does not grow with length
# Halving a span cuts its error at least fourfold, so the halves of a near miss need no test.
MENDED_BY_HALVING = 2.5


def fit(
    sample: Sampler,
    knots_s: Array,
    tolerances: Mapping[str, float],
    is_pose: Array | None = None,
    effort: Effort = FULL_EFFORT,
) -> dict[str, Curve]:
    """One curve for each name in `tolerances`, within that distance of what `sample` gives.

    `sample(times_s)` gives (N, D) values by name, continuous in time (so quaternions keep their
    sign). Every curve has a key at each of the rising `knots_s`, which are key poses unless
    `is_pose` says otherwise. A span is judged at its middle, so knots must be close enough that
    no whole move hides in one half. Spans are halved, all in one batch, until they fit or
    the `effort` is spent.
    """
    poses = np.ones(len(knots_s), dtype=bool) if is_pose is None else is_pose
    firsts = range(0, max(len(knots_s) - 1, 1), _BATCH)
    batches = [slice(first, first + _BATCH + 1) for first in firsts]
    parts = [_fit_batch(sample, knots_s[own], tolerances, poses[own], effort) for own in batches]
    return {name: _joined([part[name] for part in parts]) for name in tolerances}


def _joined(curves: list[Curve]) -> Curve:
    """Each curve starts on the key that ends the one before."""
    if len(curves) == 1:
        return curves[0]
    fields = zip(*((c.times_s, c.values, c.slopes, c.is_pose) for c in curves), strict=True)
    return Curve(
        *(np.concatenate([first, *(part[1:] for part in rest)]) for first, *rest in fields)
    )


def _fit_batch(
    sample: Sampler,
    knots_s: Array,
    tolerances: Mapping[str, float],
    is_pose: Array,
    effort: Effort,
) -> dict[str, Curve]:
    names = list(tolerances)
    widths: list[int] = []

    def keys_at(times_s: Array) -> Array:
        """(N, 2, all components): values and slopes."""
        samples = sample(np.concatenate([times_s, times_s + _NUDGE_S]))
        widths[:] = [samples[name].shape[1] for name in names]
        rows = np.concatenate([samples[name].T for name in names])
        values, nudged = rows[:, : len(times_s)], rows[:, len(times_s) :]
        nudged -= values
        # From here on, the 32 bits that Blender stores are enough.
        keys = np.ascontiguousarray(rows.reshape(len(rows), 2, -1).T, dtype=np.float32)
        keys[:, 1] /= _NUDGE_S
        return keys

    # The first middles are always needed, so they share the knots' batch.
    near = slice(knots_s[1:].searchsorted(effort.from_s), knots_s.searchsorted(effort.until_s))
    starts_s, ends_s = knots_s[:-1][near], knots_s[1:][near]
    middles_s = 0.5 * (starts_s + ends_s)
    knots, middles = np.split(keys_at(np.concatenate([knots_s, middles_s])), [len(knots_s)])
    starts, ends = knots[:-1][near], knots[1:][near]
    columns = np.cumsum([0, *widths])
    limits = np.array([tolerances[name] for name in names]) ** 2
    unfit = np.ones((len(starts_s), len(names)), dtype=bool)
    found = [(knots_s, knots, np.ones((len(knots_s), len(names)), dtype=bool))]
    while len(starts_s):
        spans_s = ends_s - starts_s
        first, middle, last = (keys.swapaxes(0, 1) for keys in (starts, middles, ends))
        errors = span_errors(first, middle, last, spans_s[:, None].astype(np.float32))
        excess = np.add.reduceat(errors * errors, columns[:-1], axis=1) / limits * unfit
        unfit = (excess > 1.0) & (spans_s >= 2.0 * SHORTEST_SPAN_S)[:, None]
        kept = unfit.any(axis=1)
        found.append((middles_s[kept], middles[kept], unfit[kept]))
        split = np.flatnonzero(kept & (excess.max(axis=1) > MENDED_BY_HALVING**2))
        if not len(split) or len(found) > effort.halvings:
            break
        middles_s, middles, unfit = middles_s[split], middles[split], unfit[split]
        starts_s = np.concatenate([starts_s[split], middles_s])
        ends_s = np.concatenate([middles_s, ends_s[split]])
        starts = np.concatenate([starts[split], middles])
        ends = np.concatenate([middles, ends[split]])
        unfit = np.concatenate([unfit, unfit])
        middles_s = 0.5 * (starts_s + ends_s)
        middles = keys_at(middles_s)

    times_s, keys, needed = (np.concatenate(part) for part in zip(*found, strict=True))
    poses = np.zeros(len(times_s), dtype=bool)
    poses[: len(knots_s)] = is_pose
    order = np.argsort(times_s)
    curves = {}
    for index, name in enumerate(names):
        kept = order[needed[order, index]]
        own = keys[kept, :, columns[index] : columns[index + 1]]
        curves[name] = Curve(times_s[kept], own[:, 0], own[:, 1], poses[kept])
    return curves


def span_errors(starts: Array, middles: Array, ends: Array, spans_s: Array) -> Array:
    """How far cubics stray within their spans, from the values and slopes at three places."""
    value = 0.5 * (starts[0] + ends[0]) - middles[0]
    value += (starts[1] - ends[1]) * (spans_s / 8.0)
    rise = 1.5 * (ends[0] - starts[0])
    rise -= (starts[1] + ends[1] + 4.0 * middles[1]) * (spans_s / 4.0)
    # A wrong slope there is an S-shaped error, which peaks at about 0.14 of slope times span.
    errors: Array = np.abs(value, out=value) + 0.14 * np.abs(rise, out=rise)
    return errors
