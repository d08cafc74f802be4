"""Batched unit quaternions, as (..., 4) arrays of w, x, y, z. Angles are in radians."""

from functools import reduce

import numpy as np

from .arrays import CROSS_TABLE, Array, bilinear, cross, dot, pack, unit

IDENTITY = np.array([1.0, 0.0, 0.0, 0.0])
_CONJUGATE = np.array([1.0, -1.0, -1.0, -1.0])


def about(axis: Array, angles: Array | float) -> Array:
    half = 0.5 * np.asarray(angles)
    sine = np.sin(half)
    return pack(np.cos(half), axis[..., 0] * sine, axis[..., 1] * sine, axis[..., 2] * sine)


def yaw_pitch(yaws: Array, pitches: Array) -> Array:
    """A turn about Z, and then about the X axis that it left."""
    yaw_cos, yaw_sin = np.cos(0.5 * yaws), np.sin(0.5 * yaws)
    cos, sin = np.cos(0.5 * pitches), np.sin(0.5 * pitches)
    return pack(yaw_cos * cos, yaw_cos * sin, yaw_sin * sin, yaw_sin * cos)


def _hamilton_table() -> Array:
    table = np.zeros((4, 4, 4))
    table[:, 0, :] = table[:, :, 0] = np.eye(4)
    table[0, 1:, 1:] = -np.eye(3)
    table[1:, 1:, 1:] = CROSS_TABLE
    return table


_PRODUCT = _hamilton_table()
_RELATIVE = _PRODUCT * _CONJUGATE[:, None]
# q * v * conjugate(q), as the nine entries of a matrix that are each quadratic in q.
_MATRIX = np.einsum("kmj,miv->vkij", _PRODUCT * _CONJUGATE, _PRODUCT)[1:, 1:].reshape(9, 4, 4)
_SANDWICH = np.einsum("kmj,miq->qkij", _PRODUCT, _PRODUCT).reshape(16, 4, 4)


def _product(a: Array, b: Array) -> Array:
    return bilinear(_PRODUCT, a, b)


def multiply(*rotations: Array) -> Array:
    """Each rotation in turn, about the axes that the one before it left."""
    return reduce(_product, rotations)


def inverse(rotations: Array) -> Array:
    conjugates: Array = rotations * _CONJUGATE
    return conjugates


def relative(parent: Array, child: Array) -> Array:
    return bilinear(_RELATIVE, parent, child)


def images(rotations: Array) -> Array:
    """(..., 9): where X, Y and Z go."""
    return bilinear(_MATRIX, rotations, rotations)


def rotate(rotations: Array, vectors: Array) -> Array:
    if vectors.ndim == 1:
        return bilinear((vectors @ _MATRIX.reshape(3, -1)).reshape(3, 4, 4), rotations, rotations)
    if rotations.ndim == 1:
        return np.asarray(vectors @ images(rotations).reshape(3, 3))
    axes = images(rotations)
    turned: Array = axes[..., 0:3] * vectors[..., 0:1]
    turned += axes[..., 3:6] * vectors[..., 1:2]
    turned += axes[..., 6:9] * vectors[..., 2:3]
    return turned


def between(start: Array, end: Array) -> Array:
    """The shortest turn from one unit vector to another. Opposite vectors give a zero."""
    axis = cross(start, end)
    return unit(pack(1.0 + dot(start, end), axis[..., 0], axis[..., 1], axis[..., 2]))


def from_axes(x: Array, y: Array, z: Array) -> Array:
    """The rotation that takes X, Y and Z to these orthonormal axes."""
    xx, yy, zz = x[..., 0], y[..., 1], z[..., 2]
    wx, wy, wz = y[..., 2] - z[..., 1], z[..., 0] - x[..., 2], x[..., 1] - y[..., 0]
    xy, xz, yz = x[..., 1] + y[..., 0], x[..., 2] + z[..., 0], y[..., 2] + z[..., 1]
    # Each row is a multiple of the answer; the one with the largest diagonal is the most exact.
    diagonal = pack(1 + xx + yy + zz, 1 + xx - yy - zz, 1 - xx + yy - zz, 1 - xx - yy + zz)
    rows = [
        pack(diagonal[..., 0], wx, wy, wz),
        pack(wx, diagonal[..., 1], xy, xz),
        pack(wy, xy, diagonal[..., 2], yz),
        pack(wz, xz, yz, diagonal[..., 3]),
    ]
    return unit(np.choose(diagonal.argmax(axis=-1)[..., None], rows))


def twist_angles(rotations: Array, axis: Array) -> Array:
    """How far each rotation turns about `axis`, once its swing is taken away."""
    angles: Array = 2.0 * np.arctan2(dot(rotations[..., 1:], axis), rotations[..., 0])
    return angles


def same_sign(rotations: Array) -> Array:
    """Flips quaternions along the first axis so that neighbours take the short way round."""
    flips = np.where(dot(rotations[1:], rotations[:-1]) < 0.0, -1.0, 1.0)
    signs = np.concatenate([np.ones((1, *flips.shape[1:])), np.cumprod(flips, axis=0)])
    aligned: Array = rotations * signs[..., None]
    return aligned


def sandwich(left: Array, right: Array) -> Array:
    """The 4x4 matrix M with q @ M == left * q * right. Being linear, it maps Bezier handles too."""
    return bilinear(_SANDWICH, left, right).reshape(*left.shape[:-1], 4, 4)
