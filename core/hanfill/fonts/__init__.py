"""Font files in and out. Each format is an adapter to `base.Font`, chosen here."""

from pathlib import Path

from hanfill.errors import InputError
from hanfill.fonts.base import Font
from hanfill.fonts.sfnt import SfntFont

_SOURCE_SUFFIXES = (".ufo", ".ufoz", ".glyphs", ".glyphspackage", ".sfd", ".sfdir", ".designspace")
FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2", *_SOURCE_SUFFIXES)


def open_font(path: str | Path, font_number: int = 0) -> Font:
    """Read a font, or one member of a collection. Raises InputError. The file is not kept open."""
    path = Path(path)
    if path.suffix.lower() in _SOURCE_SUFFIXES:
        raise InputError(f"{path} is a font source; export it as TrueType, or use the editor's hanfill menu")
    return SfntFont(path, font_number)
