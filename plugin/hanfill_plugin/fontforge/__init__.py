"""FontForge: the Tools > hanfill menu, and `run` for scripts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import fontforge

from hanfill_plugin.commands import COMMANDS
from hanfill_plugin.fontforge.font import FontForgeFont
from hanfill_plugin.fontforge.interface import Console, Dialogs
from hanfill_plugin.runner import runner
from hanfill_plugin.text import tr

if TYPE_CHECKING:
    from hanfill_plugin.report import Report


def run(command: str, font: Any, **arguments: Any) -> Report:
    """Run a menu command on `font` without any dialog. Raises `hanfill_plugin.errors.PluginError`."""
    return runner().run(command, lambda: FontForgeFont(font), Console(), **arguments)


def add_menu() -> None:
    if not fontforge.hasUserInterface():
        return
    place = {"context": ("Font", "Glyph"), "submenu": ("_hanfill", "hanfill")}
    group = None
    for command in COMMANDS.values():
        if group not in (None, command.group):
            fontforge.registerMenuItem(divider=True, **place)
        group = command.group
        name = (tr(command.label), command.label, f"hanfill_{command.name}")
        fontforge.registerMenuItem(callback=_run_from_menu, data=command.name, name=name, **place)
    runner().watch_training(Dialogs())


def _run_from_menu(command: str, subject: Any) -> None:
    """`subject` is a font, or the glyph of a glyph window."""
    font, glyph = (subject.font, subject) if isinstance(subject, fontforge.glyph) else (subject, None)
    runner().run_from_menu(command, lambda: FontForgeFont(font, glyph), Dialogs())
