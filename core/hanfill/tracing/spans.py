"""Where the points go: the cheapest way to cover an edge with lines and curves, by dynamic programming.

Costs are counted in TrueType points, so a worse fit is accepted exactly when it saves enough of them.
"""

from dataclasses import dataclass

import numpy as np

from hanfill.outline import Array
from hanfill.tracing.edge import STEP, Edge
from hanfill.tracing.plane import bernstein, cross, unit

_ERROR_PER_POINT = 0.035  # mean squared error, in pixels, times the root of the length, that is worth one point
_KINK_COST = 40.0  # per squared radian between a span and the edge, where the edge is smooth
_EXTREME_COST = 2.0  # for a curve that will need another point at its extreme
_FLAT = 0.04  # curvature below which an edge may be part of a line
_MAX_TURN = 2.2  # radians in one span
_REACH = np.arange(1, 13)  # how many candidate knots a span may advance

_T = np.linspace(0, 1, 11)


def _least_squares(basis: Array) -> tuple[Array, Array]:
    """Matrices that take samples to their coefficients in `basis`, and to what the fit leaves over."""
    solver = np.linalg.pinv(basis).T
    return solver.astype(np.complex64), (np.eye(len(basis)) - solver @ basis.T).astype(np.complex64)


_LINE_MISFIT = _least_squares(np.stack([1 - _T, _T], axis=1))[1].real.copy()
_QUADRATIC = _least_squares((_T * (1 - _T))[:, None])
_CUBIC = _least_squares(bernstein(_T)[:, 1:3] / 3)


@dataclass(frozen=True)
class Spans:
    """Stretches of an edge, in order round each ring, that become one segment each."""

    samples: Array  # (spans, n) complex, evenly spaced from end to end
    is_line: Array
    tangents: Array  # of the edge at each span's start
    at_corner: Array  # whether the span starts at a corner
    counts: Array  # spans in each ring


def choose_spans(edge: Edge, samples_per_span: int) -> Spans:
    is_knot, is_extreme = _candidate_knots(edge)
    order, firsts, lasts = _opened(edge, is_extreme)
    points, tangents, is_corner = edge.points[order], edge.tangents[order], edge.is_corner[order]
    is_fixed = is_corner.copy()
    is_fixed[firsts] = is_fixed[lasts] = True
    knots = (is_knot[order] | is_fixed).nonzero()[0]

    turned = edge.curvature[order].cumsum()[knots] * STEP
    source, target = _candidate_spans(is_fixed[knots], np.isin(knots, lasts), turned)
    start, end = knots[source], knots[target]
    costs, is_line = _costs(points.astype(np.complex64), tangents.astype(np.complex64), is_corner, start, end)
    chosen = _cheapest(source, target, costs, is_fixed[knots])
    start, end = start[chosen], end[chosen]
    return Spans(
        _between(points, start, end, np.linspace(0, 1, samples_per_span))[0],
        is_line[chosen],
        tangents[start],
        is_corner[start],
        np.diff(start.searchsorted(lasts), prepend=0),
    )


def _candidate_knots(edge: Edge) -> tuple[Array, Array]:
    """Masks of the samples where a segment could well end, and of the extremes among them."""
    bend = np.abs(edge.curvature)
    is_flat = bend < _FLAT
    is_extreme = np.zeros(len(bend), bool)
    quadrant = edge.tangents.real * edge.tangents.imag
    crossings = ((quadrant[1:] * quadrant[:-1] < 0) & (bend[1:] > _FLAT / 2)).nonzero()[0]
    is_extreme[crossings + (np.abs(quadrant[crossings + 1]) < np.abs(quadrant[crossings]))] = True
    is_knot = is_extreme.copy()
    is_knot[1:-1] |= is_flat[1:-1] & ~(is_flat[:-2] & is_flat[2:])
    # Elsewhere knots are spaced by how much the edge bends.
    progress = ((np.sqrt(bend) * 0.55 + 0.01) * STEP).cumsum().astype(int)
    is_knot[1:] |= progress[1:] != progress[:-1]
    is_knot &= np.convolve(edge.is_corner, np.ones(5), "same") == 0
    return is_knot, is_extreme


