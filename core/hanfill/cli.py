"""The `hanfill` command's options. The work is in `commands`, which loads only when needed."""

import argparse
import gc
import io
import logging
import os
import re
import sys
import warnings
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from hanfill.charsets import CHARSETS
from hanfill.failures import INTERRUPTED, NO_READER, tell
from hanfill.options import BUILT_IN, REGIONS

_FORMATS = "a .ttf, .otf, .ttc, .woff, .woff2, .ufo, .ufoz, .glyphs or .sfd"
_ADD_UP = "They repeat and add up."


def main(args: Sequence[str] | None = None) -> int:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # not every console's encoding has every Han character
    parsed = _parser().parse_args(args)
    for library in "fontTools", "glyphsLib", "ufoLib2":
        logging.getLogger(library).setLevel(logging.WARNING if parsed.verbose else logging.CRITICAL)
    gc.set_threshold(20_000)  # a font and its donors are very many small objects, and none of them is garbage
    try:
        from hanfill import commands

        with warnings.catch_warnings(action=None if parsed.verbose else "ignore"):
            status: int = getattr(commands, parsed.command)(parsed)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("hanfill: interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # as in `hanfill check FONT | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return NO_READER
    except Exception as error:
        return tell(error, parsed.verbose)
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hanfill", description="Draws the missing Han glyphs of a font in its designer's style."
    )
    parser.add_argument("--version", action="version", version=f"hanfill {version('hanfill')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, add_options, purpose, description in (
        (
            "fill",
            _add_fill,
            "write a copy of a font with the missing glyphs added",
            "Write a copy of each font with the selected Han characters added, in its own style.",
        ),
        (
            "check",
            _add_check,
            "find wrong components and lost strokes",
            "Check the Han glyphs of any font for wrong components and lost strokes, and list the worst first.",
        ),
        (
            "accept",
            _add_accept,
            "make generated glyphs count as drawn",
            "Write a copy of a filled font in which the selected generated glyphs count as your own, and give parts.",
        ),
        (
            "plan",
            _add_plan,
            "choose the characters to draw next",
            "List the characters to draw next, best first, so that the rest can be made from their parts.",
        ),
        (
            "evaluate",
            _add_evaluate,
            "see how well a font would be filled",
            "Hide some drawn glyphs, make them anew from the others, and show them beside the real ones.",
        ),
    ):
        add_options(commands.add_parser(name, help=purpose, description=description))
    return parser


def _add_fill(command: argparse.ArgumentParser) -> None:
    command.epilog = "Exit status: 0 if all were written, 1 if some were held back or skipped, 2 for bad input."
    command.add_argument("fonts", type=Path, nargs="+", metavar="FONT", help=_FORMATS)
    what = _add_selection(command, "what to fill", f"Give at least one. {_ADD_UP}")
    what.add_argument("--refresh", action="store_true", help="the unreviewed glyphs whose donors have been redrawn")
    what.add_argument("--redrawn", metavar="TEXT", help="--refresh, and take these donors as redrawn in any case")
    output = command.add_argument_group("output")
    place = output.add_mutually_exclusive_group()
    place.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: FONT-filled, beside FONT")
    place.add_argument("--output-dir", type=Path, metavar="DIR", help="put the outputs here, by their default names")
    _add_overwrite(output)
    output.add_argument("--keep-flagged", action="store_true", help="also write the glyphs that fail a check")
    output.add_argument("--supplement", action="store_true", help="write only the new glyphs, as a separate font")
    _add_reports(output)
    method = _add_drawing(command)
    for flag, meaning in ("--pin", "take a component from this glyph, as in 氵=江"), ("--ban", "never from this one"):
        method.add_argument(flag, action="append", default=[], type=_pairs, metavar="PART=DONOR", help=meaning)
    _add_running(command, "list every glyph with its donors, and ")


def _add_check(command: argparse.ArgumentParser) -> None:
    command.epilog = "Exit status: 0 if nothing was flagged, 1 if something was, 2 for bad input."
    command.add_argument("fonts", type=Path, nargs="+", metavar="FONT", help=_FORMATS)
    _add_selection(command, "what to check", f"{_ADD_UP} With none, every Han glyph is checked.")
    _add_reports(command.add_argument_group("output"))
    _add_method(command)
    _add_running(command, "list every skipped glyph, and ")


