"""Questions about an outline's ink that its flattened contours can answer quickly."""

from functools import cached_property

import numpy as np
import shapely

from hanfill.outline import Array, Outline
from hanfill.tracing.plane import as_complex, as_pairs, bernstein, cross

_T = np.array([0, 0.02, 0.2, 0.4, 0.6, 0.8, 0.98])  # close to the ends too, where the sides of a sharp tip may cross
_WEIGHTS = bernstein(_T).T


class Flattened:
    """A non-empty, finite outline as polygons."""

    def __init__(self, outline: Outline) -> None:
        cubics, first = outline.segments()
        kept = ~outline.on_curve[outline.following[first]][:, None] | (_T == 0)
        self._points = (as_complex(cubics) @ _WEIGHTS)[kept]
        self._contour = outline.contour_of[first].repeat(kept.sum(axis=1))
        self._starts = self._contour.searchsorted(np.arange(len(outline.ends)))
        self._next = np.append(self._points[1:], 0)
        self._next[np.append(self._starts[1:], 0) - 1] = self._points[self._starts]

    @cached_property
    def areas(self) -> Array:
        return np.add.reduceat(cross(self._points, self._next), self._starts) / 2

    @cached_property
    def perimeters(self) -> Array:
        return np.add.reduceat(np.abs(self._next - self._points), self._starts)

    @cached_property
    def _rings(self) -> shapely.MultiLineString:
        contour = np.append(self._contour, np.arange(len(self._starts)))
        order = contour.argsort(kind="stable")
        closed = np.append(self._points, self._points[self._starts])[order]
        return shapely.multilinestrings(shapely.linestrings(as_pairs(closed), indices=contour[order]))

    @cached_property
    def is_simple(self) -> bool:
        """Whether no contour crosses or touches itself or another, or repeats a point."""
        return bool((self._points != self._next).all() and shapely.is_simple(self._rings))

    def is_sound(self) -> bool:
        """Whether the contours are simple, and each has ink on its left only."""
        if not self.is_simple:
            return False
        around = self._windings(self._points[self._starts])
        np.fill_diagonal(around, 0)
        return bool((around.sum(axis=1) == (self.areas < 0)).all())

    def misfilled_areas(self) -> tuple[float, float]:
        """The area inked more than once, and the area inked by contours that run the wrong way."""
        if self.is_sound():
            return 0.0, 0.0
        faces = shapely.get_parts(shapely.polygonize([shapely.unary_union(self._rings)]))
        inside = as_complex(shapely.get_coordinates(shapely.point_on_surface(faces)))
        windings = np.array([self._windings(point).sum() for point in inside[:, None]])
        areas = shapely.area(faces)
        return float(areas[windings > 1].sum()), float(areas[windings < 0].sum())

    def _windings(self, points: Array) -> Array:
        """How often each contour goes round each point: shape (points, contours)."""
        height = points.imag[:, None]
        rising = (self._next.imag > height).view(np.int8) - (self._points.imag > height).view(np.int8)
        point, edge = rising.nonzero()
        sign = rising[point, edge]
        passes_right = cross(self._next[edge] - self._points[edge], points[point] - self._points[edge]) * sign > 0
        windings = np.zeros((len(points), len(self._starts)), int)
        np.add.at(windings, (point, self._contour[edge]), sign * passes_right)
        return windings
