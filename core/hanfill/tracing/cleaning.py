"""The last step for every new glyph: one layer of ink, wound the right way, that a font validator accepts."""

from contextlib import suppress

import numpy as np
import pathops
from fontTools.misc.transform import Transform

from hanfill.outline import EMPTY, Outline
from hanfill.raster import render
from hanfill.tracing.extremes import with_extremes
from hanfill.tracing.pipeline import trace
from hanfill.tracing.winding import Flattened

# Lengths in ems.
_CRUMB = 1 / 80  # the side of the largest square of ink, or hole, that is dropped
_SLIVER = 1 / 500  # the greatest mean thickness that is dropped
_STUB = 1 / 900  # the longest segment that is dropped
_FAR = 100  # coordinates beyond this are nonsense

_MERGES = 3
_PROOF_SIZE, _RETRACE_SIZE = 64, 384


def finish(outline: Outline, units_per_em: int) -> Outline:
    """The same ink without overlaps or slivers, outer contours counter-clockwise, with points at the extremes.

    Coordinates are in font units and are not rounded, but the result is made to stay sound when they are.
    Contours that need nothing keep their points. Contours with nonsense coordinates are dropped.
    """
    is_sane = (np.abs(outline.points) < _FAR * units_per_em).all(axis=1)
    if not is_sane.all():
        outline = outline.select(np.logical_and.reduceat(is_sane, outline.starts).nonzero()[0])
    if not outline:
        return EMPTY
    flat = Flattened(_rounded(outline))
    if flat.is_sound():
        tidy = _tidied(outline, flat, units_per_em)
        if tidy is outline or _survives_rounding(tidy):
            return tidy
        outline = _rounded(tidy)
    for _ in range(_MERGES):
        merged = _merged(outline)
        tidy = _tidied(merged, Flattened(merged), units_per_em) if merged else EMPTY
        if _survives_rounding(tidy):
            break
        # Edges less than a unit apart cross when rounded, so merge them as they will be stored.
        outline = _rounded(tidy)
    return tidy


def _rounded(outline: Outline) -> Outline:
    return outline.with_points(np.floor(outline.points + 0.5))


def _survives_rounding(outline: Outline) -> bool:
    return not outline or Flattened(_rounded(outline)).is_sound()


def _merged(outline: Outline) -> Outline:
    """Skia's union, or a trace of the ink where Skia fails, which it sometimes does silently."""
    left, bottom, right, top = outline.box
    to_square = Transform().translate(0.02, 0.02).scale(0.96 / max(right - left, top - bottom, 1)).translate(-left, -bottom)
    square = outline.transformed(to_square)
    with suppress(pathops.PathOpsError):
        merged = outline.merged()
        change = render(merged.transformed(to_square), _PROOF_SIZE).astype(np.int16) - render(square, _PROOF_SIZE)
        if np.abs(change).max() < 230:
            return merged
    return trace(render(square, _RETRACE_SIZE)).transformed(to_square.inverse())


def _tidied(outline: Outline, flat: Flattened, units_per_em: int) -> Outline:
    """The outline itself if there is nothing to do."""
    areas = np.abs(flat.areas)
    is_solid = (areas > (_CRUMB * units_per_em) ** 2) & (2 * areas > _SLIVER * units_per_em * flat.perimeters)
    if not is_solid.any():
        return EMPTY
    if not is_solid.all():
        outline = outline.select(is_solid.nonzero()[0])
    return with_extremes(_without_stubs(outline, _STUB * units_per_em), units_per_em)


def _without_stubs(outline: Outline, limit: float) -> Outline:
    cubics, _ = outline.segments()
    is_stub = np.abs(cubics - cubics[:, :1]).max(axis=(1, 2)) < limit
    # Of a run only the first goes, so that a finely divided curve keeps its shape.
    is_stub[1:] &= ~is_stub[:-1] | (np.abs(cubics[1:, 3] - cubics[1:, 0]).max(axis=1) < limit / 4)
    if not is_stub.any():
        return outline
    kept = ~is_stub[outline.on_curve.cumsum() - 1]
    counts = np.add.reduceat(kept, outline.starts, dtype=int)
    kept |= (counts < 3)[outline.contour_of]
    return Outline(outline.points[kept], outline.on_curve[kept], kept.cumsum()[outline.ends - 1])
