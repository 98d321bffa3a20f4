"""The glyphs of a font with CFF outlines, keyed by name or by CID."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from fontTools.misc.psCharStrings import T2OutlineExtractor
from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.ttLib import TTFont

from hanfill.fonts import limits
from hanfill.fonts.cubic import on_grid
from hanfill.fonts.truetype import unused_names
from hanfill.outline import Box, Outline, OutlinePen, Point
from hanfill_plugin.editor import MOST_GLYPHS

_SHORT_GLYPH = 24  # bytes; a glyph no longer than this may be only a width or a stray point
_BYTES_PER_POINT = 12  # the most that a point can take
_MOST_NAMES = 64_000  # a font has 65,000 strings, and needs some for itself
# Beyond the last CID of every Adobe collection, so that a new glyph is never taken for another character.
_FIRST_PRIVATE_CID = 32_768


class CffGlyphs:
    tables = ("CFF ", "VORG")

    def __init__(self, font: TTFont, path: Path) -> None:
        self._font, self._path = font, path
        self._top = font["CFF " if "CFF " in font else "CFF2"].cff.topDictIndex[0]
        self._strings = self._top.CharStrings
        self._is_cid = hasattr(self._top, "ROS")
        self._han_dict = 0  # the font dict that new glyphs of a CID-keyed font belong to

    def __contains__(self, name: str) -> bool:
        return name in self._strings

    def suspects(self, han: Mapping[str, str]) -> set[str]:
        """The glyphs that must be parsed to tell if they have ink, or if they are past a limit."""
        sizes = {name: len(self._strings[name].bytecode) for name in han.values()}
        return {name for name, size in sizes.items() if not _SHORT_GLYPH < size <= limits.MAX_POINTS // 2}

    def outline(self, name: str, char: str) -> Outline:
        string, pen = self._strings[name], OutlinePen(self._strings)
        _BoundedExtractor(pen, string, self._path, char).execute(string)
        outline = pen.outline()
        limits.check_glyph(self._path, char, len(outline.points))
        return outline

    def stored_points(self, name: str) -> list[Point] | None:
        return None

    def components(self, name: str) -> list[str]:
        return []

    def top(self, name: str, char: str) -> float:
        outline = self.outline(name, char)
        return _bounds(outline)[3]

    def new_names(self, chars: Collection[str], drawn_names: Mapping[str, str]) -> Iterator[str]:
        if not self._is_cid:
            return unused_names(self._font, self._path, chars, drawn_names, _MOST_NAMES)
        dicts = Counter(self._strings.getItemAndSelector(name)[1] or 0 for name in drawn_names.values())
        self._han_dict = max(dicts, key=dicts.__getitem__, default=0)
        taken = {0, *(int(name[3:]) for name in self._top.charset[1:])}
        if self._top.ROS[1] == "Identity":
            cids = chain(range(max(taken), MOST_GLYPHS), range(max(taken)))
        else:
            cids = chain(range(_FIRST_PRIVATE_CID, MOST_GLYPHS))
        free = [cid for cid in cids if cid not in taken]
        count = len(self._top.charset)
        limits.check_room(self._path, count + len(chars), min(count + len(free), MOST_GLYPHS))
        return (f"cid{cid:05d}" for cid in islice(free, len(chars)))

    def put(self, name: str, outline: Outline, advance: int) -> Box | None:
        """Returns the glyph's bounds, or None if nothing is left of it."""
        if not (outline := on_grid(outline)):
            return None
        top, strings, is_new = self._top, self._strings, name not in self._strings
        private = top.FDArray[self._han_dict].Private if self._is_cid else top.Private
        pen = T2CharStringPen(None if advance == private.defaultWidthX else advance - private.nominalWidthX, None)
        outline.draw(pen)
        string = pen.getCharString(private, top.GlobalSubrs)
        string.compile()
        if is_new:
            strings.charStrings[name] = len(strings.charStringsIndex)
            strings.charStringsIndex.append(string)
            if len(top.charset) == top.numGlyphs:
                top.charset = list(top.charset)  # fontTools shares the list of a predefined one
            top.charset.append(name)
        strings[name] = string
        if self._is_cid:
            index = strings.charStrings[name]
            top.FDSelect.gidArray[index : index + 1] = [self._han_dict]
            top.CIDCount = max(top.CIDCount, int(name[3:]) + 1)
        box = _bounds(outline)
        top.FontBBox = [*map(min, top.FontBBox[:2], box[:2]), *map(max, top.FontBBox[2:], box[2:])]
        return box


class _BoundedExtractor(T2OutlineExtractor):
    """A few bytes of subroutines can unfold into any amount of work."""

    def __init__(self, pen: OutlinePen, string: Any, path: Path, char: str) -> None:
        private = string.private
        subroutines = getattr(private, "Subrs", [])
        super().__init__(pen, subroutines, string.globalSubrs, private.nominalWidthX, private.defaultWidthX, private)
        self._path, self._char, self._spent = path, char, 0

    def execute(self, string: Any, **options: Any) -> None:
        self._spent += len(string.bytecode or string.program or ()) + 1
        limits.check_glyph(self._path, self._char, self._spent // _BYTES_PER_POINT, len(self.callingStack))
        super().execute(string, **options)


def _bounds(outline: Outline) -> Box:
    """Of the ink, which in CFF is what the bearings refer to."""
    knots = outline.points[outline.on_curve]
    box = (*knots.min(axis=0).tolist(), *knots.max(axis=0).tolist())
    if box != outline.box:
        pen = BoundsPen(None)
        outline.draw(pen)
        box = pen.bounds
    return math.floor(box[0]), math.floor(box[1]), math.ceil(box[2]), math.ceil(box[3])
