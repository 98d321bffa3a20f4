"""All that the commands do with font files, without the printing. The engine loads late, so refusals are quick."""

from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from hanfill import outputs
from hanfill.errors import InputError
from hanfill.files import check_output, write_atomically
from hanfill.fonts import open_font
from hanfill.fonts.base import Font
from hanfill.options import Options
from hanfill.refresh import stale
from hanfill.reports import AcceptReport, CheckReport, FillReport, MadeGlyph, worst_first
from hanfill.results import NewGlyph, Skipped, Verdict
from hanfill.selection import han_of, sequences_of

if TYPE_CHECKING:
    from hanfill.evaluation import Evaluation
    from hanfill.planning import Plan

Progress = Callable[[int, int], None]  # takes the number of glyphs done, from 0 up, and their total

_DEFAULTS = Options()
_Result = TypeVar("_Result")


def fill(
    font: str | Path,
    chars: Iterable[str] | None = None,
    output: str | Path | None = None,
    *,
    font_number: int = 0,
    options: Options = _DEFAULTS,
    keep_flagged: bool = False,
    overwrite: bool = False,
    supplement: bool = False,
    refresh: bool = False,
    redrawn: str = "",
    output_dir: str | Path | None = None,
    proof: str | Path | None = None,
    proof_text: str = "",
    protect: Iterable[str | Path] = (),
    progress: Progress | None = None,
) -> FillReport:
    """Write a copy of `font` that also has the Han among `chars`. Raises InputError, and then writes nothing."""
    path, text, refresh = Path(font), "".join(chars or ""), refresh or bool(redrawn)
    selected = "" if refresh and chars is None else han_of(text)
    if refresh and supplement:
        raise InputError("--refresh changes glyphs in the font itself, so it cannot write a --supplement")
    opened = open_font(path, font_number)
    if undrawn := [char for char in redrawn if char not in opened.drawn]:
        raise InputError(f"{undrawn[0]} is not drawn in {path}, so it cannot have been redrawn")
    outdated = set(stale(opened, options, redrawn) if refresh else ())
    missing = {char for char in selected if char not in opened.inked and char not in opened.unfinished}
    wanted = sorted(missing | outdated)
    writer = opened.writer(wanted, supplement)
    label, folder = "supplement" if supplement else "filled", Path(output_dir) if output_dir else None
    target = outputs.font_output(path, output, opened.suffixes(supplement), label, folder)
    inputs = [path, *options.sources, *map(Path, protect)]
    _check_font_output(target, inputs, overwrite)
    if proof:
        outputs.check_report(Path(proof), [*inputs, target])

    from hanfill.filler import Filler

    filler = Filler(opened.drawn, opened.units_per_em, options)
    skipped = _unfillable(opened, text, (char for char in selected if char not in outdated))
    made, for_proof = [], []
    for result in _counted(filler.fill(wanted), len(wanted), progress):
        if isinstance(result, Skipped):
            skipped.append(result)
            continue
        if result.findings and not keep_flagged:
            if result.char not in opened.inked:  # a glyph that passed is never traded for a flagged one
                writer.hold_back(result)
        elif not writer.add(result):
            skipped.append(Skipped(result.char, "it came out without ink"))
            continue
        made.append(MadeGlyph(result.char, result.origins, result.findings))
        if proof:
            for_proof.append(result)

    _check_font_output(target, inputs, overwrite)  # again, since minutes may have passed
    refused = writer.save(target)
    skipped += (Skipped(*refusal) for refusal in refused.items())
    made = [glyph for glyph in made if glyph.char not in refused]
    written = tuple(glyph for glyph in made if keep_flagged or not glyph.findings)
    if proof:
        from hanfill.proof import ProofFont, fill_proof

        shown: list[NewGlyph | Skipped] = [*(glyph for glyph in for_proof if glyph.char not in refused)]
        shown += (glyph for glyph in skipped if len(glyph.char) == 1)
        subject = ProofFont(path.name, opened.drawn, opened.units_per_em, opened.advance)
        write_atomically(proof, fill_proof(subject, shown, filler.region, kept_flagged=keep_flagged, text=proof_text))
    return FillReport(
        output=target,
        region=filler.region,
        licence_notice=filler.licence_notice,
        written=written,
        held_back=() if keep_flagged else tuple(sorted((glyph for glyph in made if glyph.findings), key=worst_first)),
        skipped=tuple(skipped),
        already_drawn="".join(char for char in selected if char in opened.inked and char not in opened.unreviewed),
        unreviewed="".join(c for c in selected if c in opened.inked and c in opened.unreviewed and c not in outdated),
        refreshed="".join(glyph.char for glyph in written if glyph.char in outdated),
        caution="" if supplement else opened.caution,
    )


