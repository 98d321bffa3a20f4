"""The glyphs of a font with TrueType outlines."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, count
from pathlib import Path

from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._g_l_y_f import Glyph

from hanfill.fonts import limits
from hanfill.fonts.packed import header
from hanfill.fonts.quadratic import truetype_glyph
from hanfill.outline import Box, Outline, Point
from hanfill_plugin.editor import MOST_GLYPHS, glyph_name

_SHORT_GLYPH = 24  # bytes; a glyph no longer than this may be only a width or a stray point


class TrueTypeGlyphs:
    tables = ("glyf", "loca")

    def __init__(self, font: TTFont, path: Path) -> None:
        self._font, self._path = font, path
        # fontTools unpacks a glyph in place, and would then save it as other bytes.
        self._packed: dict[str, bytes] = {name: getattr(it, "data", b"") for name, it in font["glyf"].glyphs.items()}
        self._last_put: dict[str, list[Point]] = {}  # its digest is wanted next, and unpacking is slow

    def __contains__(self, name: str) -> bool:
        return name in self._packed

    def suspects(self, han: Mapping[str, str]) -> set[str]:
        """The glyphs that must be parsed to tell if they have ink. Raises InputError for one that is past a limit."""
        limits.check_references(self._path, han.items(), self._content)
        return {name for name in han.values() if not self._plainly_inked(self._packed[name])}

    def outline(self, name: str, char: str) -> Outline:
        glyph_set = self._font.getGlyphSet(preferCFF=False)
        return Outline.of(glyph_set[name], glyph_set)

    def stored_points(self, name: str) -> list[Point] | None:
        """None for a glyph that must be drawn to tell."""
        if name in self._last_put:
            return self._last_put[name]
        glyph = Glyph(self._packed[name])
        glyph.expand(self._font["glyf"])
        if glyph.numberOfContours <= 0:
            return None
        flat = glyph.coordinates.array
        return list(zip(flat[::2], flat[1::2]))

    def components(self, name: str) -> list[str]:
        data = self._packed[name]
        return Glyph(data).getComponentNames(self._font["glyf"]) if data[:1] >= b"\x80" else []

    def top(self, name: str, char: str) -> float:
        return header(self._packed[name]).top

    def new_names(self, chars: Collection[str], drawn_names: Mapping[str, str]) -> Iterator[str]:
        return unused_names(self._font, self._path, chars, drawn_names, MOST_GLYPHS)

    def put(self, name: str, outline: Outline, advance: int) -> Box | None:
        """Returns the glyph's bounds, or None if nothing is left of it."""
        if not (converted := truetype_glyph(outline, self._font["head"].unitsPerEm)):
            return None
        data, points = converted
        self._last_put = {name: list(map(tuple, points.tolist()))}
        self._packed[name], self._font["glyf"].glyphs[name] = data, Glyph(data)
        made, maxp = header(data), self._font["maxp"]
        maxp.maxPoints, maxp.maxContours = max(maxp.maxPoints, made.points), max(maxp.maxContours, made.contours)
        return made.left, made.bottom, made.right, made.top

    def _content(self, name: str) -> tuple[int, list[str]]:
        data = self._packed[name]
        return header(data).points if data else 0, self.components(name)

    @staticmethod
    def _plainly_inked(data: bytes) -> bool:
        if len(data) <= _SHORT_GLYPH:
            return False
        glyph = header(data)
        return glyph.points > 3 * glyph.contours > 0 and glyph.left < glyph.right and glyph.bottom < glyph.top


def unused_names(
    font: TTFont, path: Path, chars: Collection[str], drawn_names: Mapping[str, str], most: int
) -> Iterator[str]:
    """A name for each of `chars`, in the manner of the drawn glyphs."""
    taken = set(font.getGlyphOrder())
    limits.check_room(path, len(taken) + len(chars), most)
    short = 2 * sum(name == f"u{ord(char):X}" for char, name in drawn_names.items() if char <= "\uffff")
    stems: Iterable[str] = (f"u{ord(char):X}" if short > len(drawn_names) else glyph_name(char) for char in chars)
    for stem in stems:
        yield next(name for name in chain([stem], (f"{stem}.{number}" for number in count(1))) if name not in taken)
