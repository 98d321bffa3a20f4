"""Reading and extending the character maps of an sfnt font."""

import struct
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise

from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable

_FULL, _LAST_RESORT, _VARIATION_SEQUENCES = 12, 13, 14  # subtable formats
_TWO_BYTE_FORMATS = (2, 4, 6)
_UNICODE, _WINDOWS = 0, 3  # platforms
_LAST_BMP = 0xFFFF
_MOST_MAPPED, _MOST_SUBTABLES = 2 * 0x110000 + 4 * 0x10000, 64
_BRIDGE = 4  # a segment of format 4 costs as many bytes as four characters do
_WINDOWS_CODECS = {2: "cp932", 3: "gbk", 4: "cp950", 5: "cp949", 6: "johab"}  # supersets of those that fontTools names


def unicode_map(font: TTFont) -> dict[int, str]:
    """Code point to glyph name, over all Unicode subtables. Where they disagree, the one that renderers prefer wins."""
    merged: dict[int, str] = {}
    for subtable in sorted(_unicode_subtables(font), key=lambda table: (table.format == _FULL, table.platformID)):
        merged.update(subtable.cmap)
    return merged


def check_extent(table: bytes) -> None:
    """Raise ValueError if a raw table's ranges are absurd. fontTools would spell them all out, and never finish."""
    count = int.from_bytes(table[2:4])
    offsets = {offset for _, _, offset in struct.iter_unpack(">HHL", table[4 : 4 + 8 * count])}
    extent = count
    for offset in offsets:
        kind = int.from_bytes(table[offset : offset + 2])
        if kind in (_FULL, _LAST_RESORT):
            groups = int.from_bytes(table[offset + 12 : offset + 16])
            ranges = struct.iter_unpack(">3L", table[offset + 16 : offset + 16 + 12 * groups])
            extent += sum(max(last - first + 1, 0) for first, last, _ in ranges)
        elif kind == 4 and (segments := int.from_bytes(table[offset + 6 : offset + 8]) // 2):
            words = struct.unpack_from(f">{2 * segments + 1}H", table, offset + 14)
            extent += sum(max(last - first + 1, 0) for last, first in zip(words, words[segments + 1 :]))
        if extent > _MOST_MAPPED or count > _MOST_SUBTABLES:
            raise ValueError("it maps more characters than Unicode has")


def sequences(font: TTFont) -> dict[str, str | None]:
    """Each variation sequence's glyph, or None where that is the glyph of its base character."""
    return {
        chr(base) + chr(selector): name
        for subtable in font["cmap"].tables
        if subtable.format == _VARIATION_SEQUENCES
        for selector, bases in subtable.uvsDict.items()
        for base, name in bases
    }


def uses(font: TTFont) -> Counter[str]:
    """How many characters and variation sequences lead to each glyph."""
    pairs = {pair for subtable in _unicode_subtables(font) for pair in subtable.cmap.items()}
    return Counter(name for _, name in (*pairs, *sequences(font).items()) if name)


def extend(font: TTFont, additions: Mapping[int, str]) -> None:
    """Map code points to glyph names in every subtable that can hold them, adding a full one if none can."""
    everything = unicode_map(font) | dict(additions)
    within_bmp = {code: name for code, name in additions.items() if code <= _LAST_BMP}
    unicode_subtables = _unicode_subtables(font)
    all_held = len(within_bmp) == len(additions)
    for subtable in font["cmap"].tables:
        if subtable.format == _FULL and subtable.isUnicode():
            subtable.cmap = subtable.cmap | dict(additions)
        elif subtable.format in _TWO_BYTE_FORMATS and subtable.isUnicode():
            all_held &= _extend_if_room(font, subtable, within_bmp)
        elif subtable.format in _TWO_BYTE_FORMATS and max(subtable.cmap, default=0) > 0xFF:
            _extend_if_room(font, subtable, _legacy(subtable, additions))
    if not all_held and not any(subtable.format == _FULL for subtable in unicode_subtables):
        platforms = {_WINDOWS} | {subtable.platformID for subtable in unicode_subtables}
        for platform, encoding in (_UNICODE, 4), (_WINDOWS, 10):
            if platform in platforms and not font["cmap"].getcmap(platform, encoding):
                full = CmapSubtable.newSubtable(_FULL)
                full.platformID, full.platEncID, full.language, full.cmap = platform, encoding, 0, everything
                font["cmap"].tables.append(full)


def _unicode_subtables(font: TTFont) -> list[CmapSubtable]:
    return [
        subtable
        for subtable in font["cmap"].tables
        if subtable.isUnicode() and subtable.format not in (_LAST_RESORT, _VARIATION_SEQUENCES)
    ]


def _legacy(subtable: CmapSubtable, additions: Mapping[int, str]) -> dict[int, str]:
    """Those of `additions` that a Shift JIS, GBK, Big5 or Korean subtable has codes for, by those codes."""
    codec = _WINDOWS_CODECS.get(subtable.platEncID) if subtable.platformID == _WINDOWS else subtable.getEncoding()
    if codec is None:
        return {}
    encoded = ((chr(code).encode(codec, "ignore"), name) for code, name in additions.items())
    return {int.from_bytes(code): name for code, name in encoded if len(code) == 2}


def _extend_if_room(font: TTFont, subtable: CmapSubtable, additions: Mapping[int, str]) -> bool:
    """Extend a subtable that is limited to 64 KB, or leave it as it was and return False."""
    before = subtable.cmap  # may be shared with other subtables, so it is replaced and not changed
    extended = before | dict(additions)
    # Scattered characters, as in Big5, fit only when short gaps are spelled out as missing glyphs.
    gaps = (range(low + 1, high) for low, high in pairwise(sorted(extended)) if high - low <= _BRIDGE)
    bridges = dict.fromkeys((code for gap in gaps for code in gap), font.getGlyphName(0))
    for subtable.cmap in extended, extended | bridges:
        with suppress(struct.error, OverflowError):
            subtable.compile(font)
            return True
    subtable.cmap = before
    return False
