"""Reading and changing a font source by the editor's own rules.

FontForge's Python runs this too, so it imports only the standard library and the plugin.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from hanfill_plugin import text
from hanfill_plugin.editor import Metrics
from hanfill_plugin.marks import Mark
from hanfill_plugin.messages import Made
from hanfill_plugin.review import UNREVIEWED, Review, State

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator


def survey(font: Any, chars: Iterable[str], notes: Callable[[str], list[str]]) -> Iterator[dict[str, Any]]:
    """What each slot holds, as plain data."""
    for char in chars:
        review = Review(font, char)
        ink = review.ink
        yield {
            "char": char,
            "state": review.state.name,
            "is_donor": review.is_donor(),
            "contours": ink.contours if ink else [],
            "digest": ink.digest() if ink else "",
            "metrics": review.slot.metrics() if ink else None,
            "mark": review.mark.dumps(),
            "notes": notes(char),
        }


def apply(font: Any, changes: Iterable[dict[str, Any]]) -> dict[str, str]:
    """Accept or insert glyphs. Returns those that must not be changed, with the reasons."""
    text.use_language("en")  # or the bytes would depend on the locale
    refused = {}
    for change in changes:
        char = change["char"]
        review = Review(font, char)
        if "contours" not in change:
            review.accept()
        elif review.state is not State.MISSING and review.state not in UNREVIEWED:
            refused[char] = "it holds the designer's work"
        elif obstacle := review.slot.obstacle():
            refused[char] = obstacle
        else:
            _insert(review, change)
    return refused


def _insert(review: Review, change: dict[str, Any]) -> None:
    findings, slot = change["findings"], review.slot
    made = Made(change["char"], change["contours"], change["origins"], findings if change["held_back"] else ())
    review.insert(made, 0, Metrics(*change["metrics"]))
    mark = replace(slot.mark() or Mark(), flags=tuple(code for code, _, _ in findings))
    with slot.editing():
        if findings:
            slot.colour = slot.palette.flagged
        slot.set_mark(mark, [*mark.notes(message for _, message, _ in findings), change["donors"]])
