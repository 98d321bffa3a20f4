"""Between the messages' contours and FontForge's layers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import fontforge

from hanfill_plugin.fontforge.mending import mended, pull_in_handles
from hanfill_plugin.messages import CUBIC, ON_CURVE, QUADRATIC

if TYPE_CHECKING:
    from collections.abc import Iterable

    from hanfill_plugin.messages import Contours, Point

_REACH = 0.008  # ems
_ROUNDS = 3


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


def fitted(layer: Any, is_quadratic: bool, units_per_em: int) -> Any:
    """`layer` in that kind of curve, as `validate` wants it: whole coordinates, points at the extremes, no loops."""
    reach = _REACH * units_per_em
    if is_quadratic and not layer.is_quadratic:
        for contour in layer:
            pull_in_handles(contour, reach / 2)
    layer.is_quadratic = is_quadratic
    _settle(layer, reach)
    for _ in range(_ROUNDS):
        crossed = [place for place, contour in enumerate(layer) if contour.closed and contour.selfIntersects()]
        if not crossed:
            break
        for place in crossed:
            layer[place] = mended(layer[place], reach)
        _settle(layer, reach)
    return layer


def _settle(layer: Any, reach: float) -> None:
    layer.round()
    layer.addExtrema()
    layer.round()
    for contour in layer:
        pull_in_handles(contour, reach / 2)
