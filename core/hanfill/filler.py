"""The engine's front: drawn outlines in, new outlines out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from hanfill import licence
from hanfill.draft.drafter import Draft, Drafter
from hanfill.errors import InputError
from hanfill.generator import Generator
from hanfill.options import Options
from hanfill.outline import Outline
from hanfill.parallel import ordered_map
from hanfill.results import NewGlyph, Skipped
from hanfill.style import fit_style
from hanfill.tracing import finish, geometry_faults

MIN_DRAWN = 20
_REUSE_COST = 0.3  # what a donor costs more for each earlier version that used it


class Filler:
    """Draws glyphs in the style of `drawn`. It learns about donors as it goes, so keep it while they are unchanged."""

    def __init__(self, drawn: Mapping[str, Outline], units_per_em: int, options: Options = Options()) -> None:
        if len(drawn) < MIN_DRAWN:
            raise InputError(f"the font has {len(drawn)} drawn Han glyphs; hanfill needs at least {MIN_DRAWN}")
        self._units_per_em, self._jobs = units_per_em, options.jobs
        self._generator = None if options.draft_only else Generator(options.model)
        self._style = fit_style(drawn, options)
        self._drafter = Drafter(drawn, self._style)
        self.region = self._style.skeleton.region
        borrows = not options.source or (self._generator and self._generator.third_party)
        self.licence_notice = licence.NOTICE if borrows else licence.OWN_SOURCE_NOTICE

    def fill(self, chars: Iterable[str], variant: int = 0) -> Iterator[NewGlyph | Skipped]:
        """One result for each character, in order. Each `variant` turns to other donors."""
        return ordered_map(lambda char: self._make(char, variant), chars, self._jobs)

    def _make(self, char: str, variant: int) -> NewGlyph | Skipped:
        drafts = self._drafts(char)
        for _ in range(variant):
            next(drafts, None)
        if not (draft := next(drafts, None)):
            return Skipped(char, "the skeleton font lacks it")
        ink = self._generator.redraw(draft) if self._generator else draft.ink
        outline = finish(ink.transformed(self._style.to_square.inverse()), self._units_per_em)
        return NewGlyph(char, outline, draft.origins, tuple(geometry_faults(outline, self._units_per_em)))

    def _drafts(self, char: str) -> Iterator[Draft]:
        """Version after version, each shy of the donors used before."""
        used: Counter[str] = Counter()
        while draft := self._drafter.draft(char, lambda donor: _REUSE_COST * used[donor]):
            yield draft
            used.update(draft.donors)
