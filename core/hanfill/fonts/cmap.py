"""Reading and extending the character maps of an sfnt font."""

from typing import Any

from fontTools.ttLib import TTFont

_LAST_RESORT, _VARIATION_SEQUENCES = 13, 14


def unicode_map(font: TTFont) -> dict[int, str]:
    """Code point to glyph name, over all Unicode subtables. Where they disagree, the one that renderers prefer wins."""
    merged: dict[int, str] = {}
    for subtable in sorted(_unicode_subtables(font), key=lambda table: (table.format == 12, table.platformID)):
        merged.update(subtable.cmap)
    return merged


def _unicode_subtables(font: TTFont) -> list[Any]:
    return [
        subtable
        for subtable in font["cmap"].tables
        if subtable.isUnicode() and subtable.format not in (_LAST_RESORT, _VARIATION_SEQUENCES)
    ]
