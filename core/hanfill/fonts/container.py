"""The files that hold sfnt fonts: plain, WOFF, WOFF2 and collections."""

import zlib
from contextlib import AbstractContextManager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import brotli
from fontTools.ttLib import TTCollection, TTFont
from fontTools.ttLib.sfnt import WOFFDirectoryEntry, readTTCHeader, woffDirectorySize
from fontTools.ttLib.woff2 import WOFF2DirectoryEntry, woff2DirectorySize

from hanfill.errors import InputError
from hanfill.fonts import limits

COLLECTION_SUFFIXES = (".ttc", ".otc")
_PLAIN = (".ttf", ".otf")
_COLLECTION, _WOFF, _WOFF2 = b"ttcf", b"wOFF", b"wOF2"
_SUFFIXES = {
    b"\0\1\0\0": _PLAIN,
    b"true": _PLAIN,
    b"OTTO": _PLAIN[::-1],
    _WOFF: (".woff",),
    _WOFF2: (".woff2",),
    _COLLECTION: COLLECTION_SUFFIXES,
}
_CHUNK = 2**22


@dataclass(frozen=True)
class Container:
    """A font file's bytes, and which of its fonts is meant."""

    path: Path
    data: bytes
    font_number: int

    @staticmethod
    def read(path: Path, font_number: int) -> "Container":
        container = Container(path, limits.read_bytes(path), font_number)
        signature = container.data[:4]
        if signature not in _SUFFIXES:
            raise InputError(f"{path} is {'not a TrueType, OpenType or WOFF font' if signature else 'empty'}")
        with container.parsing("its header"):
            count = readTTCHeader(BytesIO(container.data)).numFonts if signature == _COLLECTION else 1
            if signature in (_WOFF, _WOFF2):
                container._check_unpacked_size()
        check_font_number(path, font_number, count)
        return container

    @property
    def suffixes(self) -> tuple[str, ...]:
        return _SUFFIXES[self.data[:4]]

    def open(self) -> TTFont:
        """A fresh font, which saves the tables and glyphs that were never looked at byte for byte."""
        return self._member(self.font_number)

    def with_font(self, font: TTFont) -> bytes:
        """The same kind of file, with `font` in the place of the one that is meant."""
        if not self.data.startswith(_COLLECTION):
            return compiled(font)
        numbers = range(readTTCHeader(BytesIO(self.data)).numFonts)
        return collected([font if number == self.font_number else self._member(number) for number in numbers])

    def parsing(self, part: str) -> AbstractContextManager[None]:
        return limits.parsing(self.path, part)

    def _member(self, number: int) -> TTFont:
        with self.parsing("its list of tables"):
            font = TTFont(BytesIO(self.data), fontNumber=number, recalcBBoxes=False, recalcTimestamp=False)
            if not all(tag.isascii() for tag in font.reader.tables):
                raise ValueError("a table's name is garbled")
        if font.flavor != "woff2":  # which has just been unpacked whole
            for tag, entry in font.reader.tables.items():
                if entry.offset + entry.length > len(self.data):
                    raise InputError(f"{self.path} is cut short: it ends before its {tag!r} table does")
        if not font.flavor:  # tables may overlap in the file, and would not in the output
            limits.check_size(self.path, sum(entry.length for entry in font.reader.tables.values()))
        return font

    def _check_unpacked_size(self) -> None:
        """fontTools unpacks a web font without any bound, whatever size it claims."""
        file, is_woff2 = BytesIO(self.data), self.data.startswith(_WOFF2)
        file.seek(woff2DirectorySize if is_woff2 else woffDirectorySize)
        entries = [(WOFF2DirectoryEntry if is_woff2 else WOFFDirectoryEntry)() for _ in range(self._number(12, 2))]
        for entry in entries:
            entry.fromFile(file)
        metadata = 28 if is_woff2 else 24  # where the header has its offset and length
        spans = [(self._number(metadata), self._number(metadata + 4))]
        if is_woff2:
            spans.append((file.tell(), self._number(20)))
        else:
            spans += [(entry.offset, entry.length) for entry in entries if entry.length != entry.origLength]
        size = 0
        for offset, length in spans:
            packed = self.data[offset : offset + length]
            if is_woff2:
                stream = brotli.Decompressor()
                while chunk := stream.process(packed, output_buffer_limit=_CHUNK):
                    size, packed = size + len(chunk), b""
                    limits.check_size(self.path, size)
            else:
                inflater = zlib.decompressobj()
                while chunk := inflater.decompress(packed, _CHUNK):
                    size, packed = size + len(chunk), inflater.unconsumed_tail
                    limits.check_size(self.path, size)

    def _number(self, offset: int, length: int = 4) -> int:
        return int.from_bytes(self.data[offset : offset + length])


def check_font_number(path: Path, number: int, count: int, kind: str = "font") -> None:
    if not 0 <= number < count:
        holds = f"{kind}s 0 to {count - 1}" if count > 1 else f"one {kind}" if count else f"no {kind}"
        raise InputError(f"{path} holds {holds}, so there is no font number {number}")


def compiled(font: TTFont) -> bytes:
    file = BytesIO()
    font.save(file, reorderTables=False)
    return file.getvalue()


def collected(fonts: list[TTFont]) -> bytes:
    file, collection = BytesIO(), TTCollection()
    collection.fonts = fonts
    collection.save(file)
    return file.getvalue()