def _add_accept(command: argparse.ArgumentParser) -> None:
    command.add_argument("fonts", type=Path, nargs=1, metavar="FONT", help=_FORMATS)
    what = _add_selection(command, "what to accept", f"Give at least one. {_ADD_UP}")
    what.add_argument("--all", action="store_true", help="every unreviewed glyph, flagged ones too")
    output = command.add_argument_group("output")
    output.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: FONT-accepted, beside FONT")
    _add_overwrite(output)
    _add_running(command, threads=False)


def _add_plan(command: argparse.ArgumentParser) -> None:
    command.add_argument("font", type=Path, nargs="?", metavar="FONT", help=f"what is drawn so far: {_FORMATS}")
    _add_selection(command, "what the font is to have", f"Give at least one. {_ADD_UP}")
    output = command.add_argument_group("output")
    output.add_argument("-n", "--count", type=_positive, required=True, metavar="N", help="how many to plan")
    output.add_argument("-o", "--output", type=Path, metavar="FILE", help="as UTF-8 text; default: standard output")
    _add_region(command.add_argument_group("method"))
    _add_running(command, threads=False)


def _add_evaluate(command: argparse.ArgumentParser) -> None:
    command.add_argument("fonts", type=Path, nargs=1, metavar="FONT", help=_FORMATS)
    what = _add_selection(command, "what to hide", f"{_ADD_UP} With none, a tenth of the font and at most 50.")
    what.add_argument("-n", "--count", type=_positive, metavar="N", help="this many, well mixed")
    output = command.add_argument_group("output")
    output.add_argument("-o", "--proof", type=Path, metavar="FILE", help="default: FONT-evaluation.html, beside FONT")
    _add_drawing(command)
    command.set_defaults(pin=[], ban=[])  # their donors might be among the hidden
    _add_running(command)


def _add_selection(command: argparse.ArgumentParser, title: str, description: str) -> argparse._ArgumentGroup:
    command.add_argument(
        "--font-number", type=int, default=0, metavar="N", help="member of a collection, or .glyphs master, from 0"
    )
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
    return group


def _add_overwrite(group: argparse._ArgumentGroup) -> None:
    group.add_argument("--overwrite", action="store_true", help="replace an existing output; never an input")


def _add_reports(group: argparse._ArgumentGroup) -> None:
    group.add_argument("--json", type=Path, metavar="FILE", help="also write the result of every glyph as JSON")
    group.add_argument("--proof", type=Path, metavar="FILE", help="also write an HTML page on which to review them")


def _add_region(group: argparse._ArgumentGroup) -> None:
    group.add_argument("--region", type=str.upper, choices=REGIONS, help="regional forms; default: as in FONT")


def _add_method(command: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = command.add_argument_group("method")
    _add_region(group)
    group.add_argument(
        "--source",
        action="append",
        default=[],
        type=Path,
        metavar="FONT",
        help=f"take the characters' structure from this font; repeat it for rare ones; `{BUILT_IN}` is the shipped one",
    )
    group.add_argument("--model", type=Path, metavar="DIR", help="a folder of weights to use for the shipped ones")
    return group


def _add_drawing(command: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = _add_method(command)
    group.add_argument("--draft-only", action="store_true", help="assemble the drawn parts, and skip the generator")
    group.add_argument("--donors-only", action="store_true", help="make only glyphs whose every part you have drawn")
    return group


def _add_running(command: argparse.ArgumentParser, more: str = "", threads: bool = True) -> None:
    group = command.add_argument_group("running")
    if threads:
        group.add_argument("-j", "--jobs", type=_positive, metavar="N", help="cores to use; default: all, up to 3")
    loudness = group.add_mutually_exclusive_group()
    loudness.add_argument("-q", "--quiet", action="store_true", help="print only errors and what needs attention")
    loudness.add_argument("-v", "--verbose", action="store_true", help=f"{more}show the causes of errors")


def _charset_name(text: str) -> str:
    """The standards spell their names like "JIS X 0208", "Big-5" and "Jōyō"."""
    return "".join(filter(str.isalnum, text.lower().replace("ō", "o")))


def _pairs(text: str) -> list[tuple[str, str]]:
    """A component with one donor or several. A Chinese keyboard types the sign in full width."""
    if not (match := re.fullmatch(r"\s*([^\s=＝]+)\s*[=＝]\s*(\S.*)", text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a component and a drawn character, like 氵=江")
    return [(match[1], donor) for donor in re.sub(r"[\s,，、]", "", match[2])]


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 1 up")
    return int(text)
