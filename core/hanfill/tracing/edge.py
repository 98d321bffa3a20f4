"""The edge of the ink, to a fraction of a pixel: potrace's polygons pulled onto the grey image, corners restored."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from hanfill.outline import Array
from hanfill.tracing.plane import angle_between, meeting_point, unit

STEP = 0.7  # pixels between samples
_MIN_SAMPLES = 10
_WRAP = 8  # samples that a filter can see beyond the ends of a ring
_SIDES = np.array([[0.5j], [-0.5j]], np.complex64)  # half a pixel into the ink, and out of it
_SHARP_CONTRAST = 0.93  # between the two sides in an image with no blur
_CORNER_PEAK = 0.18  # radians that the edge must turn at one sample
_CORNER_TAIL = 0.088  # the share of that which may be left at the end of its arms
_BLUNT_TAIL = 0.8  # the same one sample further on, as a share of that share
_BLUNT_TURN, _HAIRPIN_TURN = 1.9, 2.8  # radians
_TWIN_DIP = 0.8  # of the curvature between two close corners
_CORNER_ARM = 3  # samples on each side that the rounding of a corner spoils
_CORNER_GAIN = 1.3  # pixels by which a corner may stand out from the rounded edge


@dataclass(frozen=True)
class Edge:
    """Closed rings of evenly spaced samples, in pixels, with the ink on their left."""

    points: Array  # complex
    tangents: Array  # complex, of length 1
    curvature: Array  # radians a pixel, smoothed; at a corner, that of its arms
    is_corner: Array
    counts: Array  # samples in each ring


class _Rings:
    """Filters along closed rings that lie end to end in one array."""

    def __init__(self, counts: Array) -> None:
        self.counts = counts
        self.starts = counts.cumsum() - counts
        padded = counts + 2 * _WRAP
        length = counts.repeat(padded)
        place = np.arange(len(length)) - (padded.cumsum() - padded + _WRAP).repeat(padded)
        self._wrapped = self.starts.repeat(padded) + place % length
        self._inner = ((place >= 0) & (place < length)).nonzero()[0]
        self.before, self.after = self._wrapped[self._inner - 1], self._wrapped[self._inner + 1]

    def shifted(self, samples: Array, by: Array) -> Array:
        return self._wrapped[self._inner[samples] + by]

    def smoothed(self, values: Array, sigma: float) -> Array:
        columns = values[self._wrapped].view(float).reshape(len(self._wrapped), -1).T
        return cv2.filter2D(columns, -1, _gaussian(sigma)).T.ravel().view(values.dtype)[self._inner]

    def tangents(self, points: Array) -> Array:
        return unit(points[self.after] - points[self.before])


@cache
def _gaussian(sigma: float) -> Array:
    return cv2.getGaussianKernel(2 * min(_WRAP, round(2.5 * sigma / STEP)) + 1, sigma / STEP).T


def find_edge(grey: Array, polygons: list[Array]) -> Edge:
    """`grey` is float32 coverage from 0 to 1, and `polygons` follow its boundaries to within about a pixel."""
    points = np.concatenate(polygons)
    rings = _Rings(np.array([len(polygon) for polygon in polygons]))
    for sigma, steps in ((0.9, 2), (0.5, 1)):
        points, rings = _resampled(points, rings)
        points = rings.smoothed(points, sigma)
        points, contrast = _pulled_to_edge(grey, points, rings.tangents(points), steps)
    points, rings = _resampled(points, rings)
    return _with_corners(points, rings, contrast)


def _resampled(points: Array, rings: _Rings) -> tuple[Array, _Rings]:
    steps = points[rings.after] - points
    lengths = np.abs(steps) + 1e-9
    reached = np.append(0, lengths.cumsum())
    perimeters = np.add.reduceat(lengths, rings.starts)
    even = _Rings(np.maximum(np.rint(perimeters / STEP).astype(int), _MIN_SAMPLES))
    spacing = (perimeters / even.counts).repeat(even.counts)
    place = np.interp(spacing.cumsum() - spacing / 2, reached, np.arange(len(reached)))
    index = place.astype(int)
    return points[index] + steps[index] * (place - index), even


def _pulled_to_edge(grey: Array, points: Array, tangents: Array, steps: int) -> tuple[Array, float]:
    """Newton steps to where the two sides add up to one pixel of ink, and the usual difference between the sides.

    Unlike the half-way grey level, that place does not depend on where the edge falls within a pixel.
    """
    sides = (tangents * _SIDES - (0.5 + 0.5j)).astype(np.complex64)
    for _ in range(steps):
        places = (points.astype(np.complex64) + sides).view(np.float32).reshape(2, -1, 2)
        inside, outside = _sampled(grey, places)
        contrast = inside - outside
        outwards = ((inside + outside - 1) / np.maximum(2 * contrast, 0.7)).clip(-0.6, 0.6)
        points = points - 1j * tangents * np.where(contrast > -0.05, outwards, 0)
    return points, float(contrast.mean())


def _sampled(grey: Array, places: Array) -> Array:
    limit = 32000  # OpenCV refuses wider maps
    chunks = [places[:, start : start + limit] for start in range(0, places.shape[1], limit)]
    return np.hstack([cv2.remap(grey, chunk, None, cv2.INTER_LINEAR) for chunk in chunks])  # type: ignore[call-overload]


def _with_corners(points: Array, rings: _Rings, contrast: float) -> Edge:
    steps = points[rings.after] - points
    turns = angle_between(steps[rings.before], steps)
    corners = _corners(rings.smoothed(turns, 0.45), rings, contrast)
    tangents = rings.tangents(points)
    if len(corners):
        points, rounded = _sharpened(points, tangents, corners, rings)
        turns[rounded] = 0
    is_corner = np.zeros(len(points), bool)
    is_corner[corners] = True
    tangents = unit(rings.smoothed(tangents, 0.7))
    return Edge(points, tangents, rings.smoothed(turns, 1.3) / STEP, is_corner, rings.counts)


def _corners(turns: Array, rings: _Rings, contrast: float) -> Array:
    """Peaks of curvature that die away as fast as the image's own blur lets a sharp corner's."""
    sharpness = np.abs(turns)
    is_peak = (sharpness > _CORNER_PEAK) & (sharpness >= sharpness[rings.before]) & (sharpness > sharpness[rings.after])
    peaks = is_peak.nonzero()[0]
    offsets = np.arange(-_WRAP, _WRAP + 1)
    profiles = turns[rings.shifted(peaks[:, None], offsets)] / turns[peaks, None]
    behind, ahead = profiles[:, _WRAP - _CORNER_ARM].clip(0), profiles[:, _WRAP + _CORNER_ARM].clip(0)
    limit = _CORNER_TAIL * (_SHARP_CONTRAST / min(max(contrast, 0.45), _SHARP_CONTRAST)) ** 1.5
    is_corner = behind + ahead < 2 * limit
    # A blunt corner between straight arms looks better sharp than as a soft wave, but a blunt tip does not.
    beyond = np.abs(profiles[:, [_WRAP - _CORNER_ARM - 1, _WRAP + _CORNER_ARM + 1]]).sum(axis=1)
    turn = profiles[:, _WRAP - _CORNER_ARM : _WRAP + _CORNER_ARM + 1].sum(axis=1) * sharpness[peaks]
    is_corner |= (beyond < 2 * _BLUNT_TAIL * limit) & (turn < _BLUNT_TURN)

    # The square end of a thin stroke has two corners in each other's tails, with a dip that a round end lacks.
    gaps = np.diff(peaks)
    dips = np.where((offsets > 0) & (offsets < gaps[:, None]), profiles[:-1], 1).min(axis=1)
    likeness = turns[peaks[1:]] / turns[peaks[:-1]]
    is_twin = (gaps < _WRAP) & (likeness > 0.6) & (dips < _TWIN_DIP * np.minimum(likeness, 1))
    is_twin &= (behind[:-1] + ahead[1:] < 2 * limit) & (sharpness[peaks[1:]] > 1.5 * _CORNER_PEAK)
    is_corner[:-1] |= is_twin
    is_corner[1:] |= is_twin
    # Nor is the end of a hairline one corner: its sides never meet.
    return peaks[is_corner & (turn < _HAIRPIN_TURN)]


def _sharpened(points: Array, tangents: Array, corners: Array, rings: _Rings) -> tuple[Array, Array]:
    """The samples with each corner's arms extended until they meet, and the indices of those that moved."""
    is_corner = np.zeros(len(points), bool)
    is_corner[corners] = True
    sides = np.array([[-1], [1]])
    crowd = is_corner[rings.shifted(corners[:, None, None], sides * np.arange(1, 2 * _CORNER_ARM + 1))]
    arms = np.where(crowd.any(axis=2), (crowd.argmax(axis=2) + 1) // 2, _CORNER_ARM).clip(1)  # (corners, 2)
    roots = rings.shifted(corners[:, None], arms * sides.T)
    root, direction = points[roots], tangents[roots]
    gain = meeting_point(root[:, 0], direction[:, 0], root[:, 1], direction[:, 1]) - points[corners]
    tips = points[corners] + gain * np.minimum(1, _CORNER_GAIN / (np.abs(gain) + 1e-9))
    along = np.minimum(np.arange(_CORNER_ARM), arms[..., None] - 1)
    moved = rings.shifted(corners[:, None, None], along * sides)
    points = points.copy()
    points[moved] = tips[:, None, None] + (root - tips[:, None])[..., None] * (along / arms[..., None])
    return points, moved
