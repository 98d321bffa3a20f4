"""Glyphs' dialogs, all made of AppKit alerts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import AppKit

from hanfill_plugin.text import TITLE, charset_label, tr

if TYPE_CHECKING:
    from collections.abc import Sequence

    from hanfill_plugin.editor import Progress

_WIDTH, _ROW = 300, 26


class Alerts:
    has_user = True

    def progress(self, label: str, total: int) -> Progress:
        return _ProgressAlert(label, total)

    def confirm(self, question: str, action: str) -> bool:
        return _alert(question, action, tr("Cancel")).runModal() == AppKit.NSAlertFirstButtonReturn

    def ask_characters(self, charsets: Sequence[str]) -> tuple[str | None, str] | None:
        menu = AppKit.NSPopUpButton.alloc().initWithFrame_pullsDown_(((0, 3 * _ROW + 8), (_WIDTH, _ROW)), False)
        menu.addItemsWithTitles_([tr("None"), *map(charset_label, charsets)])
        field = AppKit.NSTextField.alloc().initWithFrame_(((0, 0), (_WIDTH, 3 * _ROW)))
        field.setPlaceholderString_(tr("Text:"))
        form = AppKit.NSView.alloc().initWithFrame_(((0, 0), (_WIDTH, 4 * _ROW + 8)))
        form.addSubview_(menu)
        form.addSubview_(field)
        alert = _alert(tr("Character set:"), tr("Fill"), tr("Cancel"))
        alert.setAccessoryView_(form)
        if alert.runModal() != AppKit.NSAlertFirstButtonReturn:
            return None
        return [None, *charsets][menu.indexOfSelectedItem()], str(field.stringValue())

    def notify(self, text: str) -> None:
        _alert(text).runModal()

    alert = notify


class _ProgressAlert:
    """A modal session, which handles events only when it is asked to."""

    def __init__(self, label: str, total: int) -> None:
        self._bar = AppKit.NSProgressIndicator.alloc().initWithFrame_(((0, 0), (_WIDTH, _ROW)))
        self._bar.setIndeterminate_(not total)
        self._bar.setMaxValue_(total)
        self._bar.startAnimation_(None)
        self._alert = _alert(label, tr("Stop"))
        self._alert.setAccessoryView_(self._bar)
        self._alert.layout()
        self._application = AppKit.NSApplication.sharedApplication()
        self._session = self._application.beginModalSessionForWindow_(self._alert.window())

    def update(self, done: int) -> bool:
        self._bar.setDoubleValue_(done)
        return self._application.runModalSession_(self._session) == AppKit.NSModalResponseContinue

    def close(self) -> None:
        self._application.endModalSession_(self._session)
        self._alert.window().orderOut_(None)


def _alert(text: str, *buttons: str) -> Any:
    alert = AppKit.NSAlert.alloc().init()
    alert.setMessageText_(TITLE)
    alert.setInformativeText_(text)
    for button in buttons:
        alert.addButtonWithTitle_(button)
    return alert
