"""A run's work folder, inside its model folder. It remembers its settings, so that only the same run resumes in it."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from hanfill.errors import InputError
from hanfill.files import check_output, write_atomically
from hanfill_training.devices import rank

FORMAT = 1
_WAY_OUT = "choose another folder, or replace it with --overwrite"


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def claim(output: Path, name: str, settings: dict[str, Any], overwrite: bool) -> Iterator[Path]:
    """The work folder for the network `name`. Raises InputError now if the run could not finish or would do harm."""
    work = output / f"{name}-run"
    if rank():
        yield work
        return
    lock = FileLock(work / "lock")
    try:
        work.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"another hanfill-train is at work in {output}") from None
    except OSError as error:
        raise InputError(f"cannot write the model folder {output}: {error.strerror}") from error
    try:
        model = [output / f"{name}{suffix}" for suffix in (".json", ".onnx", ".safetensors")]
        for path in model:
            check_output(path, (), overwrite=True)
        _take_over(work, json.loads(json.dumps({"format": FORMAT, **settings})), model, overwrite)
        yield work
    finally:
        lock.release()


def _take_over(work: Path, settings: dict[str, Any], model: list[Path], overwrite: bool) -> None:
    path = work / "settings.json"
    try:
        earlier = dict(json.loads(path.read_bytes()))
    except (OSError, TypeError, ValueError):
        earlier = {}
    if earlier == settings:
        return
    results = [entry for entry in work.iterdir() if entry.name not in ("lock", path.name)]
    has_model = any(file.exists() for file in model)
    if not overwrite and (results or has_model):
        if not earlier:
            raise InputError(f"{work.parent} holds a model or a run whose settings are unknown; {_WAY_OUT}")
        if earlier.get("format") != FORMAT:
            raise InputError(f"{path} is of another version of hanfill, so its run cannot resume; {_WAY_OUT}")
        changed = ", ".join(key for key in settings if earlier.get(key) != settings[key])
        raise InputError(f"{work.parent} holds a run that differs in: {changed}; {_WAY_OUT}")
    for entry in results:  # an earlier model stays in use until the new one is written
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    write_atomically(path, json.dumps(settings, indent=1).encode())
