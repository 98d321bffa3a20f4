"""Broken geometry in a finished glyph."""

import numpy as np

from hanfill.outline import Outline
from hanfill.results import Finding


def geometry_faults(outline: Outline, units_per_em: int) -> list[Finding]:
    if not outline:
        return [Finding("no-ink", "has no ink")]
    if not np.isfinite(outline.points).all():
        return [Finding("not-finite", "has coordinates that are not numbers")]
    if abs(outline.points).max() > 2 * units_per_em:
        return [Finding("too-large", "reaches far outside the em")]
    return []
