"""A skeleton glyph: separate strokes in the unit square, and the tree of parts that they form."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from hanfill.edge import Edge, Polyline, pieces
from hanfill.outline import Array, Outline
from hanfill.raster import render
from hanfill.skeleton.decomposition import BESIDE

SPACING = 0.035
_PROBE, _PROBE_SIZE = 0.012, 96
_ANGLES = np.arange(12) * np.pi / 6
_HULL_DIRECTIONS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)])


class Strokes:
    """An outline seen as strokes: each outer contour, with its holes, is one."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.stroke_of_contour = pieces(outline)
        self.count = int(self.stroke_of_contour.max()) + 1
        edge = Polyline(outline).edge(SPACING)
        self.whole_edge = Edge(edge.points, edge.normals, edge.lengths, self.stroke_of_contour[edge.owner])

    @cached_property
    def _buried(self) -> Array:
        """For each point of the whole edge, whether there is ink just outside it."""
        edge = self.whole_edge
        x, y = ((edge.points + _PROBE * edge.normals) * _PROBE_SIZE).astype(int).clip(0, _PROBE_SIZE - 1).T
        return render(self.outline, _PROBE_SIZE)[_PROBE_SIZE - 1 - y, x] >= 230

    @cached_property
    def edge(self) -> Edge:
        """The edge that shows: without the stretches buried in another stroke."""
        edge, visible = self.whole_edge, ~self._buried
        return edge[visible | (np.bincount(edge.owner, visible)[edge.owner] == 0)]  # no stroke may vanish

    @cached_property
    def thickness(self) -> float:
        return float(2 * self.outline.areas.sum() / self.whole_edge.lengths.sum())

    @cached_property
    def lengths(self) -> Array:
        """The length of each stroke's visible edge."""
        return np.bincount(self.edge.owner, self.edge.lengths)

    @cached_property
    def _hulls(self) -> Array:
        """How far each stroke reaches in twelve directions."""
        order = np.argsort(self.stroke_of_contour[self.outline.contour_of], kind="stable")
        starts = np.searchsorted(self.stroke_of_contour[self.outline.contour_of][order], np.arange(self.count))
        return np.maximum.reduceat(self.outline.points[order] @ _HULL_DIRECTIONS, starts)

    @cached_property
    def boxes(self) -> Array:
        """Shape (strokes, 4): left, bottom, right, top."""
        return self._hulls[:, [6, 9, 0, 3]] * (-1, -1, 1, 1)

    @cached_property
    def centres(self) -> Array:
        edge = self.whole_edge
        sums = [np.bincount(edge.owner, edge.lengths * coordinate) for coordinate in edge.points.T]
        return np.stack(sums, axis=1) / np.bincount(edge.owner, edge.lengths)[:, None]

    @cached_property
    def signatures(self) -> Array:
        """One vector for each stroke. Strokes of the same kind and size lie close together, wherever they stand."""
        edge = self.whole_edge
        perimeters = np.bincount(edge.owner, edge.lengths)
        holes = np.bincount(self.stroke_of_contour) - 1
        centred = self._hulls - self.centres @ _HULL_DIRECTIONS
        return np.column_stack([centred, 0.3 * perimeters, 0.2 * holes, 0.12 * self.centres]).astype(np.float32)

    @cached_property
    def touching(self) -> Array:
        """Which strokes run into each other; shape (strokes, strokes)."""
        buried = self.whole_edge[self._buried]
        return self._reaching(buried.points + _PROBE * buried.normals, buried.owner, 0.03)

    @cached_property
    def near(self) -> Array:
        """Which strokes touch or nearly do."""
        return self._reaching(self.whole_edge.points, self.whole_edge.owner, 0.022)

    def _reaching(self, points: Array, owner: Array, reach: float) -> Array:
        first, second = np.nonzero(cdist(points, self.whole_edge.points, "sqeuclidean") < reach**2)
        pairs = np.zeros((self.count, self.count), bool)
        pairs[owner[first], self.whole_edge.owner[second]] = True
        return pairs | pairs.T


Halves = tuple[str, "Part", "Part"]  # the operator and the two components


class Part:
    """The strokes of one named component. `divide` finds its halves, when they are first asked for."""

    def __init__(self, name: str, glyph: Strokes, strokes: Array, divide: Callable[[Part], Halves | None]) -> None:
        self.name = name
        self.glyph = glyph
        self.strokes = strokes  # a mask over the glyph's strokes
        self._divide = divide

    def subset(self, name: str, strokes: Array) -> Part:
        return Part(name, self.glyph, strokes, self._divide)

    def stroke(self, number: int) -> Part:
        return Part(self.name, self.glyph, np.arange(self.glyph.count) == number, lambda _: None)

    @cached_property
    def halves(self) -> Halves | None:
        return self._divide(self)

    @cached_property
    def interlocked(self) -> bool:
        """Whether its halves have to meet. Halves that stand side by side touch only for want of room."""
        if not self.halves or self.halves[0] == BESIDE:
            return False
        return bool(self.glyph.touching[self.halves[1].strokes][:, self.halves[2].strokes].any())

    def descendant(self, path: tuple[int, ...]) -> Part | None:
        part = self
        for step in path:
            if not part.halves:
                return None
            part = part.halves[2] if step else part.halves[1]
        return part

    @cached_property
    def outline(self) -> Outline:
        return self.glyph.outline.select(np.flatnonzero(self.strokes[self.glyph.stroke_of_contour]))

    @cached_property
    def edge(self) -> Edge:
        return self.glyph.edge[self.strokes[self.glyph.edge.owner]]

    @cached_property
    def whole_shape(self) -> Array:
        """As `Edge.shape`, with the stretches that other strokes bury."""
        edge = self.glyph.whole_edge
        return edge[self.strokes[edge.owner]].shape

    @cached_property
    def bounds(self) -> Array:
        boxes = self.glyph.boxes[self.strokes]
        return np.array([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])

    @cached_property
    def length(self) -> float:
        return float(self.glyph.lengths[self.strokes].sum())

    @cached_property
    def thickness(self) -> float:
        """The mean stroke width. That of a dot or two says more about their length, so the glyph's counts as well."""
        area = abs(self.glyph.outline.areas[self.strokes[self.glyph.stroke_of_contour]].sum())
        edge = self.glyph.whole_edge
        return float((2 * area + 3 * self.glyph.thickness) / (edge.lengths[self.strokes[edge.owner]].sum() + 3))

    @cached_property
    def joined(self) -> bool:
        """Whether it touches the rest of its glyph."""
        return bool(self.glyph.touching[self.strokes][:, ~self.strokes].any())
