"""What the engine says about a glyph. Every interface shows these same records."""

from dataclasses import dataclass
from typing import Literal

from hanfill.outline import Box, Outline


@dataclass(frozen=True)
class Finding:
    code: str  # stable, for scripts
    message: str  # for the designer; does not repeat the character
    severity: float = 1.0  # from 0 to 1; reports list the worst first
    box: Box | None = None  # where the fault is, in font units


@dataclass(frozen=True)
class Origin:
    """Where one part of a new glyph came from."""

    component: str
    donor: str | None  # the drawn character that gave the part; None if it was invented


@dataclass(frozen=True)
class NewGlyph:
    char: str
    outline: Outline  # in font units
    origins: tuple[Origin, ...]
    findings: tuple[Finding, ...] = ()  # any finding makes it a flagged glyph
    donors: frozenset[str] = frozenset()  # every drawn glyph that gave ink, if only one stroke


@dataclass(frozen=True)
class Skipped:
    char: str
    reason: str


@dataclass(frozen=True)
class Verdict:
    """The result of checking one glyph."""

    char: str
    status: Literal["pass", "flag", "skip"]
    findings: tuple[Finding, ...] = ()
    reason: str = ""  # why it was skipped
