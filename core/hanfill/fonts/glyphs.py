""".glyphs files. glyphsLib drops what it does not know, so only changed glyphs are written anew, into the old text."""

import copy
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from io import StringIO
from pathlib import Path
from typing import Any

import glyphsLib
from glyphsLib.writer import Writer

from hanfill.charsets import is_han
from hanfill.errors import InputError
from hanfill.files import write_atomically
from hanfill.fonts import limits, slots
from hanfill.fonts.container import check_font_number
from hanfill.fonts.glyphs_slot import GlyphsLibFont
from hanfill.fonts.supplement import SUFFIX

_TOKEN = re.compile(r"""(?P<key>(?<![\w."])(?:glyphs|"glyphs")\s*=\s*\()|"[^"\\]*(?:\\.[^"\\]*)*"|[{}()]""", re.DOTALL)
_MOST_LEVELS = 64  # of brackets; the parser is recursive C
_SEQUENCE_NAME = re.compile(r"(.+)\.uv(\d{3})")


class Glyphs:
    def __init__(self, path: Path, font_number: int) -> None:
        data = limits.read_bytes(path)
        with limits.parsing(path, "its text"):
            self._text = data.decode("utf-8-sig")
            self._spans, self._end = _glyph_spans(path, self._text)
            native = glyphsLib.loads(self._text.rstrip("; \r\n"))  # FontLab ends the file with a semicolon
            if len(self._spans) != len(native.glyphs):
                raise ValueError("its list of glyphs holds something else")
        check_font_number(path, font_number, len(native.masters), "master")
        with limits.parsing(path, "its glyphs"):
            self._font = font = GlyphsLibFont(native, native.masters[font_number])
            self._han = sorted(filter(is_han, font.glyphs))
            limits.check_references(path, ((char, font.glyphs[char].name) for char in self._han), self._content)
        self.units_per_em, self.glyph_count = native.upm, sum(bool(glyph.export) for glyph in native.glyphs)
        self.caution = ""
        if len(native.masters) > 1:
            self.caution = (
                f"Only the master {font.master.name} was filled; --font-number picks another. Masters filled "
                "separately do not interpolate, so a glyph that is drawn in no master is set not to export until all "
                "its masters are compatible."
            )

    def survey(self) -> Iterator[dict[str, Any]]:
        return slots.survey(self._font, self._han, self._font.notes)

    def sequences(self) -> Collection[str]:
        """Glyphs names the glyph of a sequence after its base, with the selector's number."""
        bases = {glyph.name: char for char, glyph in self._font.glyphs.items()}
        matches = filter(None, (_SEQUENCE_NAME.fullmatch(name) for name in self._font.layers))
        return {
            bases[match[1]] + chr((0xFE00 - 1 if int(match[2]) <= 16 else 0xE0100 - 17) + int(match[2]))
            for match in matches
            if match[1] in bases and any(self._content(match[0]))
        }

    def save(self, path: Path, changes: Iterable[dict[str, Any]], supplement: bool) -> Mapping[str, str]:
        font = self._blank() if supplement else self._font
        refused = slots.apply(font, changes)
        write_atomically(path, (glyphsLib.dumps(font.native) if supplement else self._spliced()).encode())
        return refused

    def _spliced(self) -> str:
        text, glyphs, done = self._text, list(self._font.native.glyphs), 0
        pieces: list[str] = []
        for glyph, (start, end) in zip(glyphs, self._spans):
            if glyph.name in self._font.edited:
                pieces += text[done:start], self._written(glyph)
                done = end
        last = self._spans[-1][1] if self._spans else self._end
        pieces.append(text[done:last])
        for index, glyph in enumerate(glyphs[len(self._spans) :], len(self._spans)):
            pieces += ",\n" if index else "", self._written(glyph)
        return "".join([*pieces, text[last:]])

    def _written(self, glyph: Any) -> str:
        file = StringIO()
        Writer(file, self._font.native.format_version).writeDict(glyph)
        return file.getvalue()

    def _blank(self) -> GlyphsLibFont:
        native, blank = self._font.native, glyphsLib.GSFont()
        for field in "format_version", "upm", "copyright", "designer", "manufacturer", "versionMajor", "versionMinor":
            setattr(blank, field, getattr(native, field))
        blank.familyName, blank.date, blank.metrics = native.familyName + SUFFIX, native.date, native.metrics
        blank.axes, blank.stems, blank.numbers = native.axes, native.stems, native.numbers
        blank.masters.append(copy.copy(self._font.master))
        return GlyphsLibFont(blank, blank.masters[0])

    def _content(self, name: str) -> tuple[int, list[str]]:
        if (layer := self._font.layers.get(name)) is None:
            return 0, []
        return sum(len(path.nodes) for path in layer.paths), [component.name for component in layer.components]


def _glyph_spans(path: Path, text: str) -> tuple[list[tuple[int, int]], int]:
    """Where each glyph stands in the text, and where their list ends."""
    spans, depth, start, inside, end = [], 0, 0, False, None
    for token in _TOKEN.finditer(text):
        last = token[0][-1]
        if last in "({":
            inside |= depth == 1 and bool(token["key"])
            start = token.start() if depth == 2 else start
            depth += 1
            if depth > _MOST_LEVELS:
                raise InputError(f"{path} is nested too deeply; the limit is {_MOST_LEVELS} levels of brackets")
        elif last in ")}":
            depth -= 1
            if inside and depth == 2:
                spans.append((start, token.end()))
            elif inside and depth == 1:
                inside, end = False, token.start()
    if depth > 0:
        raise InputError(f"{path} is cut short: it ends before the font does")
    if end is None:
        raise InputError(f"{path} is {'not a Glyphs font' if text else 'empty'}")
    return spans, end
