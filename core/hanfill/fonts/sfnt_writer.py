"""Adding glyphs to a binary font, and leaving the rest of it alone."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from fontTools.misc.timeTools import epoch_diff
from fontTools.ttLib.tables.O_S_2f_2 import intersectUnicodeRanges

from hanfill.files import source_date, write_atomically
from hanfill.fonts import cmap
from hanfill.fonts.container import COLLECTION_SUFFIXES, Container, collected
from hanfill.fonts.record import Record, origins_of, write_records
from hanfill.fonts.sfnt_glyphs import SfntGlyphs
from hanfill.outline import Box
from hanfill.results import NewGlyph
from hanfill_plugin.marks import Mark

# The tables that new glyphs outdate, beside the outlines. No other is parsed, so every other is saved byte for byte.
_OUTDATED = ("hmtx", "vmtx", "hhea", "vhea", "maxp", "head", "cmap", "post", "OS/2", "hdmx", "LTSH", "sbix", "meta")
_BITMAPS = ("EBLC", "CBLC", "bloc")


class Pattern(NamedTuple):
    """The metrics of the drawn glyphs."""

    advance: int
    height: int = 0
    origin: int = 0  # the y that vertical text hangs a glyph from


class SfntWriter:
    def __init__(
        self,
        container: Container,
        chars: Collection[str],
        pattern: Pattern,
        drawn_names: Mapping[str, str],
        records: Mapping[str, Record],
        donor_digest: Callable[[str], str],
    ) -> None:
        self._container, self._pattern, self._donor_digest = container, pattern, donor_digest
        self._font = font = container.open()
        self._modified = source_date()
        self._added: dict[int, str] = {}
        self._records, self._changed = dict(records), False
        with container.parsing("its glyphs"):
            self._glyphs = SfntGlyphs(font, container)
            self._names = self._reusable(chars)
            unnamed = [char for char in chars if char not in self._names]
            self._names.update(zip(unnamed, list(self._glyphs.table.new_names(unnamed, drawn_names))))
        for tag in (*self._glyphs.table.tables, *_OUTDATED):
            if tag in font:
                with container.parsing(f"its {tag!r} table"):
                    font[tag].compile(font)  # so that damage shows now, and not after the long work

    def add(self, glyph: NewGlyph) -> bool:
        name = self._names[glyph.char]
        box = self._glyphs.table.put(name, glyph.outline, self._pattern.advance)
        if box is None:
            return False
        self._added[ord(glyph.char)] = name
        self._set_metrics(name, box)
        flags = tuple(finding.code for finding in glyph.findings)
        mark = Mark(self._glyphs.digest(name, glyph.char), origins_of(glyph), flags=flags)
        self._records[glyph.char] = Record(mark, {donor: self._donor_digest(donor) for donor in glyph.donors})
        self._changed = True
        return True

    def hold_back(self, glyph: NewGlyph) -> None:
        pass

    def accept(self, char: str) -> bool:
        record = self._records.get(char)
        if record is None or not record.mark.digest:
            return False
        self._records[char], self._changed = Record(Mark(origins=record.mark.origins)), True
        return True

    def save(self, path: Path) -> Mapping[str, str]:
        font, container = self._font, self._container
        # Only a supplement gets here with a collection's name and without its bytes.
        to_collect = path.suffix.lower() in COLLECTION_SUFFIXES and container.suffixes != COLLECTION_SUFFIXES
        with container.parsing("one of its tables"):
            if self._changed:
                self._update_tables()
            data = collected([font]) if to_collect else container.with_font(font) if self._changed else container.data
        write_atomically(path, data)
        return {}

    def _reusable(self, chars: Collection[str]) -> dict[str, str]:
        """The glyphs that `chars` have already, if nothing else uses them."""
        font, table = self._font, self._glyphs.table
        mapped = cmap.unicode_map(font)
        own = {char: name for char in chars if (name := mapped.get(ord(char), "")) in table}
        if any(tag in font for tag in _BITMAPS):  # a blank bitmap would hide the new outline
            own = {char: name for char, name in own.items() if char in self._records}
        if not own:
            return {}
        uses = cmap.uses(font)
        uses.update(part for name in font.getGlyphOrder() if name in table for part in table.components(name))
        return {char: name for char, name in own.items() if uses[name] == 1}

    def _set_metrics(self, name: str, box: Box) -> None:
        font, (advance, height, origin) = self._font, self._pattern
        left, bottom, right, top = map(int, box)
        font["hmtx"][name] = advance, left
        _lower(font["hhea"], minLeftSideBearing=left, minRightSideBearing=advance - right)
        _lift(font["hhea"], xMaxExtent=right, advanceWidthMax=advance)
        if "vmtx" in font:
            bearing, extent = origin - top, origin - bottom
            font["vmtx"][name] = height, bearing
            _lower(font["vhea"], minTopSideBearing=bearing, minBottomSideBearing=height - extent)
            _lift(font["vhea"], yMaxExtent=extent, advanceHeightMax=height)
            if "VORG" in self._glyphs.table.tables and "VORG" in font:
                font["VORG"][name] = origin
        _lower(font["head"], xMin=left, yMin=bottom)
        _lift(font["head"], xMax=right, yMax=top)

    def _update_tables(self) -> None:
        font, names = self._font, list(self._added.values())
        if "hdmx" in font:
            for ppem, widths in font["hdmx"].hdmx.items():
                width = min(round(self._pattern.advance * ppem / font["head"].unitsPerEm), 255)
                font["hdmx"].hdmx[ppem] = dict(widths) | dict.fromkeys(names, width)
        if "LTSH" in font:
            font["LTSH"].yPels.update(dict.fromkeys(names, 1))  # without hints, a glyph scales linearly at all sizes
        font.setGlyphOrder(list(dict.fromkeys(font.getGlyphOrder() + names)))
        cmap.extend(font, self._added)
        if "OS/2" in font:
            font["OS/2"].setUnicodeRanges(font["OS/2"].getUnicodeRanges() | intersectUnicodeRanges(self._added))
        if "DSIG" in font:
            del font["DSIG"]  # it signed other bytes
        if self._modified is not None:
            font["head"].modified = self._modified - epoch_diff
        write_records(font, self._records)


def _lower(table: object, **limits: int) -> None:
    for field, value in limits.items():
        setattr(table, field, min(getattr(table, field), value))


def _lift(table: object, **limits: int) -> None:
    for field, value in limits.items():
        setattr(table, field, max(getattr(table, field), value))
