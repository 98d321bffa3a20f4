"""Moving ink to where the generator wants it, as a designer would: bars stay level, stems upright, and both as wide.

Every point follows the field of shifts, except that a bar or a stem moves sideways as one, and takes its serifs along.
"""

import numpy as np
from scipy.spatial.distance import cdist

from hanfill.outline import Array, Outline
from hanfill.raster import sample

_STRAIGHT = 0.012  # the greatest slope of a leg that is meant to lie along an axis
_LEAST_LEG, _IN_LINE = 0.015, 0.004
_SERIF_REACH = 0.05


def settle(ink: Outline, flow: Array, stems: Array) -> Outline:
    """`flow`, shape (2, rows, columns), says how far right and down each place of the unit square should go.

    `stems` holds the usual width of upright and of level strokes.
    """
    if not ink:
        return ink
    return bend(ink, np.column_stack([sample(flow[0], ink.points), -sample(flow[1], ink.points)]), stems)


def bend(ink: Outline, shifts: Array, stems: Array) -> Outline:
    """`shifts` has a row for each point."""
    return ink.with_points(ink.points + np.column_stack([_stiffened(ink, shifts[:, n], n, stems) for n in (0, 1)]))


def _stiffened(ink: Outline, shifts: Array, axis: int, stems: Array) -> Array:
    """`shifts` run along `axis`. Each stroke that lies across that axis gets one shift for all its edges."""
    legs = ink.legs
    lengths = np.abs(legs[:, 1 - axis])
    straight = np.abs(legs[:, axis]) <= _STRAIGHT * lengths
    on_curve_ahead = ink.on_curve[ink.following]
    first = np.flatnonzero(straight & (lengths > _LEAST_LEG) & ink.on_curve & on_curve_ahead)
    if len(first):
        second = ink.following[first]
        stroke = _strokes(ink.points[first], ink.points[second], axis, stems)
        together = (stroke[:, None] == stroke) * lengths[first]
        common = np.tile(together @ (shifts[first] + shifts[second]) / 2 / together.sum(axis=1), 2)
        ends = np.concatenate([first, second])
        pull = 1 / (cdist(ink.points, ink.points[ends], "sqeuclidean") / _SERIF_REACH**2 + 1e-3) ** 2
        shifts = shifts + pull @ (common - shifts[ends]) / (pull.sum(axis=1) + 1)
        shifts[ends] = common
    # Handles that lie along the axis mark extremes, and must stay so. So must the short ends of bars.
    leaving, arriving = (
        np.flatnonzero(straight & ink.on_curve),
        np.flatnonzero(straight & ~ink.on_curve & on_curve_ahead),
    )
    shifts[ink.following[leaving]] = shifts[leaving]
    shifts[arriving] = shifts[ink.following[arriving]]
    return shifts


def _strokes(starts: Array, ends: Array, axis: int, stems: Array) -> Array:
    """A number for each edge. Edges share one if they continue each other past a crossing, or have ink between them."""
    along = 1 - axis
    low, high = np.sort([starts[:, along], ends[:, along]], axis=0)
    gap = np.maximum(low[:, None] - high, low - high[:, None])
    facing = np.sign(ends[:, along] - starts[:, along]) * (1, -1)[axis]  # the side on which the white lies
    depth = (starts[:, axis, None] - starts[:, axis]) * facing[:, None]
    linked = np.where(
        facing[:, None] == facing,
        (np.abs(depth) < _IN_LINE) & (gap < 1.6 * stems[along]),
        (depth > 0) & (depth < 1.5 * stems[axis]) & (gap < 0),
    )
    stroke = np.arange(len(starts))
    while ((lowest := np.where(linked, stroke, len(stroke)).min(axis=1)) < stroke).any():
        stroke = lowest
    return stroke
