"""The plugin's own adapter for the Glyphs app, run on glyphsLib's objects."""

import importlib.util
import sys
from functools import partial
from pathlib import Path
from typing import Any

from fontTools.pens.filterPen import DecomposingFilterPointPen
from glyphsLib import classes

import hanfill_plugin
from hanfill_plugin.editor import glyph_name
from hanfill_plugin.marks import our_lines
from hanfill_plugin.review import conflict


def _adapter() -> Any:
    """Loaded by its path, since its package needs the app. The few names that it takes from the app, glyphsLib has."""
    spec = importlib.util.spec_from_file_location("slot", Path(hanfill_plugin.__file__).parent / "glyphs" / "slot.py")
    assert spec and spec.loader
    module, app = importlib.util.module_from_spec(spec), sys.modules.setdefault("GlyphsApp", classes)
    try:
        spec.loader.exec_module(module)
    finally:
        if app is classes:
            del sys.modules["GlyphsApp"]
    return module


_ADAPTER = _adapter()


class GlyphsLibFont:
    """One master of a glyphsLib font, by character."""

    def __init__(self, native: Any, master: Any) -> None:
        self.native, self.master = native, master
        self.glyphs: dict[str, Any] = {}
        self.edited: set[str] = set()
        self.layers = {glyph.name: layer for glyph in native.glyphs if (layer := glyph.layers[master.id]) is not None}
        self._referred_to = {part.name for layer in self.layers.values() for part in layer.components}
        for glyph in sorted(native.glyphs, key=lambda glyph: not glyph.export):
            self._add_calls_of_the_app(glyph)
            for char in _ADAPTER.chars_of(glyph):
                self.glyphs.setdefault(char, glyph)

    def slot(self, char: str) -> Any:
        return _ADAPTER.GlyphsSlot(self, char)

    def notes(self, char: str) -> list[str]:
        prefix = f"({self.master.name}) " if len(self.native.masters) > 1 else ""
        return [line[len(prefix) :] for line in our_lines(self.glyphs[char].note or "") if line.startswith(prefix)]

    def obstacle(self, char: str) -> str:
        if (glyph := self.glyphs.get(char)) is None:
            taken = glyph_name(char) in self.native.glyphs
            return "a glyph of its name exists, but lacks its code point" if taken else ""
        if glyph.layers[self.master.id] is None:
            return "its glyph has no layer for this master"
        return conflict(char, _ADAPTER.chars_of(glyph), glyph.name in self._referred_to)

    def create(self, char: str) -> Any:
        glyph = self.glyphs[char] = classes.GSGlyph(glyph_name(char))
        glyph.unicode = f"{ord(char):04X}"
        self.native.glyphs.append(glyph)
        for master in self.native.masters:
            layer = classes.GSLayer()
            layer.layerId = layer.associatedMasterId = master.id
            glyph.layers.append(layer)
        self._add_calls_of_the_app(glyph)
        return glyph

    def _add_calls_of_the_app(self, glyph: Any) -> None:
        glyph.beginUndo, glyph.endUndo = partial(self.edited.add, glyph.name), lambda: None
        for layer in glyph.layers.values():
            layer.colorObject, layer.copyDecomposedLayer = None, partial(self._decomposed, layer)

    def _decomposed(self, layer: Any) -> Any:
        flat = classes.GSLayer()
        layers = self.layers if layer.layerId == self.master.id else {}  # the others matter only for compatibility
        layer.drawPoints(DecomposingFilterPointPen(flat.getPointPen(), layers, True, reverseFlipped=True))
        return flat
