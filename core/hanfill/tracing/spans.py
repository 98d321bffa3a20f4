"""Where the points go: the cheapest way to cover an edge with lines and curves, by dynamic programming.

Costs are counted in TrueType points, so a worse fit is accepted exactly when it saves enough of them.
"""

from dataclasses import dataclass

import numpy as np

from hanfill.outline import Array
from hanfill.tracing.axes import nearest_axis
from hanfill.tracing.edge import STEP, Edge
from hanfill.tracing.plane import bernstein, unit

_ERROR_PER_POINT = 0.065  # mean squared error, in pixels, times the root of the length, that is worth one point
# Per squared radian between a span and a smooth edge, for a line, a quadratic and a cubic. Curves can be bent to fit.
_KINK_COSTS = np.array([[70], [30], [30]], np.float32)
_KINK_LEVER = 0.17  # the longer a curve, the more that bending spoils it
_CURVES = np.array([[0], [1], [1]], np.float32)
_EXTREME_COST = 1.5  # for a curve that will need another point at its extreme
_SHORT_SPAN = 1.5  # added to that root, since a small detail is looked at as closely as a long sweep
_SLIDE = 0.1  # the weight of error along the edge, which only hints that a fit is strained
_STEM_REWARD = 0.04  # for each pixel of line that can be made level or upright, so that curves do not swallow stems
_QUADRATICS_CUBED = 0.9  # how the quadratics that stand in for a cubic grow with its wobble
_FLAT = 0.04  # curvature below which an edge may be part of a line
_HOPELESS = 8.0  # the cost of a span that is not worth trying
_KNOT_DENSITY = 0.65  # candidates a pixel, at a curvature of 1
_MAX_TURN = 2.0  # radians in one span
_REACH = np.arange(1, 11)  # how many candidate knots a span may advance
_BLOCK = 240  # spans in one matrix product; for more, BLAS wakes threads that cost more than they save

_T = np.linspace(0, 1, 12, dtype=np.float32)


def _fits() -> Array:
    """The matrix that fits a line, a quadratic and a cubic to a span's samples, all at once.

    Its rows give each fit's misses, then each one's direction at the start and at the end, then the cubic's wobble.
    """
    t = _T.astype(float)
    identity = np.eye(len(t))
    chord = identity[-1] - identity[0]
    bulge = identity - identity[0] - np.outer(t, chord)
    line, arch, humps = np.stack([1 - t, t], axis=1), (t * (1 - t))[:, None], bernstein(t)[:, 1:3] / 3
    bow, handles = np.linalg.pinv(arch) @ bulge, np.linalg.pinv(humps) @ bulge
    misses = [identity - line @ np.linalg.pinv(line), bulge - arch @ bow, bulge - humps @ handles]
    ends = [chord, chord + bow[0], chord + handles[0], chord, chord - bow[0], chord - handles[1]]
    return np.vstack([*misses, *ends, handles[0] - handles[1]]).astype(np.float32)


_FITS = _fits()


@dataclass(frozen=True)
class Spans:
    """Stretches of an edge, in order round each ring, that become one segment each."""

    samples: Array  # (spans, n) complex, evenly spaced from end to end
    is_line: Array
    tangents: Array  # of the edge at each span's start
    at_corner: Array  # whether the span starts at a corner
    counts: Array  # spans in each ring


