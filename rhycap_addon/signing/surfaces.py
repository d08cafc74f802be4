"""The skin of a head or a chest, as its distance from a centre in a grid of directions.

Directions are taken in the part's own proportions, so that the same direction meets the same
feature, such as the chin or the breastbone, on any body.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..motion.arrays import Array, cross, dot, length, pack, unit

# Bearings run from the front toward the left, and heights from the level upward, in radians.
_BEARINGS = np.radians(np.linspace(-110.0, 110.0, 45))
_HEIGHTS = np.radians(np.linspace(-70.0, 70.0, 29))
_STEP = math.radians(5.0)
_FIRSTS = float(_BEARINGS[0]), float(_HEIGHTS[0])
_LASTS = len(_BEARINGS) - 1, len(_HEIGHTS) - 1
_RAYS = pack(
    np.sin(_BEARINGS)[:, None] * np.cos(_HEIGHTS),
    -np.cos(_BEARINGS)[:, None] * np.cos(_HEIGHTS),
    np.sin(_HEIGHTS),
)
_BULGE = 1.03  # between the rays
_SLOPE_SPAN = 0.12  # of the part's size: wide enough to pass over lips and folds


@dataclass(frozen=True)
class Surface:
    centre_m: Array  # from the part's joint
    sizes_m: Array  # about half its width, depth and height
    radii: Array  # (bearings, heights), in those sizes

    @classmethod
    def round(cls, centre_m: Array, sizes_m: Array) -> "Surface":
        return cls(centre_m, sizes_m, np.ones(_RAYS.shape[:2]))

    def fitted(self, triangles_m: Array) -> "Surface":
        """On the outermost of (T, 3, 3) triangles. Where there are none, it stays as it is."""
        radii = _outermost(self._own(triangles_m))
        # A mesh with a Mirror modifier has only one half.
        radii = np.where(radii > 0.0, radii, radii[::-1])
        return replace(self, radii=np.where(radii > 0.0, radii, self.radii))

    def directions(self, points_m: Array) -> Array:
        return unit(self._own(points_m))

    def skin_m(self, directions: Array) -> Array:
        radii = _looked_up(self._patches, *_cells(*directions.T)).T
        skin_m: Array = self.centre_m + directions * radii[..., None] * self.sizes_m
        return skin_m

    def heights_m(self, points_m: Array) -> Array:
        """How far points stand off the skin, along their directions. Negative inside."""
        return self._heights_m(points_m)[0].T

    def gaps_m(self, points_m: Array, radii_m: Array) -> Array:
        """How far balls stand off the skin. Near it they are measured squarely, not along a ray."""
        heights_m, cells = self._heights_m(points_m)
        near = 2.0 * radii_m > heights_m.T  # Farther out they are clear by either measure.
        gaps_m: Array = np.where(
            near, (heights_m * _looked_up(self._slants, *cells)).T, heights_m.T
        )
        return gaps_m - radii_m

    @cached_property
    def reach_m(self) -> float:
        """No part of the skin is farther from the centre."""
        return _BULGE * float((self.radii * length(_RAYS * self.sizes_m)).max())

    def may_be_within(self, points_m: Array, heights_m: Array) -> Array:
        """A quick test that no point so near the skin fails."""
        from_centre_m = points_m - self.centre_m.astype(points_m.dtype)
        distances_m, sizes = length(from_centre_m), length(self._own(points_m))
        near: Array = (distances_m - heights_m) * sizes <= self.radii.max() * distances_m
        return near

    def normals(self, directions: Array) -> Array:
        sideways = _SLOPE_SPAN * unit(pack(-directions[..., 1], directions[..., 0], 0.0))
        steps = np.stack([sideways, cross(directions, sideways)])
        ends_m = self.skin_m(unit(np.stack([directions + steps, directions - steps])))
        across_m, up_m = ends_m[0] - ends_m[1]
        return unit(cross(across_m, up_m))

    def _own(self, points_m: Array) -> Array:
        centre_m, sizes_m = np.array([self.centre_m, self.sizes_m], points_m.dtype)
        scaled: Array = (points_m - centre_m) / sizes_m
        return scaled

    def _heights_m(self, points_m: Array) -> tuple[Array, tuple[Array, Array]]:
        """Transposed, and with the points' cells."""
        own = self._own(points_m).T
        cells, squares = _cells(*own), own * own
        distances_m = np.sqrt(np.einsum("i,i...", (self.sizes_m**2).astype(own.dtype), squares))
        sizes = np.maximum(np.sqrt(squares.sum(axis=0)), 1e-9)
        return distances_m * (1.0 - _looked_up(self._patches, *cells) / sizes), cells

    @cached_property
    def _patches(self) -> Array:
        return _patches(self.radii)

    @cached_property
    def _slants(self) -> Array:
        """How squarely each ray meets the skin."""
        skin_m = _RAYS * self.radii[..., None] * self.sizes_m
        normals = unit(cross(*np.gradient(skin_m, axis=(0, 1))))
        return _patches(np.maximum(np.abs(dot(normals, unit(skin_m))), 0.5))


