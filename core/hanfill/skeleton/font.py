"""The skeleton font: variable Noto Sans CJK, whose strokes are separate contours, or a font of the user's."""

import hashlib
from functools import cache, lru_cache
from importlib import resources
from pathlib import Path

import numpy as np
from fontTools.misc.transform import Transform

from hanfill.errors import InputError
from hanfill.face import Face
from hanfill.outline import Outline
from hanfill.skeleton.cutting import Template, cut
from hanfill.skeleton.decomposition import OVERLAID, split
from hanfill.skeleton.glyph import Halves, Part, Strokes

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


class Skeleton:
    """Reference glyphs of one region, in the unit square. A user's `source` has a single weight."""

    def __init__(self, region: str, source: Path | None = None) -> None:
        self.region = region
        self._source = Face(source) if source else None
        self._to_square = _fit_to_square(self._source, source) if self._source and source else _TO_SQUARE
        self.glyph = lru_cache(4096)(self._glyph)
        self._template = cache(self._make_template)

    def _face(self, weight: int) -> Face:
        return self._source or _shipped_face(self.region, weight)

    def glyph_id(self, char: str) -> int:
        return self._face(CUTTING_WEIGHT).glyph_id(char)

    def outline(self, char: str, weight: int = CUTTING_WEIGHT) -> Outline:
        """Empty if the skeleton lacks the character. Contours come in the same order at every weight."""
        outline = self._face(weight).outline(char).transformed(self._to_square)
        return outline.reversed() if outline and outline.areas.sum() < 0 else outline

    def _glyph(self, char: str) -> Part | None:
        """The whole character, as the root of its tree of parts."""
        if not (outline := self.outline(char)):
            return None
        strokes = Strokes(outline)
        return Part(char, strokes, np.ones(strokes.count, bool), self._divide)

    def _divide(self, part: Part) -> Halves | None:
        halves = split(part.name, self.region)
        return cut(part, halves, self._template) if halves and halves.operator != OVERLAID else None

    def _make_template(self, name: str) -> Template:
        if len(name) == 1 and (outline := self.outline(name)):
            alone = Strokes(outline)
            return Template(float(alone.lengths.sum()) ** 1.3, alone.count, alone.edge.shape)
        if halves := split(name, self.region):
            first, second = self._template(halves.first), self._template(halves.second)
            return Template(0.75 * (first.share + second.share), first.count + second.count, None)
        return Template(7.0, 2, None)


@cache
def shipped_skeleton(region: str) -> Skeleton:
    return Skeleton(region)


def _fit_to_square(face: Face, path: Path) -> Transform:
    boxes = []
    for code in range(0x4E00, 0xA000):
        if outline := face.outline(chr(code)):
            boxes.append(outline.box)
            if len(boxes) == _SOURCE_SAMPLE:
                break
    if not boxes:
        raise InputError(f"{path} has no Han glyphs, so it cannot be the source font")
    left, bottom, right, top = np.median(boxes, axis=0)
    scale = _GLYPH_SIZE / max(right - left, 1), _GLYPH_SIZE / max(top - bottom, 1)
    return Transform().translate(0.5, 0.5).scale(*scale).translate(-(left + right) / 2, -(bottom + top) / 2)
