"""Adding glyphs to a TrueType font, and leaving the rest of it alone."""

import os
from collections.abc import Collection, Iterable, Mapping
from itertools import chain, count
from pathlib import Path
from statistics import median_low

from fontTools.misc.timeTools import timestampNow
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._g_l_y_f import Glyph
from fontTools.ttLib.tables.O_S_2f_2 import intersectUnicodeRanges

from hanfill.errors import InputError
from hanfill.files import write_atomically
from hanfill.fonts import cmap
from hanfill.fonts.container import Container
from hanfill.fonts.packed import header
from hanfill.fonts.quadratic import truetype_glyph
from hanfill.results import NewGlyph

MAX_GLYPHS = 65535
# The tables that new glyphs outdate. No other is parsed, so every other is saved byte for byte.
_OUTDATED = ("glyf", "loca", "hmtx", "vmtx", "hhea", "vhea", "maxp", "head", "cmap", "post", "OS/2", "hdmx", "LTSH")


class TrueTypeWriter:
    def __init__(self, container: Container, drawn_names: Mapping[str, str], missing: Collection[str]) -> None:
        """`drawn_names` gives the glyph of each drawn character, whose metrics and naming the new glyphs follow."""
        self._container = container
        self._font = font = container.open()
        self._modified = _source_date()
        self._added: dict[int, str] = {}
        _require_static_truetype(font, container.path)
        for tag in _OUTDATED:
            if tag in font:
                with container.parsing(f"its {tag!r} table"):
                    font[tag].compile(font)  # so that damage shows now, and not after the long work
        with container.parsing("its glyphs"):
            self._names = _names(font, drawn_names, missing)
        total = len({*font.getGlyphOrder(), *self._names.values()})
        if total > MAX_GLYPHS:
            raise InputError(
                f"{container.path} would have {total:,} glyphs, and a font holds at most {MAX_GLYPHS:,}; "
                f"select {total - MAX_GLYPHS:,} fewer characters"
            )
        self._advance = _typical(font["hmtx"][name][0] for name in drawn_names.values())
        if "vmtx" in font:
            vmtx, packed = font["vmtx"], font["glyf"].glyphs  # an unpacked glyph would be saved as other bytes
            self._height = _typical(vmtx[name][0] for name in drawn_names.values())
            self._top = _typical(vmtx[name][1] + header(packed[name].data).top for name in drawn_names.values())

    def add(self, glyph: NewGlyph) -> bool:
        font, name = self._font, self._names[glyph.char]
        data = truetype_glyph(glyph.outline, font["head"].unitsPerEm)
        if data is None:
            return False
        font["glyf"].glyphs[name] = Glyph(data)
        self._added[ord(glyph.char)] = name

        made = header(data)
        font["hmtx"][name] = self._advance, made.left
        _lower(font["hhea"], minLeftSideBearing=made.left, minRightSideBearing=self._advance - made.right)
        _lift(font["hhea"], xMaxExtent=made.right)
        if "vmtx" in font:
            bearing, extent = self._top - made.top, self._top - made.bottom
            font["vmtx"][name] = self._height, bearing
            _lower(font["vhea"], minTopSideBearing=bearing, minBottomSideBearing=self._height - extent)
            _lift(font["vhea"], yMaxExtent=extent)
        _lower(font["head"], xMin=made.left, yMin=made.bottom)
        _lift(font["head"], xMax=made.right, yMax=made.top)
        _lift(font["maxp"], maxPoints=made.points, maxContours=made.contours)
        return True

    def save(self, path: Path) -> None:
        if not self._added:
            write_atomically(path, self._container.data)
            return
        font, names = self._font, list(self._added.values())
        if "hdmx" in font:
            for ppem, widths in font["hdmx"].hdmx.items():
                width = min(round(self._advance * ppem / font["head"].unitsPerEm), 255)
                font["hdmx"].hdmx[ppem] = dict(widths) | dict.fromkeys(names, width)
        if "LTSH" in font:
            font["LTSH"].yPels.update(dict.fromkeys(names, 1))  # without hints, a glyph scales linearly at all sizes
        font.setGlyphOrder(list(dict.fromkeys(font.getGlyphOrder() + names)))
        cmap.extend(font, self._added)
        if "OS/2" in font:
            font["OS/2"].setUnicodeRanges(font["OS/2"].getUnicodeRanges() | intersectUnicodeRanges(self._added))
        if "DSIG" in font:
            del font["DSIG"]  # it signed other bytes
        if self._modified is not None:
            font["head"].modified = self._modified
        write_atomically(path, self._container.with_font(font))


def _require_static_truetype(font: TTFont, path: Path) -> None:
    if "fvar" in font:
        raise InputError(
            f"{path} is a variable font, and new glyphs would not vary; "
            "make a static instance with `fonttools varLib.instancer`, and fill that"
        )
    if "CFF " in font or "CFF2" in font:
        raise InputError(
            f"{path} has CFF outlines, and only TrueType outlines can be filled; "
            "export it as TrueType, or use the editor's hanfill menu"
        )
    if "vmtx" in font and "vhea" not in font:
        raise InputError(f"{path} is damaged: it has a 'vmtx' table but no 'vhea'")


def _names(font: TTFont, drawn_names: Mapping[str, str], missing: Iterable[str]) -> dict[str, str]:
    """The glyph that each missing character will have: its own empty one if nothing else uses that, or a new one."""
    mapped, uses, glyf = cmap.unicode_map(font), cmap.uses(font), font["glyf"]
    taken = set(font.getGlyphOrder())
    components = {name for glyph in glyf.glyphs.values() for name in glyph.getComponentNames(glyf)}
    reusable = {name for name in taken - components if uses[name] == 1}
    short_names = sum(name == f"u{ord(char):X}" for char, name in drawn_names.items() if char <= "\uffff")
    bmp_prefix = "u" if 2 * short_names > len(drawn_names) else "uni"
    names = {}
    for char in missing:
        name = mapped.get(ord(char))
        if name is None or name not in reusable:
            stem = (bmp_prefix if char <= "\uffff" else "u") + f"{ord(char):X}"
            choices = chain([stem], (f"{stem}.{number}" for number in count(1)))
            name = next(choice for choice in choices if choice not in taken)
        names[char] = name
    return names


def _source_date() -> int | None:
    """The date that a reproducible build asks for. Otherwise the font keeps its own, so that runs give equal bytes."""
    if not (epoch := os.environ.get("SOURCE_DATE_EPOCH")):
        return None
    if not epoch.isdecimal() or len(epoch) > 11:
        raise InputError(f"SOURCE_DATE_EPOCH must be a number of seconds since 1970, not {epoch!r}")
    return timestampNow()


def _typical(values: Iterable[int]) -> int:
    """The value that most glyphs share, or a middling one in a proportional font."""
    return median_low(list(values) or [0])


def _lower(table: object, **limits: int) -> None:
    for field, value in limits.items():
        setattr(table, field, min(getattr(table, field), value))


def _lift(table: object, **limits: int) -> None:
    for field, value in limits.items():
        setattr(table, field, max(getattr(table, field), value))
