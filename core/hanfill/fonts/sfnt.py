"""Reading binary fonts, with TrueType or CFF outlines."""

import threading
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from fontTools.ttLib import TTFont

from hanfill.charsets import is_han
from hanfill.errors import InputError
from hanfill.fonts.base import Writer
from hanfill.fonts.cmap import unicode_map
from hanfill.fonts.container import Container
from hanfill.fonts.packed import header
from hanfill.fonts.truetype import TrueTypeWriter
from hanfill.outline import Outline

_UNITS_PER_EM = range(16, 16385)  # what OpenType allows
_SHORT_GLYPH = 24  # bytes; a glyph no longer than this may be only a width or a stray point


class SfntFont:
    def __init__(self, path: Path, font_number: int = 0) -> None:
        self._container = Container.read(path, font_number)
        self.suffixes = self._container.suffixes
        font = self._container.open()
        if not any(tag in font for tag in ("glyf", "CFF ", "CFF2")):
            raise InputError(f"{path} has no outlines")
        for tag in ("head", "maxp", "cmap", "hhea", "hmtx"):
            if tag not in font:
                raise InputError(f"{path} is damaged: it has no {tag!r} table")
            with self._container.parsing(f"its {tag!r} table"):
                font.get(tag)
        if not any(subtable.isUnicode() for subtable in font["cmap"].tables):
            raise InputError(f"{path} has no Unicode character map; re-encode it as Unicode in a font editor")
        self.units_per_em: int = font["head"].unitsPerEm
        if self.units_per_em not in _UNITS_PER_EM:
            raise InputError(f"{path} is damaged: it claims {self.units_per_em} units per em")
        with self._container.parsing("its glyphs"):
            self.drawn = DrawnGlyphs(font, self._container)

    def writer(self, missing: Collection[str]) -> Writer:
        return TrueTypeWriter(self._container, self.drawn.glyph_names, missing)


class DrawnGlyphs(Mapping[str, Outline]):
    """The Han characters that have ink, in code point order. An outline is parsed when it is first asked for."""

    def __init__(self, font: TTFont, container: Container) -> None:
        self._container = container
        self._glyph_set = font.getGlyphSet(preferCFF=font.sfntVersion == "OTTO")
        self._outlines: dict[str, Outline] = {}
        self._lock = threading.Lock()  # fontTools unpacks glyphs in place
        han = {chr(code): name for code, name in sorted(unicode_map(font).items()) if is_han(chr(code))}
        inked = {name for name in dict.fromkeys(han.values()) if self._plainly_inked(name)}
        self.glyph_names = {char: name for char, name in han.items() if name in inked or self._outline(name, char)}

    def __getitem__(self, char: str) -> Outline:
        return self._outline(self.glyph_names[char], char)

    def __contains__(self, char: object) -> bool:
        return char in self.glyph_names

    def __iter__(self) -> Iterator[str]:
        return iter(self.glyph_names)

    def __len__(self) -> int:
        return len(self.glyph_names)

    def _outline(self, name: str, char: str) -> Outline:
        if name not in self._outlines:
            with self._lock, self._container.parsing(f"the glyph of {char} U+{ord(char):04X}"):
                if name not in self._outlines:
                    self._outlines[name] = Outline.of(self._glyph_set[name], self._glyph_set)
        return self._outlines[name]

    def _plainly_inked(self, name: str) -> bool:
        """Whether the packed glyph shows that it has ink. Parsing all of a large font takes many seconds."""
        if name not in self._glyph_set:
            return False
        if not hasattr(self._glyph_set, "glyfTable"):
            return len(self._glyph_set.charStrings[name].bytecode) > _SHORT_GLYPH
        data = getattr(self._glyph_set.glyfTable.glyphs[name], "data", b"")
        if len(data) <= _SHORT_GLYPH:
            return False
        glyph = header(data)
        return glyph.points > 3 * glyph.contours > 0 and glyph.left < glyph.right and glyph.bottom < glyph.top
