"""Fast, read-only outlines from a font file, through FreeType. For skeletons and training fonts."""

import ctypes
import sys
import threading
from pathlib import Path

import freetype
import numpy as np

from hanfill.errors import InputError
from hanfill.outline import EMPTY, Array, Outline

QUADRATIC_HANDLE, ON_CURVE = 0, 1  # FreeType's point tags; 2 is a cubic handle
_LOCK = threading.Lock()  # a face has one glyph slot, and all faces share one library


class Face:
    def __init__(self, path: Path, number: int = 0, weight: float | None = None) -> None:
        try:
            with _LOCK:
                self._face = freetype.Face(str(path), number)
                if weight is not None:
                    self._face.set_var_design_coords([weight])
        except freetype.FT_Exception as error:
            raise InputError(
                f"{path} cannot be read as a font {str(error).removeprefix('FT_Exception:').strip()}"
            ) from error
        self.units_per_em: int = self._face.units_per_EM

    def glyph_id(self, char: str) -> int:
        """Zero if the font lacks the character."""
        with _LOCK:
            return self._face.get_char_index(char)

    def code_points(self) -> list[int]:
        with _LOCK:
            return [code for code, glyph_id in self._face.get_chars() if glyph_id and code <= sys.maxunicode]

    def contours(self, char: str) -> tuple[Array, Array, Array] | None:
        """Points, tags and contour ends as the font stores them; None for a missing, empty or broken glyph."""
        if not (glyph_id := self.glyph_id(char)):
            return None
        with _LOCK:
            try:
                self._face.load_glyph(glyph_id, freetype.FT_LOAD_NO_SCALE)
            except freetype.FT_Exception:
                return None
            raw = self._face.glyph.outline._FT_Outline
            if raw.n_contours <= 0:
                return None
            return (
                np.frombuffer(
                    ctypes.string_at(raw.points, raw.n_points * ctypes.sizeof(freetype.FT_Vector)), ctypes.c_long
                ).reshape(-1, 2),
                np.frombuffer(ctypes.string_at(raw.tags, raw.n_points), np.uint8) & 3,
                np.frombuffer(ctypes.string_at(raw.contours, raw.n_contours * 2), np.uint16).astype(int) + 1,
            )

    def outline(self, char: str) -> Outline:
        contours = self.contours(char)
        return from_tagged(*contours) if contours else EMPTY


def from_tagged(points: Array, tags: Array, ends: Array) -> Outline:
    """An outline from FreeType's arrays, in which quadratic contours may leave their on-curve points implied."""
    outline = Outline(points.astype(float), tags == ON_CURVE, ends)
    quadratic = tags == QUADRATIC_HANDLE
    if quadratic.any():
        outline = _elevate(outline, quadratic)
    enclosing = outline.ends - outline.starts > 2
    return outline if enclosing.all() else outline.select(np.flatnonzero(enclosing))


def _elevate(outline: Outline, quadratic: Array) -> Outline:
    here, following = outline.points, outline.following
    preceding = np.argsort(following)
    start, end = (
        np.where(quadratic[side, None], (here + here[side]) / 2, here[side]) for side in (preceding, following)
    )
    # A handle stands for its segment's start and two cubic handles. An on-curve point before one is then redundant.
    candidates = np.stack(
        [np.where(quadratic[:, None], start, here), (start + 2 * here) / 3, (end + 2 * here) / 3], axis=1
    )
    kept = np.stack([quadratic | ~quadratic[following], quadratic, quadratic], axis=1)
    on_curve = np.broadcast_to([True, False, False], kept.shape)
    return Outline(candidates[kept], on_curve[kept], np.cumsum(kept.sum(axis=1))[outline.ends - 1])
