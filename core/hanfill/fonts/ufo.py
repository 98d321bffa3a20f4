"""UFO and .ufoz. Only the files of changed glyphs, and the lists that name them, are written anew."""

import copy
import os
import tempfile
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from io import BytesIO
from pathlib import Path, PurePosixPath
from statistics import median_low
from typing import Any

import ufoLib2
from fontTools.ufoLib import UFOReader, UFOWriter

from hanfill.charsets import is_han
from hanfill.errors import InputError
from hanfill.files import write_atomically, write_folder_atomically
from hanfill.fonts import limits, slots
from hanfill.fonts.container import check_font_number
from hanfill.fonts.supplement import SUFFIX
from hanfill.fonts.ufo_slot import BACKGROUND, UfoSlot
from hanfill_plugin.editor import glyph_name
from hanfill_plugin.review import conflict

_ORDER, _SEQUENCES = "public.glyphOrder", "public.unicodeVariationSequences"
_MOST_FILES = 500_000
_FAMILY_NAMES = ("familyName", "styleMapFamilyName", "openTypeNamePreferredFamilyName", "postscriptFullName")
_UNIQUE_NAMES = ("postscriptFontName", "openTypeNameUniqueID", "openTypeNameRecords", "openTypeOS2UnicodeRanges")


class UfoFont:
    """A ufoLib2 font, by character."""

    def __init__(self, native: ufoLib2.Font) -> None:
        self.native = native
        self.units_per_em = native.info.unitsPerEm or 1000  # fontmake's default
        self.glyphs: dict[str, Any] = {}
        self.edited: dict[str, Any] = {}
        self._referred_to = {component.baseGlyph for glyph in native for component in glyph.components}
        for glyph in sorted(native, key=lambda glyph: (not (glyph.contours or glyph.components), glyph.name)):
            for char in map(chr, glyph.unicodes):
                self.glyphs.setdefault(char, glyph)

    @cached_property
    def vertical_origin(self) -> float | None:
        origins = [glyph.verticalOrigin for char, glyph in self.glyphs.items() if is_han(char) and glyph.contours]
        given = [origin for origin in origins if origin is not None]
        return median_low(given) if 2 * len(given) > len(origins) else None

    def slot(self, char: str) -> UfoSlot:
        return UfoSlot(self, char)

    def obstacle(self, char: str) -> str:
        if (glyph := self.glyphs.get(char)) is not None:
            return conflict(char, map(chr, glyph.unicodes), glyph.name in self._referred_to)
        return "a glyph of its name exists, but lacks its code point" if glyph_name(char) in self.native else ""

    def glyph_to_edit(self, char: str) -> Any:
        if char not in self.glyphs:
            self.glyphs[char] = self.native.newGlyph(glyph_name(char))
            self.glyphs[char].unicode = ord(char)
        glyph = self.glyphs[char]
        return self.edited.setdefault(glyph.name, glyph)


