"""Glyphs' dialogs, all made of AppKit alerts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Callable

import AppKit

from hanfill_plugin.text import TITLE, tr

if TYPE_CHECKING:
    from collections.abc import Sequence

    from hanfill_plugin.editor import Field, Progress

_WIDTH, _ROW = 300, 26


class Alerts:
    has_user = True

    def progress(self, label: str, total: int) -> Progress:
        return _ProgressAlert(label, total)

    def confirm(self, question: str, action: str, is_default: bool = True) -> bool:
        buttons = (action, tr("Cancel")) if is_default else (tr("Cancel"), action)
        return (_alert(question, *buttons).runModal() == AppKit.NSAlertFirstButtonReturn) == is_default

    def ask(self, title: str, fields: Sequence[Field], action: str, hint: str = "") -> dict[str, str] | None:
        top = 2 * _ROW * len(fields)
        form = AppKit.NSView.alloc().initWithFrame_(((0, 0), (_WIDTH, top)))
        readers = {}
        for field in fields:
            top -= 2 * _ROW
            label = AppKit.NSTextField.labelWithString_(field.label)
            label.setFrameOrigin_((0, top + _ROW + 2))
            form.addSubview_(label)
            readers[field.tag] = _add_control(form, field, ((0, top), (_WIDTH, _ROW)))
        alert = _alert(hint, action, tr("Cancel"))
        alert.setMessageText_(title)
        alert.setAccessoryView_(form)
        if alert.runModal() != AppKit.NSAlertFirstButtonReturn:
            return None
        return {tag: read() for tag, read in readers.items()}

    def repeat(self, seconds: int, callback: Callable[[], bool]) -> None:
        def fire(timer: Any) -> None:
            if not callback():
                timer.invalidate()

        AppKit.NSTimer.scheduledTimerWithTimeInterval_repeats_block_(seconds, True, fire)

    def notify(self, text: str) -> None:
        _alert(text).runModal()

    alert = notify


def _add_control(form: Any, field: Field, frame: Any) -> Callable[[], str]:
    """Returns what reads its value. A path is a text, since a folder dropped on a text field writes its path."""
    if values := list(field.choices):
        menu = AppKit.NSPopUpButton.alloc().initWithFrame_pullsDown_(frame, False)
        menu.addItemsWithTitles_(list(field.choices.values()))
        menu.selectItemAtIndex_(values.index(field.value))
        form.addSubview_(menu)
        return lambda: values[menu.indexOfSelectedItem()]
    text = AppKit.NSTextField.alloc().initWithFrame_(frame)
    text.setStringValue_(field.value)
    text.cell().setScrollable_(True)
    form.addSubview_(text)
    return lambda: str(text.stringValue())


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