def _cells(x: Array, y: Array, z: Array) -> tuple[Array, Array]:
    """Where the points' directions fall in the grid."""
    bearings, heights = np.arctan2(x, -y), np.arctan2(z, np.sqrt(x * x + y * y))
    return (bearings - _FIRSTS[0]) / _STEP, (heights - _FIRSTS[1]) / _STEP


def _patches(grid: Array) -> Array:
    """For each cell: its first value, its rise across, its rise upward, and how that changes."""
    across = np.diff(grid, axis=0)
    terms = grid[:-1, :-1], across[:, :-1], np.diff(grid[:-1]), np.diff(across)
    return np.array(terms, np.float32).reshape(4, -1)


def _looked_up(patches: Array, across: Array, up: Array) -> Array:
    across, up = (
        np.minimum(np.maximum(a, 0.0), n - 1e-4) for a, n in zip((across, up), _LASTS, strict=True)
    )
    rows, columns = np.floor(across), np.floor(up)
    first, by_across, by_up, by_both = patches.take(
        (rows * _LASTS[1] + columns).astype(int), axis=1
    )
    across -= rows
    values: Array = first + across * by_across + (up - columns) * (by_up + across * by_both)
    return values


def _outermost(triangles: Array) -> Array:
    """The farthest hit of each ray, or zero. A triangle meets only the rays within its bounds."""
    corners = np.array(_cells(*triangles.T.astype(np.float32)))
    lowest, highest = corners.min(axis=1), corners.max(axis=1)
    margin = 0.1 * (highest - lowest)  # Long edges bow in the grid.
    firsts = np.maximum(np.ceil(lowest - margin), 0).astype(int)
    lasts = np.minimum(np.floor(highest + margin).astype(int), np.array(_LASTS)[:, None])
    spans = np.maximum(lasts - firsts + 1, 0)
    behind = highest[0] - lowest[0] > np.pi / _STEP
    counts = spans[0] * spans[1] * ~behind
    owners = np.repeat(np.arange(len(triangles)), counts)
    ranks = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
    rows, columns = np.divmod(ranks, spans[1, owners]) + firsts.take(owners, axis=1)
    cells = rows * len(_HEIGHTS) + columns

    a, b, c = triangles.T.take(owners, axis=2).transpose(1, 2, 0)
    rays, facing_a = _RAYS.reshape(-1, 3).T.take(cells, axis=1).T, cross(b, c)
    shares = np.stack([dot(rays, side) for side in (facing_a, cross(c, a), cross(a, b))])
    total = shares.sum(axis=0)
    hit = ((shares * total).min(axis=0) >= -1e-6 * total**2) & (np.abs(total) > 1e-12)
    radii = np.zeros(_RAYS.shape[:2])
    np.maximum.at(radii.ravel(), cells[hit], dot(a, facing_a)[hit] / total[hit])
    return radii
