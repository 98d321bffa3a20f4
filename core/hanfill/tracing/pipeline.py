"""The steps from a grey image to an outline."""

import cv2
import numpy as np

from hanfill.outline import EMPTY, Array, Outline
from hanfill.tracing.edge import find_edge
from hanfill.tracing.fitting import SAMPLES_PER_SPAN, fit_segments
from hanfill.tracing.spans import choose_spans
from hanfill.tracing.tracers import polygons

_SHARPEN = 1.0
_SPECK = 1 / 64  # the side of the largest square of ink, or hole, that is dropped, as a share of the image's


def trace(coverage: Array, slant: float = 0.0) -> Outline:
    """The outline, in the unit square, of a square uint8 image: the inverse of `hanfill.raster.render`.

    Outer contours run counter-clockwise. `slant` is the dx/dy of the font's stems.
    """
    size = len(coverage)
    grey: Array = coverage[::-1] * np.float32(1 / 255)
    # Sharpening moves no broad edge, and keeps hairlines and narrow gaps that straddle two rows of pixels.
    grey = cv2.addWeighted(grey, 1 + _SHARPEN, cv2.GaussianBlur(grey, (3, 3), 0), -_SHARPEN, 0)
    rough = polygons(grey > 0.5, max(2, round((size * _SPECK) ** 2)))
    if not rough:
        return EMPTY
    edge = find_edge(grey, rough)
    outline = fit_segments(choose_spans(edge, slant, SAMPLES_PER_SPAN), slant)
    outline = outline.select((outline.ends - outline.starts >= 3).nonzero()[0])
    return outline.with_points(outline.points / size)
