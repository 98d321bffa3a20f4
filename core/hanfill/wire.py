"""What a fill and its helper processes tell each other: lines of JSON, in which coordinates keep every bit."""

import json
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import Any

import numpy as np

from hanfill.options import Options
from hanfill.outline import Outline
from hanfill.results import Finding, NewGlyph, Origin, Skipped


def line(value: object) -> bytes:
    return json.dumps(value, default=str).encode() + b"\n"


def font_line(drawn: Mapping[str, Outline], units_per_em: int, options: Options) -> bytes:
    return line([{char: _packed(outline) for char, outline in drawn.items()}, units_per_em, asdict(options)])


def read_font(data: bytes) -> tuple[dict[str, Outline], int, Options]:
    drawn, units_per_em, fields = json.loads(data)
    plain = Options(**fields)
    options = replace(
        plain,
        sources=tuple(map(Path, plain.sources)),
        model=plain.model and Path(plain.model),
        pins=tuple((component, donor) for component, donor in plain.pins),
        bans=tuple((component, donor) for component, donor in plain.bans),
    )
    return {char: _outline(*packed) for char, packed in drawn.items()}, units_per_em, options


def results_line(results: list[NewGlyph | Skipped]) -> bytes:
    return line([astuple(result) if isinstance(result, Skipped) else _glyph_fields(result) for result in results])


def read_results(data: bytes) -> list[NewGlyph | Skipped]:
    return [Skipped(*fields) if len(fields) == 2 else _glyph(*fields) for fields in json.loads(data)]


def _glyph_fields(glyph: NewGlyph) -> list[Any]:
    origins, findings = ([vars(record) for record in records] for records in (glyph.origins, glyph.findings))
    return [glyph.char, _packed(glyph.outline), origins, findings, "".join(glyph.donors)]


def _glyph(char: str, outline: list[Any], origins: list[Any], findings: list[Any], donors: str) -> NewGlyph:
    return NewGlyph(
        char,
        _outline(*outline),
        tuple(Origin(**origin) for origin in origins),
        tuple(Finding(**finding | {"box": finding["box"] and tuple(finding["box"])}) for finding in findings),
        frozenset(donors),
    )


def _packed(outline: Outline) -> list[str]:
    arrays = outline.points.astype(float), outline.on_curve, outline.ends.astype(int)
    return [b64encode(array.tobytes()).decode() for array in arrays]


def _outline(*packed: str) -> Outline:
    points, on_curve, ends = (bytearray(b64decode(text)) for text in packed)
    return Outline(np.frombuffer(points, float).reshape(-1, 2), np.frombuffer(on_curve, bool), np.frombuffer(ends, int))
