"""Moving the designer's glyph onto a draft of it.

Where a stroke lies can be predicted only in part, and a pixel loss answers that by erasing the stroke.
So the network learns two things apart: the strokes' shapes from the aligned glyph, and their places from the flow.
"""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from hanfill.draft.registration import register
from hanfill.edge import Polyline
from hanfill.outline import Array, Outline
from hanfill.raster import render
from hanfill.skeleton.glyph import SPACING, Part, Strokes

_SIZE = 96
_CELLS = 24


class Alignment(NamedTuple):
    image: Array  # the real glyph, bent smoothly onto the draft
    flow: Array  # (2, cells, cells): from the draft's ink to the real one, right and down, as shares of the square
    apart: float  # the share of their ink that still lies clearly apart


def align(real: Outline, draft: Outline, size: int) -> Alignment:
    fixed, moving = (render(outline, _SIZE).astype(np.float32) / 255 for outline in (draft, real))
    flow = _match_edges(real, draft)
    for blur in (1.6, 1.6, 1.0, 1.0, 0.7):
        flow = _blurred(flow, 0.6)
        flow += _refinement(_blurred(fixed, blur), _blurred(_warped(moving, flow, _SIZE), blur))
    apart = cv2.erode(np.abs(_warped(moving, flow, _SIZE) - fixed), np.ones((2, 2)))
    # Warped at twice the size, so that its edges stay as sharp as a rendering's.
    image = cv2.resize(_warped(render(real, 2 * size), flow, 2 * size), (size, size), interpolation=cv2.INTER_AREA)
    return Alignment(image, flow.transpose(2, 0, 1), float(apart.sum() / (fixed.sum() + 1)))


@cache
def _centres(size: int) -> Array:
    steps = (np.arange(size, dtype=np.float32) + 0.5) / size
    return np.stack(np.meshgrid(steps, steps), axis=2)


def _match_edges(real: Outline, draft: Outline) -> Array:
    """A first flow, from matching edge points. Unlike image gradients, that tells parallel bars apart."""
    strokes = Strokes(draft)
    whole = Part("", strokes, np.ones(strokes.count, bool), lambda _: None)
    found = register(strokes.edge, Polyline(real).edge(SPACING), whole)
    points = strokes.edge.points[::2]
    weights = cdist(_centres(_CELLS).reshape(-1, 2), points * (1, -1) + (0, 1), "sqeuclidean") + 0.04**2
    weights = 1 / (weights * weights * weights)
    shifts = weights @ ((found.moved[::2] - points) * (1, -1)) / weights.sum(axis=1, keepdims=True)
    return shifts.reshape(_CELLS, _CELLS, 2).astype(np.float32)


def _refinement(fixed: Array, moved: Array) -> Array:
    """One Lucas-Kanade step. Its window is wider than a stroke, so it shifts strokes and hardly thickens them."""
    gradient = np.stack(np.gradient((fixed + moved) / 2)[::-1], axis=2)
    pull, stiffness = (
        _blurred(cv2.resize(term, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA), 1.3)
        for term in (gradient * (fixed - moved)[..., None], gradient**2)
    )
    return pull / (stiffness + 0.002) / _SIZE


def _warped(image: Array, flow: Array, size: int) -> Array:
    places = (_centres(size) + cv2.resize(flow, (size, size), interpolation=cv2.INTER_CUBIC)) * size - 0.5
    return cv2.remap(image, places, None, cv2.INTER_LINEAR)  # type: ignore[call-overload]


def _blurred(image: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(image, (0, 0), sigma)
