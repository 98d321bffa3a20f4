"""A FontForge font, by character."""

from __future__ import annotations

from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import fontforge

from hanfill_plugin.editor import glyph_name
from hanfill_plugin.errors import PluginError
from hanfill_plugin.fontforge import native
from hanfill_plugin.fontforge.cid import CidLayout
from hanfill_plugin.fontforge.layout import Layout
from hanfill_plugin.fontforge.slot import FontForgeSlot, chars_of
from hanfill_plugin.marks import our_lines, with_our_lines
from hanfill_plugin.review import conflict
from hanfill_plugin.text import tr

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence


class FontForgeFont:
    caution = ""

    def __init__(self, font: Any, current_glyph: Any = None) -> None:
        if font.multilayer or font.strokedfont:
            raise PluginError(tr("hanfill works on outline fonts, not on Type 3 or stroked ones."))
        self.native = font
        self.name = font.cidfontname if font.is_cid else font.fontname
        self.units_per_em = font.em
        self.layout = CidLayout(font) if font.is_cid else Layout(font)
        self._current_glyph = current_glyph
        # An integer subscript is a place in the encoding, and many a character is only a glyph's alternate code point.
        self.glyphs: dict[str, Any] = {}
        self._referred_to: set[str] = set()
        for glyph in self.layout.glyphs:
            self._referred_to.update(reference[0] for reference in glyph.references)
            for char in chars_of(glyph):
                if char not in self.glyphs or (glyph.isWorthOutputting() and not self.slot(char).ink()):
                    self.glyphs[char] = glyph

    @property
    def steering(self) -> str:
        """In the font's comment, since a file that has `persistent` data crashes FontForge's Python module."""
        with self.layout.at_font():
            return "".join(our_lines(self.native.comment or "")[:1])

    @steering.setter
    def steering(self, record: str) -> None:
        with self.layout.at_font():
            self.native.comment = with_our_lines(self.native.comment or "", [record] if record else [])
            self.native.changed = True

    def chars(self) -> Iterable[str]:
        return list(self.glyphs)

    def slot(self, char: str) -> FontForgeSlot:
        return FontForgeSlot(self, char)

    def glyph_count(self) -> int:
        return self.layout.glyph_count()

    def selection(self) -> Sequence[str]:
        return chars_of(self._current_glyph) if self._current_glyph else self.layout.selection()

    def select(self, chars: Sequence[str], proof: bool = False) -> None:
        self.layout.select([self.glyphs[char] for char in chars])

    def is_open(self) -> bool:
        return self.native in fontforge.fonts()

    @contextmanager
    def working(self) -> Iterator[None]:
        try:
            yield
        finally:
            if self.is_open():
                self.layout.finish()
                native.show_selection(self.native)

    def obstacle(self, char: str) -> str:
        if glyph := self.glyphs.get(char):
            return conflict(char, chars_of(glyph), glyph.glyphname in self._referred_to)
        name = glyph_name(char)
        if name in self.native and self.native[name].unicode != ord(char):  # FontForge would hand us that glyph
            return tr("a glyph of its name exists, but lacks its code point")
        return self.layout.obstacle(char)

    def glyph_to_edit(self, char: str) -> Any:
        if char not in self.glyphs:
            self.glyphs[char] = self.layout.create(char)
        return self.glyphs[char]
