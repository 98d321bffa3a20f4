"""The background process that carries out a `Job` and records how it ended. The engine's Python runs it."""

from __future__ import annotations

import filecmp
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from hanfill_plugin.errors import Stopped
from hanfill_plugin.home import Home, Job
from hanfill_plugin.training import FAILED, IMPROVED, NOT_INSTALLED, STOPPED, UNIMPROVED, Training

_POLL_SECONDS = 0.2
_GRACE_SECONDS = 30  # for pip to put back what it was replacing


def main(home: Home) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # were it ignored here, the children would ignore it too
    job, installation, training = home.job(), home.installation(), Training(home)
    assert job and installation
    job.outcome = FAILED
    try:
        job.outcome = _carry_out(job, [installation.python, "-I", "-u", "-X", "utf8", "-m"], training)
    except Stopped:
        job.outcome = STOPPED
    finally:
        job.ended = time.time()
        home.save(job)
        training.snapshot.unlink(missing_ok=True)
        _tidy(Path(job.model), job.outcome)


def _tidy(model: Path, outcome: str) -> None:
    """Samples and checkpoints are large, and without the snapshot no run can resume from them."""
    is_worth_keeping = outcome != UNIMPROVED and (model / "generator.json").exists()
    for folder in filter(Path.is_dir, model.iterdir()) if is_worth_keeping else [model]:
        shutil.rmtree(folder, ignore_errors=True)


def _carry_out(job: Job, module: list[str], training: Training) -> str:
    pip = [*module, "pip", "--disable-pip-version-check", "--no-input", "install", "--no-cache-dir", "--no-user"]
    if not all(_succeeds([*pip, *arguments], training) for arguments in job.installs):
        return NOT_INSTALLED
    if sys.platform != "win32":
        os.nice(10)  # the designer goes on drawing
    model = Path(job.model)
    model.parent.mkdir(exist_ok=True)
    arguments = [str(training.snapshot), "-o", job.model, *job.options]
    if not _succeeds([*module, "hanfill_training", "adapt", *arguments], training):
        return FAILED
    shipped = Path(import_module("hanfill_models").__path__[0])
    is_shipped = filecmp.cmp(model / "generator.onnx", shipped / "generator.onnx", shallow=False)
    return UNIMPROVED if is_shipped else IMPROVED


def _succeeds(command: list[str], training: Training) -> bool:
    flags = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    with subprocess.Popen(command, start_new_session=True, creationflags=flags) as child:
        while not training.stop_request.exists():
            with suppress(subprocess.TimeoutExpired):
                return child.wait(_POLL_SECONDS) == 0
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(child.pid)], creationflags=flags, check=False)
        else:  # the whole group, since training has workers
            with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
                os.killpg(child.pid, signal.SIGINT)
                child.wait(_GRACE_SECONDS)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
    raise Stopped


if __name__ == "__main__":
    main(Home(Path(sys.argv[1])))