def _opened(edge: Edge, is_extreme: Array) -> tuple[Array, Array, Array]:
    """Sample indices that go round each ring from a sure knot back to it, and where each ring begins and ends."""
    counts = edge.counts
    starts = counts.cumsum() - counts
    merit = edge.is_corner * 100 + is_extreme * 10 + np.abs(edge.curvature)
    best = np.array([merit[start : start + count].argmax() for start, count in zip(starts.tolist(), counts.tolist())])
    firsts = starts + np.arange(len(counts))
    place = np.arange(len(merit) + len(counts)) + (best - firsts).repeat(counts + 1)
    return starts.repeat(counts + 1) + place % counts.repeat(counts + 1), firsts, firsts + counts


def _candidate_spans(is_fixed: Array, is_last: Array, turned: Array) -> tuple[Array, Array]:
    """Pairs of knots with no fixed knot between them, sorted by the first."""
    sources = (~is_last).nonzero()[0]
    fixed = is_fixed.nonzero()[0]
    limit = fixed[fixed.searchsorted(sources, "right")][:, None]
    targets = sources[:, None] + _REACH
    allowed = targets <= limit
    # However many knots a noisy stem has, it can be one line from corner to corner.
    targets[:, -1:] = np.where(is_fixed[sources, None], limit, targets[:, -1:])
    allowed[:, 1:] &= np.abs(turned.take(targets[:, 1:], mode="clip") - turned[sources, None]) < _MAX_TURN
    return sources[allowed.nonzero()[0]], targets[allowed]


def _between(points: Array, start: Array, end: Array, t: Array) -> tuple[Array, Array]:
    """Points at the fractions `t` of each span, and the sample before each."""
    place = start[:, None] + (end - start)[:, None] * t
    index = place.astype(int)
    steps = np.diff(points, append=points[-1])
    return points[index] + steps[index] * (place - index).astype(points.real.dtype), index


def _costs(points: Array, tangents: Array, is_corner: Array, start: Array, end: Array) -> tuple[Array, Array]:
    """What each span costs as the best of a line, a quadratic and a cubic, and whether that is the line."""
    samples, index = _between(points, start, end, _T)
    chord = samples[:, -1] - samples[:, 0]
    bulge = samples - samples[:, :1] - chord[:, None] * _T.astype(np.float32)
    across = tangents[index].conj()
    # Only error across the edge counts: sliding along it changes nothing.
    misfits = np.stack(
        [
            cross(unit(chord)[:, None], bulge) @ _LINE_MISFIT,
            (bulge @ _QUADRATIC[1] * across).imag,
            (bulge @ _CUBIC[1] * across).imag,
        ]
    )
    weight = np.sqrt((end - start) * STEP) / (len(_T) * _ERROR_PER_POINT)
    costs = np.einsum("kij,kij->ki", misfits, misfits) * weight + [[1], [2], [3]]

    bow, handles = (bulge @ _QUADRATIC[0])[:, 0], bulge @ _CUBIC[0]
    leaving = unit(np.stack([chord, chord + bow, chord + handles[:, 0]]))
    arriving = unit(np.stack([chord, chord - bow, chord - handles[:, 1]]))
    for direction, knot in ((leaving, start), (arriving, end)):
        costs += np.abs(direction - tangents[knot]) ** 2 * (_KINK_COST * ~is_corner[knot])
    first, last = leaving[2], arriving[2]
    for before, after in ((first.real, last.real), (first.imag, last.imag)):
        costs[1:] += _EXTREME_COST * ((before * after < 0) & (np.minimum(np.abs(before), np.abs(after)) > 0.15))
    return costs.min(axis=0), costs.argmin(axis=0) == 0


def _cheapest(source: Array, target: Array, costs: Array, is_fixed: Array) -> Array:
    """The indices of the spans on the cheapest path from each fixed knot to the next."""
    so_far = np.where(is_fixed, 0, np.inf).tolist()
    best, arrival = [np.inf] * len(so_far), [-1] * len(so_far)
    sources, fixed = source.tolist(), is_fixed.tolist()
    for span, (here, there, cost) in enumerate(zip(sources, target.tolist(), costs.tolist())):
        cost += so_far[here]
        if cost < best[there]:
            best[there], arrival[there] = cost, span
            if not fixed[there]:
                so_far[there] = cost
    chosen = []
    knot = len(so_far) - 1
    while knot > 0:
        if arrival[knot] < 0:  # the first knot of a ring
            knot -= 1
        else:
            chosen.append(arrival[knot])
            knot = sources[arrival[knot]]
    return np.array(chosen[::-1])
