"""What each command does with its options. Each returns the exit status."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from tqdm import tqdm

from hanfill import api, summary
from hanfill.errors import InputError
from hanfill.failures import FINDINGS, WELL, tell
from hanfill.files import write_atomically
from hanfill.options import Options
from hanfill.outputs import check_distinct, check_report
from hanfill.reports import JSON_VERSION
from hanfill.selection import han_of, read_text, select

_SELECTORS = "--charset, --text, --text-file, --unicodes or --unicodes-file"
_Outcome = tuple[bool, dict[str, Any], Iterable[str]]  # whether all is well, the JSON, and the summary


def fill(args: Namespace) -> int:
    texts = _texts(args)
    chars, redrawn = _selection(args, texts), han_of(args.redrawn) if args.redrawn else ""
    if chars is None and not (args.refresh or redrawn):
        raise InputError(f"say what to fill, with {_SELECTORS}")
    if args.output and len(args.fonts) > 1:
        raise InputError("-o names one output; for several fonts, give --output-dir or leave it out")
    if args.output and args.json:
        check_distinct(args.json, [args.output])
    written: list[Path] = []  # so that, even with --overwrite, no font replaces the output of another

    def fill_one(font: Path, proof: Path | None) -> _Outcome:
        with _progress_bar("Filling", args.quiet) as progress:
            report = api.fill(
                font,
                chars,
                args.output,
                font_number=args.font_number,
                options=_options(args),
                keep_flagged=args.keep_flagged,
                overwrite=args.overwrite,
                supplement=args.supplement,
                refresh=args.refresh,
                redrawn=redrawn,
                output_dir=args.output_dir,
                proof=proof,
                proof_text="\n".join(texts),
                protect=[*_inputs(args), *written],
                progress=progress,
            )
        written.append(report.output)
        return report.complete, report.as_json(), summary.of_fill(report, quiet=args.quiet, verbose=args.verbose)

    return _each_font(args, fill_one)


def check(args: Namespace) -> int:
    texts = _texts(args)
    chars, options = _selection(args, texts), Options(args.region, tuple(args.source), args.model, jobs=args.jobs)

    def check_one(font: Path, proof: Path | None) -> _Outcome:
        with _progress_bar("Checking", args.quiet) as progress:
            report = api.check(
                font,
                chars,
                font_number=args.font_number,
                options=options,
                proof=proof,
                proof_text="\n".join(texts),
                progress=progress,
            )
        return not report.flagged, report.as_json(), summary.of_check(report, quiet=args.quiet, verbose=args.verbose)

    return _each_font(args, check_one)


def accept(args: Namespace) -> int:
    chars = _selection(args, _texts(args))
    if (chars is not None) == args.all:
        raise InputError(f"say what to accept, either with --all or with {_SELECTORS}")
    report = api.accept(
        args.fonts[0], chars, args.output, font_number=args.font_number, overwrite=args.overwrite, protect=_inputs(args)
    )
    _print(() if args.quiet else summary.of_accept(report))
    return WELL


def plan(args: Namespace) -> int:
    chars = _selection(args, _texts(args))
    if chars is None:
        raise InputError(f"say what the font is to have, with {_SELECTORS}")
    if args.output:
        check_report(args.output, _inputs(args))
    result = api.plan(args.font, chars, args.count, font_number=args.font_number, region=args.region)
    if args.output:
        write_atomically(args.output, result.chars.encode())
    else:
        print(result.chars)
    if not args.quiet:
        print(*summary.of_plan(result), sep="\n", file=sys.stdout if args.output else sys.stderr)
    return WELL


def evaluate(args: Namespace) -> int:
    (font,) = args.fonts
    chars, proof = _selection(args, _texts(args)), args.proof or font.parent / f"{font.stem}-evaluation.html"
    check_report(proof, _inputs(args))
    with _progress_bar("Evaluating", args.quiet) as progress:
        result = api.evaluate(
            font,
            chars,
            count=args.count,
            font_number=args.font_number,
            options=_options(args),
            proof=proof,
            progress=progress,
        )
    _print(() if args.quiet else [*summary.of_evaluation(result), f"See them beside your own in {proof}"])
    return WELL


def _each_font(args: Namespace, run: Callable[[Path, Path | None], _Outcome]) -> int:
    """One font's failure does not stop the others. The status is that of the worst."""
    several = len(args.fonts) > 1
    proofs = _proof_names(args.proof, args.fonts) if args.proof else [None] * len(args.fonts)
    reports = [path for path in (args.json, *proofs) if path]
    for index, path in enumerate(reports):
        check_report(path, _inputs(args))
        check_distinct(path, reports[:index])
    worst, results = WELL, []
    for font, proof in zip(args.fonts, proofs):
        try:
            is_well, result, lines = run(font, proof)
        except Exception as error:
            if not several:
                raise
            worst = max(worst, tell(error, args.verbose, str(font)))
            results.append({"font": str(font), "error": str(error)})
            continue
        worst = max(worst, WELL if is_well else FINDINGS)
        results.append({"font": str(font)} | result if several else result)
        if args.json and not several:  # before the summary, whose reader may stop listening
            _write_json(args.json, result)
        lines = list(lines)
        _print([f"{font}:", *(f"  {line}" for line in lines)] if several and lines else lines)
    if args.json and several:
        _write_json(args.json, {"version": JSON_VERSION, "fonts": results})
    return worst


def _proof_names(asked: Path, fonts: list[Path]) -> list[Any]:
    if len(fonts) == 1:
        return [asked]
    return [asked.parent / f"{asked.stem}-{font.name}{asked.suffix or '.html'}" for font in fonts]


def _write_json(path: Path, value: dict[str, Any]) -> None:
    # A file name need not be valid Unicode, and the escape that stands for its bytes is JSON's too.
    write_atomically(path, f"{json.dumps(value, ensure_ascii=False, indent=1)}\n".encode(errors="backslashreplace"))


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        print(line)


def _options(args: Namespace) -> Options:
    return Options(
        region=args.region,
        sources=tuple(args.source),
        model=args.model,
        draft_only=args.draft_only,
        jobs=args.jobs,
        pins=tuple(pair for pairs in args.pin for pair in pairs),
        bans=tuple(pair for pairs in args.ban for pair in pairs),
        donors_only=args.donors_only,
    )


def _texts(args: Namespace) -> list[str]:
    """Read once, since a file may be a pipe."""
    return [*args.text, *(read_text(path, args.encoding) for path in args.text_file)]


def _selection(args: Namespace, texts: list[str]) -> str | None:
    selectors = {
        "charsets": args.charset,
        "texts": texts,
        "unicodes": args.unicodes,
        "unicodes_files": args.unicodes_file,
    }
    return select(**selectors, encoding=args.encoding) if any(selectors.values()) else None


def _inputs(args: Namespace) -> list[Path]:
    fonts = args.fonts if "fonts" in args else filter(None, [args.font])
    return [*fonts, *getattr(args, "source", ()), *args.text_file, *args.unicodes_file]


@contextmanager
def _progress_bar(label: str, quiet: bool) -> Iterator[api.Progress]:
    """The bar appears only when the work starts, so that an error before then stands alone."""
    with ExitStack() as stack:
        bar = None

        def progress(done: int, total: int) -> None:
            nonlocal bar
            if bar is None:
                interval = 0.1 if sys.stderr.isatty() else 10  # seconds; a log keeps every update
                bar = tqdm(desc=label, total=total, unit=" glyphs", disable=quiet or not total, mininterval=interval)
                stack.enter_context(bar)
            bar.update(done - bar.n)

        yield progress
