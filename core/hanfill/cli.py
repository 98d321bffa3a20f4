"""The `hanfill` command: its options and exit codes. The work is in `commands`, which loads only when needed."""

import argparse
import io
import logging
import os
import sys
import traceback
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from hanfill.charsets import CHARSETS
from hanfill.errors import InputError
from hanfill.options import REGIONS

_FINDINGS, _BAD_INPUT, _CRASHED, _INTERRUPTED, _NO_READER = 1, 2, 3, 130, 141


def main(args: Sequence[str] | None = None) -> int:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # not every console's encoding has every Han character
    parsed = _parser().parse_args(args)
    logging.getLogger("fontTools").setLevel(logging.WARNING if parsed.verbose else logging.CRITICAL)
    try:
        from hanfill import commands

        all_is_well = {"fill": commands.fill, "check": commands.check}[parsed.command](parsed)
        sys.stdout.flush()
    except InputError as error:
        if parsed.verbose and error.__cause__:
            traceback.print_exception(error.__cause__)
        print(f"hanfill: {error}", file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        print("hanfill: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:  # as in `hanfill check FONT | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _NO_READER
    except Exception:  # left to Python, this would exit as if there were findings
        traceback.print_exc()
        print("hanfill: this is a bug in hanfill; please report it with the lines above", file=sys.stderr)
        return _CRASHED
    return 0 if all_is_well else _FINDINGS


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hanfill", description="Draws the missing Han glyphs of a font in its designer's style."
    )
    parser.add_argument("--version", action="version", version=f"hanfill {version('hanfill')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    fill = commands.add_parser(
        "fill",
        help="write a copy of a font with the missing glyphs added",
        description="Write a copy of a TrueType font with the selected Han characters added, in its own style.",
        epilog="Exit status: 0 if all were written, 1 if some were held back or skipped, 2 for bad input.",
    )
    _add_input(fill, "what to fill", "Give at least one. They repeat and add up.")
    output = fill.add_argument_group("output")
    output.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: FONT-filled.ttf, beside FONT")
    output.add_argument("--overwrite", action="store_true", help="replace an existing output; never the input")
    output.add_argument("--keep-flagged", action="store_true", help="also write the glyphs that fail a check")
    method = _add_method(fill)
    method.add_argument("--model", type=Path, metavar="DIR", help="a folder of weights to use for the shipped ones")
    method.add_argument("--draft-only", action="store_true", help="assemble the drawn parts, and skip the generator")
    _add_running(fill, "list every glyph with its donors")

    check = commands.add_parser(
        "check",
        help="find wrong components and lost strokes",
        description="Check the Han glyphs of any font for wrong components and lost strokes, and list the worst first.",
        epilog="Exit status: 0 if nothing was flagged, 1 if something was, 2 for bad input.",
    )
    _add_input(check, "what to check", "They repeat and add up. With none, every Han glyph is checked.")
    output = check.add_argument_group("output")
    output.add_argument("--json", type=Path, metavar="FILE", help="also write the result of every glyph as JSON")
    _add_method(check)
    _add_running(check, "list every skipped glyph")
    return parser


def _add_input(command: argparse.ArgumentParser, title: str, description: str) -> None:
    command.add_argument("font", type=Path, metavar="FONT", help="a .ttf, .otf, .woff, .woff2 or .ttc file")
    command.add_argument("--font-number", type=int, default=0, metavar="N", help="member of a collection, from 0")
    group = command.add_argument_group(title, description)
    group.add_argument(
        "--charset",
        action="append",
        default=[],
        type=_charset_name,
        choices=CHARSETS,
        metavar="NAME",
        help=f"the Han of a standard: {', '.join(CHARSETS)}",
    )
    for flag, kind, metavar, meaning in (
        ("--text", str, "TEXT", "the Han in this text"),
        ("--text-file", Path, "FILE", "the Han in this file"),
        ("--unicodes", str, "LIST", "code points and ranges, such as U+6C38,4E00-4E0F"),
        ("--unicodes-file", Path, "FILE", "the same from a file, where # starts a comment"),
    ):
        group.add_argument(flag, action="append", default=[], type=kind, metavar=metavar, help=meaning)
    group.add_argument("--encoding", default="utf-8", metavar="NAME", help="of those files; default: utf-8")


def _add_method(command: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = command.add_argument_group("method")
    group.add_argument("--region", type=str.upper, choices=REGIONS, help="regional forms; default: as in FONT")
    group.add_argument("--source", type=Path, metavar="FONT", help="take the characters' structure from this font")
    return group


def _add_running(command: argparse.ArgumentParser, more: str) -> None:
    group = command.add_argument_group("running")
    group.add_argument("-j", "--jobs", type=_positive, metavar="N", help="threads; default: one per core, up to 4")
    loudness = group.add_mutually_exclusive_group()
    loudness.add_argument("-q", "--quiet", action="store_true", help="print only errors and what needs attention")
    loudness.add_argument("-v", "--verbose", action="store_true", help=f"{more}, and show the causes of errors")


def _charset_name(text: str) -> str:
    """The standards spell their names like "JIS X 0208" and "Big-5"."""
    return "".join(filter(str.isalnum, text.lower()))


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 1 up")
    return int(text)
