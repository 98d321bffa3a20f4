"""Outlines to TrueType glyphs: quadratic, clockwise, on the grid, and with no needless points."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pathops
from fontTools.cu2qu import curve_to_quadratic
from fontTools.ttLib.tables._g_l_y_f import flagOnCurve, flagXsame, flagXShort, flagYsame, flagYShort

from hanfill.fonts.cubic import SLIVER, merged_if_crossing
from hanfill.outline import Array, Outline

_TOLERANCE = 0.001  # em
_LEAST_TOLERANCE = 0.75  # units; rounding moves a point about as far
_REPAIRS = 3


def truetype_glyph(outline: Outline, units_per_em: int) -> tuple[bytes, Array] | None:
    """Glyph data, and its points, for a counter-clockwise outline without overlaps. None if rounding leaves nothing."""
    if not outline:
        return None
    tolerance = max(_TOLERANCE * units_per_em, _LEAST_TOLERANCE)
    splines = _Splines.of(outline, tolerance)
    for _ in range(_REPAIRS):
        if not (splines and (merged := merged_if_crossing(splines.path(), len(splines.ends)))):
            break
        splines = _Splines.of(merged, tolerance)
    return (splines.packed(), splines.points) if splines else None


@dataclass(frozen=True)
class _Splines:
    """TrueType's contours, which imply a point on the curve midway between any two that are off it."""

    points: Array
    on_curve: Array
    ends: Array  # one past the last point of each contour

    def __bool__(self) -> bool:
        return len(self.ends) > 0

    @staticmethod
    def of(outline: Outline, tolerance: float) -> _Splines:
        outline = outline.reversed()
        cubics, first = outline.segments()
        tiny = abs(cubics - cubics[:, :1]).max(axis=(1, 2)) <= 3 * tolerance  # rounding would make a knot of it
        lines = outline.on_curve[outline.following[first]] | tiny
        # Both ends of a cubic that was once a quadratic agree on its handle, and cu2qu need not be asked.
        handles, from_end = (1.5 * cubics[:, inner] - 0.5 * cubics[:, end] for end, inner in ((0, 1), (3, 2)))
        true_cubics = ~lines & (abs(handles - from_end).max(axis=1) > 0.01)
        fitted = [curve_to_quadratic(cubic, tolerance)[1:-1] for cubic in cubics[true_cubics].tolist()]
        counts = np.where(lines, 1, 2)
        counts[true_cubics] = [1 + len(spline) for spline in fitted]
        offsets = np.concatenate([[0], np.cumsum(counts)])
        on_curve = np.zeros(offsets[-1], bool)
        on_curve[offsets[:-1]] = True
        points = np.repeat(handles, counts, axis=0)
        points[on_curve] = cubics[:, 0]
        if fitted:
            points[np.repeat(true_cubics, counts) & ~on_curve] = list(chain.from_iterable(fitted))
        exact = _Splines(points, on_curve, offsets[np.searchsorted(first, outline.ends)]).without_implied(tolerance)
        rounded = _Splines(np.floor(exact.points + 0.5).astype(np.int64), exact.on_curve, exact.ends)
        return rounded.without_idle_handles().without_leftovers()

    @cached_property
    def starts(self) -> Array:
        return np.concatenate([[0], self.ends[:-1]])

    @cached_property
    def neighbours(self) -> tuple[Array, Array]:
        """For each point, the index of the one before it on its contour, and of the one after it."""
        before, after = np.arange(-1, self.ends[-1] - 1), np.arange(1, self.ends[-1] + 1)
        before[self.starts], after[self.ends - 1] = self.ends - 1, self.starts
        return before, after

    def without(self, dropped: Array) -> _Splines:
        if not dropped.any():
            return self
        ends = np.unique(np.cumsum(~dropped)[self.ends - 1])
        return _Splines(self.points[~dropped], self.on_curve[~dropped], ends[ends > 0])

    def without_implied(self, tolerance: float) -> _Splines:
        """This gives curves that came from a TrueType font their own number of points back."""
        points, on_curve, (before, after) = self.points, self.on_curve, self.neighbours
        off, span = points - (points[before] + points[after]) / 2, points[after] - points[before]
        across = abs(off[:, 0] * span[:, 1] - off[:, 1] * span[:, 0])
        # Sliding a point along its tangent moves the curve less than a third as far.
        midway = (across <= tolerance * np.hypot(*span.T)) & (np.hypot(*off.T) <= 3 * tolerance)
        return self.without(on_curve & ~on_curve[before] & ~on_curve[after] & midway)

    def without_idle_handles(self) -> _Splines:
        """A curve whose handle has been rounded onto one of its ends is a line."""
        points, on_curve, (before, after) = self.points, self.on_curve, self.neighbours
        on_an_end = (points == points[before]).all(axis=1) | (points == points[after]).all(axis=1)
        return self.without(~on_curve & on_curve[before] & on_curve[after] & on_an_end)

    def without_leftovers(self) -> _Splines:
        """Without the lines that rounding has left no length, and the contours that it has left no area."""
        points, on_curve, (before, after) = self.points, self.on_curve, self.neighbours
        repeated = on_curve & on_curve[before] & (points == points[before]).all(axis=1)
        areas = np.add.reduceat(points[:, 0] * points[after, 1] - points[:, 1] * points[after, 0], self.starts) / 2
        return self.without(repeated | np.repeat(abs(areas) <= SLIVER, self.ends - self.starts))

    def path(self) -> pathops.Path:
        """Built directly, in a quarter of the time that a pen takes."""
        after = self.neighbours[1]
        ahead = self.on_curve[after]
        targets = np.where(ahead[:, None], self.points[after], (self.points + self.points[after]) / 2)
        targets[self.on_curve & ~ahead] = self.points[self.on_curve & ~ahead]
        steps = np.column_stack([self.on_curve, ahead, self.points, targets]).tolist()
        path = pathops.Path()
        for start, end in zip(self.starts.tolist(), self.ends.tolist()):
            path.moveTo(*steps[end - 1][4:])
            for on_curve, next_on_curve, x, y, to_x, to_y in steps[start:end]:
                if not on_curve:
                    path.quadTo(x, y, to_x, to_y)
                elif next_on_curve:
                    path.lineTo(to_x, to_y)
            path.close()
        return path

    def packed(self) -> bytes:
        """As the glyf table stores it. fontTools does this point by point, which takes five times as long."""
        deltas = np.diff(self.points, axis=0, prepend=0)
        short = (deltas != 0) & (abs(deltas) <= 0xFF)
        same_or_positive = (deltas == 0) | (short & (deltas > 0))
        flags = (
            self.on_curve * flagOnCurve + short @ (flagXShort, flagYShort) + same_or_positive @ (flagXsame, flagYsame)
        )
        # All x, then all y, each in two bytes, one or none.
        words = np.where(short, abs(deltas), deltas).T.astype(">i2", order="C")
        stored = np.stack([(deltas != 0) & ~short, deltas != 0]).T
        box = *self.points.min(axis=0), *self.points.max(axis=0)
        header = np.array([len(self.ends), *box, *(self.ends - 1), 0], ">i2")  # the 0 says that there are no hints
        return (
            header.tobytes() + flags.astype(np.uint8).tobytes() + words.view(np.uint8)[stored.reshape(2, -1)].tobytes()
        )
