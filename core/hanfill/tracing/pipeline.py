"""The steps from a grey image to an outline."""

import numpy as np

from hanfill.outline import EMPTY, Array, Outline
from hanfill.tracing.tracers import polygons


def trace(coverage: Array, slant: float = 0.0) -> Outline:
    """The outline, in the unit square, of a square uint8 image: the inverse of `hanfill.raster.render`."""
    found = polygons(coverage[::-1] > 127, 4)
    if not found:
        return EMPTY
    points = np.concatenate(found).view(float).reshape(-1, 2) / len(coverage)
    return Outline(points, np.ones(len(points), bool), np.cumsum([len(polygon) for polygon in found]))
