"""The record that hanfill keeps with a glyph, and the lines it adds to the glyph's comment."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from hanfill_plugin.errors import PluginError
from hanfill_plugin.text import tr

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from hanfill_plugin.messages import Origins

VERSION = 1
_TAG = "[hanfill] "
_DONORS = "donors1"  # starts a line of notes; the number is its version
_DONOR = re.compile(r" ((?:10|[0-9A-F])?[0-9A-F]{4}):(\w+)")
_BEYOND_BMP = re.compile("[\U00010000-\U0010ffff]")  # FontForge cuts a saved comment off at such a character


@dataclass(frozen=True)
class Mark:
    digest: str = ""  # of the ink as it was inserted; empty once it is accepted
    origins: Origins = ()
    variant: int = 0
    shape: str = ""  # the digest of the engine's outline, to tell another version from the same one again
    flags: Sequence[str] = ()  # the codes of the findings
    colour: Any = None  # the slot's own, which the mark's colour hides

    def dumps(self) -> str:
        fields = {name: value for name, value in vars(self).items() if value != getattr(Mark, name)}
        return dump_record(VERSION, fields)

    @staticmethod
    def loads(record: str) -> Mark | None:
        """None if the record is missing or damaged."""
        try:
            fields = json.loads(record)
            check_version(fields.pop("version"), VERSION)
            origins = tuple((component, donor) for component, donor in fields.pop("origins", ()))
            return Mark(origins=origins, flags=tuple(fields.pop("flags", ())), **fields)
        except (AttributeError, KeyError, TypeError, ValueError):
            return None

    def notes(self, reasons: Iterable[str] = ()) -> list[str]:
        """The mark in words."""
        notes = [tr("Flagged: {reason}", reason=reason) for reason in reasons]
        if self.digest or self.origins:
            parts = tr(", ").join(
                tr("{part} from {donor}", part=part, donor=donor) if donor else tr("{part} invented", part=part)
                for part, donor in self.origins
            )
            notes.append(tr("Generated: {parts}", parts=parts) if self.digest else tr("Accepted: {parts}", parts=parts))
        return notes


def dump_record(version: int, fields: Mapping[str, Any]) -> str:
    """One line that a comment can hold."""
    record = json.dumps({"version": version, **fields}, ensure_ascii=False, separators=(",", ":"))
    return _BEYOND_BMP.sub(lambda match: json.dumps(match[0])[1:-1], record)


def check_version(found: int, known: int) -> None:
    if found > known:
        raise PluginError(tr("A newer hanfill has marked this font. Upgrade hanfill to work on it."))


def donors_note(digests: Mapping[str, str]) -> str:
    """The line that names each glyph that gave ink, with its digest at the time."""
    return " ".join([_DONORS, *(f"{ord(donor):X}:{digests[donor]}" for donor in sorted(digests))])


def donors_in(notes: Iterable[str]) -> dict[str, str]:
    line = next((line for line in notes if line.startswith(_DONORS + " ")), "")
    return {chr(int(code, 16)): digest for code, digest in _DONOR.findall(line)}


def within_bmp(text: str) -> str:
    return _BEYOND_BMP.sub(lambda match: f"U+{ord(match[0]):X}", text)


def our_lines(comment: str) -> list[str]:
    return [line[len(_TAG) :] for line in comment.split("\n") if line.startswith(_TAG)]


def with_our_lines(comment: str, lines: Iterable[str]) -> str:
    """`comment` with other lines of hanfill's. They come first, where the designer's own text cannot cut them off."""
    own = [line for line in comment.split("\n") if not line.startswith(_TAG)] if comment else []
    return "\n".join([*(_TAG + within_bmp(line.replace("\n", " ")) for line in lines), *own])
