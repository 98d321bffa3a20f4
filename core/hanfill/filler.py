"""The engine's front: drawn outlines in, new outlines out."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property
from itertools import islice
from queue import SimpleQueue
from statistics import median

from hanfill import licence, wire
from hanfill.checker.inspector import Inspector
from hanfill.draft.assembly import Draft
from hanfill.draft.drafter import Drafter
from hanfill.draft.seating import seat
from hanfill.draft.stock import without
from hanfill.errors import InputError
from hanfill.generator import Generator
from hanfill.helper import Helper
from hanfill.options import BUILT_IN, Options
from hanfill.outline import Outline
from hanfill.parallel import default_jobs, ordered_map
from hanfill.results import Finding, NewGlyph, Skipped
from hanfill.style import Style, fit_style, shuffled
from hanfill.tracing import finish, geometry_faults

MIN_DRAWN = 20
_ATTEMPTS = 3
_STRICTNESS = 2.0  # a made glyph is likelier to be wrong than a drawn one that looks as odd
_BEYOND_DOUBT = -0.5  # log odds of a fault
_MUDDLED = 0.014  # the generator is this unsure of about one draft in twenty
_WORTH_A_HELPER = 200  # glyphs; a helper takes a second or two to start
_BATCH = 24
_REUSE_COST = 0.3  # what a donor costs more for each earlier version that used it


class Filler:
    """Draws glyphs in the style of `drawn`. It learns about donors as it goes, so keep it while they are unchanged."""

    def __init__(self, drawn: Mapping[str, Outline], units_per_em: int, options: Options = Options()) -> None:
        if len(drawn) < MIN_DRAWN:
            raise InputError(f"the font has {len(drawn)} drawn Han glyphs; hanfill needs at least {MIN_DRAWN}")
        self._drawn, self._units_per_em, self._options = drawn, units_per_em, options
        self._generator = None if options.draft_only else Generator(options.model)
        self._style = fit_style(drawn, options)
        self._drafter = Drafter(drawn, self._style, options)
        self._inspector = Inspector(drawn, self._style, options.model)
        self.studies = self._drafter.stock.studies
        self.region = self._style.skeleton.region
        borrows = BUILT_IN in (options.sources or [BUILT_IN]) or (self._generator and self._generator.third_party)
        self.licence_notice = licence.NOTICE if borrows else licence.OWN_SOURCE_NOTICE

    def fill(self, chars: Iterable[str], variant: int = 0) -> Iterator[NewGlyph | Skipped]:
        """One result for each character, in order. Each `variant` turns to other donors."""
        chars, jobs = list(chars), self._options.jobs or default_jobs()
        if helpers := min(jobs - 1, len(chars) // _WORTH_A_HELPER):
            return self._fill_with(helpers, chars, variant)
        return ordered_map(lambda char: self._make(char, variant), chars, jobs)

    def _fill_with(self, helpers: int, chars: list[str], variant: int) -> Iterator[NewGlyph | Skipped]:
        idle: SimpleQueue[Helper | None] = SimpleQueue()
        idle.put(None)  # stands for this process

        def make(start: int) -> list[NewGlyph | Skipped]:
            helper, batch = idle.get(), chars[start : start + _BATCH]
            try:
                return (helper and helper.fill(batch, variant)) or [self._make(char, variant) for char in batch]
            finally:
                idle.put(helper)

        with ExitStack() as stack:
            starting = [stack.enter_context(closing(Helper(self.studies))) for _ in range(helpers)]
            font = wire.font_line(self._drawn, self._units_per_em, replace(self._options, jobs=1))
            for helper in starting:
                helper.give(font)
                idle.put(helper)
            for results in stack.enter_context(closing(ordered_map(make, range(0, len(chars), _BATCH), helpers + 1))):
                yield from results

    def _make(self, char: str, variant: int) -> NewGlyph | Skipped:
        drafts = self._drafts(char)
        for _ in range(variant):
            self._best_of(char, drafts)
        return self._best_of(char, drafts)

    def _best_of(self, char: str, drafts: Iterator[Draft]) -> NewGlyph | Skipped:
        """The least suspicious of the next few versions. One is enough if it passes its checks with ease."""
        versions = []
        reason = "the skeleton font lacks it"
        for draft in islice(drafts, _ATTEMPTS):
            if self._options.donors_only and not all(origin.donor for origin in draft.origins):
                reason = "no drawn glyph has one of its parts"
                continue
            suspicion, glyph = self._finish(char, draft)
            versions.append((bool(glyph.findings), suspicion, glyph))
            if not glyph.findings and (suspicion < _BEYOND_DOUBT or len(versions) > 1):
                break
        return min(versions, key=lambda version: version[:2])[2] if versions else Skipped(char, reason)

    def _drafts(self, char: str) -> Iterator[Draft]:
        """Version after version, each shy of the donors used before."""
        used: Counter[str] = Counter()
        while draft := self._drafter.draft(char, lambda donor, _: _REUSE_COST * used[donor]):
            yield draft
            used.update(draft.donors)

    @cached_property
    def _usually_unsure(self) -> float:
        """Of drawn glyphs, each drafted from the others. A brush, or an adapted model, makes every image greyer."""
        assert self._generator
        drafts = filter(None, (self._drafter.draft(char, without(char)) for char in shuffled(self._drawn)[:15]))
        return median([self._generator.redraw(draft).unsure for draft in drafts] or [0])

    def _finish(self, char: str, draft: Draft) -> tuple[float, NewGlyph]:
        ink, _, unsure = self._generator.redraw(draft) if self._generator else (seat(draft, draft.ink.points), None, 0)
        to_font = self._style.to_square.inverse()
        outline = finish(ink.transformed(to_font), self._units_per_em, _speck_area(draft, self._style))
        findings, suspicion = tuple(geometry_faults(outline, self._units_per_em)), math.inf
        if not findings and (reading := self._inspector.read(char, outline)):
            findings = self._inspector.findings(reading, _STRICTNESS)
            suspicion = reading.suspicion + 2 * min(unsure / _MUDDLED, 4)
        if not findings and unsure > _MUDDLED and unsure > 6 * self._usually_unsure:
            findings = (Finding("muddled", "its parts seem to collide, or not to fit together", 0.3),)
        return suspicion, NewGlyph(char, outline, draft.origins, findings, draft.donors)


def _speck_area(draft: Draft, style: Style) -> float:
    """In font units. Cuts and collisions leave crumbs and pinholes; the designer's, such as a dry brush's, stay."""
    area = min([0.33 * style.thickness**2, *(0.6 * abs(draft.intact.areas) if draft.intact else ())])
    xx, xy, yx, yy, *_ = style.to_square
    return float(area / abs(xx * yy - xy * yx))
