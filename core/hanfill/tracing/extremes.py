"""Points at the extremes of curves, where font validators ask for them."""

import numpy as np
from fontTools.misc.bezierTools import solveQuadratic, splitCubicAtT

from hanfill.outline import Array, Outline

_SHORT_CURVE = 1 / 34  # in ems; FontForge excuses curves shorter than 1/32, and rounding may lengthen one
_SLIGHT = 0.002  # in ems: a handle this close to level is made so, which costs no point and moves the curve half as far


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
    axes = [_levelled(values, slight) for values in cubic.T.tolist()]
    cuts = sorted(t for values in axes for t in _turning_points(*values))
    cuts = [t for t, previous in zip(cuts, [0.0, *cuts]) if t - previous > 1e-3]
    return np.array(splitCubicAtT(*zip(*axes), *cuts) if cuts else [list(zip(*axes))])


def _levelled(values: list[float], slight: float) -> list[float]:
    """One coordinate of a cubic, with any handle that points slightly backwards made level."""
    start, first, second, end = values
    if abs(first - start) < slight and (first - start) * (second - first) < 0:
        first = start
    if abs(end - second) < slight and (end - second) * (second - first) < 0:
        second = end
    return [start, first, second, end]


def _turning_points(start: float, first: float, second: float, end: float) -> list[float]:
    roots = solveQuadratic(end - start + 3 * (first - second), 2 * (start - 2 * first + second), first - start)
    return [t for t in roots if 1e-3 < t < 1 - 1e-3]
