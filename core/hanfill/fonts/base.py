"""What the engine needs from a font, whatever its format."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Protocol

from hanfill.outline import Outline
from hanfill.results import NewGlyph


class Font(Protocol):
    @property
    def units_per_em(self) -> int: ...

    @property
    def drawn(self) -> Mapping[str, Outline]:
        """The Han characters that have ink, in font units. Lazy, cached and safe to share among threads."""

    @property
    def suffixes(self) -> tuple[str, ...]:
        """The file name endings that suit this font's format, the usual one first."""

    def writer(self, missing: Collection[str]) -> "Writer":
        """Start a copy of the font with room for `missing`. Raises InputError if there can be none."""


class Writer(Protocol):
    def add(self, glyph: NewGlyph) -> bool:
        """Add the glyph of a missing character. False if nothing is left of it on the format's grid."""

    def save(self, path: Path) -> None:
        """Write the font with the added glyphs, atomically."""
