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


def check_output(path: Path, inputs: Iterable[Path], *, overwrite: bool) -> None:
    """Raise InputError now if `path` cannot be written later, or must not be."""
    with _staged(path) as (_, target):
        if not target.exists():
            return
        for source in inputs:
            if source.exists() and target.samefile(source):
                raise InputError(f"cannot write {path}: it is the input {source}, which is never overwritten")
        if not overwrite:
            raise InputError(f"{path} exists; choose another name, or replace it with --overwrite")


@contextmanager
def _staged(path: Path) -> Iterator[tuple[Path, Path]]:
    """A scratch name on the same disk as the file that `path` leads to, and that file."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"cannot write {path}: it is {'a folder' if path.is_dir() else 'not a regular file'}")
        target = Path(os.path.realpath(path))
        if not target.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {target.parent}")
        # A scratch folder, since a scratch file would be readable by its owner alone.
        with tempfile.TemporaryDirectory(prefix=".hanfill-", dir=target.parent) as folder:
            yield Path(folder, "partial"), target
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
