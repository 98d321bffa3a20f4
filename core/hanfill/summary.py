"""Reports as lines for a terminal."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from hanfill.reports import (
    AcceptReport,
    CheckReport,
    FillReport,
    MadeGlyph,
    code_points,
    worst_findings_first,
    worst_first,
)
from hanfill.results import Skipped, Verdict

if TYPE_CHECKING:
    from hanfill.evaluation import Evaluation
    from hanfill.planning import Plan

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
    if report.caution:
        yield report.caution
    if quiet:
        return
    if report.refreshed:
        yield f"Refreshed: {report.refreshed}"
    written = f"{len(report.written):,} written" + (f" ({len(kept):,} flagged)" if kept else "")
    unreviewed = f", {len(report.unreviewed):,} unreviewed and left" if report.unreviewed else ""
    yield (
        f"{report.output}: {written}, {len(report.held_back):,} held back, {len(report.skipped):,} skipped; "
        f"{len(report.already_drawn):,} already drawn{unreviewed}; {report.region} forms."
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


def of_accept(report: AcceptReport) -> Iterator[str]:
    yield f"{report.output}: {len(report.accepted):,} accepted; {len(report.unreviewed):,} still unreviewed."


def of_plan(plan: "Plan") -> Iterator[str]:
    yield f"Of the rest of the selection, the share that has a drawn component for every part ({plan.region} forms):"
    yield "  planned      left  anywhere  in position"
    for step, bought in plan.coverage.items():
        anywhere, in_position = bought.share(bought.by_name), bought.share(bought.in_position)
        yield f"{step:9,} {bought.remaining:9,} {anywhere:9.1%} {in_position:12.1%}"


def of_evaluation(evaluation: "Evaluation") -> Iterator[str]:
    hidden, left = len(evaluation.trials), evaluation.drawn_count
    yield f"{hidden:,} hidden glyphs, made anew from the other {left:,}; {evaluation.region} forms."
    for name, value, meaning in evaluation.figures():
        yield f"  {name + ':':18}{value:13}{meaning}"
    yield from _skipped(evaluation.skipped, _MOST_NAMED)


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
    by_reason: dict[str, list[str]] = defaultdict(list)
    for glyph in glyphs:
        # A terminal may show a variation sequence as its base form.
        by_reason[glyph.reason].append(glyph.char + (f"<{code_points(glyph.char)}>" if glyph.char[1:] else ""))
    for reason, chars in by_reason.items():
        named = chars[:most]
        rest = f" and {len(chars) - len(named):,} more, which -v names" if named != chars else ""
        yield f"Skipped ({reason}): {''.join(named)}{rest}"


def _origins(glyph: MadeGlyph) -> str:
    return ", ".join(
        f"{origin.component} from {origin.donor}" if origin.donor else f"{origin.component} invented"
        for origin in glyph.origins
    )
