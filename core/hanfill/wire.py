"""What a fill and its helper processes tell each other: lines of JSON, in which coordinates keep every bit."""

import json
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import asdict, astuple, fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from hanfill.draft.donor import Study
from hanfill.draft.registration import Registration
from hanfill.edge import Edge
from hanfill.options import Options
from hanfill.outline import Array, Outline
from hanfill.results import Finding, NewGlyph, Origin, Skipped


def line(value: object) -> bytes:
    return json.dumps(value, default=str).encode() + b"\n"


def font_line(drawn: Mapping[str, Outline], units_per_em: int, options: Options) -> bytes:
    return line([{char: _packed(outline) for char, outline in drawn.items()}, units_per_em, asdict(options)])


def read_font(data: bytes) -> tuple[dict[str, Outline], int, Options]:
    drawn, units_per_em, settings = json.loads(data)
    plain = Options(**settings)
    options = replace(
        plain,
        sources=tuple(map(Path, plain.sources)),
        model=plain.model and Path(plain.model),
        pins=tuple((component, donor) for component, donor in plain.pins),
        bans=tuple((component, donor) for component, donor in plain.bans),
    )
    return {char: _outline(packed) for char, packed in drawn.items()}, units_per_em, options


def studies_line(studies: Mapping[str, Study]) -> bytes:
    return line({char: list(map(_packed, study)) for char, study in studies.items()})


def read_studies(data: bytes) -> dict[str, Study]:
    return {
        char: Study(_outline(ink), Registration(Edge(*map(_array, edge)), *map(_array, rest)))
        for char, (ink, (edge, *rest)) in json.loads(data).items()
    }


def results_line(results: list[NewGlyph | Skipped]) -> bytes:
    return line([astuple(result) if isinstance(result, Skipped) else _glyph_fields(result) for result in results])


def read_results(data: bytes) -> list[NewGlyph | Skipped]:
    return [Skipped(*row) if len(row) == 2 else _glyph(*row) for row in json.loads(data)]


def _glyph_fields(glyph: NewGlyph) -> list[Any]:
    origins, findings = ([vars(record) for record in records] for records in (glyph.origins, glyph.findings))
    return [glyph.char, _packed(glyph.outline), origins, findings, "".join(glyph.donors)]


def _glyph(char: str, outline: list[Any], origins: list[Any], findings: list[Any], donors: str) -> NewGlyph:
    return NewGlyph(
        char,
        _outline(outline),
        tuple(Origin(**origin) for origin in origins),
        tuple(Finding(**finding | {"box": finding["box"] and tuple(finding["box"])}) for finding in findings),
        frozenset(donors),
    )


def _packed(record: Any) -> list[Any]:
    """A dataclass of arrays, or of such dataclasses."""
    values = (getattr(record, field.name) for field in fields(record))
    return [
        _packed(value) if is_dataclass(value) else [b64encode(value.tobytes()).decode(), value.dtype.str, value.shape]
        for value in values
    ]


def _array(packed: list[Any]) -> Array:
    text, kind, shape = packed
    return np.frombuffer(bytearray(b64decode(text)), kind).reshape(shape)


def _outline(packed: list[Any]) -> Outline:
    return Outline(*map(_array, packed))
