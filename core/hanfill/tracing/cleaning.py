"""The last step for every new glyph: one layer of ink, wound the right way, that a font validator accepts."""

from contextlib import suppress

import numpy as np
import pathops
from fontTools.misc.transform import Transform

from hanfill.outline import EMPTY, Outline
from hanfill.raster import render
from hanfill.tracing.extremes import with_extremes
from hanfill.tracing.pipeline import trace
from hanfill.tracing.plane import as_complex, as_pairs, unit
from hanfill.tracing.winding import Flattened

# Lengths in ems.
_CRUMB = 1 / 80  # the side of the largest square of ink, or hole, that is dropped
_SLIVER = 1 / 500  # the greatest mean thickness that is dropped
_STUB = 1 / 900  # the longest segment that is dropped
_FAR = 100  # coordinates beyond this are nonsense

_MERGES = 3
_PROOF_SIZE, _RETRACE_SIZE = 64, 384


def finish(outline: Outline, units_per_em: int, speck: float = 0) -> Outline:
    """The same ink without overlaps or slivers, outer contours counter-clockwise, with points at the extremes.

    Coordinates are in font units and are not rounded, but the result is made to stay sound when they are.
    Contours that need nothing keep their points. Contours with nonsense coordinates are dropped.
    So are pieces and holes whose area is under `speck`.
    """
    is_sane = (np.abs(outline.points) < _FAR * units_per_em).all(axis=1)
    if not is_sane.all():
        outline = outline.select(np.logical_and.reduceat(is_sane, outline.starts).nonzero()[0])
    if not outline:
        return EMPTY
    tidy, is_sound = _tidied(outline, units_per_em, speck)
    for _ in range(_MERGES):
        if is_sound:
            break
        tidy, is_sound = _tidied(_unpinched(_merged(outline)), units_per_em, speck)
        # Edges less than a unit apart cross when rounded, so merge again as they will be stored.
        outline = _rounded(tidy)
    return tidy


def _rounded(outline: Outline) -> Outline:
    return outline.with_points(np.floor(outline.points + 0.5))


def _merged(outline: Outline) -> Outline:
    """Skia's union, or a trace of the ink where Skia fails, which it sometimes does silently."""
    if not outline:
        return outline
    left, bottom, right, top = outline.box
    to_square = (
        Transform().translate(0.02, 0.02).scale(0.96 / max(right - left, top - bottom, 1)).translate(-left, -bottom)
    )
    square = outline.transformed(to_square)
    with suppress(pathops.PathOpsError):
        merged = outline.merged()
        change = render(merged.transformed(to_square), _PROOF_SIZE).astype(np.int16) - render(square, _PROOF_SIZE)
        if np.abs(change).max() < 230:
            return merged
    return trace(render(square, _RETRACE_SIZE)).transformed(to_square.inverse())


def _unpinched(outline: Outline) -> Outline:
    """Corners that touch drawn back a unit, since merging leaves them and validators call them crossings."""
    if not outline:
        return outline
    points = as_complex(outline.points)
    knots = outline.on_curve.nonzero()[0]
    _, place, counts = np.unique(as_complex(_rounded(outline).points[knots]), return_inverse=True, return_counts=True)
    shared = knots[counts[place] > 1]
    if not len(shared):
        return outline
    after, before = outline.following[shared], outline.following.argsort()[shared]
    points[shared] += unit(points[after] - points[shared]) + unit(points[before] - points[shared])
    return outline.with_points(as_pairs(points))


def _tidied(outline: Outline, units_per_em: int, speck: float) -> tuple[Outline, bool]:
    """The outline without debris and with its extremes, and whether it is sound once rounded."""
    if not outline:
        return EMPTY, True
    outline = with_extremes(_without_stubs(outline, _STUB * units_per_em), units_per_em)
    flat = Flattened(_rounded(outline))
    areas = np.abs(flat.areas)
    is_solid = (areas > max(speck, (_CRUMB * units_per_em) ** 2)) & (
        2 * areas > _SLIVER * units_per_em * flat.perimeters
    )
    if is_solid.all():
        return outline, flat.is_sound()
    solid = outline.select(is_solid.nonzero()[0])
    # The loops of a contour that crosses itself may cancel, so its area says nothing until it is merged.
    return solid, flat.is_simple and (not solid or Flattened(_rounded(solid)).is_sound())


def _without_stubs(outline: Outline, limit: float) -> Outline:
    cubics, _ = outline.segments()
    is_small = np.abs(cubics - cubics[:, :1]).max(axis=(1, 2)) < max(limit, 1.5)
    ends = np.floor(cubics[:, ::3] + 0.5)
    vanishes = (ends[:, 0] == ends[:, 1]).all(axis=1)
    # Of a run only the first goes, so that a finely divided curve keeps its shape.
    is_stub = is_small & (vanishes | ~np.append(False, is_small[:-1]))
    if not is_stub.any():
        return outline
    kept = ~is_stub[outline.on_curve.cumsum() - 1]
    counts = np.add.reduceat(kept, outline.starts, dtype=int)
    kept |= (counts < 3)[outline.contour_of]
    return Outline(outline.points[kept], outline.on_curve[kept], kept.cumsum()[outline.ends - 1])
