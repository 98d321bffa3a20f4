"""What the plugin and the engine say to each other: one JSON object a line, on the engine's standard streams.

The engine starts with `Ready`. `Configure`, `Drawn` and `Stop` get no answer. Any other request gets its replies
and then `Done`, or `Failed`. Any change to a message needs a new `VERSION`.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

VERSION = 2

# The kinds of point. The other two lie off the curve.
ON_CURVE, QUADRATIC, CUBIC = 1, 2, 3

if TYPE_CHECKING:
    from collections.abc import Sequence

    Point = tuple[float, float, int]  # x, y, kind
    Contours = Sequence[Sequence[Point]]  # closed, in font units
    Origins = Sequence[tuple[str, str | None]]  # each part's component, and its donor unless it was invented
    Findings = Sequence[tuple[str, str, float]]  # code, message, severity


class Message:
    def encode(self) -> bytes:
        record = {"version": VERSION, "type": type(self).__name__, **vars(self)}
        return json.dumps(record, separators=(",", ":")).encode() + b"\n"


def decode(line: bytes) -> Message:
    """Raises ValueError unless `line` is a message of this version."""
    try:
        record = json.loads(line)
        if (version := record.pop("version")) != VERSION:
            raise ValueError(f"a message has version {version}, not {VERSION}")
        return _TYPES[record.pop("type")](**record)
    except (AttributeError, KeyError, TypeError, UnicodeError, json.JSONDecodeError) as error:
        raise ValueError(f"not a message: {line[:80]!r}") from error


# Requests


@dataclass
class Pick(Message):
    """Asks for the Han of a text and of a character set, each once."""

    text: str
    charset: str | None = None


@dataclass
class Configure(Message):
    units_per_em: int
    options: dict[str, Any]
    pins: Sequence[tuple[str, str]] = ()
    bans: Sequence[tuple[str, str]] = ()
    donors_only: bool = False


@dataclass
class Drawn(Message):
    """One drawn glyph, which the engine keeps until it is sent again. No contours mean that it is gone."""

    char: str
    contours: Contours


@dataclass
class Prepare(Message):
    """Fits the engine to the drawn glyphs."""


@dataclass
class Fill(Message):
    chars: str
    variant: int = 0


@dataclass
class Check(Message):
    glyphs: Sequence[tuple[str, Contours | None]]  # None stands for the drawn glyph that the engine has


@dataclass
class Plan(Message):
    wanted: str
    count: int


@dataclass
class TryModel(Message):
    """Loads the model in a folder, or beside a file, and keeps nothing of it."""

    path: str


@dataclass
class Survey(Message):
    """Asks what training on the drawn glyphs would take."""


@dataclass
class Export(Message):
    """Writes the drawn glyphs as a .ufoz file."""

    path: str


@dataclass
class Stop(Message):
    """Ends the answer that is under way."""


# Replies


@dataclass
class Ready(Message):
    charsets: Sequence[str]
    tracer: str
    tracer_advice: str | None


@dataclass
class Picked(Message):
    chars: str


@dataclass
class Prepared(Message):
    licence_notice: str


@dataclass
class Made(Message):
    char: str
    contours: Contours  # lines and cubics; outer contours run counter-clockwise
    origins: Origins
    findings: Findings
    donors: str = ""  # every drawn glyph that gave ink


@dataclass
class Checked(Message):
    char: str
    findings: Findings


@dataclass
class Planned(Message):
    chars: str  # best first
    share_before: float  # of the missing characters, those with a donor for every part
    share_after: float


@dataclass
class Surveyed(Message):
    can_train: bool
    has_gpu: bool
    options: list[str]  # for the command, so that it drafts as the engine does


@dataclass
class Located(Message):
    """Where the model or the exported font is."""

    path: str


@dataclass
class Skipped(Message):
    char: str
    reason: str


@dataclass
class Done(Message):
    pass


@dataclass
class Failed(Message):
    reason: str


_TYPES = {kind.__name__: kind for kind in Message.__subclasses__()}
