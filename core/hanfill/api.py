"""Filling and checking font files: all that the commands do, without the printing."""

from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from hanfill.errors import InputError
from hanfill.files import check_output
from hanfill.fonts import FONT_SUFFIXES, open_font
from hanfill.fonts.base import Font
from hanfill.options import Options
from hanfill.reports import CheckReport, FillReport, MadeGlyph, worst_first
from hanfill.results import Skipped, Verdict
from hanfill.selection import han_of

Progress = Callable[[int, int], None]  # takes the number of glyphs done, from 0 up, and their total

_DEFAULTS = Options()
_Result = TypeVar("_Result")


def fill(
    font: str | Path,
    chars: Iterable[str],
    output: str | Path | None = None,
    *,
    font_number: int = 0,
    options: Options = _DEFAULTS,
    keep_flagged: bool = False,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> FillReport:
    """Write a copy of `font` that also has the Han among `chars`. Raises InputError, and then writes nothing."""
    path, selected = Path(font), han_of(chars)
    opened = open_font(path, font_number)
    missing = [char for char in selected if char not in opened.drawn]
    writer = opened.writer(missing)
    output = _output_path(path, opened, output)
    inputs = [path, options.source] if options.source else [path]
    check_output(output, inputs, overwrite=overwrite)

    from hanfill.filler import Filler  # here, so that bad input is refused without loading it

    filler = Filler(opened.drawn, opened.units_per_em, options)
    written, held_back, skipped = [], [], []
    for result in _counted(filler.fill(missing), len(missing), progress):
        if isinstance(result, Skipped):
            skipped.append(result)
        elif result.findings and not keep_flagged:
            held_back.append(MadeGlyph(result.char, result.origins, result.findings))
        elif writer.add(result):
            written.append(MadeGlyph(result.char, result.origins, result.findings))
        else:
            skipped.append(Skipped(result.char, "it came out without ink"))

    check_output(output, inputs, overwrite=overwrite)  # again, since minutes may have passed
    writer.save(output)
    return FillReport(
        output=output,
        region=filler.region,
        licence_notice=filler.licence_notice,
        written=tuple(written),
        held_back=tuple(sorted(held_back, key=worst_first)),
        skipped=tuple(skipped),
        already_drawn="".join(char for char in selected if char in opened.drawn),
    )


def check(
    font: str | Path,
    chars: Iterable[str] | None = None,
    *,
    font_number: int = 0,
    options: Options = _DEFAULTS,
    progress: Progress | None = None,
) -> CheckReport:
    """Check the glyphs of the Han among `chars`, or every Han glyph. Raises InputError."""
    selected = None if chars is None else han_of(chars)
    opened = open_font(font, font_number)
    drawn = opened.drawn
    if not drawn:
        raise InputError(f"{font} has no Han glyphs to check")
    selected = selected or "".join(drawn)

    from hanfill.checker import Checker  # here, so that bad input is refused without loading it

    checker = Checker(drawn, opened.units_per_em, options)
    present = [char for char in selected if char in drawn]
    verdicts = list(_counted(checker.check((char, drawn[char]) for char in present), len(present), progress))
    verdicts += (Verdict(char, "skip", reason="it is not drawn") for char in selected if char not in drawn)
    verdicts.sort(key=worst_first)
    return CheckReport(
        region=checker.region,
        flagged=tuple(verdict for verdict in verdicts if verdict.status == "flag"),
        skipped=tuple(verdict for verdict in verdicts if verdict.status == "skip"),
        passed=tuple(verdict for verdict in verdicts if verdict.status == "pass"),
    )


def _output_path(path: Path, font: Font, asked: str | Path | None) -> Path:
    suitable = (path.suffix.lower(), *font.suffixes)
    if asked is None:
        suffix = path.suffix if path.suffix.lower() in FONT_SUFFIXES else font.suffixes[0]
        return path.with_name(f"{path.stem}-filled{suffix}")
    output = Path(asked)
    if output.suffix.lower() in FONT_SUFFIXES and output.suffix.lower() not in suitable:
        raise InputError(f"cannot write {output}: the output has the input's format, so end it in {font.suffixes[0]}")
    return output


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