def check(
    font: str | Path,
    chars: Iterable[str] | None = None,
    *,
    font_number: int = 0,
    options: Options = _DEFAULTS,
    proof: str | Path | None = None,
    proof_text: str = "",
    progress: Progress | None = None,
) -> CheckReport:
    """Check the glyphs of the Han among `chars`, or every Han glyph, drawn or unreviewed. Raises InputError."""
    path, text = Path(font), "".join(chars or "")
    selected = None if chars is None else han_of(text)
    opened = open_font(path, font_number)
    inked = opened.inked
    if not inked:
        raise InputError(f"{font} has no Han glyphs to check")
    selected = selected or "".join(sorted({*inked, *opened.unfinished}))
    if proof:
        outputs.check_report(Path(proof), [path, *options.sources])

    from hanfill.checker import Checker
    from hanfill.filler import MIN_DRAWN

    # What is normal in a font is the designer's to say, unless it has next to nothing of theirs, like a supplement.
    checker = Checker(opened.drawn if len(opened.drawn) >= MIN_DRAWN else inked, opened.units_per_em, options)
    present = [char for char in selected if char in inked]
    verdicts = list(_counted(checker.check((char, inked[char]) for char in present), len(present), progress))
    absent = (char for char in selected if char not in inked)
    verdicts += (Verdict(char, "skip", reason=opened.unfinished.get(char, "it is not drawn")) for char in absent)
    if proof:
        from hanfill.proof import ProofFont, check_proof

        subject = ProofFont(path.name, inked, opened.units_per_em, opened.advance)
        write_atomically(proof, check_proof(subject, verdicts, checker.region, text=proof_text))
    verdicts += (Verdict(pair, "skip", reason="variation sequences are not checked") for pair in sequences_of(text))
    verdicts.sort(key=worst_first)
    return CheckReport(
        region=checker.region,
        flagged=tuple(verdict for verdict in verdicts if verdict.status == "flag"),
        skipped=tuple(verdict for verdict in verdicts if verdict.status == "skip"),
        passed=tuple(verdict for verdict in verdicts if verdict.status == "pass"),
    )


def accept(
    font: str | Path,
    chars: Iterable[str] | None,
    output: str | Path | None = None,
    *,
    font_number: int = 0,
    overwrite: bool = False,
    protect: Iterable[str | Path] = (),
) -> AcceptReport:
    """Write a copy of `font` in which the generated glyphs among `chars`, or with None all, count as drawn."""
    path = Path(font)
    selected = None if chars is None else han_of(chars)
    opened = open_font(path, font_number)
    target = outputs.font_output(path, output, opened.suffixes(), "accepted", None)
    _check_font_output(target, [path, *map(Path, protect)], overwrite)
    writer = opened.writer(())
    accepted = "".join(filter(writer.accept, selected or opened.unreviewed))
    if not accepted:
        raise InputError(f"{path} has no unreviewed glyph{' among the selected' if selected else ''} to accept")
    writer.save(target)
    return AcceptReport(target, accepted, "".join(sorted(set(opened.unreviewed) - set(accepted))))


def plan(
    font: str | Path | None, chars: Iterable[str], count: int, *, font_number: int = 0, region: str | None = None
) -> "Plan":
    """The `count` Han among `chars` to draw next, best first. Without a font, nothing is drawn yet."""
    wanted = han_of(chars)
    drawn = () if font is None else open_font(font, font_number).drawn

    from hanfill import planning

    return planning.plan(drawn, wanted, count, region)


def evaluate(
    font: str | Path,
    chars: Iterable[str] | None = None,
    *,
    count: int | None = None,
    font_number: int = 0,
    options: Options = _DEFAULTS,
    proof: str | Path | None = None,
    progress: Progress | None = None,
) -> "Evaluation":
    """Hide the drawn Han among `chars`, or else `count` of all, make them anew, and compare. Raises InputError."""
    path = Path(font)
    if chars is not None and count is not None:
        raise InputError("give the characters to hide, or their number, but not both")
    selected = None if chars is None else han_of(chars)
    opened = open_font(path, font_number)
    if proof:
        outputs.check_report(Path(proof), [path, *options.sources])

    from hanfill import evaluation
    from hanfill.proof import ProofFont, evaluation_proof

    drawn, em = opened.drawn, opened.units_per_em
    hidden = selected or evaluation.hide(drawn, count)
    result = evaluation.evaluate(drawn, em, hidden, options, progress or (lambda done, total: None))
    if proof:
        write_atomically(proof, evaluation_proof(ProofFont(path.name, drawn, em, opened.advance), result))
    return result


def _unfillable(font: Font, text: str, selected: Iterable[str]) -> list[Skipped]:
    sequences = (sequence for sequence in sequences_of(text) if not font.has_sequence(sequence))
    return [
        *(Skipped(char, font.unfinished[char]) for char in selected if char in font.unfinished),
        *(Skipped(sequence, "hanfill draws base forms, not variation sequences") for sequence in sequences),
    ]


def _check_font_output(path: Path, inputs: list[Path], overwrite: bool) -> None:
    check_output(path, inputs, overwrite=overwrite, is_folder=inputs[0].is_dir())


def _counted(results: Iterator[_Result], total: int, progress: Progress | None) -> Iterator[_Result]:
    try:
        if progress:
            progress(0, total)
        for done, result in enumerate(results, 1):
            yield result
            if progress:
                progress(done, total)
    finally:
        if isinstance(results, Generator):
            results.close()  # stops the engine's workers
