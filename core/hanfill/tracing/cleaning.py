"""The last step for every new glyph."""

import pathops

from hanfill.outline import Outline


def finish(outline: Outline, units_per_em: int) -> Outline:
    """The same ink without overlaps or slivers."""
    try:
        outline = outline.merged()
    except pathops.PathOpsError:
        return outline
    return outline.select((abs(outline.areas) > (units_per_em / 100) ** 2).nonzero()[0]) if outline else outline
