"""Runs commands for an editor, over one engine process that lives as long as the editor."""

from __future__ import annotations

import atexit
import traceback
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Callable

from hanfill_plugin.commands import COMMANDS
from hanfill_plugin.engine import Engine
from hanfill_plugin.errors import PluginError, Stopped
from hanfill_plugin.home import Home
from hanfill_plugin.session import Session
from hanfill_plugin.text import tr
from hanfill_plugin.training import Training

if TYPE_CHECKING:
    from collections.abc import Iterator

    from hanfill_plugin.editor import Font, Interface
    from hanfill_plugin.report import Report

_WATCH_SECONDS = 2


class Runner:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.engine = Engine(home)
        self._busy = self._watching = False

    def run(self, name: str, open_font: Callable[[], Font], interface: Interface, **arguments: Any) -> Report:
        """Raises PluginError."""
        if name not in COMMANDS:
            raise PluginError(f"There is no command {name!r}. Choose from {', '.join(COMMANDS)}.")
        if self._busy:  # a progress window lets the editor's events through
            raise PluginError(tr("Another hanfill command is still running."))
        session = Session(open_font(), interface, self.engine, self.home)
        report = session.report
        self._busy = True
        try:
            with session.font.working():
                COMMANDS[name].run(session, **arguments)
        except Stopped:
            report.stopped = True
        except PluginError as error:
            if report.done or report.flagged:
                raise PluginError(f"{error}\n{tr('What was finished is kept.')} {report.summary}") from error
            raise
        finally:
            self._busy = False
        return report

    def run_from_menu(self, name: str, open_font: Callable[[], Font], interface: Interface) -> None:
        """Shows the outcome, whatever it is: an editor prints exceptions where no designer looks."""
        with _showing_failures(interface):
            self._announce_training(interface)  # for an editor that cannot watch
        with _showing_failures(interface):
            if text := str(self.run(name, open_font, interface)):
                interface.notify(text)
        self.watch_training(interface)

    def watch_training(self, interface: Interface) -> None:
        """If there is a training, say how it ended as soon as it has."""

        def look() -> bool:
            self._watching = False  # so that a failure is shown once
            with _showing_failures(interface):
                self._announce_training(interface)
                self._watching = self.home.job_file.exists()
            return self._watching

        if self.home.job_file.exists() and not self._watching:
            self._watching = True
            interface.repeat(_WATCH_SECONDS, look)

    def _announce_training(self, interface: Interface) -> None:
        if not self._busy:
            Training(self.home).announce(interface)


@contextmanager
def _showing_failures(interface: Interface) -> Iterator[None]:
    try:
        yield
    except PluginError as error:
        interface.alert(str(error))
    except Exception:
        interface.alert(tr("hanfill has a bug. Please report this:") + "\n" + traceback.format_exc(limit=-2))


@lru_cache(maxsize=None)
def runner() -> Runner:
    shared = Runner(Home.of_this_copy())
    atexit.register(shared.engine.close)
    return shared
