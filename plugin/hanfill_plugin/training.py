"""The training that runs in the background, seen from the editor. It is known by its files, so it outlives both the
command and the editor. `trainer.py` is the other side."""

from __future__ import annotations

import re
import subprocess
import sys
import time
from typing import IO, TYPE_CHECKING

from hanfill_plugin.errors import PluginError
from hanfill_plugin.home import Job
from hanfill_plugin.text import tr

if TYPE_CHECKING:
    from hanfill_plugin.editor import Interface
    from hanfill_plugin.home import Home

# How a job ends. One that was killed has no outcome.
IMPROVED, UNIMPROVED, STOPPED, NOT_INSTALLED, FAILED = "improved", "unimproved", "stopped", "not installed", "failed"

_TORCH_INDEX = "https://download.pytorch.org/whl/"
_TAIL_BYTES = 4096


def torch_build(platform: str, has_gpu: bool) -> tuple[str, str]:
    """The index that has the right PyTorch, unless pip's usual one has, and the rough size of the extra on disk."""
    if has_gpu:
        return (_TORCH_INDEX + "cu126" if platform == "win32" else ""), "7 GB"
    return ("" if platform == "darwin" else _TORCH_INDEX + "cpu"), "900 MB"


class Training:
    def __init__(self, home: Home) -> None:
        self._home = home
        self.snapshot = home.training / "font.ufoz"
        self.log = home.training / "training.log"
        self.stop_request = home.training / "stop"
        self._lock = home.training / "lock"  # held for as long as one of the job's processes lives

    def is_running(self) -> bool:
        try:
            if sys.platform == "win32":
                self._lock.unlink()  # refused while a process has it open
            else:
                with self._lock.open("rb") as lock:
                    _take(lock)
        except FileNotFoundError:
            return False
        except (BlockingIOError, PermissionError):
            return True
        return False

    def start(self, python: str, font: str, options: list[str], installs: list[list[str]]) -> None:
        """Train on `snapshot`, after running `pip install` with each of `installs`."""
        name = re.sub(r"\W+", "-", font)[:60] + time.strftime("-%Y%m%d-%H%M%S")
        job = Job(font, str(self._home.models / name), options, installs)
        try:
            with self._lock.open("a+b") as lock:
                _take(lock)
                self.stop_request.unlink(missing_ok=True)
                self._home.save(job)
                with self.log.open("wb") as log:
                    # The lock goes with the open file. Nobody waits for the process, which is meant to go on.
                    _started.append(
                        subprocess.Popen(
                            [python, "-I", "-m", "hanfill_plugin.trainer", str(self._home.path)],
                            stdin=lock,
                            stdout=log,
                            stderr=log,
                            start_new_session=True,
                            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                        )
                    )
        except OSError as error:
            raise PluginError(tr("The training cannot be started: {cause}.", cause=error)) from error

    def last_words(self) -> str:
        with self.log.open("rb") as log:
            log.seek(max(0, self.log.stat().st_size - _TAIL_BYTES))
            lines = log.read().decode(errors="replace").strip().splitlines()
        return lines[-1].strip()[:300] if lines else ""

    def announce(self, interface: Interface) -> None:
        """Tell the designer, once, how the last job ended, if it has."""
        if self.is_running() or not (job := self._home.job()):
            return
        self._home.job_file.unlink(missing_ok=True)
        self.snapshot.unlink(missing_ok=True)
        ended = time.strftime("%Y-%m-%d %H:%M", time.localtime(job.ended or self.log.stat().st_mtime))
        lines = [tr("The training on {font} ended at {time}.", font=job.font, time=ended)]
        if job.outcome == IMPROVED:
            lines += [tr("Its model does better than the shipped one. Use it for that font?"), job.model]
            if interface.confirm("\n".join(lines), tr("Use the Model")):
                self._home.choose_model(job.font, job.model)
            return
        reasons = {
            UNIMPROVED: tr("It did no better than the shipped model. More minutes may help."),
            STOPPED: tr("You stopped it."),
            NOT_INSTALLED: tr("PyTorch could not be installed: {cause}", cause=self.last_words()),
            FAILED: tr("It failed: {cause}", cause=self.last_words()),
        }
        lines.append(reasons.get(job.outcome, tr("It was cut off, as by a restart of the computer.")))
        interface.alert("\n".join([*lines, tr("The font's model is unchanged. Details are in {log}", log=self.log)]))


_started: list[subprocess.Popen[bytes]] = []  # or Python would warn of each as a leak


def _take(lock: IO[bytes]) -> None:
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
