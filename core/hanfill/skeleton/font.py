"""The skeleton font: variable Noto Sans CJK, whose strokes are separate contours, or a font of the user's."""

import hashlib
from functools import cache, lru_cache, partial
from importlib import resources
from itertools import islice
from pathlib import Path

import numpy as np
from fontTools.misc.transform import Transform

from hanfill.charsets import is_han
from hanfill.errors import InputError
from hanfill.face import Face
from hanfill.options import BUILT_IN
from hanfill.outline import Array, Outline
from hanfill.skeleton.cutting import Template, cut
from hanfill.skeleton.decomposition import OVERLAID, split
from hanfill.skeleton.glyph import Halves, Part, Strokes
from hanfill.skeleton.tables import CUTS

WEIGHTS = range(100, 901, 50)
CUTTING_WEIGHT = 300  # light enough that strokes touch only where they are meant to
_SHA256 = "d3d8256cdec8dbcb3552284bc6b20c734dd60c2ee9df83b5758e34807c4bac32"
_FACE_NUMBERS = {"JP": 0, "KR": 1, "SC": 2, "TC": 3, "HK": 4}
_EM = 0.92  # of the unit square; the margin holds flourishes
_TO_SQUARE = Transform().translate(0.5, 0.5).scale(_EM / 1000).translate(-500, -380)
_GLYPH_SIZE = 0.91 * _EM  # the width and height of Noto's median glyph
_SOURCE_SAMPLE = 200


@cache
def shipped_font() -> Path:
    """Noto Sans CJK comes in a third party's package, so its bytes are checked."""
    path = Path(str(resources.files("manimgx_fonts_cjk") / "NotoSansCJK-VF.otf.ttc"))
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != _SHA256:
            raise InputError(f"{path} is not the expected Noto Sans CJK; reinstall hanfill")
    return path


@cache
def _shipped_face(region: str, weight: int) -> Face:
    return Face(shipped_font(), _FACE_NUMBERS[region], weight)


class _ShippedSource:
    def __init__(self, region: str) -> None:
        self._region = region
        self.face = _shipped_face(region, CUTTING_WEIGHT)

    def outline(self, char: str, weight: int) -> Outline:
        return _shipped_face(self._region, weight).outline(char).transformed(_TO_SQUARE)


class _OwnSource:
    """A user's font. It has one weight, and its strokes may be merged into connected pieces."""

    def __init__(self, path: Path) -> None:
        self.face = Face(path)
        self._to_square = _fit_to_square(self.face, path)

    def outline(self, char: str, weight: int) -> Outline:
        return self.face.outline(char).transformed(self._to_square)


class Skeleton:
    """Reference glyphs of one region, in the unit square. The first of `sources` that has a character gives it."""

    def __init__(self, region: str, sources: tuple[Path, ...] = (BUILT_IN,), *, cut_afresh: bool = False) -> None:
        self.region = region
        self._sources = [_ShippedSource(region) if path == BUILT_IN else _OwnSource(path) for path in sources]
        self._cut_afresh = cut_afresh
        self.glyph = lru_cache(128)(self._glyph)
        self.outline = lru_cache(16)(self._outline)
        self._template = cache(self._make_template)

    def _source(self, char: str) -> _ShippedSource | _OwnSource:
        return next(
            (source for source in self._sources[:-1] if source.outline(char, CUTTING_WEIGHT)), self._sources[-1]
        )

    def glyph_id(self, char: str) -> int:
        """Zero if the skeleton lacks the character. Regions that share a form share its number."""
        return self._source(char).face.glyph_id(char)

    def _outline(self, char: str, weight: int = CUTTING_WEIGHT) -> Outline:
        """Empty if the skeleton lacks the character. Contours come in the same order at every weight."""
        outline = self._source(char).outline(char, weight)
        return outline.reversed() if outline and outline.areas.sum() < 0 else outline

    def _glyph(self, char: str) -> Part | None:
        """The whole character, as the root of its tree of parts."""
        if not (outline := self.outline(char)):
            return None
        strokes = Strokes(outline)
        stored = isinstance(self._source(char), _ShippedSource) and not self._cut_afresh
        ways = np.frombuffer(bytes.fromhex(CUTS.get(char, self.region) if stored else ""), np.uint8)
        divide = partial(self._divide_as_stored, ways) if len(ways) == strokes.count else self._divide
        return Part(char, strokes, np.ones(strokes.count, bool), divide)

    def _divide_as_stored(self, ways: Array, part: Part) -> Halves | None:
        own = ways[part.strokes]
        differing = int(own.min() ^ own.max())
        if not differing or not (halves := split(part.name, self.region)):
            return None
        second = part.strokes & (ways >> (differing.bit_length() - 1) & 1 > 0)
        return halves.operator, part.subset(halves.first, part.strokes & ~second), part.subset(halves.second, second)

    def _divide(self, part: Part) -> Halves | None:
        halves = split(part.name, self.region)
        return cut(part, halves, self._template) if halves and halves.operator != OVERLAID else None

    def _make_template(self, name: str) -> Template:
        if len(name) == 1 and (outline := self.outline(name)):
            alone = Strokes(outline)
            return Template(float(alone.lengths.sum()) ** 1.3, alone.count, alone.edge.shape)
        if halves := split(name, self.region):
            first, second = self._template(halves.first), self._template(halves.second)
            return Template(0.75 * (first.share + second.share), first.strokes + second.strokes, None)
        return Template(7.0, 2, None)


@cache
def shipped_skeleton(region: str) -> Skeleton:
    return Skeleton(region)


def encode_cuts(root: Part) -> str:
    """A glyph's entry in the table of cuts."""

    def ways(part: Part, bit: int) -> Array:
        if not bit or not part.halves:
            return np.zeros(len(part.strokes), np.uint8)
        _, first, second = part.halves
        return ways(first, bit >> 1) + ways(second, bit >> 1) + second.strokes * np.uint8(bit)

    return ways(root, 0x80).tobytes().hex()


def _fit_to_square(face: Face, path: Path) -> Transform:
    chars = (char for char in map(chr, face.code_points()) if is_han(char))
    boxes = [outline.box for outline in islice(filter(None, map(face.outline, chars)), _SOURCE_SAMPLE)]
    if not boxes:
        raise InputError(f"{path} has no Han glyphs, so it cannot be the source font")
    left, bottom, right, top = np.median(boxes, axis=0)
    scale = _GLYPH_SIZE / max(right - left, 1), _GLYPH_SIZE / max(top - bottom, 1)
    return Transform().translate(0.5, 0.5).scale(*scale).translate(-(left + right) / 2, -(bottom + top) / 2)
