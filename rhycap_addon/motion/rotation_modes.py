"""Quaternion curves as Euler and axis-angle curves, which never take the long way round."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from .arrays import Array, length
from .converting import Keys, converted
from .curves import Curve
from .fitting import span_errors

_LOCKED = 2e-4  # Closer to gimbal lock than this, one combination of the angles is free.
_TURN = 2.0 * np.pi
_TO_POINTS = np.array([[1.0, 0, 1, 0], [0, 1, 0, -1], [-1, 0, 1, 0], [0, 1, 0, 1]])
# From two bearings and a tilt to the three angles in their order.
_TO_ANGLES = np.array([[1.0, 0, 1], [-1, 0, 1], [0, 2, 0]])
_LEVEL = np.array([0.0, -np.pi / 2.0, 0.0])


class EulerTurn(NamedTuple):
    curve: Curve  # of quaternions
    order: str  # such as "XYZ"
    near: Array  # The angles start as close to these as they can.


def axis_angles(curves: Sequence[Curve], tolerance: float) -> list[Curve]:
    """Angle, x, y, z. Blender normalises the axis, so the quaternion's own smooth one will do."""
    return converted(curves, _AxisAngle(), tolerance)


def eulers(turns: Sequence[EulerTurn], tolerance: float) -> list[Curve]:
    """X, Y and Z angles for each."""
    if not turns:
        return []
    to_points, to_axes = zip(*(_order_maps(turn.order) for turn in turns), strict=True)
    points = [turn.curve.mapped(matrix) for turn, matrix in zip(turns, to_points, strict=True)]
    curves = converted(points, _Euler(), tolerance)
    firsts = np.array([curve.values[0] for curve in curves])
    twins = _nearest_twins(firsts, np.array(to_axes), np.array([turn.near for turn in turns]))
    return [curve.mapped(*twin) for curve, *twin in zip(curves, *twins, strict=True)]


@cache
def _order_maps(order: str) -> tuple[Array, Array]:
    """From a quaternion to its two points, and from the angles in their order to X, Y and Z."""
    to_axes = np.eye(3)[["XYZ".index(letter) for letter in order]]
    to_axes[2] *= 1.0 if order in "XYZXY" else -1.0
    return np.vstack([_TO_POINTS[:1], to_axes.T @ _TO_POINTS[1:]]), to_axes


def _polar(xs: Keys, ys: Keys, softness: float) -> tuple[Keys, Keys]:
    """The bearings and distances of moving points. Within `softness` of the origin both rest."""
    (x, x_rate), (y, y_rate) = xs, ys
    squares = x * x + y * y
    soft = squares + softness**2
    bearings = np.array([np.arctan2(y, x), (x * y_rate - y * x_rate) / soft])
    return bearings, np.array([np.sqrt(squares), (x * x_rate + y * y_rate) / np.sqrt(soft)])


class _AxisAngle:
    """The rows are half the angle, and the axis."""

    def rows(self, quaternions: Keys, owners: Array | None) -> Keys:
        w, x, y, z = quaternions.swapaxes(0, 1)
        sines = _polar(_polar(x, y, 1e-9)[1], z, 1e-9)[1]
        return np.concatenate([_polar(w, sines, 0.0)[0][:, None], quaternions[:, 1:]], axis=1)

    def errors(self, starts: Keys, middles: Keys, ends: Keys, spans_s: Array) -> Array:
        return span_errors(starts[:, 0], middles[:, 0], ends[:, 0], spans_s)

    def joined(self, rows: Keys) -> Keys:
        rows[:, 0] *= 2.0
        return rows


