"""The results of filling or checking a whole font."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from hanfill.results import Finding, Origin, Skipped, Verdict

CHECK_JSON_VERSION = 1


@dataclass(frozen=True)
class MadeGlyph:
    """A new glyph without its outline, which is in the font or was dropped."""

    char: str
    origins: tuple[Origin, ...]
    findings: tuple[Finding, ...]


@dataclass(frozen=True)
class FillReport:
    output: Path
    region: str
    licence_notice: str
    written: tuple[MadeGlyph, ...]  # those with findings were kept on request
    held_back: tuple[MadeGlyph, ...]  # worst first
    skipped: tuple[Skipped, ...]
    already_drawn: str

    @property
    def complete(self) -> bool:
        """Whether the output has every selected character."""
        return not self.held_back and not self.skipped


@dataclass(frozen=True)
class CheckReport:
    region: str
    flagged: tuple[Verdict, ...]  # worst first
    skipped: tuple[Verdict, ...]
    passed: tuple[Verdict, ...]

    def as_json(self) -> dict[str, Any]:
        glyphs = [
            {"char": verdict.char, "unicode": code_point(verdict.char), "status": verdict.status}
            | {"findings": [asdict(finding) for finding in worst_findings_first(verdict)]}
            | ({"reason": verdict.reason} if verdict.status == "skip" else {})
            for verdict in (*self.flagged, *self.skipped, *self.passed)
        ]
        return {"version": CHECK_JSON_VERSION, "region": self.region, "glyphs": glyphs}


def code_point(char: str) -> str:
    return f"U+{ord(char):04X}"


def worst_first(glyph: MadeGlyph | Verdict) -> tuple[float, str]:
    """A sort key."""
    return -max((finding.severity for finding in glyph.findings), default=0), glyph.char


def worst_findings_first(glyph: MadeGlyph | Verdict) -> list[Finding]:
    return sorted(glyph.findings, key=lambda finding: -finding.severity)
