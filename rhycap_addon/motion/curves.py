"""Cubic curves through timed keys: Bezier keys whose handles reach a third of the way."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array


@dataclass(frozen=True)
class Curve:
    """K keys of D components. It holds its end values before the first key and after the last."""

    times_s: Array  # (K,), rising
    values: Array  # (K, D)
    slopes: Array  # (K, D), per second
    is_pose: Array  # (K,): a key pose, or else a breakdown

    @cached_property
    def _polynomials(self) -> Array:
        """(4, D, K) coefficients in the time since each key; the last key's are constant."""
        polynomials = np.empty((4, *self.values.shape[::-1]))
        polynomials[0], polynomials[1] = self.values.T, self.slopes.T
        # In place, since a long curve's terms are tens of megabytes each.
        values, slopes, squares, cubes = polynomials[0], polynomials[1], *polynomials[2:, :, :-1]
        per_s = 1.0 / np.diff(self.times_s)
        np.subtract(values[:, 1:], values[:, :-1], out=cubes)
        cubes *= per_s
        np.subtract(cubes, slopes[:, :-1], out=squares)
        np.subtract(slopes[:, 1:], cubes, out=cubes)
        cubes -= squares
        squares -= cubes
        squares *= per_s
        cubes *= per_s * per_s
        polynomials[1:, :, -1] = 0.0
        return polynomials

    @cached_property
    def is_still(self) -> bool:
        return not self.slopes.any() and bool((self.values == self.values[0]).all())

    def at(self, times_s: Array) -> Array:
        """(N, D) values at N times."""
        keys = np.searchsorted(self.times_s[1:], times_s, side="right")
        since_s = np.maximum(times_s - self.times_s[keys], 0.0)
        values: Array = self._polynomials[3].take(keys, axis=1)
        for coefficients in self._polynomials[2::-1]:
            values *= since_s
            values += coefficients.take(keys, axis=1)
        return values.T

    def mapped(self, matrix: Array, offset: Array | float = 0.0) -> "Curve":
        """The curve of `values @ matrix + offset`, exactly."""
        matrix, offset = (np.asarray(part, self.values.dtype) for part in (matrix, offset))
        values = self.values @ matrix + offset
        return Curve(self.times_s, values, self.slopes @ matrix, self.is_pose)


def eased(times_s: ArrayLike, values: ArrayLike) -> Curve:
    """Key poses with flat tangents: each move eases in and out."""
    times = np.asarray(times_s, dtype=float)
    rows = np.asarray(values, dtype=float).reshape(len(times), -1)
    return Curve(times, rows, np.zeros_like(rows), np.ones(len(times), dtype=bool))


def flowing(times_s: ArrayLike, values: ArrayLike) -> Curve:
    """Key poses that a component flows through while it keeps its direction, with no overshoot.

    It eases to a stop at the ends, at reversals and at repeated values.
    """
    curve = eased(times_s, values)
    mean_slopes = np.diff(curve.values, axis=0) / np.diff(curve.times_s)[:, None]
    before, after = mean_slopes[:-1], mean_slopes[1:]
    # The harmonic mean stays under twice the gentler slope, which rules out overshoot.
    product = before * after
    np.divide(2.0 * product, before + after, out=curve.slopes[1:-1], where=product > 0.0)
    return curve
