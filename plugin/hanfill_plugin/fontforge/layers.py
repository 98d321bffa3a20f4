"""Between the messages' contours and FontForge's layers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import fontforge

from hanfill_plugin.messages import CUBIC, ON_CURVE, QUADRATIC

if TYPE_CHECKING:
    from collections.abc import Iterable

    from hanfill_plugin.messages import Contours, Point


def points_of(contours: Iterable[Any]) -> list[list[Point]]:
    result = []
    for contour in contours:
        handle = QUADRATIC if contour.is_quadratic else CUBIC
        result.append([(point.x, point.y, point.on_curve or handle) for point in contour])  # on_curve is 1 or 0
    return result


def layer_of(contours: Contours) -> Any:
    """The engine's contours, with the outer ones clockwise as FontForge wants them."""
    layer = fontforge.layer()
    for points in contours:
        contour = fontforge.contour()
        for x, y, kind in (points[0], *points[:0:-1]):
            contour += fontforge.point(x, y, kind == ON_CURVE)
        contour.closed = True
        layer += contour
    return layer


def fit(layer: Any, glyph: Any, index: int) -> Any:
    """Put `layer` into a layer of `glyph`, in that layer's kind of curve. Returns what it has become."""
    glyph.layers[index] = layer
    layer = glyph.layers[index]
    layer.round()
    layer.addExtrema()
    layer.round()
    glyph.layers[index] = layer
    return glyph.layers[index]
