"""Font files in and out. Each format is an adapter to `base.Font`, chosen here."""

from importlib import import_module
from pathlib import Path

from hanfill.errors import InputError
from hanfill.fonts.base import Font
from hanfill.fonts.sfnt import SfntFont

_SOURCES = {".ufo": "Ufo", ".ufoz": "Ufo", ".glyphs": "Glyphs", ".sfd": "Sfd"}
_WAYS_FORWARD = {
    ".glyphspackage": "save it as a .glyphs file",
    ".sfdir": "save it as an .sfd file",
    ".designspace": "name one of its UFOs",
}
FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2", *_SOURCES, *_WAYS_FORWARD)


def open_font(path: str | Path, font_number: int = 0) -> Font:
    """Read a font, a member of a collection, or a master of a .glyphs file. Raises InputError. Nothing stays open."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix in _WAYS_FORWARD:
        raise InputError(f"cannot read {path}: {_WAYS_FORWARD[suffix]}, or use the editor's hanfill menu")
    if suffix not in _SOURCES:
        return SfntFont(path, font_number)

    from hanfill.fonts.source import SourceFont  # here, so that a binary font does not wait for these libraries

    kind = getattr(import_module(f"{__name__}.{_SOURCES[suffix].lower()}"), _SOURCES[suffix])
    return SourceFont(path, kind(path, font_number))
