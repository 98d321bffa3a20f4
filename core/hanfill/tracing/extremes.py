"""Points at the extremes of curves, where font validators ask for them."""

import numpy as np
from fontTools.misc.bezierTools import solveQuadratic, splitCubicAtT

from hanfill.outline import Array, Outline

_SHORT_CURVE = 1 / 34  # in ems; FontForge excuses curves shorter than 1/32, and rounding may lengthen one
_SLIGHT = 0.0006  # in ems: an extreme that stands out less is removed by levelling a handle, and costs no point


def with_extremes(outline: Outline, units_per_em: int) -> Outline:
    """The outline with every long curve running one way in x and one way in y."""
    cubics, first = outline.segments()
    legs = np.diff(cubics, axis=1)
    is_long = np.hypot(*(cubics[:, 3] - cubics[:, 0]).T) > _SHORT_CURVE * units_per_em
    suspects = (is_long & ((legs.min(axis=1) < -1e-9) & (legs.max(axis=1) > 1e-9)).any(axis=1)).nonzero()[0]
    if not len(suspects):
        return outline
    points, done = [], 0
    added = np.zeros(len(outline.points), int)
    for cubic, start in zip(cubics[suspects], first[suspects].tolist()):
        pieces = _monotone_pieces(cubic, _SLIGHT * units_per_em)
        points += [outline.points[done:start], pieces[:, :3].reshape(-1, 2)]
        added[start], done = len(pieces) - 1, start + 3
    # Each new piece repeats its curve's pattern of one point and two handles.
    on_curve = np.insert(
        outline.on_curve, np.arange(len(added)).repeat(3 * added), np.tile([True, False, False], added.sum())
    )
    ends = outline.ends + 3 * added.cumsum()[outline.ends - 1]
    return Outline(np.concatenate([*points, outline.points[done:]]), on_curve, ends)


def _monotone_pieces(cubic: Array, slight: float) -> Array:
    cuts = sorted(t for values in cubic.T.tolist() for t in _turning_points(values, slight))
    cuts = [t for t, previous in zip(cuts, [0.0, *cuts]) if t - previous > 1e-3]
    pieces = np.array(splitCubicAtT(*cubic.tolist(), *cuts)) if cuts else cubic[None].copy()
    ends = pieces[:, ::3]
    pieces[:, 1:3] = pieces[:, 1:3].clip(ends.min(axis=1, keepdims=True), ends.max(axis=1, keepdims=True))
    return pieces


def _turning_points(values: list[float], slight: float) -> list[float]:
    """Where one coordinate of a cubic turns back, by more than `slight` from both ends."""
    start, first, second, end = values
    a, b, c = end - start + 3 * (first - second), 3 * (start - 2 * first + second), 3 * (first - start)
    roots = [t for t in solveQuadratic(3 * a, 2 * b, c) if 0 < t < 1]
    reached = [((a * t + b) * t + c) * t for t in roots]
    return [t for t, value in zip(roots, reached) if min(abs(value), abs(value - end + start)) > slight]
