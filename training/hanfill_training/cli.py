"""The `hanfill-train` command."""

import argparse
import math
import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path

from hanfill.errors import InputError

_EXTRA = ("torch", "onnx", "safetensors")


def main(args: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(args)
    try:
        if missing := [name for name in _EXTRA if not find_spec(name)]:
            raise InputError(
                f'training needs {", ".join(missing)}; in hanfill\'s source folder run: pip install ".[train]"'
            )
        from hanfill_training import commands  # torch takes seconds to import, which --help should not

        return getattr(commands, options.command)(options)
    except InputError as error:
        print(f"hanfill-train: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("hanfill-train: stopped; run the same command again to resume", file=sys.stderr)
        return 130


def _positive(kind: type) -> Callable[[str], float]:
    def positive(text: str) -> float:
        if not 0 < (value := kind(text)) < math.inf:
            raise argparse.ArgumentTypeError(f"{text} is not above zero")
        return value

    return positive


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="hanfill-train", description="Train hanfill's networks.")
    commands = parser.add_subparsers(dest="command", required=True)
    _add_corpus(commands.add_parser("corpus", help="download and pack the training fonts, to train without a network"))

    base = commands.add_parser("base", help="train the generator on the open training fonts")
    _add_corpus_run(base, glyphs=30_000)
    base.add_argument("--size", type=_positive(int), default=192, help="pixels a side (default: %(default)s)")
    base.add_argument("--widths", type=_positive(int), nargs="+", default=[48, 80, 128, 192], help="channels per level")

    checker = commands.add_parser("checker", help="train the component checker on the open training fonts")
    _add_corpus_run(checker, glyphs=300_000)
    checker.add_argument(
        "--width", type=_positive(int), default=16, help="channels of the first layer (default: %(default)s)"
    )
    checker.add_argument(
        "--preset", choices=["paper"], help="reproduce the paper's experiment instead, and print its table"
    )
    checker.add_argument("--font", type=Path, help="for --preset paper: a Japanese font (default: Ume Mincho)")
    return parser


def _add_corpus(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--corpus", type=Path, metavar="DIR", help="packed fonts (default: downloaded into the cache)")


def _add_corpus_run(parser: argparse.ArgumentParser, glyphs: int) -> None:
    _add_corpus(parser)
    parser.add_argument("--glyphs", type=_positive(int), default=glyphs, help="how many to use (default: %(default)s)")
    parser.add_argument("--from", dest="start_from", type=Path, metavar="DIR", help="continue from this model folder")
    _add_run(parser)


def _add_run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the model folder to write")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--minutes", type=_positive(float), default=60, help="training time (default: %(default)s)")
    length.add_argument("--steps", type=_positive(int), help="train this many steps instead; repeatable")
    parser.add_argument("--batch", type=_positive(int), help="samples a step (default: by device)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-j", "--jobs", type=_positive(int), help="processes that build samples (default: every core)")
