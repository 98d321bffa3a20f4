"""Runs inside FontForge: every case of one module, with the failures written to a JSON file."""

import importlib
import json
import sys
import traceback
from contextlib import contextmanager
from pathlib import Path

import fontforge

sys.path.insert(0, str(Path(sys.argv[0]).parent))

from driver import ADVANCE, DRAWN, SQUARE, Driver, cases
from hanfill_plugin.fontforge.font import FontForgeFont


def points(layer):
    return [[(point.x, point.y) for point in contour] for contour in layer]


def layer_like(model, contours, closed=True):
    layer = fontforge.layer()
    layer.is_quadratic = model.is_quadratic
    for corners in contours:
        contour = fontforge.contour(model.is_quadratic)
        for x, y in corners:
            contour += fontforge.point(x, y)
        contour.closed = closed
        layer += contour
    return layer


class FontForgeDriver(Driver):
    green, red, blue = 0xC8F0C8, 0xFF8080, 0x0000FF
    outer_direction = -1
    fontforge = fontforge

    def __init__(self, folder):
        self.folder = folder
        self.new_font()

    def new_font(self):
        self._close()
        self.font = fontforge.font()
        self.font.encoding = "UnicodeFull"
        for char in DRAWN:
            self.add(char, contours=[SQUARE])

    def open(self, name):
        self._close()
        self.font = fontforge.open(str(self.folder / name))

    def reopen(self):
        self.font.save(str(self.folder / "saved.sfd"))
        self.open("saved.sfd")

    def adapter(self):
        return FontForgeFont(self.font)

    @contextmanager
    def renamed(self):
        name, self.font.fontname = self.font.fontname, "Other"
        yield
        self.font.fontname = name

    def glyph(self, char):
        return next(self.font[name] for name in self.font if self.font[name].unicode == ord(char))

    def add(self, char, contours=(), closed=True, background=None, colour=None, comment=None):
        glyph = self.font.createChar(ord(char))
        glyph.foreground, glyph.width = layer_like(glyph.foreground, contours, closed), ADVANCE
        if background:
            glyph.background = layer_like(glyph.background, [background])
        if colour:
            glyph.color = colour
        if comment:
            glyph.comment = comment
        return glyph

    def delete(self, char):
        self.font.removeGlyph(self.glyph(char))

    def refer(self, char, to, matrix):
        self.glyph(char).addReference(self.glyph(to).glyphname, matrix)

    def alias(self, char, other):
        self.glyph(char).altuni = (ord(other),)

    def unencode(self, char):
        self.glyph(char).unicode = -1

    def nudge(self, char, background=False, by=-7):
        index = 0 if background else 1
        layer = self.glyph(char).layers[index]
        layer[0][0].x += by
        self.glyph(char).layers[index] = layer

    def set_width(self, char, width):
        self.glyph(char).width = width

    def set_colour(self, char, colour):
        self.glyph(char).color = colour

    def undo(self, char):
        self.glyph(char).doUndoLayer(1)

    def select(self, chars):
        self.font.selection.select(*map(self.glyph, chars))

    def selected(self):
        return {chr(self.font[slot].unicode) for slot in self.font.selection}

    def contours(self, char):
        return points(self.glyph(char).foreground)

    def background(self, char):
        return points(self.glyph(char).background)

    def width(self, char):
        return self.glyph(char).width

    def colour(self, char):
        return None if self.glyph(char).color == -1 else self.glyph(char).color

    def comment(self, char):
        return self.glyph(char).comment

    def exported(self, extension="ttf"):
        path = str(self.folder / f"exported.{extension}")
        self.font.generate(path, flags=("opentype", "no-hints"))
        exported = fontforge.open(path)
        codes = {code for _, code, _ in self.glyphs_by_cid(exported).values()}
        exported.close()
        return {chr(code) for code in codes if code > 32}

    def glyphs_by_cid(self, font=None):
        """The subfont, code point and outline of each glyph."""
        font, glyphs = font or self.font, {}
        shown = font.cidsubfont
        for subfont in range(font.cidsubfontcnt) if font.is_cid else [None]:
            if font.is_cid:
                font.cidsubfont = subfont
            for glyph in font.glyphs():
                assert glyph.originalgid not in glyphs
                glyphs[glyph.originalgid] = subfont, glyph.unicode, repr(points(glyph.foreground))
        if font.is_cid:
            font.cidsubfont = shown
        return glyphs

    def _close(self):
        for font in fontforge.fonts():
            font.close()


def main(module, folder):
    failures = {}
    for name, case in cases(importlib.import_module(module)).items():
        try:
            case(FontForgeDriver(folder))
            failures[name] = None
        except Exception as error:
            failures[name] = "".join(traceback.TracebackException.from_exception(error, capture_locals=True).format())
        (folder / "failures.json").write_text(json.dumps(failures))


main(sys.argv[1], Path(sys.argv[2]))