class _Euler:
    """A quaternion is two points in a plane (Bernardes and Viollet, 2022).

    Their bearings are half the sum and half the difference of the outer angles, and the tilt
    between their distances gives the middle one. The rows are the bearings and the tilt.
    """

    def rows(self, points: Keys, owners: Array | None) -> Keys:
        bearings, sizes = _polar(points[:, ::2], points[:, 1::2], _LOCKED)
        for index, is_clear in enumerate(sizes[0] > _LOCKED):
            if not is_clear.all():
                # A point that goes through the origin bears along its way.
                x_rate, y_rate = points[1, 2 * index : 2 * index + 2][:, ~is_clear]
                own = bearings[0, index]
                own[~is_clear] = np.arctan2(y_rate, x_rate)
                if owners is not None:
                    _borrow(own, is_clear, owners)
                along = own[~is_clear]
                sizes[1, index, ~is_clear] = x_rate * np.cos(along) + y_rate * np.sin(along)
        tilts = _polar(sizes[:, 0], sizes[:, 1], 0.0)[0]
        return np.concatenate([bearings, tilts[:, None]], axis=1)

    def errors(self, starts: Keys, middles: Keys, ends: Keys, spans_s: Array) -> Array:
        middles, ends = (_continued(keys, starts) for keys in (middles, ends))
        errors = span_errors(starts, middles, ends, spans_s)
        # A bearing counts only as much as its point is far from the origin.
        tilts = np.array([starts[0, 2], middles[0, 2], ends[0, 2]])
        errors[0] *= np.abs(np.cos(tilts)).max(axis=0)
        errors[1] *= np.abs(np.sin(tilts)).max(axis=0)
        return length(errors.T)

    def joined(self, rows: Keys) -> Keys:
        rows = rows.astype(float)
        steps = np.rint(np.diff(rows[0, :2], prepend=0.0) / np.pi)
        rows = _turned_back(rows, np.cumsum(steps, axis=1))
        rows[0, 2] -= _TURN * np.cumsum(np.rint(np.diff(rows[0, 2], prepend=0.0) / _TURN))
        angles: Keys = _TO_ANGLES.T @ rows
        angles[0] += _LEVEL[:, None]
        return angles


def _borrow(bearings: Array, is_clear: Array, owners: Array) -> None:
    """A point at the origin takes its bearing from a neighbouring key of its own curve."""
    clear, locked = np.flatnonzero(is_clear), np.flatnonzero(~is_clear)
    if len(clear):
        after = np.searchsorted(clear, locked)
        for neighbours in (clear.take(after, mode="clip"), clear.take(after - 1, mode="clip")):
            own = owners[neighbours] == owners[locked]
            bearings[locked[own]] = bearings[neighbours[own]]


def _continued(rows: Keys, before: Keys) -> Keys:
    """The same rotations, in the angles that are nearest to those before."""
    rows = _turned_back(rows, np.rint((rows[0, :2] - before[0, :2]) / np.pi))
    rows[0, 2] = before[0, 2] + _wrapped(rows[0, 2] - before[0, 2])
    return rows


def _turned_back(rows: Keys, half_turns: Array) -> Keys:
    """The same rotations: a point whose bearing turns half round is at a negative distance."""
    odd = np.abs(half_turns - 2.0 * np.rint(0.5 * half_turns))
    turned = rows.copy()
    turned[0, :2] -= np.pi * half_turns
    turned[:, 2] *= 1.0 - 2.0 * np.abs(odd[0] - odd[1])
    turned[0, 2] += np.pi * odd[0]
    return turned


def _wrapped(angles: Array) -> Array:
    within_half_a_turn: Array = angles - _TURN * np.rint(angles / _TURN)
    return within_half_a_turn


def _nearest_twins(angles: Array, to_axes: Array, near: Array) -> tuple[Array, Array]:
    """The matrices and offsets that take each row of angles to X, Y and Z, nearest to its own.

    Every rotation has two sets of angles, each give or take whole turns.
    """
    twins = np.array([to_axes, to_axes * [[1.0], [-1.0], [1.0]]])
    firsts = np.einsum("ni,tnij->tnj", angles, twins)
    misses = _wrapped(firsts + np.array([0.0, np.pi])[:, None, None] - near)
    best = np.abs(misses).sum(axis=2).argmin(axis=0), np.arange(len(near))
    return twins[best], near + misses[best] - firsts[best]
