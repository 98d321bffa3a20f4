"""What a proof shows of the engine's results."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from hanfill.charsets import commonness, is_han
from hanfill.outline import EMPTY, Outline
from hanfill.proof.page import page
from hanfill.results import Finding, NewGlyph, Skipped, Verdict
from hanfill.skeleton.decomposition import descendants, label

if TYPE_CHECKING:
    from hanfill.evaluation import Evaluation, Figure

_COMPANIONS = 3500  # how many of the commonest drawn glyphs go in, for running text
_TEXT_LENGTH = 2000


@dataclass(frozen=True)
class ProofFont:
    name: str
    drawn: Mapping[str, Outline]
    units_per_em: int
    advance: float | None = None  # of its Han glyphs; None takes it that they are centred in it


@dataclass(frozen=True)
class _Entry:
    char: str
    status: str
    outline: Outline
    findings: Sequence[Finding] = ()
    note: str = ""
    made: NewGlyph | None = None


def fill_proof(
    font: ProofFont, results: Iterable[NewGlyph | Skipped], region: str, *, kept_flagged: bool = False, text: str = ""
) -> bytes:
    """The page for a fill. The running text starts as `text`, or else mixes new and drawn glyphs."""
    fate = "Written to the font in spite of the flag." if kept_flagged else "Held back because of the flag."
    entries = [_entry(result, fate if isinstance(result, NewGlyph) and result.findings else "") for result in results]
    return _proof("fill", font, _flags_first(entries), region, text)


def check_proof(font: ProofFont, verdicts: Iterable[Verdict], region: str, *, text: str = "") -> bytes:
    entries = [_Entry(v.char, v.status, font.drawn.get(v.char, EMPTY), v.findings, v.reason) for v in verdicts]
    return _proof("check", font, _flags_first(entries), region, text)


def evaluation_proof(font: ProofFont, evaluation: Evaluation) -> bytes:
    """`font.drawn` includes the glyphs that were hidden."""
    note = "{:.1f} units from your outline; weight {:+z.0%}, size {:+z.0%}."
    entries = [_entry(trial.made, note.format(*trial.difference)) for trial in evaluation.trials]
    entries += map(_entry, evaluation.skipped)
    return _proof("evaluate", font, entries, evaluation.region, figures=evaluation.figures())


def _entry(result: NewGlyph | Skipped, note: str = "") -> _Entry:
    if isinstance(result, Skipped):
        return _Entry(result.char, "skip", EMPTY, note=result.reason)
    return _Entry(result.char, "flag" if result.findings else "pass", result.outline, result.findings, note, result)


def _flags_first(entries: list[_Entry]) -> list[_Entry]:
    def rank(entry: _Entry) -> tuple[int, float]:
        return ("flag", "pass", "skip").index(entry.status), -max((f.severity for f in entry.findings), default=0)

    return sorted(entries, key=rank)


def _proof(
    kind: str, font: ProofFont, entries: list[_Entry], region: str, text: str = "", figures: Sequence[Figure] = ()
) -> bytes:
    text = text[:_TEXT_LENGTH]
    listed = {entry.char for entry in entries}
    common = sorted(font.drawn, key=lambda char: (-commonness(char), char))[:_COMPANIONS]
    donors = [origin.donor for entry in entries if entry.made for origin in entry.made.origins if origin.donor]
    shown = [*common, *donors, *text, *(sorted(listed) if kind == "evaluate" else ())]
    drawn = {char: font.drawn[char] for char in dict.fromkeys(shown) if char in font.drawn}
    data = {
        "kind": kind,
        "name": font.name,
        "region": region,
        "frame": _frame(font, [outline for outline in drawn.values() if outline]),
        "figures": figures,
        "text": text if any(map(is_han, text)) else "",
        "glyphs": [_record(entry, region) for entry in entries],  # their outlines come first, then the drawn ones
        "drawn": "".join(drawn),
    }
    return page(data, [*(entry.outline for entry in entries), *drawn.values()], font.units_per_em)


def _frame(font: ProofFont, drawn: list[Outline]) -> dict[str, float]:
    """The advance, and the height at which the glyphs are centred."""
    em = font.units_per_em
    left, bottom, right, top = np.median([outline.box for outline in drawn[:300]] or [(0, 0, em, 0.76 * em)], axis=0)
    return {"advance": font.advance or float(np.clip(left + right, em / 2, 2 * em)), "middle": float(bottom + top) / 2}


def _record(entry: _Entry, region: str) -> dict[str, Any]:
    components = dict.fromkeys(name for name, _ in descendants(entry.char, region) if label(name) == name[:1])
    record = {
        "char": entry.char,
        "status": entry.status,
        "components": "".join(components),
        "note": entry.note,
        "findings": [(f.message, f.box) for f in sorted(entry.findings, key=lambda finding: -finding.severity)],
        "origins": [(origin.component, origin.donor) for origin in entry.made.origins] if entry.made else [],
    }
    return {key: value for key, value in record.items() if value}
