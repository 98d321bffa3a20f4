"""Where FontForge keeps the glyphs of a font with one encoding."""

from __future__ import annotations

import sys
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING, Any

from hanfill_plugin.editor import glyph_name
from hanfill_plugin.fontforge.slot import chars_of

if TYPE_CHECKING:
    from collections.abc import Sequence
    from contextlib import AbstractContextManager

_UNICODE_SLOTS = {"UnicodeBmp": 0x10000, "UnicodeFull": sys.maxunicode + 1}
# In these encodings FontForge knows a slot's character, but cannot find a character's slot.
_CODECS = {
    "big5": "big5",
    "big5hkscs": "big5hkscs",
    "gb2312pk": "gb2312",
    "gbk": "gbk",
    "sjis": "sjis",
    "wansung": "euc_kr",
}


class Layout:
    def __init__(self, font: Any) -> None:
        self._font = font
        self.glyphs = [font[name] for name in font]  # `font.glyphs()` leaves out those with only a background

    def glyph_count(self) -> int:
        return sum(glyph.isWorthOutputting() for glyph in self.glyphs)

    def selection(self) -> list[str]:
        font, chars = self._font, []
        unicode_slots = _UNICODE_SLOTS.get(font.encoding, 0)
        for slot in font.selection:
            if slot < unicode_slots:
                chars.append(chr(slot))
            else:  # as a click on the slot does, this may make a glyph that is neither saved nor exported
                chars += chars_of(font.createMappedChar(slot))
        return chars

    def select(self, glyphs: Sequence[Any]) -> None:
        self._font.selection.none()
        if glyphs:
            self._font.selection.select(("more",), *glyphs)

    def obstacle(self, char: str) -> str:
        return ""

    def create(self, char: str) -> Any:
        font = self._font
        if font.encoding in _CODECS:
            with suppress(UnicodeEncodeError):
                glyph = font.createMappedChar(int.from_bytes(char.encode(_CODECS[font.encoding]), "big"))
                if glyph.unicode == ord(char):
                    return glyph
        return font.createChar(ord(char), glyph_name(char))

    def at(self, glyph: Any) -> AbstractContextManager[None]:
        """Meanwhile, the font's own attributes are those that apply to `glyph`."""
        return nullcontext()

    def at_font(self) -> AbstractContextManager[None]:
        """Meanwhile, they are the same ones, whichever part of the font the designer is looking at."""
        return nullcontext()

    def finish(self) -> None:
        pass
