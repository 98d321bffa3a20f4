"""Where two parts come close, they should either meet or stand clear. Anything between is a nick or a crack."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from hanfill.draft.assembly import Draft
from hanfill.edge import Polyline, bounds
from hanfill.outline import Array, Outline
from hanfill.settling import bend

_SPACING = 0.014
_ROUNDS = 2
_TOO_NEAR, _CLEAR = 0.009, 0.014
_DEEPEST = 0.05  # parts that overlap further cannot be parted without harm
_WIDEST_CRACK, _OVERLAP = 0.06, 0.012
_NEARBY = 0.07
_REACH = 0.15  # of a nudge


class _Nudge(NamedTuple):
    body: int
    place: Array
    shift: Array


def mend_joints(ink: Outline, draft: Draft) -> Outline:
    """`ink` is the draft's, moved. A stroke that ends too near another part is shortened, or lengthened to meet it."""
    for _ in range(_ROUNDS if len(draft.meeting) > 1 else 0):
        rim = _Rim(ink, draft)
        if not (nudges := [nudge for contact in rim.contacts() for nudge in rim.nudges(*contact)]):
            break
        ink = _nudged(ink, nudges, draft)
    return ink


def _nudged(ink: Outline, nudges: list[_Nudge], draft: Draft) -> Outline:
    """On each axis, a point follows whichever of its body's nudges is the strongest there."""
    points = ink.points.copy()
    for body in {nudge.body for nudge in nudges}:
        contours = draft.body_of_contour == body
        own = ink.select(np.flatnonzero(contours))
        _, places, shifts = map(np.array, zip(*(nudge for nudge in nudges if nudge.body == body)))
        felt = np.exp(-cdist(places, own.points, "sqeuclidean") / _REACH**2)[..., None] * shifts[:, None]
        strongest = np.take_along_axis(felt, np.abs(felt).argmax(axis=0, keepdims=True), 0)[0]
        points[contours[ink.contour_of]] = bend(own, strongest, draft.stems).points
    return ink.with_points(points)


class _Rim:
    """Points all along the ink's edge. Each corner is among them twice, once for each of its sides."""

    def __init__(self, ink: Outline, draft: Draft) -> None:
        line = Polyline(ink)
        knots = line.segment_starts
        distances = np.concatenate([np.arange(0, line.length, _SPACING), knots[:-1] + 1e-7, knots[1:] - 1e-7])
        self._points, tangents = line.at(distances)
        self._normals = tangents[:, ::-1] * (1, -1)
        contour = np.searchsorted(line.contour_starts[1:-1], distances, "right")
        self._body, self._rough = draft.body_of_contour[contour], contour >= len(draft.intact.ends)
        self._meeting, self._widest_end = draft.meeting, 1.4 * draft.stems.max()

    def contacts(self) -> Iterator[Array]:
        """The numbers of two points, for each place where two bodies come close or fail to meet."""
        x, y = self._points.T
        boxes = np.array([bounds(self._points[self._body == body]) for body in range(len(self._meeting))])
        left, bottom, right, top = (boxes + np.array([[-_CLEAR], [_CLEAR]])).reshape(-1, 4).T[..., None]
        exposed = (((x > left) & (x < right) & (y > bottom) & (y < top)).sum(axis=0) > 1).nonzero()[0]
        pairs = exposed[KDTree(self._points[exposed]).query_pairs(_CLEAR, output_type="ndarray")]
        pairs = pairs[self._body[pairs[:, 0]] != self._body[pairs[:, 1]]]
        ends = self._points[pairs]
        pairs = pairs[np.hypot(*(ends[:, 0] - ends[:, 1]).T).argsort(kind="stable")]
        places, bodies = self._points[pairs[:, 0]], np.sort(self._body[pairs])
        unseen, apart = np.ones(len(pairs), bool), np.triu(self._meeting, 1)
        apart[*bodies.T] = False
        while unseen.any():
            yield pairs[closest := unseen.argmax()]
            unseen &= (np.hypot(*(places - places[closest]).T) > _NEARBY) | (bodies != bodies[closest]).any(axis=1)
        for two in np.argwhere(apart):
            one, other = (np.flatnonzero(self._body == body) for body in two)
            if (gaps := cdist(self._points[one], self._points[other])).min(initial=np.inf) < _WIDEST_CRACK:
                row, column = divmod(gaps.argmin(), len(other))
                if self._rough[one[row]] or self._rough[other[column]]:  # or else the designer keeps them apart
                    yield np.array([one[row], other[column]])

    def nudges(self, *pair: int) -> Iterator[_Nudge]:
        """One for each of the two bodies, unless they are well as they are."""
        bodies = self._body[[*pair]]
        squares = cdist(self._points[[*pair]].mean(axis=0, keepdims=True), self._points, "sqeuclidean")[0]
        near = np.flatnonzero(squares < _NEARBY**2)
        sides = [near[self._body[near] == body] for body in bodies]
        weights = [np.exp(-squares[side] / 0.03**2) for side in sides]
        facings = np.array([own @ self._normals[side] / own.sum() for own, side in zip(weights, sides)])
        # Around the end of a stroke the normals cancel out. It gives way, and a flank says which way that is.
        flatness = np.hypot(*facings.T)
        away = flatness**4 * (-1, 1) @ facings
        away /= np.hypot(*away) + 1e-9
        one, other = (side[sign * self._normals[side] @ away > 0] for side, sign in zip(sides, (-1, 1)))
        offsets, across = self._points[one, None] - self._points[other], away[::-1] * (1, -1)
        gaps = np.where(np.abs(offsets @ across) < 0.55 * _SPACING, offsets @ away, np.inf)
        gap = gaps.min(initial=np.inf)
        meeting = self._meeting[*bodies]
        if not (-0.002 < gap < _WIDEST_CRACK if meeting else -_DEEPEST < gap < _TOO_NEAR):
            return
        row, column = divmod(gaps.argmin(), len(other))
        if meeting and self._on_flank(one[row], -away) and self._on_flank(other[column], away):
            return  # two strokes side by side, which meet elsewhere
        giving = (1.02 - flatness) ** 2
        shifts = np.outer(giving / giving.sum() * (1, -1), ((-_OVERLAP if meeting else _CLEAR) - gap) * away)
        yield from map(_Nudge, bodies, self._points[[one[row], other[column]]], shifts)

    def _on_flank(self, point: int, facing: Array) -> bool:
        """Whether the edge there runs on for longer than a stroke is wide."""
        offsets = self._points[(self._body == self._body[point]) & (self._normals @ facing > 0.9)] - self._points[point]
        along = offsets @ (facing[::-1] * (1, -1))
        along = along[
            (np.abs(offsets @ facing) < 0.01 + 0.2 * np.abs(along)) & (np.abs(along) < 1.2 * self._widest_end)
        ]
        return len(along) > 1 and np.ptp(along) > self._widest_end
