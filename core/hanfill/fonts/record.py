"""What is remembered about a glyph that hanfill made: the editor's mark, and the state of its donors."""

from __future__ import annotations

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field

from fontTools.ttLib import TTFont, newTable

from hanfill.fonts.limits import MAX_BYTES
from hanfill.results import NewGlyph
from hanfill_plugin.errors import PluginError
from hanfill_plugin.marks import Mark, donors_in, donors_note

_TAG = "HANF"  # in the `meta` table, which is OpenType's place for private data
_VERSION = 1


@dataclass(frozen=True)
class Record:
    mark: Mark
    donors: Mapping[str, str] = field(default_factory=dict)  # each with its digest at the time

    def used(self) -> set[str]:
        """The characters that gave ink. If the line of digests was deleted, the mark still names most."""
        return {*self.donors, *(donor for _, donor in self.mark.origins if donor)}


def origins_of(glyph: NewGlyph) -> tuple[tuple[str, str | None], ...]:
    return tuple((origin.component, origin.donor) for origin in glyph.origins)


def read_records(font: TTFont) -> dict[str, Record]:
    """Damage raises an error, since without its record a glyph would pass for the designer's."""
    stored = font["meta"].data.get(_TAG) if "meta" in font else None
    if stored is None:
        return {}
    if stored[0] > _VERSION:
        raise PluginError("A newer hanfill has filled this font. Upgrade hanfill to work on it.")
    records = {}
    for char, (text, *notes) in json.loads(zlib.decompressobj().decompress(stored[1:], MAX_BYTES // 4)).items():
        if (mark := Mark.loads(text)) is None:
            raise ValueError("a mark is garbled")
        records[char] = Record(mark, donors_in(notes))
    return records


def write_records(font: TTFont, records: Mapping[str, Record]) -> None:
    glyphs = {char: [record.mark.dumps(), donors_note(record.donors)] for char, record in sorted(records.items())}
    if "meta" not in font:
        font["meta"] = newTable("meta")
    font["meta"].data[_TAG] = bytes([_VERSION]) + zlib.compress(json.dumps(glyphs, ensure_ascii=False).encode())
