"""Where FontForge keeps the glyphs of a CID-keyed font.

It shows one subfont at a time, and each has a length of its own. When a script chooses another subfont, the view
takes that one's length only if it is longer than the last one; otherwise the window would read past its end.
"""

from __future__ import annotations

from collections import Counter
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from hanfill_plugin.editor import glyph_name
from hanfill_plugin.errors import PluginError
from hanfill_plugin.fontforge.layout import Layout
from hanfill_plugin.fontforge.slot import chars_of
from hanfill_plugin.text import tr

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from contextlib import AbstractContextManager

_UNIFIED_IDEOGRAPHS = range(0x4E00, 0xA000)


class CidLayout(Layout):
    def __init__(self, font: Any) -> None:
        self._font = font
        compacted = PluginError(tr("Turn off Encoding > Compact first: a CID-keyed font must show all its slots."))
        if any(font[name].encoding != font[name].originalgid for name in font):
            raise compacted
        self._wanted: int = font.cidsubfont
        self._selected = list(font.selection)
        self.glyphs = []
        self._subfont_of: dict[int, int] = {}  # by CID
        last_cids = []
        for subfont in range(font.cidsubfontcnt):
            font.cidsubfont = subfont
            glyphs = [font[name] for name in font]
            self.glyphs += glyphs
            self._subfont_of.update((glyph.originalgid, subfont) for glyph in glyphs)
            last_cids.append(max((glyph.originalgid for glyph in glyphs), default=-1))
        self._shortest = last_cids.index(min(last_cids))
        self._length = self._longest = -1
        font.cidsubfont = self._shortest
        for subfont in [last_cids.index(max(last_cids)), *range(font.cidsubfontcnt)]:  # empty slots at the end count
            font.cidsubfont = subfont
            if len(font) > self._length:
                self._length, self._longest = len(font), subfont
        self._han = self._holder(glyph for glyph in self.glyphs if glyph.unicode in _UNIFIED_IDEOGRAPHS)
        self._show(self._wanted)
        if max(last_cids) >= self._length:
            raise compacted

    def glyph_count(self) -> int:
        return self._length if self._font.cidordering == "Identity" else 0  # an ordering has room for all its CIDs

    def selection(self) -> list[str]:
        by_cid = {glyph.originalgid: glyph for glyph in self.glyphs}
        chars = []
        for cid in self._selected:
            if cid in by_cid:
                chars += chars_of(by_cid[cid])
            elif self._font.cidordering != "Identity" and cid < len(self._font):
                probe = self._font.createMappedChar(cid)  # only a glyph can tell what the cidmap says
                chars += chars_of(probe)[:1]
                self._font.removeGlyph(probe)
        return chars

    def select(self, glyphs: Sequence[Any]) -> None:
        self._selected, self._wanted = [glyph.originalgid for glyph in glyphs], self._holder(glyphs)

    def obstacle(self, char: str) -> str:
        font = self._font
        if font.cidordering != "Identity":
            cid = font.findEncodingSlot(ord(char))
            if cid < 0 or cid in self._subfont_of:
                return tr("FontForge has no cidmap that gives it a free CID in {ordering}", ordering=font.cidordering)
        return ""

    def create(self, char: str) -> Any:
        font = self._font
        if self._longest != self._han:  # one slot past the end of the longest, and it is the longest itself
            font.cidsubfont = self._longest
            font.cidsubfont = self._longest = self._han
            font.removeGlyph(font.createMappedChar(len(font)))
        elif font.cidsubfont != self._han:
            font.cidsubfont = self._han
        if font.cidordering == "Identity":
            assert len(font) >= self._length  # so the next slot is free in every subfont
            glyph = font.createMappedChar(len(font))
            glyph.glyphname, glyph.unicode = glyph_name(char), ord(char)
        else:
            glyph = font.createChar(ord(char))
        self._length = len(font)
        self._subfont_of[glyph.originalgid] = self._han
        return glyph

    def at(self, glyph: Any) -> AbstractContextManager[None]:
        return self._in_subfont(self._subfont_of[glyph.originalgid])

    def at_font(self) -> AbstractContextManager[None]:
        return self._in_subfont(0)

    @contextmanager
    def _in_subfont(self, subfont: int) -> Iterator[None]:
        shown = self._font.cidsubfont
        if subfont == shown:
            yield
            return
        self._font.cidsubfont = subfont
        try:
            yield
        finally:
            self._show(shown)

    def finish(self) -> None:
        self._show(self._wanted)
        super().select([cid for cid in self._selected if cid < len(self._font)])

    def _holder(self, glyphs: Iterable[Any]) -> int:
        """The subfont that has most of `glyphs`."""
        counts = Counter(self._subfont_of[glyph.originalgid] for glyph in glyphs)
        return max(counts, key=counts.__getitem__, default=self._wanted)

    def _show(self, wanted: int) -> None:
        """Show `wanted`, or the next best subfont if the view cannot be given its length."""
        font = self._font
        for subfont in wanted, self._han, self._longest:
            for step in self._longest, self._shortest, subfont:
                font.cidsubfont = step
            if len(font) < self._length:
                return
            # The view is as long as the longest. So is this subfont, unless going there resets the selection.
            font.selection.select(0)
            font.cidsubfont = self._longest
            if list(font.selection):
                font.cidsubfont = subfont
                return