def choose_spans(edge: Edge, slant: float, samples_per_span: int) -> Spans:
    is_knot, is_extreme = _candidate_knots(edge)
    order, firsts, lasts = _opened(edge, is_extreme)
    points, tangents, is_corner = edge.points[order], edge.tangents[order], edge.is_corner[order]
    is_fixed = is_corner.copy()
    is_fixed[firsts] = is_fixed[lasts] = True
    knots = (is_knot[order] | is_fixed).nonzero()[0]

    turned = (np.abs(edge.curvature[order]) - _FLAT / 4).clip(0).cumsum()[knots] * STEP
    source, target = _candidate_spans(is_fixed[knots], knots.searchsorted(lasts), turned)
    start, end = knots[source], knots[target]
    costs = _costs(points.astype(np.complex64), tangents.astype(np.complex64), is_corner, start, end, slant)
    least = costs.min(axis=0)
    hopeful = ((least < _HOPELESS) | (target == source + 1)).nonzero()[0]
    chosen = hopeful[_cheapest(source[hopeful], target[hopeful], least[hopeful], is_fixed[knots])]
    start, end, is_line = start[chosen], end[chosen], costs[:, chosen].argmin(axis=0) == 0

    # Stems in a row are one stem.
    chords = points[end] - points[start]
    axes, is_stem = nearest_axis(unit(chords), np.abs(chords), slant)
    is_stem &= is_line
    is_kept = np.append(True, ~(is_stem[1:] & is_stem[:-1] & (axes[1:] == axes[:-1])) | is_fixed[start[1:]])
    start, end = start[is_kept], end[np.append(is_kept[1:], True)]
    return Spans(
        _between(points, start, end, np.linspace(0, 1, samples_per_span))[0].T,
        is_line[is_kept],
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
    is_knot = np.zeros(len(bend), bool)
    is_knot[1:-1] |= is_flat[1:-1] & ~(is_flat[:-2] & is_flat[2:])
    # Elsewhere knots are spaced by how much the edge bends.
    progress = ((np.sqrt(bend) * _KNOT_DENSITY + 0.01) * STEP).cumsum().astype(int)
    is_knot[1:] |= progress[1:] != progress[:-1]
    is_knot[1:] &= ~is_knot[:-1]
    is_knot[:-1] &= ~is_extreme[1:]
    is_knot |= is_extreme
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


def _candidate_spans(is_fixed: Array, lasts: Array, turned: Array) -> tuple[Array, Array]:
    """Pairs of knots with no fixed knot between them, sorted by the first."""
    sources = np.delete(np.arange(len(is_fixed)), lasts)
    fixed = is_fixed.nonzero()[0]
    limit = fixed[fixed.searchsorted(sources, "right")][:, None]
    targets = sources[:, None] + _REACH
    allowed = targets <= limit
    # However many knots a noisy stem has, it can be one line from corner to corner.
    targets[:, -1:] = np.where(is_fixed[sources, None], limit, targets[:, -1:])
    allowed[:, 1:] &= turned.take(targets[:, 1:], mode="clip") - turned[sources, None] < _MAX_TURN
    return sources[allowed.nonzero()[0]], targets[allowed]


def _between(points: Array, start: Array, end: Array, t: Array) -> tuple[Array, Array]:
    """Points at the fractions `t` of each span, shape (t, spans), and the sample before each."""
    place = (end - start).astype(t.dtype) * t[:, None]
    whole = np.floor(place)
    index = whole.astype(int) + start
    steps = np.append(points[1:] - points[:-1], points[:1])
    return points.take(index) + steps.take(index) * (place - whole), index


def _costs(points: Array, tangents: Array, is_corner: Array, start: Array, end: Array, slant: float) -> Array:
    """What each span costs as a line, a quadratic and a cubic: shape (3, spans)."""
    samples, index = _between(points, start, end, _T)
    samples -= samples[0].copy()
    fits = np.empty((len(_FITS), len(start)), np.complex64)
    for at in range(0, len(start), _BLOCK):
        np.matmul(_FITS, samples[:, at : at + _BLOCK].view(np.float32), out=fits[:, at : at + _BLOCK].view(np.float32))
    misfits, ends = fits[: 3 * len(_T)].reshape(3, len(_T), -1), unit(fits[3 * len(_T) : -1]).reshape(2, 3, -1)
    leaving, arriving = ends
    misfits[0] *= leaving[0].conj()
    misfits[1:] *= tangents.conj().take(index)
    squares = np.einsum("kij,kij->kj", misfits.view(np.float32), misfits.view(np.float32))
    lengths = (end - start).astype(np.float32) * STEP
    weights = (np.sqrt(lengths) + _SHORT_SPAN) / (len(_T) * _ERROR_PER_POINT)
    costs = (squares[:, 1::2] + _SLIDE * squares[:, ::2]) * weights

    is_stem = nearest_axis(leaving[0], lengths, slant)[1]
    costs[0] += 1 - _STEM_REWARD * lengths * is_stem
    costs[1] += 2
    costs[2] += 1.5 + np.maximum(1.5, np.cbrt(np.abs(fits[-1]) * _QUADRATICS_CUBED))
    kink_costs = _KINK_COSTS + _CURVES * (lengths * _KINK_LEVER) ** 2
    for direction, knot in ((leaving, start), (arriving, end)):
        costs += np.abs(direction - tangents[knot]) ** 2 * (kink_costs * ~is_corner[knot])
    first, last = leaving[2].view(np.float32), arriving[2].view(np.float32)
    turns_back = (first * last < 0) & (np.minimum(np.abs(first), np.abs(last)) > 0.15)
    costs[1:] += _EXTREME_COST * (turns_back[::2] | turns_back[1::2])
    # A loop has no chord to measure its error from.
    return costs + np.float32(1e4) * (np.abs(samples[-1]) < 0.2 * lengths)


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
