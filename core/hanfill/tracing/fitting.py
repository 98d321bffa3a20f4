"""From spans of an edge to segments as a designer would set them: true stems, smooth joins, level handles."""

import numpy as np

from hanfill.outline import Array, Outline
from hanfill.tracing.axes import nearest_axis
from hanfill.tracing.plane import angle_between, as_pairs, bernstein, cross, dot, meeting_point, unit
from hanfill.tracing.spans import Spans

SAMPLES_PER_SPAN = 16
_T = np.linspace(0, 1, SAMPLES_PER_SPAN)
_TREND = (_T - 0.5) / ((_T - 0.5) ** 2).sum()
_SLOPES = np.gradient(np.eye(SAMPLES_PER_SPAN), axis=1)
_WEIGHTS = np.tile([0.006, 1], SAMPLES_PER_SPAN)  # of error along the edge, and across it
_MIN_HANDLE = 0.08  # of the chord
_FAIRNESS = 0.002
_ROUNDS = 2
_HANDLE_SOLVER = np.linalg.pinv(bernstein(_T)[:, 1:3]).T

_ALIGN = 0.12  # pixels between two such lines that are taken to be one edge
# A smooth point is made an extreme if its tilt, times its longer curve's length plus a short one's, is under a shift.
_SHORT_CURVE, _LEVEL_SHIFT = 6.0, 1.8
_SMOOTH_JOIN = 0.4  # radians within which a curve is taken to continue a line
_JOIN_SHIFT = 5.0  # unless that angle times the curve's length is more than this
_KNOT_SHIFT = 1.5  # pixels by which a point may move to where two lines meet


def fit_segments(spans: Spans, slant: float) -> Outline:
    """The outline in pixels."""
    ends = spans.counts.cumsum()
    after = np.arange(1, ends[-1] + 1)
    after[ends - 1] = ends - spans.counts
    before = after.argsort()

    centres, directions, is_snapped = _lines(spans, slant)
    knots = _knots(spans, centres, directions, is_snapped, before)
    tangents = _tangents(spans, directions, before)
    curves = ~spans.is_line
    points = np.repeat(knots[:, None], 3, axis=1)
    points[curves, 1:] = _handles(
        spans.samples[curves], knots[curves], knots[after][curves], tangents[curves], tangents[after][curves]
    )
    kept = curves[:, None] | [True, False, False]
    on_curve = np.broadcast_to([True, False, False], kept.shape)
    return Outline(as_pairs(points[kept]), on_curve[kept], kept.sum(axis=1).cumsum()[ends - 1])


def _lines(spans: Spans, slant: float) -> tuple[Array, Array, Array]:
    """A point on each span's best line, its direction, and whether that was made level, upright or slanted."""
    centres, chords = spans.samples.mean(axis=1), spans.samples @ _TREND
    directions, lengths = unit(chords), np.abs(chords)
    axes, is_near = nearest_axis(directions, lengths, slant)
    is_snapped = spans.is_line & is_near
    directions = np.where(is_snapped, axes, directions)

    # A stem's edge runs on in one line beyond the strokes that cross it.
    snapped = is_snapped.nonzero()[0]
    offsets = cross(directions[snapped], centres[snapped]) + np.angle(axes[snapped] * (1 + 1j)) * 1e6
    order = offsets.argsort(kind="stable")
    snapped, offsets = snapped[order], offsets[order]
    group = (np.diff(offsets, prepend=offsets[:1]) > _ALIGN).cumsum()
    weights = lengths[snapped] + 1e-6
    shared = np.bincount(group, offsets * weights) / np.bincount(group, weights)
    centres[snapped] += 1j * directions[snapped] * (shared[group] - offsets)
    return centres, directions, is_snapped


