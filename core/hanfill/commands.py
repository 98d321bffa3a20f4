"""What `hanfill fill` and `hanfill check` do with their options. Each returns whether all is well."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tqdm import tqdm

from hanfill import api, summary
from hanfill.errors import InputError
from hanfill.files import check_output, write_atomically
from hanfill.fonts import FONT_SUFFIXES
from hanfill.options import Options
from hanfill.selection import select


def fill(args: Namespace) -> bool:
    chars = _selection(args)
    if chars is None:
        raise InputError("say what to fill, with --charset, --text, --text-file, --unicodes or --unicodes-file")
    if args.output:
        check_output(args.output, _inputs(args), overwrite=args.overwrite)  # the API does not know of the lists
    options = Options(args.region, args.source, args.model, args.draft_only, args.jobs)
    with _progress_bar("Filling", args.quiet) as progress:
        report = api.fill(
            args.font,
            chars,
            args.output,
            font_number=args.font_number,
            options=options,
            keep_flagged=args.keep_flagged,
            overwrite=args.overwrite,
            progress=progress,
        )
    for line in summary.of_fill(report, quiet=args.quiet, verbose=args.verbose):
        print(line)
    return report.complete


def check(args: Namespace) -> bool:
    chars = _selection(args)
    if args.json:
        check_output(args.json, _inputs(args), overwrite=True)
        if args.json.resolve().suffix.lower() in FONT_SUFFIXES:
            raise InputError(f"cannot write {args.json}: --json names the report, and that is a font's name")
    options = Options(region=args.region, source=args.source, jobs=args.jobs)
    with _progress_bar("Checking", args.quiet) as progress:
        report = api.check(args.font, chars, font_number=args.font_number, options=options, progress=progress)
    if args.json:
        write_atomically(args.json, f"{json.dumps(report.as_json(), ensure_ascii=False, indent=1)}\n".encode())
    for line in summary.of_check(report, quiet=args.quiet, verbose=args.verbose):
        print(line)
    return not report.flagged


def _selection(args: Namespace) -> str | None:
    selectors = {
        "charsets": args.charset,
        "texts": args.text,
        "text_files": args.text_file,
        "unicodes": args.unicodes,
        "unicodes_files": args.unicodes_file,
    }
    return select(**selectors, encoding=args.encoding) if any(selectors.values()) else None


def _inputs(args: Namespace) -> list[Path]:
    return [path for path in (args.font, args.source, *args.text_file, *args.unicodes_file) if path]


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
