"""Outlines on the grid, for the formats that keep cubic curves."""

import numpy as np
import pathops

from hanfill.outline import EMPTY, Outline

_TINY = 2  # units; rounding would make a knot of a curve this small
SLIVER = 2  # square units; a contour this small is a leftover of rounding
_REPAIRS = 3


def on_grid(outline: Outline) -> Outline:
    """A counter-clockwise outline without overlaps, with whole coordinates. Empty if rounding leaves nothing."""
    rounded = _rounded(outline)
    for _ in range(_REPAIRS):
        if not (rounded and (merged := merged_if_crossing(rounded.path(), len(rounded.ends)))):
            break
        rounded = _rounded(merged)
    return rounded


def merged_if_crossing(path: pathops.Path, contours: int) -> Outline | None:
    """The same ink without overlaps, if rounding has pushed edges that were a hair apart across each other."""
    try:
        merged = pathops.simplify(path, fix_winding=True, keep_starting_points=False)
    except pathops.PathOpsError:
        return None
    area = path.area
    change = abs(merged.area - area)
    crossing = len(merged) != contours or change > SLIVER
    # A large change is no hairline but a slip of Skia's, and the overlap is the lesser harm.
    return Outline.of(merged) if crossing and change < 0.02 * area else None


def _rounded(outline: Outline) -> Outline:
    if not outline:
        return EMPTY
    outline = outline.with_points(np.floor(outline.points + 0.5))
    cubics, first = outline.segments()
    handles = outline.following[first]
    tiny = ~outline.on_curve[handles] & (abs(cubics - cubics[:, :1]).max(axis=(1, 2)) <= _TINY)
    kept = np.ones(len(outline.points), bool)
    kept[handles[tiny]] = kept[outline.following[handles[tiny]]] = False
    straightened = Outline(outline.points[kept], outline.on_curve[kept], np.cumsum(kept)[outline.ends - 1])
    cleaned = Outline.of(straightened)  # the pen drops lines of no length
    return cleaned.select(np.flatnonzero(abs(cleaned.areas) > SLIVER)) if cleaned else EMPTY
