"""The `hanfill-train` command."""

import argparse
import math
import sys
import time
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path

from hanfill.errors import InputError
from hanfill.options import REGIONS

_EXTRA = ("torch", "onnx", "safetensors", "filelock")
_DIVERGED, _BAD_INPUT, _INTERRUPTED = 1, 2, 130


def main(args: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(args, argparse.Namespace(started=time.monotonic()))
    if missing := [name for name in _EXTRA if not find_spec(name)]:
        hint = 'in hanfill\'s source folder run: pip install ".[train]"'
        return _fail(f"training needs {', '.join(missing)}; {hint}", _BAD_INPUT)
    try:
        from hanfill_training import commands, loop  # torch takes seconds to import, which --help should not

        try:
            commands.run(options)
        except loop.Diverged as error:
            hint = ". Run it again with a lower --rate" if "rate" in options else ""
            return _fail(f"{error}{hint}", _DIVERGED)
    except InputError as error:
        return _fail(str(error), _BAD_INPUT)
    except KeyboardInterrupt:
        return _fail("stopped; run the same command again to resume", _INTERRUPTED)
    return 0


def _fail(message: str, status: int) -> int:
    print(f"hanfill-train: {message}", file=sys.stderr)
    return status


def _whole(least: int, most: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not least <= (value := int(text)) <= most:
            raise argparse.ArgumentTypeError(f"{text} is not between {least} and {most}")
        return value

    return whole_number


def _positive(text: str) -> float:
    try:
        if 0 < (value := float(text)) < math.inf:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text} is not a number above zero")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="hanfill-train", description="Train hanfill's networks.")
    commands = parser.add_subparsers(dest="command", required=True)

    adapt = commands.add_parser("adapt", help="fine-tune the shipped generator on your font")
    _add_font(adapt, needs_source=False)
    _add_start(adapt)
    _add_run(adapt, 5, "for the whole command")

    transfer = commands.add_parser("transfer", help="train a generator from scratch on your font and a source font")
    _add_font(transfer, needs_source=True)
    transfer.add_argument(
        "--preset",
        choices=["small", "large", "paper"],
        default="small",
        help="small suits a CPU, large a GPU, and paper is the paper's Table I (default: %(default)s)",
    )
    transfer.add_argument(
        "--positive-weight",
        type=_positive,
        metavar="LAMBDA",
        help="the cost of missing ink: 1.1 for thick styles, 0.6 for thin (default: from the font's ink)",
    )
    _add_run(transfer, 30)

    _add_corpus(commands.add_parser("corpus", help="download and pack the training fonts, to train without a network"))

    base = commands.add_parser("base", help="train the generator on the open training fonts")
    _add_corpus_run(base, glyphs=30_000)
    base.add_argument("--size", type=_whole(32, 1024), default=192, help="pixels a side (default: %(default)s)")
    base.add_argument("--widths", type=_whole(1, 2048), nargs="+", default=[48, 80, 128, 192], help="channels by level")
    base.add_argument(
        "--critic-widths", type=_whole(1, 2048), nargs=4, default=[32, 64, 128, 256], help="the discriminator's"
    )

    checker = commands.add_parser("checker", help="train the component checker on the open training fonts")
    _add_corpus_run(checker, glyphs=300_000)
    checker.add_argument("--width", type=_whole(1, 256), default=16, help="first channels (default: %(default)s)")
    checker.add_argument(
        "--features", type=_whole(1, 8192), help="from which it names components (default: 24 times the width)"
    )
    checker.add_argument(
        "--preset", choices=["paper"], help="reproduce the paper's experiment instead, and print its table"
    )
    checker.add_argument("--font", type=Path, help="for --preset paper: a Japanese font (default: Ume Mincho)")

    for command in (adapt, transfer, base):
        command.add_argument("--rate", type=_positive, help="the learning rate at its peak")
    return parser


def _add_font(parser: argparse.ArgumentParser, needs_source: bool) -> None:
    parser.add_argument("font", type=Path, metavar="FONT", help="only its drawn glyphs are learnt from")
    parser.add_argument(
        "--font-number", type=int, default=0, metavar="N", help="member of a collection, or .glyphs master, from 0"
    )
    parser.add_argument("--region", type=str.upper, choices=REGIONS, help="regional forms (default: as in FONT)")
    parser.add_argument(
        "--source",
        action="append",
        default=[],
        type=Path,
        required=needs_source,
        metavar="FONT",
        help="the skeleton font, as for `hanfill fill`; fill with the same one",
    )


def _add_start(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--from", dest="start_from", type=Path, metavar="DIR", help="start from this model folder")


def _add_corpus(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--corpus", type=Path, metavar="DIR", help="packed fonts (default: downloaded into the cache)")


def _add_corpus_run(parser: argparse.ArgumentParser, glyphs: int) -> None:
    _add_corpus(parser)
    parser.add_argument("--glyphs", type=_whole(1, 10**7), default=glyphs, help="how many (default: %(default)s)")
    _add_start(parser)
    _add_run(parser, 60)


def _add_run(parser: argparse.ArgumentParser, minutes: int, meaning: str = "of training") -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the model folder to write")
    parser.add_argument("--overwrite", action="store_true", help="replace another run or model in that folder")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--minutes", type=_positive, default=minutes, help=f"{meaning} (default: %(default)s)")
    length.add_argument("--steps", type=_whole(1, 10**9), help="train this many steps instead; repeatable")
    parser.add_argument("--batch", type=_whole(2, 2**16), help="samples a step, in each process")
    parser.add_argument("--seed", type=_whole(0, 2**32 - 1), default=0, help="of every random choice (default: 0)")
    parser.add_argument(
        "--save-every", type=_positive, default=60, metavar="SECONDS", help="between checkpoints (default: %(default)s)"
    )
    parser.add_argument("-j", "--jobs", type=_whole(1, 1024), help="cores to use (default: all)")
