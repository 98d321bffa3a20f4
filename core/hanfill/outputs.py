"""Naming the files that a command writes, and making sure beforehand that it may."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from hanfill.errors import InputError
from hanfill.files import check_output
from hanfill.fonts import FONT_SUFFIXES


def font_output(font: Path, asked: str | Path | None, suffixes: Sequence[str], label: str, folder: Path | None) -> Path:
    """By default the font's name with `label`, in `folder` or beside the font."""
    own = font.suffix.lower()
    if asked is None:
        keeps_suffix = own in suffixes[:1] or (own in FONT_SUFFIXES and label != "supplement")
        return (folder or font.parent) / f"{font.stem}-{label}{font.suffix if keeps_suffix else suffixes[0]}"
    output = Path(asked)
    suffix = output.suffix.lower()
    if suffix in FONT_SUFFIXES and suffix not in (own, *suffixes):
        raise InputError(f"cannot write {output}: the output has the input's format, so end it in {suffixes[0]}")
    return output


def check_report(path: Path, others: Iterable[Path]) -> None:
    """A report replaces an earlier one, but no font and none of `others`."""
    others = list(others)
    check_output(path, others, overwrite=True)
    if Path(os.path.realpath(path)).suffix.lower() in FONT_SUFFIXES:
        raise InputError(f"cannot write {path}: it is to hold a report, and that is a font's name")
    check_distinct(path, others)


def check_distinct(path: Path, others: Iterable[Path]) -> None:
    if any(os.path.realpath(path) == os.path.realpath(other) for other in others):
        raise InputError(f"cannot write {path}: another file of this call has that name")
