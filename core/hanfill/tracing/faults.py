"""Broken geometry in a finished glyph."""

import numpy as np

from hanfill.outline import Outline
from hanfill.results import Finding
from hanfill.tracing.winding import Flattened

_MAX_POINTS = 5000  # handles included; a rough brush glyph has under 1,500
_MAX_REACH = 2.0  # ems from the origin
_MIN_SIZE = 0.1  # ems, of the longer side
_UNSEEN = 0.004  # ems: the side of a square of misfilled ink too small to matter


def geometry_faults(outline: Outline, units_per_em: int) -> list[Finding]:
    """What is wrong with an outline in font units, whose outer contours should run counter-clockwise."""
    if not outline:
        return [Finding("no-ink", "has no ink")]
    if not np.isfinite(outline.points).all():
        return [Finding("not-finite", "has coordinates that are not numbers")]
    left, bottom, right, top = box = outline.box
    if max(map(abs, box)) > _MAX_REACH * units_per_em:
        return [Finding("too-large", "reaches far outside the em", box=box)]
    if max(right - left, top - bottom) < _MIN_SIZE * units_per_em:
        return [Finding("too-small", "is only a speck", box=box)]
    if len(outline.points) > _MAX_POINTS:
        return [Finding("too-many-points", f"has {len(outline.points):,} points, too many to edit", 0.5)]
    flat = Flattened(outline)
    unseen = (_UNSEEN * units_per_em) ** 2
    doubled, backwards = flat.misfilled_areas()
    findings = []
    if doubled > unseen or (backwards > unseen and not flat.is_simple):
        findings.append(Finding("overlap", "has contours that overlap or cross themselves", 0.5))
    if backwards > unseen:
        findings.append(Finding("wrong-direction", "has a contour that runs the wrong way", 0.5))
    if not findings and flat.areas.sum() <= unseen:
        findings.append(Finding("no-ink", "has no ink"))
    return findings
