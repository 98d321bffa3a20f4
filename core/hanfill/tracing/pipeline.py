"""The steps from a grey image to an outline."""

import numpy as np

from hanfill.outline import EMPTY, Array, Outline
from hanfill.tracing.edge import find_edge
from hanfill.tracing.fitting import SAMPLES_PER_SPAN, fit_segments
from hanfill.tracing.spans import choose_spans
from hanfill.tracing.tracers import polygons

_SPECK = 1 / 64  # the side of the largest square of ink, or hole, that is dropped, as a share of the image's


def trace(coverage: Array, slant: float = 0.0) -> Outline:
    """The outline, in the unit square, of a square uint8 image: the inverse of `hanfill.raster.render`.

    Outer contours run counter-clockwise. `slant` is the dx/dy of the font's stems.
    """
    size = len(coverage)
    upright = coverage[::-1]
    rough = polygons(upright > 127, max(2, round((size * _SPECK) ** 2)))
    if not rough:
        return EMPTY
    edge = find_edge(upright * np.float32(1 / 255), rough)
    outline = fit_segments(choose_spans(edge, slant, SAMPLES_PER_SPAN), slant)
    return outline.with_points(outline.points / size)
