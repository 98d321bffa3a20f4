"""FontForge's dialogs, and the console that stands in for them in a script."""

from __future__ import annotations

import sys
import time
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any, Callable

import fontforge

from hanfill_plugin.fontforge import native
from hanfill_plugin.marks import within_bmp
from hanfill_plugin.text import TITLE, tr

if TYPE_CHECKING:
    from collections.abc import Sequence

    from hanfill_plugin.editor import Field, Progress

_ASK_EVERY_SECONDS = 15


class Dialogs:
    has_user = True

    def progress(self, label: str, total: int) -> Progress:
        if native.is_available():
            return native.ProgressWindow(f"{TITLE}: {label}", label, total)
        return _ProgressQuestions(label, total)

    def confirm(self, question: str, action: str, is_default: bool = True) -> bool:
        return fontforge.ask(TITLE, _literal(question), (action, tr("Cancel")), 0 if is_default else 1, 1) == 0

    def ask(self, title: str, fields: Sequence[Field], action: str, hint: str = "") -> dict[str, str] | None:
        answers = fontforge.askMulti(title, ([_hint(hint)] if hint else []) + _questions(fields))
        return answers and {field.tag: answers[field.tag] or "" for field in fields}

    def repeat(self, seconds: int, callback: Callable[[], bool]) -> None:
        native.repeat(seconds, callback)

    def notify(self, text: str) -> None:
        fontforge.postNotice(TITLE, _literal(text))

    def alert(self, text: str) -> None:
        fontforge.postError(TITLE, _literal(text))


def _hint(text: str) -> dict[str, Any]:
    """As a list, since a long label would push every field out of the dialog, whose width is fixed."""
    text = within_bmp(text).replace("_", "＿")  # or it would underline the next letter of a font's name
    lines = [{"name": line, "default": index == 0} for index, line in enumerate(text.split("\n"))]
    return {"type": "choice", "tag": "hint", "question": None, "answers": lines}


def _questions(fields: Sequence[Field]) -> list[dict[str, Any]]:
    """FontForge crashes on a text field without a default, and on a list with nothing chosen."""
    taken = {"o", "c"}  # OK and Cancel

    def with_key(label: str) -> str:
        """Underlines a letter, since Tab does not move between the fields."""
        key = next((letter for letter in label if letter.lower() in set(ascii_lowercase) - taken), "")
        taken.add(key.lower())
        return label.replace(key, "_" + key, 1) if key else label

    def question(field: Field) -> dict[str, Any]:
        if not field.choices:
            kind = "openpath" if field.is_path else "string"
            return {"type": kind, "tag": field.tag, "question": with_key(field.label), "default": field.value}
        answers = [
            {"name": with_key(label), "tag": value, "default": value == field.value}
            for value, label in field.choices.items()
        ]
        return {"type": "choice", "tag": field.tag, "question": field.label, "answers": answers, "checks": True}

    return list(map(question, fields))


def _literal(text: str) -> str:
    """A dialog takes a printf format, and garbles characters beyond the BMP."""
    return within_bmp(text).replace("%", "%%")


class _ProgressQuestions:
    """Where there is no progress window, long work stops now and then to say how far it is."""

    def __init__(self, label: str, total: int) -> None:
        self._label, self._total = label, total
        self._due = time.monotonic() + _ASK_EVERY_SECONDS

    def update(self, done: int) -> bool:
        if time.monotonic() < self._due:
            return True
        answers = (tr("Continue"), tr("Continue to the End"), tr("Stop"))
        count = f" {done} / {self._total}" if self._total else ""
        answer = fontforge.ask(f"{TITLE}: {self._label}", _literal(self._label + count), answers)
        self._due = float("inf") if answer == 1 else time.monotonic() + _ASK_EVERY_SECONDS
        return answer != 2

    def close(self) -> None:
        pass


class Console:
    has_user = False

    def progress(self, label: str, total: int) -> Progress:
        return _NoProgress()

    def confirm(self, question: str, action: str, is_default: bool = True) -> bool:
        return True

    def ask(self, title: str, fields: Sequence[Field], action: str, hint: str = "") -> dict[str, str] | None:
        return {field.tag: field.value for field in fields}

    def repeat(self, seconds: int, callback: Callable[[], bool]) -> None:
        pass

    def notify(self, text: str) -> None:
        print(f"{TITLE}: {text}", file=sys.stderr)

    alert = notify


class _NoProgress:
    def update(self, done: int) -> bool:
        return True

    def close(self) -> None:
        pass
