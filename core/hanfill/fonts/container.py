"""The files that hold sfnt fonts: plain, WOFF, WOFF2 and collections."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from fontTools.ttLib import TTCollection, TTFont
from fontTools.ttLib.sfnt import readTTCHeader

from hanfill.errors import InputError

_PLAIN = (".ttf", ".otf")
_COLLECTION = b"ttcf"
_SUFFIXES = {
    b"\0\1\0\0": _PLAIN,
    b"true": _PLAIN,
    b"OTTO": _PLAIN[::-1],
    b"wOFF": (".woff",),
    b"wOF2": (".woff2",),
    _COLLECTION: (".ttc", ".otc"),
}


@dataclass(frozen=True)
class Container:
    """A font file's bytes, and which of its fonts is meant."""

    path: Path
    data: bytes
    font_number: int

    @staticmethod
    def read(path: Path, font_number: int) -> "Container":
        try:
            with path.open("rb") as file:
                signature = file.read(4)
                if signature not in _SUFFIXES:
                    raise InputError(f"{path} is {'not a TrueType, OpenType or WOFF font' if signature else 'empty'}")
                container = Container(path, signature + file.read(), font_number)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from error
        with container.parsing("its header"):
            count = readTTCHeader(BytesIO(container.data)).numFonts if signature == _COLLECTION else 1
        if not 0 <= font_number < count:
            holds = "one font" if count == 1 else f"fonts 0 to {count - 1}"
            raise InputError(f"{path} holds {holds}, so there is no font number {font_number}")
        return container

    @property
    def suffixes(self) -> tuple[str, ...]:
        return _SUFFIXES[self.data[:4]]

    def open(self) -> TTFont:
        """A fresh font, which saves the tables and glyphs that were never looked at byte for byte."""
        return self._member(self.font_number)

    def with_font(self, font: TTFont) -> bytes:
        """The same kind of file, with `font` in the place of the one that is meant."""
        file = BytesIO()
        if self.data.startswith(_COLLECTION):
            numbers = range(readTTCHeader(BytesIO(self.data)).numFonts)
            collection = TTCollection()
            collection.fonts = [font if number == self.font_number else self._member(number) for number in numbers]
            collection.save(file)
        else:
            font.save(file, reorderTables=False)
        return file.getvalue()

    @contextmanager
    def parsing(self, part: str) -> Iterator[None]:
        """Report a failure as damage to `part`: fontTools raises errors of every kind on bad data."""
        try:
            yield
        except (InputError, MemoryError):
            raise
        except Exception as error:
            cause = "it refers to itself" if isinstance(error, RecursionError) else " ".join(str(error).split())
            cause = cause[:200] or type(error).__name__
            raise InputError(f"{self.path} is damaged: cannot read {part} ({cause})") from error

    def _member(self, number: int) -> TTFont:
        with self.parsing("its list of tables"):
            font = TTFont(BytesIO(self.data), fontNumber=number, recalcBBoxes=False, recalcTimestamp=False)
            if not all(tag.isascii() for tag in font.reader.tables):
                raise ValueError("a table's name is garbled")
        if font.flavor != "woff2":  # which has just been unpacked whole
            for tag, entry in font.reader.tables.items():
                if entry.offset + entry.length > len(self.data):
                    raise InputError(f"{self.path} is cut short: it ends before its {tag!r} table does")
        return font
