"""Reports as lines for a terminal."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from hanfill.reports import CheckReport, FillReport, MadeGlyph, worst_findings_first, worst_first
from hanfill.results import Skipped, Verdict

_MOST_EXPLAINED = 20  # flagged glyphs of a fill; the rest are only named
_MOST_NAMED = 40  # skipped glyphs of a check, for each reason


def of_fill(report: FillReport, *, quiet: bool, verbose: bool) -> Iterator[str]:
    from hanfill.tracing import tracer_advice  # here, since a check needs no tracer

    kept = sorted((glyph for glyph in report.written if glyph.findings), key=worst_first)
    if verbose and report.written:
        yield "Written:"
        yield from (f"  {glyph.char}: {_origins(glyph)}" for glyph in report.written)
    if kept:
        yield "Flagged, and written all the same:"
        yield from _flagged(kept, verbose)
    if report.held_back:
        yield "Held back (--keep-flagged writes them):"
        yield from _flagged(report.held_back, verbose)
    yield from _skipped(report.skipped, None)
    if quiet:
        return
    written = f"{len(report.written):,} written" + (f" ({len(kept):,} flagged)" if kept else "")
    yield (
        f"{report.output}: {written}, {len(report.held_back):,} held back, {len(report.skipped):,} skipped; "
        f"{len(report.already_drawn):,} already drawn; {report.region} forms."
    )
    yield report.licence_notice
    if advice := tracer_advice():
        yield advice


def of_check(report: CheckReport, *, quiet: bool, verbose: bool) -> Iterator[str]:
    for verdict in report.flagged:
        yield from _findings(verdict)
    if quiet:
        return
    yield from _skipped(report.skipped, None if verbose else _MOST_NAMED)
    yield (
        f"{len(report.passed):,} passed, {len(report.flagged):,} flagged, {len(report.skipped):,} skipped; "
        f"{report.region} forms."
    )


def _findings(glyph: MadeGlyph | Verdict) -> Iterator[str]:
    for finding in worst_findings_first(glyph):
        yield f"{glyph.char}: {finding.message} [{finding.code}]"


def _flagged(glyphs: Sequence[MadeGlyph], verbose: bool) -> Iterator[str]:
    explained = len(glyphs) if verbose else _MOST_EXPLAINED
    for glyph in glyphs[:explained]:
        yield from (f"  {line}" for line in _findings(glyph))
    if rest := glyphs[explained:]:
        yield f"  and {len(rest):,} more, which -v explains: {''.join(glyph.char for glyph in rest)}"


def _skipped(glyphs: Iterable[Skipped | Verdict], most: int | None) -> Iterator[str]:
    by_reason: dict[str, str] = defaultdict(str)
    for glyph in glyphs:
        by_reason[glyph.reason] += glyph.char
    for reason, chars in by_reason.items():
        named = chars[:most]
        rest = f" and {len(chars) - len(named):,} more, which -v names" if named != chars else ""
        yield f"Skipped ({reason}): {named}{rest}"


def _origins(glyph: MadeGlyph) -> str:
    return ", ".join(
        f"{origin.component} from {origin.donor}" if origin.donor else f"{origin.component} invented"
        for origin in glyph.origins
    )