def _knots(spans: Spans, centres: Array, directions: Array, is_snapped: Array, before: Array) -> Array:
    """Each span's first point, moved onto the lines that meet there."""
    knots, is_line = spans.samples[:, 0], spans.is_line
    rank = is_line.astype(int) + is_snapped
    leader = np.where(rank[before] > rank, before, np.arange(len(knots)))
    on_line = centres[leader] + directions[leader] * dot(directions[leader], knots - centres[leader])
    meeting = meeting_point(centres, directions, centres[before], directions[before])
    meets = is_line & is_line[before] & (np.abs(meeting - knots) < _KNOT_SHIFT)
    return np.where(meets, meeting, np.where(is_line[leader], on_line, knots))


def _tangents(spans: Spans, directions: Array, before: Array) -> Array:
    """The direction that curves must have at each span's first point; zero where they are free."""
    samples, is_line = spans.samples, spans.is_line
    chords = samples[:, -1] - samples[:, 0]
    handles = 3 * (samples - samples[:, :1] - chords[:, None] * _T) @ _HANDLE_SOLVER
    leaving, arriving = unit(chords + handles[:, 0]), unit(chords - handles[:, 1])[before]
    lengths = np.abs(chords)
    # A wrong direction bends a long curve most, so it has the most say.
    tangents = unit(leaving * lengths + arriving * lengths[before] + spans.tangents * _SHORT_CURVE)
    axis = np.rint(tangents.real) + 1j * np.rint(tangents.imag)
    reach = np.maximum(lengths, lengths[before]) + _SHORT_CURVE
    tangents = np.where(np.abs(tangents - axis) * reach < _LEVEL_SHIFT, axis, tangents)

    line = np.where(is_line, directions, directions[before])
    by_line = is_line | is_line[before]
    kink = np.abs(angle_between(line, np.where(is_line, arriving, leaving)))
    is_kinked = by_line & ((kink > _SMOOTH_JOIN) | (kink * np.where(is_line, lengths[before], lengths) > _JOIN_SHIFT))
    return np.where(spans.at_corner | is_kinked, 0, np.where(by_line, line, tangents))


def _handles(samples: Array, start: Array, end: Array, leaving: Array, arriving: Array) -> Array:
    """The two handles of the cubic that best follows each row of samples, by least squares across the curve."""
    chord = (end - start)[:, None]
    length = np.abs(chord) + 1e-9
    samples = np.ascontiguousarray(samples - start[:, None])
    tangents = unit(samples @ _SLOPES)
    given = np.column_stack([leaving, -arriving])
    is_free = given == 0
    frames = np.where(is_free, tangents[:, :: len(_T) - 1] * [1, -1], given)
    # The unknowns are each handle's reach along its frame, then across it; a smooth end has none across.
    axes = np.hstack([frames, 1j * frames * is_free])
    # Seen from each sample, real parts lie along the edge and imaginary parts across it.
    facing = tangents.conj()
    local_axes, local_samples, local_chord = axes[..., None] * facing[:, None], samples * facing, chord * facing
    # Among curves that fit alike, prefer a quadratic, which is fair and takes the fewest TrueType points.
    wobble = axes * [3, -3, 3, -3]
    prior = _FAIRNESS * dot(wobble[..., None], wobble[:, None]) + 1e-9 * np.eye(4)
    prior_goal = _FAIRNESS * dot(wobble, 2 * chord)[..., None]
    t = np.broadcast_to(_T, samples.shape)
    for _ in range(_ROUNDS):
        hump = 3 * t * (1 - t)
        late = hump * t
        effects = (local_axes.reshape(-1, 2, 2, len(_T)) * np.stack([hump - late, late], axis=1)[:, None]).reshape(
            local_axes.shape
        )
        system, misses = effects.view(float), (local_samples - local_chord * (late + t * t * t)).view(float)
        weighted = system * _WEIGHTS
        reach = np.linalg.solve(weighted @ system.swapaxes(1, 2) + prior, weighted @ misses[..., None] + prior_goal)[
            ..., 0
        ]
        reach[:, :2] = np.minimum(np.maximum(reach[:, :2], _MIN_HANDLE * length), length)
        t = t + (misses - (reach[:, None] @ system)[:, 0])[:, ::2] / (1.1 * length)
    moves = axes * reach
    return np.column_stack([start, end]) + moves[:, :2] + moves[:, 2:]
