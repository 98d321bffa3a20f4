"""Glyphs' Python API, made of glyphsLib and the few calls of the app that it lacks. The app itself is not run."""

import copy
from contextlib import contextmanager
from types import SimpleNamespace

import glyphsLib
from fontTools.pens.filterPen import DecomposingFilterPointPen
from glyphsLib import classes
from glyphsLib.classes import GSComponent, GSFont, GSFontMaster, GSGlyph, GSLayer, GSNode, GSPath
from glyphsLib.types import Point, Transform

from driver import ADVANCE, DRAWN, SQUARE, Driver

Glyphs = SimpleNamespace(font=None, fonts=[], localize=lambda texts: texts["en"])
_SHARED = "CURVE", "LINE", "OFFCURVE", "GSGlyph", "GSLayer", "GSNode", "GSPath"
MODULE = SimpleNamespace(Glyphs=Glyphs, **{name: getattr(classes, name) for name in _SHARED})


def _decomposed(layer):
    result = GSLayer()
    layers = {glyph.name: glyph.layers[layer.layerId] for glyph in layer.parent.parent.glyphs}
    layer.drawPoints(DecomposingFilterPointPen(result.getPointPen(), layers, reverseFlipped=True))
    return result


def _begin_undo(glyph):
    font = glyph.parent
    font.undo_steps.setdefault(glyph.name, []).append(copy.deepcopy(glyph, {id(font): font}))


def add_calls_of_the_app(monkeypatch):
    for kind, name, value in [
        (GSFont, "disableUpdateInterface", lambda font: None),
        (GSFont, "enableUpdateInterface", lambda font: None),
        (GSFont, "newTab", lambda font, layers: font.tabs.append(layers)),
        (GSFont, "selection", ()),
        (GSFont, "selectedLayers", property(lambda f: [g.layers[f.selectedFontMaster.id] for g in f.selection])),
        (GSGlyph, "beginUndo", _begin_undo),
        (GSGlyph, "endUndo", lambda glyph: None),
        (GSLayer, "copyDecomposedLayer", _decomposed),
        (GSLayer, "colorObject", None),
    ]:
        monkeypatch.setattr(kind, name, value, raising=False)


def _path(corners, closed=True):
    path = GSPath()
    path.nodes = [GSNode(corner, "line") for corner in corners]
    path.closed = closed
    return path


def _points(layer):
    return [[tuple(node.position) for node in path.nodes] for path in layer.paths]


class GlyphsDriver(Driver):
    green, red, blue = 4, 0, 7
    outer_direction = 1

    def __init__(self, masters=("Regular",)):
        font = GSFont()
        font.format_version = 3
        for index, name in enumerate(masters):
            master = GSFontMaster()
            master.id, master.name, master.weightValue = f"m{index}", name, 100 * (index + 1)
            font.masters.append(master)
        self._show(font)
        for char in DRAWN:
            for master in reversed(font.masters):
                font.selectedFontMaster = master
                self.add(char, contours=[SQUARE])

    def _show(self, font, master=0):
        self.font = Glyphs.font = font
        Glyphs.fonts = [font]
        font.selectedFontMaster, font.selection, font.tabs, font.undo_steps = font.masters[master], [], [], {}

    def reopen(self):
        master = list(self.font.masters).index(self.font.selectedFontMaster)
        self._show(glyphsLib.loads(glyphsLib.dumps(self.font)), master)

    def adapter(self):
        from hanfill_plugin.glyphs.font import GlyphsFont

        return GlyphsFont(self.font)

    @contextmanager
    def renamed(self):
        name, self.font.familyName = self.font.familyName, "Other"
        yield
        self.font.familyName = name

    def glyph(self, char):
        return self.font.glyphs[char]

    def layer(self, char):
        return self.glyph(char).layers[self.font.selectedFontMaster.id]

    def add(self, char, contours=(), closed=True, background=None, colour=None, comment=None):
        if self.glyph(char) is None:
            glyph = GSGlyph(f"uni{ord(char):04X}")
            glyph.unicode = f"{ord(char):04X}"
            self.font.glyphs.append(glyph)
            for master in self.font.masters:
                layer = GSLayer()
                layer.layerId = layer.associatedMasterId = master.id
                glyph.layers.append(layer)
        layer = self.layer(char)
        layer.shapes = [_path(corners, closed) for corners in contours]
        layer.background.shapes = [_path(background)] if background else []
        layer.width, layer.color, layer.parent.note = ADVANCE, colour, comment

    def delete(self, char):
        del self.font.glyphs[self.glyph(char).name]

    def refer(self, char, to, matrix):
        self.layer(char).shapes.append(GSComponent(self.glyph(to).name, transform=Transform(*matrix)))

    def alias(self, char, other):
        self.glyph(char).unicodes = [f"{ord(char):04X}", f"{ord(other):04X}"]

    def unencode(self, char):
        self.glyph(char).unicodes = []

    def nudge(self, char, background=False, by=-7):
        node = (self.layer(char).background if background else self.layer(char)).paths[0].nodes[0]
        node.position = Point(node.position.x + by, node.position.y)

    def set_width(self, char, width):
        self.layer(char).width = width

    def set_colour(self, char, colour):
        self.layer(char).color = colour

    def undo(self, char):
        glyph = self.glyph(char)
        self.font.glyphs[list(self.font.glyphs).index(glyph)] = self.font.undo_steps[glyph.name].pop()

    def select(self, chars):
        self.font.selection = [self.glyph(char) for char in chars]

    def selected(self):
        return {glyph.string for glyph in self.font.selection}

    def contours(self, char):
        return _points(self.layer(char))

    def background(self, char):
        return _points(self.layer(char).background)

    def width(self, char):
        return self.layer(char).width

    def colour(self, char):
        return self.layer(char).color

    def comment(self, char):
        return self.glyph(char).note or ""

    def exported(self):
        return {glyph.string for glyph in self.font.glyphs if glyph.export}
