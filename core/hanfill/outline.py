"""The one outline type: closed contours of lines and cubic curves."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
import pathops
from fontTools.misc.transform import Transform
from fontTools.pens.basePen import BasePen
from numpy.typing import NDArray

Array = NDArray[Any]
Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, bottom, right, top


@dataclass(frozen=True, eq=False)
class Outline:
    """Ink under the non-zero rule, with y up. Every operation returns a new outline.

    A contour starts on the curve and closes by itself; points off the curve come in pairs.
    Outlines that the engine makes have no overlaps, and their outer contours run counter-clockwise.
    """

    points: Array  # (n, 2) float64
    on_curve: Array  # (n,) bool
    ends: Array  # (contours,) one past the last point of each contour

    def __bool__(self) -> bool:
        return len(self.ends) > 0

    @staticmethod
    def join(outlines: Iterable[Outline]) -> Outline:
        """All the contours side by side; overlaps stay."""
        parts = [outline for outline in outlines if outline]
        if not parts:
            return EMPTY
        if len(parts) == 1:
            return parts[0]
        offsets = accumulate((len(part.points) for part in parts), initial=0)
        return Outline(
            np.concatenate([part.points for part in parts]),
            np.concatenate([part.on_curve for part in parts]),
            np.concatenate([part.ends + offset for part, offset in zip(parts, offsets)]),
        )

    @staticmethod
    def of(drawable: Any, glyph_set: Any = None) -> Outline:
        """The outline of anything with a `draw(pen)` method."""
        pen = OutlinePen(glyph_set)
        drawable.draw(pen)
        return pen.outline()

    @cached_property
    def starts(self) -> Array:
        return np.concatenate([[0], self.ends])[:-1].astype(int)

    @cached_property
    def following(self) -> Array:
        """For each point, the index of the next one on its contour."""
        following = np.arange(1, len(self.points) + 1)
        following[self.ends - 1] = self.starts
        return following

    @property
    def legs(self) -> Array:
        """For each point, the step to the next one on its contour."""
        return self.points[self.following] - self.points

    @cached_property
    def contour_of(self) -> Array:
        """For each point, the index of its contour."""
        return np.repeat(np.arange(len(self.ends)), self.ends - self.starts)

    @cached_property
    def box(self) -> Box:
        """The bounds of all points, handles included."""
        left, bottom = self.points.min(axis=0).tolist()
        right, top = self.points.max(axis=0).tolist()
        return left, bottom, right, top

    @cached_property
    def areas(self) -> Array:
        """The signed area of each contour's control polygon; counter-clockwise is positive."""
        here, after = self.points, self.points[self.following]
        return np.add.reduceat(here[:, 0] * after[:, 1] - here[:, 1] * after[:, 0], self.starts) / 2

    def segments(self) -> tuple[Array, Array]:
        """Every segment as a cubic, shape (n, 4, 2), and the index of each one's first point."""
        first = self.on_curve.nonzero()[0]
        second = self.following[first]
        third = self.following[second]
        cubics = self.points.take(np.array([first, second, third, self.following[third]]).T, axis=0)
        lines = self.on_curve[second].nonzero()[0]
        start, end = cubics[lines, :1], cubics[lines, 1:2]
        cubics[lines] = start + (end - start) * (np.arange(4) / 3)[:, None]
        return cubics, first

    def with_points(self, points: Array) -> Outline:
        return Outline(points, self.on_curve, self.ends)

    def transformed(self, transform: Transform) -> Outline:
        return self.with_points(apply(transform, self.points))

    def select(self, contours: list[int] | Array) -> Outline:
        """Only the given contours, in their original order."""
        chosen = np.zeros(len(self.ends), bool)
        chosen[contours] = True
        kept = chosen[self.contour_of]
        return Outline(self.points[kept], self.on_curve[kept], np.cumsum((self.ends - self.starts)[chosen]))

    def reversed(self) -> Outline:
        """Every contour in the other direction, from the same start."""
        start, length = self.starts[self.contour_of], (self.ends - self.starts)[self.contour_of]
        order = start + (start - np.arange(len(self.points))) % length
        return Outline(self.points[order], self.on_curve[order], self.ends)

    def contours(self) -> Iterator[tuple[Array, Array]]:
        """The points of each contour, and which of them are on the curve."""
        for start, end in zip(self.starts, self.ends):
            yield self.points[start:end], self.on_curve[start:end]

    def draw(self, pen: Any) -> None:
        """Replay the outline on a fontTools segment pen."""
        points, on_curve = list(map(tuple, self.points.tolist())), self.on_curve.tolist()
        for start, end in zip(self.starts.tolist(), self.ends.tolist()):
            pen.moveTo(points[start])
            at = start + 1
            while at < end:
                if on_curve[at]:
                    pen.lineTo(points[at])
                    at += 1
                else:
                    pen.curveTo(points[at], points[at + 1], points[at + 2 if at + 2 < end else start])
                    at += 3
            pen.closePath()

    def path(self) -> pathops.Path:
        path = pathops.Path()
        self.draw(path.getPen())
        return path

    def merged(self) -> Outline:
        """The same ink without overlaps, outer contours counter-clockwise. May raise `pathops.PathOpsError`."""
        return Outline.of(pathops.simplify(self.path(), fix_winding=True, keep_starting_points=False))


EMPTY = Outline(np.zeros((0, 2)), np.zeros(0, bool), np.zeros(0, int))


def apply(transform: Transform, points: Array) -> Array:
    """`transform` applied to an (n, 2) array."""
    xx, xy, yx, yy, dx, dy = transform
    return points @ np.array([[xx, xy], [yx, yy]]) + (dx, dy)


class OutlinePen(BasePen):
    """Collects an `Outline`. Quadratics become cubics, components are decomposed, and open paths are left out."""

    def __init__(self, glyph_set: Any = None) -> None:
        super().__init__(glyph_set)
        self._points: list[Point] = []
        self._on_curve: list[bool] = []
        self._ends = [0]

    def _moveTo(self, point: Point) -> None:
        self._endPath()
        self._lineTo(point)

    def _lineTo(self, point: Point) -> None:
        if len(self._points) == self._ends[-1] or point != self._points[-1]:
            self._points.append(point)
            self._on_curve.append(True)

    def _curveToOne(self, first: Point, second: Point, end: Point) -> None:
        self._points += first, second, end
        self._on_curve += False, False, True

    def _closePath(self) -> None:
        start = self._ends[-1]
        if len(self._points) - start > 1 and self._points[-1] == self._points[start]:
            del self._points[-1], self._on_curve[-1]
        if len(self._points) - start < 3:  # encloses nothing
            self._endPath()
        else:
            self._ends.append(len(self._points))

    def _endPath(self) -> None:
        del self._points[self._ends[-1] :], self._on_curve[self._ends[-1] :]

    def outline(self) -> Outline:
        self._endPath()
        return Outline(
            np.array(self._points, float).reshape(-1, 2), np.array(self._on_curve, bool), np.array(self._ends[1:], int)
        )
