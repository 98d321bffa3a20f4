"""Evening out a glyph's weight. Its parts come from different glyphs, and have been scaled and bent since."""

import cv2
import numpy as np

from hanfill.draft.assembly import Draft
from hanfill.draft.reshaping import thicken
from hanfill.edge import pieces
from hanfill.outline import Array, Outline
from hanfill.raster import render, sample

_SIZE, _CELLS = 128, 16
_WINDOW = 0.12
# How far it goes: towards one weight all over, towards the skeleton's pattern, and towards the font's usual weight.
_TO_EVEN, _TO_SKELETON, _TO_USUAL = 0.35, 0.28, 0.35
_MOST = 0.2
_RULED = 0.25  # a piece is ruled if this share of its edge is exactly level or upright


def even_out(ink: Outline, draft: Draft) -> Outline:
    """`ink` is the draft's, bent. That stretches curved strokes, so each part first gets its mean width back."""
    members = draft.members
    lost = (_mean_widths(draft.ink, members) / _mean_widths(ink, members) - 1).clip(-_MOST, _MOST) @ members
    (thickness, pattern), (_, skeletons) = _weights(ink), _weights(draft.skeleton)
    change = sample(_TO_SKELETON * skeletons - _TO_EVEN * pattern, ink.points)
    change += _TO_USUAL * np.log(draft.usual_thickness / thickness) + (1 - _TO_USUAL) * lost
    return thicken(ink, _without_tapers(ink, change).clip(-_MOST, _MOST) * draft.stems / 2)


def _mean_widths(ink: Outline, members: Array) -> Array:
    perimeters = members @ np.hypot(*ink.legs.T)
    return (2 * np.abs(members[:, ink.starts] @ ink.areas) + 1e-9) / (perimeters + 1e-9)


def _weights(ink: Outline) -> tuple[float, Array]:
    """The mean stroke width, and a map of the logarithm of each neighbourhood's against that."""
    coverage = render(ink, _SIZE) * np.float32(1 / 255)
    # Not cv2.magnitude, whose last bit depends on where in memory the image lies.
    edge = np.sqrt(sum(cv2.Sobel(coverage, -1, dx, 1 - dx, ksize=1, scale=0.5) ** 2 for dx in (0, 1)))
    area, length = (
        cv2.GaussianBlur(cells, (0, 0), _WINDOW * _CELLS, borderType=cv2.BORDER_CONSTANT)
        for cells in (cv2.resize(image, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA) for image in (coverage, edge))
    )
    half = float(coverage.sum() + 1) / float(edge.sum() + 1)
    return 2 * half / _SIZE, np.log((area / half + 0.003) / (length + 0.003))


def _without_tapers(ink: Outline, change: Array) -> Array:
    """A change for each point and axis. A ruled piece gets one for all its points, and a ruled edge for both ends."""
    legs = np.abs(ink.legs)
    lengths, piece = legs.max(axis=1) + 1e-9, pieces(ink)[ink.contour_of]
    ruled = (legs.min(axis=1) < 0.012 * lengths) & ink.on_curve & ink.on_curve[ink.following]
    share, mean = (np.bincount(piece, values * lengths) / np.bincount(piece, lengths) for values in (ruled, change))
    changes = np.where(share[piece] > _RULED, mean[piece], change)[:, None].repeat(2, axis=1)
    first = np.flatnonzero(ruled)
    second, across = ink.following[first], legs[first].argmin(axis=1)
    changes[first, across] = changes[second, across] = (changes[first, across] + changes[second, across]) / 2
    return changes
