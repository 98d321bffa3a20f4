"""The Han glyphs of a binary font, whichever kind of outline it has."""

import threading
from collections.abc import Callable, Collection, Iterator, Mapping

from fontTools.ttLib import TTFont

from hanfill.fonts.cff import CffGlyphs
from hanfill.fonts.container import Container
from hanfill.fonts.limits import glyph_of
from hanfill.fonts.truetype import TrueTypeGlyphs
from hanfill.outline import Outline
from hanfill_plugin.drawing import Drawing
from hanfill_plugin.messages import ON_CURVE


class SfntGlyphs:
    def __init__(self, font: TTFont, container: Container) -> None:
        is_truetype = "glyf" in font and not ("CFF " in font and font.sfntVersion == "OTTO")
        self.table = (TrueTypeGlyphs if is_truetype else CffGlyphs)(font, container.path)
        self._font, self._container = font, container
        self._outlines: dict[str, Outline] = {}
        self._lock = threading.Lock()  # fontTools unpacks glyphs in place

    def outline(self, name: str, char: str) -> Outline:
        """Parsed when it is first asked for, since parsing all of a large font takes many seconds."""
        if name not in self._outlines:
            with self._lock, self._container.parsing(glyph_of(char)):
                if name not in self._outlines:
                    self._outlines[name] = self.table.outline(name, char)
        return self._outlines[name]

    def digest(self, name: str, char: str) -> str:
        """As in the editor, a moved point or another advance is an edit. Hints, names and the glyph order are not."""
        with self._lock, self._container.parsing(glyph_of(char)):
            points = self.table.stored_points(name) or self.table.outline(name, char).points.round(2).tolist()
            return Drawing([[(x, y, ON_CURVE) for x, y in points]], str(self._font["hmtx"][name][0])).digest()


class LazyOutlines(Mapping[str, Outline]):
    def __init__(self, chars: Collection[str], outline: Callable[[str], Outline]) -> None:
        self._chars, self._outline = dict.fromkeys(chars), outline

    def __getitem__(self, char: str) -> Outline:
        if char not in self._chars:
            raise KeyError(char)
        return self._outline(char)

    def __contains__(self, char: object) -> bool:
        return char in self._chars

    def __iter__(self) -> Iterator[str]:
        return iter(self._chars)

    def __len__(self) -> int:
        return len(self._chars)
