"""Scaling a part into a new box while its strokes keep their width."""

import numpy as np
from fontTools.misc.transform import Transform
from scipy.spatial.distance import cdist

from hanfill.outline import Array, Outline

_THIN = 0.12  # a box narrower than this is one stroke wide, and says nothing about scale
_SIDES, _CENTRE = np.array([-1.0, 1.0]), np.array([0.5, 0.5])  # from the two corners of a box
_HARMLESS = 0.001  # thinning by less than this needs no care
_MOST_KNOTS = 600  # that each point is compared with; a dry brush has thousands
_DEEPEST_CUT = 0.25  # of the ink's depth, from each side


def box_scale(source: Array, target: Array) -> Array:
    """The scale in x and y between boxes of shape (..., 2, 2)."""
    return np.maximum(_SIDES @ target, _THIN) / np.maximum(_SIDES @ source, _THIN)


def carry(points: Array, source: Array, target: Array) -> Array:
    """Where `points` go when the box `source` becomes the box `target`."""
    return (points - _CENTRE @ source) * box_scale(source, target) + _CENTRE @ target


def fit(outline: Outline, source: Array, target: Array, stems: Array, weight: Array | float = 1.0) -> Outline:
    """`outline` carried from box to box. `stems` are its widths across x and y, which end up `weight` times as wide."""
    scaled = outline.with_points(carry(outline.points, source, target))
    return thicken(scaled, stems * (weight - box_scale(source, target)) / 2)


def thicken(outline: Outline, by: Array) -> Outline:
    """Move upright edges outwards by `by[0]` and level ones by `by[1]`, adding no point.

    `by` may also have a row for each point.
    """
    legs = outline.legs
    lengths = np.hypot(*legs.T)
    ahead = legs[:, ::-1] * (1, -1) / (lengths[:, None] + 1e-12)
    behind = np.empty_like(ahead)
    behind[outline.following] = ahead
    # A handle that sits on its point has no direction of its own, and moves with that point.
    stuck = np.flatnonzero(lengths < 1e-7)
    ahead[stuck], behind[outline.following[stuck]] = ahead[outline.following[stuck]], behind[stuck]
    # Each point goes where its two shifted legs meet. The damping keeps a sharp tip from shooting off.
    pull = ahead * (ahead**2 * by).sum(axis=1)[:, None] + behind * (behind**2 * by).sum(axis=1)[:, None]
    xx, yy = (ahead**2 + behind**2).T + 0.003 + 0.04 * np.maximum(-(ahead * behind).sum(axis=1), 0)
    xy = ahead.prod(axis=1) + behind.prod(axis=1)
    shift = np.column_stack([yy * pull[:, 0] - xy * pull[:, 1], xx * pull[:, 1] - xy * pull[:, 0]])
    shift /= (xx * yy - xy**2)[:, None]
    if by.min() < -_HARMLESS:
        shift *= _sparing(outline, ahead + behind, shift)[:, None]
    # The ends of a very short leg would pass each other and leave a loop, so they move together.
    for _ in range(4):
        flipped = np.flatnonzero(((legs + shift[outline.following] - shift) * legs).sum(axis=1) < 0.2 * lengths**2)
        if not len(flipped):
            break
        ends = outline.following[flipped]
        shift[flipped] = shift[ends] = (shift[flipped] + shift[ends]) / 2
    return outline.with_points(outline.points + shift)


def _sparing(outline: Outline, normals: Array, shift: Array) -> Array:
    """The share of its shift that each point may make. A fine tip would otherwise be thinned to a whisker."""
    normals = (normals / (np.hypot(*normals.T)[:, None] + 1e-12)).astype(np.float32)
    inwards = -(normals * shift).sum(axis=1)
    points, knots = outline.points.astype(np.float32), np.flatnonzero(outline.on_curve)
    knots = knots[:: len(knots) // _MOST_KNOTS + 1]
    depths = (normals * points).sum(axis=1, keepdims=True) - normals @ points[knots].T
    opposite = (normals @ normals[knots].T < -0.5) & (depths > 0)
    nearest = np.sqrt(np.where(opposite, cdist(points, points[knots], "sqeuclidean"), np.inf).min(axis=1))
    return np.minimum(_DEEPEST_CUT * nearest / np.maximum(inwards, 1e-9), 1)


def shear(slant: float, tilt: float) -> Transform:
    """Leans stems by `slant` (dx/dy), and raises bars by `tilt` (dy/dx)."""
    return Transform(1, tilt, slant, 1, 0, 0)
