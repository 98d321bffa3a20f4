"""Font sources, whose glyphs are marked and held back as in the editor."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from statistics import median_low
from typing import Any, Protocol

from hanfill.errors import InputError
from hanfill.fonts import limits
from hanfill.fonts.base import Writer
from hanfill.fonts.cubic import on_grid
from hanfill.fonts.record import Record, origins_of
from hanfill.outline import Outline
from hanfill.results import NewGlyph
from hanfill.server import contours_of, outline_of
from hanfill_plugin.editor import Metrics
from hanfill_plugin.marks import Mark, donors_in, donors_note
from hanfill_plugin.review import UNREVIEWED, State

_WAITING = "it is flagged, and waits in the background until it is accepted"
_UNFINISHED = {State.PROPOSED: _WAITING, State.REWORKED: _WAITING, State.DRAWN: "it holds unfinished work"}


class Source(Protocol):
    """One format's way to run `slots.survey` and `slots.apply`."""

    units_per_em: float
    glyph_count: int
    caution: str

    def survey(self) -> Iterable[dict[str, Any]]:
        """Of the Han characters, in code point order."""

    def sequences(self) -> Collection[str]: ...

    def save(self, path: Path, changes: Iterable[dict[str, Any]], supplement: bool) -> Mapping[str, str]: ...


class SourceFont:
    def __init__(self, path: Path, source: Source) -> None:
        self._path, self._source = path, source
        self.units_per_em = limits.check_em(path, source.units_per_em)
        self.caution = source.caution
        self.drawn: dict[str, Outline] = {}
        self.inked: dict[str, Outline] = {}
        self.unreviewed: dict[str, Record] = {}
        self.unfinished: dict[str, str] = {}
        self._digests: dict[str, str] = {}
        self._acceptable: set[str] = set()
        self._metrics: list[Metrics] = []
        with limits.parsing(path, "its glyphs"):
            for slot in source.survey():
                with limits.parsing(path, limits.glyph_of(slot["char"])):
                    self._take(slot)
            self._sequences = source.sequences()
        self.advance = median_low([width for width, _ in self._metrics] or [0])

    def suffixes(self, supplement: bool = False) -> tuple[str, ...]:
        return (self._path.suffix.lower(),)

    def has_sequence(self, sequence: str) -> bool:
        return sequence in self._sequences

    def digest(self, char: str) -> str:
        return self._digests[char]

    def writer(self, chars: Collection[str], supplement: bool = False) -> Writer:
        if chars:
            new = len(chars) if supplement else sum(char not in self._digests for char in chars)
            limits.check_room(self._path, new + (1 if supplement else self._source.glyph_count))
        heights = [height for _, height in self._metrics if height is not None]
        metrics = Metrics(self.advance, median_low(heights) if 2 * len(heights) > len(self._metrics) else None)
        return _SourceWriter(self._path, self._source, metrics, self._digests, self._acceptable, supplement)

    def _take(self, slot: dict[str, Any]) -> None:
        char, state, mark = slot["char"], State[slot["state"]], Mark.loads(slot["mark"]) or Mark()
        self._digests[char] = slot["digest"]
        if outline := outline_of(slot["contours"]):
            if not abs(outline.points).max() <= limits.MAX_COORDINATE:
                raise InputError(f"{self._path}: {limits.glyph_of(char)} has a point beyond ±{limits.MAX_COORDINATE:,}")
            self.inked[char] = outline
            if slot["is_donor"]:
                self.drawn[char] = outline
                width, height = slot["metrics"]
                self._metrics.append(Metrics(round(width), None if height is None else round(height)))
        elif state in _UNFINISHED:
            self.unfinished[char] = _UNFINISHED[state]
        if state in UNREVIEWED:
            self.unreviewed[char] = Record(mark, donors_in(slot["notes"]))
        if state is not State.MISSING and (state is not State.DRAWN or mark.digest or mark.flags):
            self._acceptable.add(char)


class _SourceWriter:
    def __init__(
        self,
        path: Path,
        source: Source,
        metrics: Metrics,
        digests: Mapping[str, str],
        acceptable: Collection[str],
        supplement: bool,
    ) -> None:
        self._path, self._source, self._metrics = path, source, metrics
        self._digests, self._acceptable, self._supplement = digests, acceptable, supplement
        self._glyphs: list[tuple[NewGlyph, bool]] = []
        self._accepted: list[str] = []

    def add(self, glyph: NewGlyph) -> bool:
        return self._keep(glyph, held_back=False)

    def hold_back(self, glyph: NewGlyph) -> None:
        self._keep(glyph, held_back=True)

    def accept(self, char: str) -> bool:
        if char in self._acceptable:
            self._accepted.append(char)
        return char in self._acceptable

    def save(self, path: Path) -> Mapping[str, str]:
        with limits.parsing(self._path, "the parts that are to change"):
            return self._source.save(path, self._changes(), self._supplement)

    def _keep(self, glyph: NewGlyph, held_back: bool) -> bool:
        if outline := on_grid(glyph.outline):
            self._glyphs.append((replace(glyph, outline=outline), held_back))
        return bool(outline)

    def _changes(self) -> Iterator[dict[str, Any]]:
        yield from ({"char": char} for char in self._accepted)
        for glyph, held_back in self._glyphs:
            yield {
                "char": glyph.char,
                "contours": contours_of(glyph.outline),
                "origins": origins_of(glyph),
                "findings": [(finding.code, finding.message, float(finding.severity)) for finding in glyph.findings],
                "held_back": held_back,
                "metrics": self._metrics,
                "donors": donors_note({donor: self._digests[donor] for donor in glyph.donors}),
            }
