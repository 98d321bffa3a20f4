"""Writing files so that a failure loses nothing."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from hanfill.errors import InputError


def write_atomically(path: str | Path, data: bytes) -> None:
    """Give `path` all of `data`, or leave it as it was and raise InputError. A link is followed, not replaced."""
    with _staged(Path(path)) as (staged, target):
        with staged.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, staged)
        staged.replace(target)


@contextmanager
def write_folder_atomically(path: Path) -> Iterator[Path]:
    """Gives a name at which to build a UFO, which then takes the place of `path` whole or not at all."""
    with _staged(path, is_folder=True) as (staged, target):
        yield staged
        old = staged.with_name("old")
        try:
            if target.exists():
                target.rename(old)
            staged.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)


def check_output(path: Path, inputs: Iterable[Path], *, overwrite: bool, is_folder: bool = False) -> None:
    """Raise InputError now if `path` cannot be written later, or must not be."""
    with _staged(path, is_folder) as (_, target):
        for source in filter(os.path.exists, inputs):
            if target.exists() and target.samefile(source):
                raise InputError(f"cannot write {path}: it is the input {source}, which is never overwritten")
            if _is_inside(target, source) or (target.exists() and _is_inside(source.resolve(), target)):
                raise InputError(f"cannot write {path}: that would change the input {source}")
        if target.exists() and not overwrite:
            raise InputError(f"{path} exists; choose another name, or replace it with --overwrite")


def source_date() -> int | None:
    """The date that a reproducible build asks for. Otherwise a font keeps its own, so that runs give equal bytes."""
    if not (epoch := os.environ.get("SOURCE_DATE_EPOCH")):
        return None
    if not epoch.isdecimal() or len(epoch) > 11:
        raise InputError(f"SOURCE_DATE_EPOCH must be a number of seconds since 1970, not {epoch!r}")
    return int(epoch)


def _is_inside(path: Path, folder: Path) -> bool:
    return any(parent.samefile(folder) for parent in path.parents)


@contextmanager
def _staged(path: Path, is_folder: bool = False) -> Iterator[tuple[Path, Path]]:
    """A scratch name on the same disk as the file that `path` leads to, and that file."""
    try:
        if is_folder and path.exists() and not (path / "metainfo.plist").is_file():
            raise InputError(f"cannot write {path}: it exists, and is not a UFO")
        if not is_folder and path.exists() and not path.is_file():
            raise InputError(f"cannot write {path}: it is {'a folder' if path.is_dir() else 'not a regular file'}")
        target = Path(os.path.realpath(path))
        if not target.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {target.parent}")
        # A scratch folder, since a scratch file would be readable by its owner alone.
        with tempfile.TemporaryDirectory(prefix=".hanfill-", dir=target.parent) as folder:
            yield Path(folder, "partial"), target
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
