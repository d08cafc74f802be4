"""Curves in other coordinates. All their spans are halved together, until each fits.

Unlike `fitting`, this samples nothing: a cubic's halves follow from its ends.
"""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from .arrays import Array
from .curves import Curve
from .fitting import MENDED_BY_HALVING, SHORTEST_SPAN_S

Keys = Array  # (2, rows, N): values and slopes


class Coordinates(Protocol):
    def rows(self, keys: Keys, owners: Array | None, /) -> Keys:
        """The keys in these coordinates. `owners` numbers their curves, if they are in order."""

    def errors(self, starts: Keys, middles: Keys, ends: Keys, spans_s: Array) -> Array:
        """How far each span strays, as a distance in the old coordinates."""

    def joined(self, rows: Keys) -> Keys:
        """The finished keys, from all the rows in order."""


def converted(curves: Sequence[Curve], coordinates: Coordinates, tolerance: float) -> list[Curve]:
    if not curves:
        return []
    fields = zip(*((c.times_s, c.values, c.slopes, c.is_pose) for c in curves), strict=True)
    times_s, values, slopes, is_pose = map(np.concatenate, fields)
    counts = [len(curve.times_s) for curve in curves]
    owners, width = np.repeat(np.arange(len(curves)), counts), values.shape[1]

    def with_rows(keys: Keys, owners: Array | None = None) -> Keys:
        return np.concatenate([keys, coordinates.rows(keys, owners)], axis=1)

    knots = with_rows(np.array([values.T, slopes.T], np.float32), owners)
    # A key's place is its number, and a breakdown's a fraction more.
    places = np.flatnonzero(owners[1:] == owners[:-1])
    starts, ends = knots.take(places, axis=2), knots.take(places + 1, axis=2)
    spans_s, share = np.diff(times_s)[places].astype(np.float32), 1.0
    found: list[tuple[Array, Keys]] = [(np.arange(len(times_s)), knots[:, width:])]
    while len(places):
        middles, share = with_rows(_middles(starts[:, :width], ends[:, :width], spans_s)), share / 2
        errors = coordinates.errors(starts[:, width:], middles[:, width:], ends[:, width:], spans_s)
        errors *= spans_s >= 2.0 * SHORTEST_SPAN_S
        kept = np.flatnonzero(errors > tolerance)
        found.append((places[kept] + share, middles[:, width:].take(kept, axis=2)))
        split = np.flatnonzero(errors > MENDED_BY_HALVING * tolerance)
        starts, middles, ends = (keys.take(split, axis=2) for keys in (starts, middles, ends))
        starts, ends = np.concatenate([starts, middles], 2), np.concatenate([middles, ends], 2)
        places = np.concatenate([places[split], places[split] + share])
        spans_s = np.concatenate([0.5 * spans_s[split]] * 2)

    places, rows = (np.concatenate(part, axis=-1) for part in zip(*found, strict=True))
    order = np.argsort(places, kind="stable")
    places, (values, slopes) = places[order], coordinates.joined(rows.take(order, axis=2))
    is_pose = is_pose[places.astype(int)] & (order < len(times_s))
    times_s = np.interp(places, np.arange(len(times_s)), times_s)
    firsts = np.searchsorted(places, np.cumsum([0, *counts]))
    return [
        Curve(times_s[own], values.T[own], slopes.T[own], is_pose[own])
        for own in map(slice, firsts, firsts[1:])
    ]


def _middles(starts: Keys, ends: Keys, spans_s: Array) -> Keys:
    values = 0.5 * (starts[0] + ends[0]) + (starts[1] - ends[1]) * (spans_s / 8.0)
    slopes = (ends[0] - starts[0]) * (1.5 / spans_s) - 0.25 * (starts[1] + ends[1])
    return np.array([values, slopes])
