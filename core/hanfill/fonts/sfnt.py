"""Reading binary fonts, with TrueType or CFF outlines."""

import sys
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from pathlib import Path
from statistics import median_low

from hanfill.charsets import is_han
from hanfill.errors import InputError
from hanfill.fonts import cmap, limits
from hanfill.fonts.base import Writer
from hanfill.fonts.container import COLLECTION_SUFFIXES, Container
from hanfill.fonts.record import read_records
from hanfill.fonts.sfnt_glyphs import LazyOutlines, SfntGlyphs
from hanfill.fonts.sfnt_writer import Pattern, SfntWriter
from hanfill.fonts.supplement import blank_like
from hanfill.outline import Outline

_ORIGIN_SAMPLE = 101  # glyphs; CFF ones must be parsed to tell their vertical origin


class SfntFont:
    caution = ""
    unfinished: Mapping[str, str] = {}

    def __init__(self, path: Path, font_number: int = 0) -> None:
        self._container = container = Container.read(path, font_number)
        self._font = font = container.open()
        if not any(tag in font for tag in ("glyf", "CFF ", "CFF2")):
            raise InputError(f"{path} has no outlines")
        for tag in ("head", "maxp", "cmap", "hhea", "hmtx"):
            if tag not in font:
                raise InputError(f"{path} is damaged: it has no {tag!r} table")
        with container.parsing("its 'cmap' table"):
            cmap.check_extent(font.reader["cmap"])  # first, since glyph names may be made from it
        for tag in ("head", "maxp", "cmap", "hhea", "hmtx"):
            with container.parsing(f"its {tag!r} table"):
                font.get(tag)
        if not any(subtable.isUnicode() for subtable in font["cmap"].tables):
            raise InputError(f"{path} has no Unicode character map; re-encode it as Unicode in a font editor")
        self.units_per_em = limits.check_em(path, font["head"].unitsPerEm)
        with container.parsing("its record of generated glyphs"):
            self._records = read_records(font)
        with container.parsing("its glyphs"):
            self._glyphs = SfntGlyphs(font, container)
            self._sequences = cmap.sequences(font)
            self._names = self._inked_names()
        self.digest = cache(self._digest)
        self.unreviewed = {
            char: record
            for char, record in sorted(self._records.items())
            if char in self._names and record.mark.digest and record.mark.digest == self.digest(char)
        }
        generated = {self._names[char] for char in self.unreviewed}
        self._drawn_names = {
            char: name for char, name in self._names.items() if not (generated and self._shows(name, generated))
        }
        with container.parsing("its metrics"):
            self.advance = _typical(font["hmtx"][name][0] for name in self._drawn_names.values())
        self.inked = LazyOutlines(self._names, self._outline)
        self.drawn = LazyOutlines(self._drawn_names, self._outline)

    def suffixes(self, supplement: bool = False) -> tuple[str, ...]:
        own = self._container.suffixes
        if supplement and own == COLLECTION_SUFFIXES:
            return ".ttf" if "glyf" in self._font else ".otf", *own
        return own

    def has_sequence(self, sequence: str) -> bool:
        if sequence not in self._sequences:
            return False
        name = self._sequences[sequence]
        if name is None:  # the font says that its own glyph has that form, which a generated one need not have
            return sequence[0] in self.drawn
        return name in self._glyphs.table and bool(self._glyphs.outline(name, sequence[0]))

    def writer(self, chars: Collection[str], supplement: bool = False) -> Writer:
        path = self._container.path
        if "fvar" in self._font or "CFF2" in self._font:
            kind = "is a variable font, and new glyphs would not vary" if "fvar" in self._font else "has CFF2 outlines"
            flag = " --downgrade-cff2" * ("CFF2" in self._font)
            raise InputError(
                f"{path} {kind}; make a static instance with `fonttools varLib.instancer{flag}` and fill that, "
                "or fill its source"
            )
        if "vmtx" in self._font and "vhea" not in self._font:
            raise InputError(f"{path} is damaged: it has a 'vmtx' table but no 'vhea'")
        with self._container.parsing("its metrics"):
            pattern = self._pattern()
        if not supplement:
            return SfntWriter(self._container, chars, pattern, self._drawn_names, self._records, self.digest)
        with self._container.parsing("its names and metrics"):
            blank = Container(path, blank_like(self._container.open(), pattern), 0)
        return SfntWriter(blank, chars, pattern, self._drawn_names, {}, self.digest)

    def _inked_names(self) -> dict[str, str]:
        table, mapped = self._glyphs.table, sorted(cmap.unicode_map(self._font).items())
        han = {chr(code): name for code, name in mapped if code <= sys.maxunicode and is_han(chr(code))}
        han = {char: name for char, name in han.items() if name in table}
        suspects = table.suspects(han)
        return {char: name for char, name in han.items() if name not in suspects or self._glyphs.outline(name, char)}

    def _outline(self, char: str) -> Outline:
        return self._glyphs.outline(self._names[char], char)

    def _digest(self, char: str) -> str:
        return self._glyphs.digest(self._names[char], char)

    def _shows(self, name: str, generated: set[str]) -> bool:
        return name in generated or any(self._shows(part, generated) for part in self._glyphs.table.components(name))

    def _pattern(self) -> Pattern:
        font, names = self._font, self._drawn_names
        if "vmtx" not in font:
            return Pattern(self.advance)
        sample = list(names.items())[:: len(names) // _ORIGIN_SAMPLE + 1]
        if "VORG" in font and "glyf" not in font:
            origin = _typical(font["VORG"][name] for _, name in sample)
        else:
            origin = _typical(font["vmtx"][name][1] + self._glyphs.table.top(name, char) for char, name in sample)
        return Pattern(self.advance, _typical(font["vmtx"][name][0] for name in names.values()), origin)


def _typical(values: Iterable[float]) -> int:
    """The value that most glyphs share, or a middling one in a proportional font."""
    return round(median_low(list(values) or [0]))
