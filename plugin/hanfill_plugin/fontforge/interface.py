"""FontForge's dialogs, and the console that stands in for them in a script."""

from __future__ import annotations

import sys
import time
from string import ascii_lowercase
from typing import TYPE_CHECKING

import fontforge

from hanfill_plugin.fontforge import native
from hanfill_plugin.marks import within_bmp
from hanfill_plugin.text import TITLE, charset_label, tr

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from hanfill_plugin.editor import Progress

_ASK_EVERY_SECONDS = 15


class Dialogs:
    has_user = True

    def progress(self, label: str, total: int) -> Progress:
        if native.is_available():
            return native.ProgressWindow(f"{TITLE}: {label}", label, total)
        return _ProgressQuestions(label, total)

    def confirm(self, question: str, action: str) -> bool:
        return fontforge.ask(TITLE, _literal(question), (action, tr("Cancel"))) == 0

    def ask_characters(self, charsets: Sequence[str]) -> tuple[str | None, str] | None:
        choices = [{"name": tr("None"), "tag": "", "default": True}]
        choices += [
            {"name": label, "tag": name} for name, label in zip(charsets, _with_keys(map(charset_label, charsets)))
        ]
        questions = [  # FontForge crashes on a text field without a default, and on a list with nothing chosen
            {"type": "string", "tag": "text", "question": tr("Text:"), "default": ""},
            {"type": "choice", "tag": "charset", "question": tr("Character set:"), "answers": choices, "checks": True},
        ]
        answers = fontforge.askMulti(tr("Fill Missing...").rstrip("."), questions)
        return answers and (answers["charset"] or None, answers["text"] or "")

    def notify(self, text: str) -> None:
        fontforge.postNotice(TITLE, _literal(text))

    def alert(self, text: str) -> None:
        fontforge.postError(TITLE, _literal(text))


def _with_keys(labels: Iterable[str]) -> Iterator[str]:
    """Each label with a letter underlined, since Tab does not reach a radio button."""
    taken = {"o", "c"}  # OK and Cancel
    for label in labels:
        key = next((letter for letter in label if letter.lower() in set(ascii_lowercase) - taken), "")
        taken.add(key.lower())
        yield label.replace(key, "_" + key, 1) if key else label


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

    def confirm(self, question: str, action: str) -> bool:
        return True

    def ask_characters(self, charsets: Sequence[str]) -> tuple[str | None, str] | None:
        return None, ""

    def notify(self, text: str) -> None:
        print(f"{TITLE}: {text}", file=sys.stderr)

    alert = notify


class _NoProgress:
    def update(self, done: int) -> bool:
        return True

    def close(self) -> None:
        pass
