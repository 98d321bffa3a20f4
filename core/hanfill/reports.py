"""The results of filling or checking a whole font."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from hanfill.results import Finding, Origin, Skipped, Verdict

JSON_VERSION = 1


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
    unreviewed: str = ""  # selected, made by an earlier fill, and left as they were
    refreshed: str = ""  # those of `written` that replace an unreviewed glyph
    caution: str = ""

    @property
    def complete(self) -> bool:
        """Whether the output has every selected character."""
        return not self.held_back and not self.skipped

    def as_json(self) -> dict[str, Any]:
        def made(glyph: MadeGlyph, status: str) -> dict[str, Any]:
            origins = [asdict(origin) for origin in glyph.origins]
            return _entry(glyph.char, status) | {"findings": _findings(glyph), "origins": origins}

        glyphs = [
            *(made(glyph, "held-back") for glyph in self.held_back),
            *(_entry(glyph.char, "skipped") | {"reason": glyph.reason} for glyph in self.skipped),
            *(made(glyph, "written") for glyph in sorted(self.written, key=worst_first)),
        ]
        texts = ("region", "licence_notice", "already_drawn", "unreviewed", "refreshed")
        fields = {name: getattr(self, name) for name in texts}
        return {"version": JSON_VERSION, "output": str(self.output), **fields, "glyphs": glyphs}


@dataclass(frozen=True)
class AcceptReport:
    output: Path
    accepted: str
    unreviewed: str  # all that are left in the font


@dataclass(frozen=True)
class CheckReport:
    region: str
    flagged: tuple[Verdict, ...]  # worst first
    skipped: tuple[Verdict, ...]
    passed: tuple[Verdict, ...]

    def as_json(self) -> dict[str, Any]:
        glyphs = [
            _entry(verdict.char, verdict.status)
            | {"findings": _findings(verdict)}
            | ({"reason": verdict.reason} if verdict.status == "skip" else {})
            for verdict in (*self.flagged, *self.skipped, *self.passed)
        ]
        return {"version": JSON_VERSION, "region": self.region, "glyphs": glyphs}


def code_points(text: str) -> str:
    return " ".join(f"U+{ord(char):04X}" for char in text)


def _entry(char: str, status: str) -> dict[str, Any]:
    return {"char": char, "unicode": code_points(char), "status": status}


def _findings(glyph: MadeGlyph | Verdict) -> list[dict[str, Any]]:
    return [asdict(finding) for finding in worst_findings_first(glyph)]


def worst_first(glyph: MadeGlyph | Verdict) -> tuple[float, str]:
    """A sort key."""
    return -max((finding.severity for finding in glyph.findings), default=0), glyph.char


def worst_findings_first(glyph: MadeGlyph | Verdict) -> list[Finding]:
    return sorted(glyph.findings, key=lambda finding: -finding.severity)
