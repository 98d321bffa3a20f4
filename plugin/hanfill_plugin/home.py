"""hanfill's own folder: the engine's environment, the editors' copy of this package, settings and trained models."""

from __future__ import annotations

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from hanfill_plugin.errors import PluginError
from hanfill_plugin.text import tr

VERSION = 1

T = TypeVar("T")


@dataclass
class Installation:
    """What install.py did."""

    source: str  # the checkout it installed from; extras come from there, never from the project's name
    python: str  # of the engine's environment
    files: list[str] = field(default_factory=list)  # added to the editors' folders
    folders: list[str] = field(default_factory=list)  # made on the way, to be removed if they are empty


@dataclass
class Settings:
    options: dict[str, Any] = field(default_factory=dict)  # for the engine, as in `hanfill.options.Options`
    patience: float = 120  # seconds of silence after which the engine counts as hung
    agreed: list[str] = field(default_factory=list)  # the licence notices that the designer has accepted
    models: dict[str, str] = field(default_factory=dict)  # by font name; not in the font, which goes to other machines
    torch_index: str = ""  # a mirror to install PyTorch from


@dataclass
class Job:
    """One training."""

    font: str  # its name
    model: str  # the folder to write
    options: list[str]  # for `hanfill-train adapt`
    installs: list[list[str]]  # the arguments of each `pip install` that comes first
    outcome: str = ""
    ended: float = 0


class Home:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.environment = path / "engine"
        self.plugin = path / "plugin"
        self.installation_file = path / "install.json"
        self.settings_file = path / "settings.json"
        self.log = path / "engine.log"
        self.models = path / "models"
        self.training = path / "training"
        self.job_file = self.training / "job.json"

    @staticmethod
    def of_this_copy() -> Home:
        """Found from here, since an editor started from the desktop may not see the XDG variables."""
        return Home(Path(__file__).parents[2])

    def installation(self) -> Installation | None:
        return _read(self.installation_file, Installation)

    def settings(self) -> Settings:
        settings = _read(self.settings_file, Settings) or Settings()
        kinds: dict[str, Any] = {
            "options": dict,
            "patience": (int, float),
            "agreed": list,
            "models": dict,
            "torch_index": str,
        }
        for name, kind in kinds.items():
            if not isinstance(getattr(settings, name), kind):
                raise _unreadable(self.settings_file, tr("the value of {name} has the wrong type", name=name))
        return settings

    def job(self) -> Job | None:
        return _read(self.job_file, Job)

    def choose_model(self, font: str, folder: str) -> None:
        """An empty `folder` stands for the default."""
        settings = self.settings()
        settings.models = {name: path for name, path in {**settings.models, font: folder}.items() if path}
        self.save(settings)

    def save(self, record: Installation | Settings | Job) -> None:
        path = {Installation: self.installation_file, Settings: self.settings_file, Job: self.job_file}[type(record)]
        write_text(path, json.dumps({"version": VERSION, **asdict(record)}, indent=2, ensure_ascii=False) + "\n")


def write_text(path: Path, text: str) -> None:
    """Replace the file in one step, so that it is never seen half written."""
    staged = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        staged.write_text(text, encoding="utf-8")
        staged.replace(path)
    except OSError as error:
        raise PluginError(tr("Cannot write {path}: {cause}", path=path, cause=error.strerror)) from error
    finally:
        if staged.exists():
            staged.unlink()


def _read(path: Path, kind: type[T]) -> T | None:
    try:
        record = {"version": VERSION, **json.loads(path.read_bytes())}
        if record.pop("version") != VERSION:
            raise ValueError(tr("another version of hanfill wrote it"))
        return kind(**record)
    except FileNotFoundError:
        return None
    except (OSError, TypeError, ValueError) as error:
        raise _unreadable(path, error) from error


def _unreadable(path: Path, cause: object) -> PluginError:
    return PluginError(tr("Cannot read {path}: {cause}. Correct or delete that file.", path=path, cause=cause))
