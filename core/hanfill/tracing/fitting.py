"""From spans of an edge to segments as a designer would set them: true stems, smooth joins, level handles."""

import numpy as np

from hanfill.outline import Array, Outline
from hanfill.tracing.plane import angle_between, as_pairs, bernstein, cross, dot, meeting_point, unit
from hanfill.tracing.spans import Spans

SAMPLES_PER_SPAN = 16
_T = np.linspace(0, 1, SAMPLES_PER_SPAN)
_TREND = (_T - 0.5) / ((_T - 0.5) ** 2).sum()
_HANDLE_SOLVER = np.linalg.pinv(bernstein(_T)[:, 1:3]).T

_SNAP_SHIFT = 0.3  # pixels by which the ends of a line may move to make it level or upright
_SNAP_ANGLE = 0.2  # radians, for short lines
_ALIGN = 0.12  # pixels between two such lines that are taken to be one edge
_LEVEL_HANDLE = 0.13  # radians within which a smooth point is taken to be an extreme
_SMOOTH_JOIN = 0.4  # radians within which a curve is taken to continue a line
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
    stem = complex(slant, 1) / abs(complex(slant, 1))
    axes = np.array([1, -1, stem, -stem, 1j, -1j])
    deviations = np.abs(directions[:, None] - axes)
    # In a slanted font, a short line that could be either is a stem.
    nearest = (deviations + np.array([0, 0, 0, 0, 0.5, 0.5]) * abs(slant)).argmin(axis=1)
    deviation = np.abs(directions - axes[nearest])
    is_snapped = spans.is_line & (deviation < _SNAP_ANGLE) & (deviation * lengths < 2 * _SNAP_SHIFT)
    directions = np.where(is_snapped, axes[nearest], directions)

    # A stem's edge runs on in one line beyond the strokes that cross it.
    snapped = is_snapped.nonzero()[0]
    offsets = cross(directions[snapped], centres[snapped]) + nearest[snapped] * 1e4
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
    tangents = unit(leaving + arriving + 2 * spans.tangents)
    axis = np.rint(tangents.real) + 1j * np.rint(tangents.imag)
    tangents = np.where(np.abs(tangents - axis) < _LEVEL_HANDLE, axis, tangents)

    line = np.where(is_line, directions, directions[before])
    by_line = is_line | is_line[before]
    is_kinked = by_line & (np.abs(angle_between(line, np.where(is_line, arriving, leaving))) > _SMOOTH_JOIN)
    return np.where(spans.at_corner | is_kinked, 0, np.where(by_line, line, tangents))


def _handles(samples: Array, start: Array, end: Array, leaving: Array, arriving: Array) -> Array:
    """The two handles of the cubic that best follows each row of samples, by least squares across the curve."""
    chord = end - start
    length = np.abs(chord)
    samples = samples - start[:, None]
    tangents = unit(np.gradient(samples, axis=1))
    given = np.stack([leaving, -arriving], axis=1)
    is_free = given == 0
    frames = np.where(is_free, np.stack([tangents[:, 0], -tangents[:, -1]], axis=1), given)
    # The unknowns are each handle's reach along its frame, then across it; a smooth end has none across.
    axes = np.concatenate([frames, 1j * frames * is_free], axis=1)
    t = np.broadcast_to(_T, samples.shape)
    for _ in range(3):
        weights = bernstein(t)
        effects = weights[..., [1, 2, 1, 2]] * axes[:, None]
        misses = samples - chord[:, None] * (weights[..., 2] + weights[..., 3])
        # Among curves that fit alike, prefer a quadratic, which is fair and takes the fewest TrueType points.
        wobble, wanted = axes * [3, -3, 3, -3] * 0.03, 2 * chord * 0.03
        rows = np.concatenate([effects * tangents.conj()[..., None], wobble[:, None]], axis=1)
        goals = np.concatenate([misses * tangents.conj(), wanted[:, None]], axis=1)
        along = np.append(np.full(len(_T), 0.08), 1)
        system = np.concatenate([rows.imag, rows.real * along[:, None]], axis=1)
        targets = np.concatenate([goals.imag, goals.real * along], axis=1)
        transposed = system.transpose(0, 2, 1)
        reach = np.linalg.solve(transposed @ system + 1e-9 * np.eye(4), transposed @ targets[..., None])[..., 0]
        reach[:, :2] = reach[:, :2].clip(0.12 * length[:, None], 0.9 * length[:, None])
        slips = dot(tangents, misses - (effects @ reach[..., None])[..., 0])
        t = (t + slips / (length[:, None] * 1.1 + 1e-9)).clip(0, 1)
    moves = axes * reach
    return np.stack([start, end], axis=1) + moves[:, :2] + moves[:, 2:]
