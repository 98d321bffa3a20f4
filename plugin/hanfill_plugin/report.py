"""What a command did."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from hanfill_plugin.text import tr

if TYPE_CHECKING:
    from collections.abc import Sequence

_MOST_LINES = 6  # of each kind; FontForge cuts a dialog off at twenty
_MOST_CHARS = 20


@dataclass
class Report:
    done: list[str] = field(default_factory=list)  # the characters inserted, passed, accepted, removed or selected
    flagged: dict[str, str] = field(default_factory=dict)  # with the reasons
    skipped: dict[str, str] = field(default_factory=dict)
    stopped: bool = False
    summary: str = ""

    def __str__(self) -> str:
        lines = [tr("Stopped. What was finished is kept.")] if self.stopped and (self.done or self.flagged) else []
        lines.append(self.summary)
        lines += _first([f"{char}: {reason}" for char, reason in self.flagged.items()])
        by_reason: dict[str, list[str]] = {}
        for char, reason in self.skipped.items():
            by_reason.setdefault(reason, []).append(char)
        lines += _first(
            [tr("Skipped {chars}: {reason}", chars=_some(chars), reason=reason) for reason, chars in by_reason.items()]
        )
        return "\n".join(filter(None, lines))


def _first(lines: list[str]) -> list[str]:
    if len(lines) <= _MOST_LINES:
        return lines
    return [*lines[: _MOST_LINES - 1], tr("... and {count} more", count=len(lines) - _MOST_LINES + 1)]


def _some(chars: Sequence[str]) -> str:
    return "".join(chars[:_MOST_CHARS]) + (f"... ({len(chars)})" if len(chars) > _MOST_CHARS else "")
