"""An outline's edge as evenly spaced points with normals: the form in which shapes are compared."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hanfill.outline import Array, Outline

_CHORDS = 4
_T = np.linspace(0, 1, _CHORDS + 1)[:, None]
_BERNSTEIN = np.hstack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3])
_GRID = np.linspace(0.04, 0.96, 8, dtype=np.float32)
_DIRECTIONS = np.array([[1, 0.7071, 0, -0.7071], [0, 0.7071, 1, 0.7071]], np.float32)


@dataclass(frozen=True, eq=False)
class Edge:
    points: Array  # (n, 2) float32
    normals: Array  # (n, 2) float32, pointing away from the ink
    lengths: Array  # (n,) the stretch of edge that each point stands for
    owner: Array  # (n,) each point's contour, or in a skeleton its stroke

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, chosen: Array) -> Edge:
        return Edge(self.points[chosen], self.normals[chosen], self.lengths[chosen], self.owner[chosen])

    @cached_property
    def bounds(self) -> Array:
        return bounds(self.points)

    @cached_property
    def shape(self) -> Array:
        """Where edges of each direction lie within the box, as a unit vector. Size and position do not count."""
        low, high = self.bounds
        size = np.maximum(high - low, 0.15)  # a single bar is not blown up into a square
        relative = np.ascontiguousarray(((self.points - (low + high) / 2) / size + 0.5).T)
        near_x, near_y = np.exp(-60 * (relative[:, None] - _GRID[:, None]) ** 2)  # (grid, n)
        along = ((_DIRECTIONS.T * size) @ self.normals.T) ** 2
        facing = along / (along[0] + along[2])
        weights = facing * facing * facing * self.lengths
        histogram = (near_x @ (near_y[:, None] * weights).reshape(-1, len(self)).T).ravel()
        return np.sqrt(histogram / histogram.sum())


def bounds(points: Array) -> Array:
    """The lowest and the highest coordinates, shape (2, 2)."""
    rows = np.ascontiguousarray(points.T)  # numpy reduces a narrow array's columns far more slowly
    return np.array([rows.min(axis=1), rows.max(axis=1)])


class Polyline:
    """An outline flattened to chords, and measured along its length, contour after contour."""

    def __init__(self, outline: Outline) -> None:
        cubics, self.first_points = outline.segments()
        corners = _BERNSTEIN @ cubics
        self._origins = corners[:, :-1].reshape(-1, 2)
        self._chords = (corners[:, 1:] - corners[:, :-1]).reshape(-1, 2)
        self._chord_lengths = np.hypot(*self._chords.T) + 1e-9
        self._distances = np.concatenate([[0], np.cumsum(self._chord_lengths)])
        self.segment_starts = self._distances[::_CHORDS]  # with the total length at the end
        self.first_segments = np.searchsorted(self.first_points, np.append(outline.starts, len(outline.points)))
        self.contour_starts = self.segment_starts[self.first_segments]

    @property
    def length(self) -> float:
        return float(self._distances[-1])

    @property
    def area(self) -> float:
        return float((self._origins[:, 0] * self._chords[:, 1] - self._origins[:, 1] * self._chords[:, 0]).sum() / 2)

    @property
    def thickness(self) -> float:
        """The mean stroke width: twice the area over the perimeter."""
        return 2 * abs(self.area) / self.length

    def at(self, distances: Array) -> tuple[Array, Array]:
        """The points, and the unit tangents, at the given distances along the outline."""
        chord = (np.searchsorted(self._distances, distances, "right") - 1).clip(0, len(self._chords) - 1)
        tangents = self._chords[chord] / self._chord_lengths[chord, None]
        return self._origins[chord] + tangents * (distances - self._distances[chord])[:, None], tangents

    def edge(self, spacing: float) -> Edge:
        perimeters = np.diff(self.contour_starts)
        counts = np.maximum(np.rint(perimeters / spacing).astype(int), 3)
        lengths = np.repeat(perimeters / counts, counts)
        points, tangents = self.at(np.cumsum(lengths) - lengths / 2)
        normals = tangents[:, ::-1] * (1, -1) + 1e-6
        owner = np.repeat(np.arange(len(counts)), counts)
        return Edge(points.astype(np.float32), normals.astype(np.float32), lengths.astype(np.float32), owner)


def pieces(outline: Outline) -> Array:
    """For each contour, the number of the piece of ink that it bounds. A hole joins the smallest contour around it."""
    areas = outline.areas
    outer = areas * areas[np.abs(areas).argmax()] >= 0
    piece = np.cumsum(outer) - 1
    if not outer.all():
        low, high = (extreme.reduceat(outline.points, outline.starts) for extreme in (np.minimum, np.maximum))
        outers, holes = np.flatnonzero(outer), np.flatnonzero(~outer)
        sticking_out = (
            np.maximum(low[outers] - low[holes, None], 0) + np.maximum(high[holes, None] - high[outers], 0)
        ).sum(axis=2)
        too_small = np.abs(areas[outers]) <= np.abs(areas[holes, None])
        cost = sticking_out + too_small + ~_encloses(outline, outline.points[outline.starts[holes]])[:, outers]
        piece[holes] = (cost + 1e-3 * np.abs(areas[outers]) / np.abs(areas).max()).argmin(axis=1)
    return piece


def _encloses(outline: Outline, points: Array) -> Array:
    """Whether each contour's control polygon holds each point; shape (points, contours)."""
    (x0, y0), (x1, y1) = outline.points.T, outline.points[outline.following].T
    x, y = points[:, :1], points[:, 1:]
    crosses = ((y0 > y) != (y1 > y)) & (((x - x0) * (y1 - y0) < (y - y0) * (x1 - x0)) == (y1 > y0))
    return np.logical_xor.reduceat(crosses, outline.starts, axis=1)
