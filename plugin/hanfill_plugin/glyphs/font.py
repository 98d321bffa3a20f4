"""The selected master of a Glyphs font, by character."""

from __future__ import annotations

from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from GlyphsApp import Glyphs, GSGlyph, GSLayer

from hanfill_plugin.editor import glyph_name
from hanfill_plugin.glyphs.slot import GlyphsSlot, chars_of
from hanfill_plugin.review import conflict
from hanfill_plugin.text import tr

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

_STEERING = "org.hanfill.steering"  # of a master, since each has its own drawn glyphs; has its version inside


class GlyphsFont:
    def __init__(self, font: Any) -> None:
        self.native = font
        self.master = font.selectedFontMaster
        self.name = f"{font.familyName} {self.master.name}"
        self.units_per_em = int(font.upm)
        self.caution = ""
        if len(font.masters) > 1:
            self.caution = tr(
                "Only the master {master} will be filled. Masters filled separately do not interpolate, so a glyph "
                "that you have drawn in no master is set not to export until all its masters are compatible.",
                master=self.master.name,
            )
        self.glyphs: dict[str, Any] = {}
        self._referred_to: set[str] = set()
        for glyph in font.glyphs:
            if (layer := glyph.layers[self.master.id]) is not None:
                self._referred_to.update(component.componentName for component in layer.components or ())
            for char in chars_of(glyph):
                self.glyphs.setdefault(char, glyph)

    @property
    def steering(self) -> str:
        return str(self.master.userData[_STEERING] or "")

    @steering.setter
    def steering(self, record: str) -> None:
        if record:
            self.master.userData[_STEERING] = record
        else:
            del self.master.userData[_STEERING]

    def chars(self) -> Iterable[str]:
        return list(self.glyphs)

    def slot(self, char: str) -> GlyphsSlot:
        return GlyphsSlot(self, char)

    def glyph_count(self) -> int:
        return sum(bool(glyph.export) for glyph in self.native.glyphs)

    def selection(self) -> Sequence[str]:
        glyphs = [layer.parent for layer in self.native.selectedLayers or ()]
        return [char for glyph in glyphs if glyph is not None for char in chars_of(glyph)]  # a line break has none

    def select(self, chars: Sequence[str], proof: bool = False) -> None:
        glyphs = [self.glyphs[char] for char in chars if char in self.glyphs]
        self.native.selection = glyphs
        if proof and glyphs:
            self.native.newTab([glyph.layers[self.master.id] for glyph in glyphs])

    def is_open(self) -> bool:
        return self.native in Glyphs.fonts

    @contextmanager
    def working(self) -> Iterator[None]:
        self.native.disableUpdateInterface()
        try:
            yield
        finally:
            self.native.enableUpdateInterface()

    def obstacle(self, char: str) -> str:
        if (glyph := self.glyphs.get(char)) is not None:
            return conflict(char, chars_of(glyph), glyph.name in self._referred_to)
        if self.native.glyphs[glyph_name(char)] is not None:
            return tr("a glyph of its name exists, but lacks its code point")
        return ""

    def create(self, char: str) -> Any:
        glyph = self.glyphs[char] = GSGlyph(glyph_name(char))
        glyph.unicode = f"{ord(char):04X}"
        self.native.glyphs.append(glyph)
        for master in self.native.masters:
            if glyph.layers[master.id] is None:
                layer = GSLayer()
                layer.layerId = layer.associatedMasterId = master.id
                glyph.layers[master.id] = layer
        return glyph

    def delete(self, char: str) -> None:
        del self.native.glyphs[self.glyphs.pop(char).name]
