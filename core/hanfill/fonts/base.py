"""What the engine needs from a font, whatever its format."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Protocol

from hanfill.fonts.record import Record
from hanfill.outline import Outline
from hanfill.results import NewGlyph


class Font(Protocol):
    """The mappings hold Han characters only, in code point order. Outlines are in font units, and safe in threads."""

    @property
    def units_per_em(self) -> int: ...

    @property
    def advance(self) -> float:
        """The usual width of the drawn glyphs; 0 without any."""

    @property
    def drawn(self) -> Mapping[str, Outline]:
        """The designer's glyphs, which alone may be learnt from. An edited or accepted glyph is one of them."""

    @property
    def unreviewed(self) -> Mapping[str, Record]:
        """The glyphs that hanfill made, and that nobody has edited or accepted since."""

    @property
    def inked(self) -> Mapping[str, Outline]:
        """Every glyph that shows, drawn or unreviewed."""

    @property
    def unfinished(self) -> Mapping[str, str]:
        """The characters that do not show and are not missing either, each with the reason."""

    @property
    def caution(self) -> str:
        """What the designer must know about a fill of this font, if anything."""

    def suffixes(self, supplement: bool = False) -> tuple[str, ...]:
        """The file name endings that suit the output, the usual one first."""

    def has_sequence(self, sequence: str) -> bool:
        """Whether the font has a glyph for this Han character with its variation selector."""

    def digest(self, char: str) -> str:
        """Of a drawn glyph. It changes when the glyph is redrawn."""

    def writer(self, chars: Collection[str], supplement: bool = False) -> "Writer":
        """Start a copy of the font, or a blank one like it, with room for `chars`. Raises InputError."""


class Writer(Protocol):
    def add(self, glyph: NewGlyph) -> bool:
        """Add or replace a glyph, as unreviewed. False if nothing is left of it on the format's grid."""

    def hold_back(self, glyph: NewGlyph) -> None:
        """Keep a flagged glyph where it is not exported, if the format has such a place."""

    def accept(self, char: str) -> bool:
        """Make a glyph the designer's own. False if there is nothing to accept."""

    def save(self, path: Path) -> Mapping[str, str]:
        """Write the font, atomically. Returns the characters that could not be placed after all, with the reasons."""