class Ufo:
    caution = ""

    def __init__(self, path: Path, font_number: int) -> None:
        self._path, self._is_zip = path, path.suffix.lower() == ".ufoz"
        with limits.parsing(path, "its files"):
            self._files = _unzipped(path) if self._is_zip else _files_in(path)
        check_font_number(path, font_number, 1)
        if "metainfo.plist" not in self._files:
            raise InputError(f"{path} is not a UFO: it has no metainfo.plist")
        with limits.parsing(path, "its files"), UFOReader(path) as reader:
            self._version = reader.formatVersionTuple
            self._font = font = UfoFont(ufoLib2.Font.read(reader, lazy=False))
            self._han = sorted(filter(is_han, font.glyphs))
            limits.check_references(path, ((char, font.glyphs[char].name) for char in self._han), self._content)
        self.units_per_em, self.glyph_count = font.units_per_em, len(font.native)

    def survey(self) -> Iterator[dict[str, Any]]:
        return slots.survey(self._font, self._han, lambda char: self._font.slot(char).notes())

    def sequences(self) -> Collection[str]:
        native = self._font.native
        return {
            chr(int(base, 16)) + chr(int(selector, 16))
            for selector, names in native.lib.get(_SEQUENCES, {}).items()
            for base, name in names.items()
            if any(self._content(name))
        }

    def save(self, path: Path, changes: Iterable[dict[str, Any]], supplement: bool) -> Mapping[str, str]:
        font = self._blank() if supplement else self._font
        native, known = font.native, set(font.native.keys())
        refused = slots.apply(font, changes)
        if native.lib.get(_ORDER) or supplement:
            order = native.lib.get(_ORDER, [])
            native.lib[_ORDER] = list(dict.fromkeys([*order, *(name for name in font.edited if name not in known)]))
        with self._staged(path) as folder:
            if supplement or (font.edited and self._version < (3, 0)):  # older versions have no background
                native.save(folder)
            else:
                for name, data in self._files.items():
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    (folder / name).write_bytes(data)
                if font.edited:
                    _write_edits(font, folder)
        return refused

    @contextmanager
    def _staged(self, path: Path) -> Iterator[Path]:
        if not self._is_zip:
            with write_folder_atomically(path) as folder:
                yield folder
            return
        try:
            with tempfile.TemporaryDirectory(prefix="hanfill-") as scratch:
                yield (folder := Path(scratch, "font.ufo"))
                data = _zipped(_files_in(folder), self._path.stem + ".ufo")
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from error
        write_atomically(path, data)

    def _blank(self) -> UfoFont:
        info = copy.deepcopy(self._font.native.info)
        for field in _FAMILY_NAMES:
            if name := getattr(info, field):
                setattr(info, field, name + SUFFIX)
        for field in _UNIQUE_NAMES:
            setattr(info, field, None)
        blank = UfoFont(ufoLib2.Font(info=info))
        blank.vertical_origin = self._font.vertical_origin
        return blank

    def _content(self, name: str) -> tuple[int, list[str]]:
        if name not in self._font.native:
            return 0, []
        glyph = self._font.native[name]
        return sum(map(len, glyph.contours)), [component.baseGlyph for component in glyph.components]


def _write_edits(font: UfoFont, folder: Path) -> None:
    layers = font.native.layers
    with UFOWriter(folder) as writer:
        for layer in layers:
            is_default = layer is layers.defaultLayer
            names = [name for name in font.edited if name in layer]
            if names and (is_default or layer.name == BACKGROUND):
                glyph_set = writer.getGlyphSet(layer.name, defaultLayer=is_default)
                for name in names:
                    if len(PurePosixPath(glyph_set.contents.get(name, name + ".glif")).parts) != 1:
                        raise ValueError(f"the file of {name} lies outside its layer")
                    glyph_set.writeGlyph(name, layer[name], layer[name].drawPoints)
                glyph_set.writeContents()
        writer.writeLayerContents(layers.layerOrder)
        writer.writeLib(font.native.lib)


def _files_in(path: Path) -> dict[str, bytes]:
    """A link is refused: a copy would hold what it leads to, and a change would reach the original."""
    files, size = [], 0
    try:
        folders = [path]
        while folders:
            for entry in list(os.scandir(folders.pop())):
                if entry.is_dir(follow_symlinks=False):
                    folders.append(Path(entry.path))
                elif entry.is_file(follow_symlinks=False):
                    files.append(Path(entry.path))
                    size += entry.stat().st_size
                else:
                    raise InputError(f"{entry.path} is a link or a device; a UFO must hold plain files")
            _check_contents(path, len(files), size)
        return {file.relative_to(path).as_posix(): file.read_bytes() for file in files}
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from error


def _unzipped(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(BytesIO(limits.read_bytes(path))) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        _check_contents(path, len(entries), sum(entry.file_size for entry in entries))
        files = {}
        for entry in entries:
            root, *parts = PurePosixPath(entry.filename.replace("\\", "/")).parts
            if root == "/" or any(part == ".." or ":" in part for part in (root, *parts)):
                raise ValueError(f"{entry.filename} lies outside the font")
            if parts and root != "__MACOSX":
                with archive.open(entry) as file:
                    files["/".join(parts)] = file.read(entry.file_size)
        return files


def _check_contents(path: Path, files: int, size: int) -> None:
    limits.check_size(path, size)
    if files > _MOST_FILES:
        raise InputError(f"{path} is too large: the limit is {_MOST_FILES:,} files")


def _zipped(files: Mapping[str, bytes], root: str) -> bytes:
    """In a fixed order and without dates, so that the same input gives the same bytes."""
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(f"{root}/{name}")
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
