"""The sample font in every format that hanfill reads, each with things in it that a fill must not lose."""

import shutil
import subprocess
from functools import cache
from io import BytesIO

import glyphsLib
import pytest
import ufoLib2
from fontTools.cffLib import FDArrayIndex, FDSelect, FontDict, PrivateDict
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.roundingPen import RoundingPen
from fontTools.ttLib import TTCollection, TTFont

import sample_fonts as samples
from hanfill.fonts import open_font
from hanfill.results import NewGlyph, Origin
from sample_fonts import DRAWN, STYLE, glyph_name

BINARY = ("font.ttf", "font.otf", "cid.otf", "font.ttc", "font.woff", "font.woff2", "cff.woff2")
SFD = pytest.param("font.sfd", marks=pytest.mark.skipif(not shutil.which("fontforge"), reason="needs FontForge"))
SOURCES = ("font.ufo", "font.ufoz", "font.glyphs", "two.glyphs", SFD)
FORMATS = (*BINARY, *SOURCES)
EMPTY_SLOT = "拍"  # in a source, it has a sketch, a colour and a note, and no ink


def build(name, folder):
    path = folder / name
    if name in BINARY:
        path.write_bytes(_binary(name))
    elif name.endswith(".glyphs"):
        font = glyphsLib.to_glyphs([ufo()], minimize_ufo_diffs=False)
        font.format_version = 2 if name == "two.glyphs" else 3
        font.masters[0].id = "m01"
        for glyph in font.glyphs:
            glyph.layers[0].layerId = glyph.layers[0].associatedMasterId = "m01"
        path.write_text(glyphsLib.dumps(font).replace("unitsPerEm =", "unknownKey = 1;\nunitsPerEm ="), "utf-8")
    elif name.endswith(".sfd"):
        script = "g = f.createChar(0x62CD); g.comment = 'mine'; g.color = 255; f.save(sys.argv[2])"
        fontforge(script, build("font.ttf", folder), path)
    else:
        ufo().save(path, structure="zip" if name.endswith("z") else "package")
    return path


def fontforge(script, font, *args):
    """Runs `script` with the font open as `f`, and gives what it prints."""
    script = f"import fontforge, sys; f = fontforge.open(sys.argv[1])\n{script}"
    command = ["fontforge", "-quiet", "-skippyfile", "-skippyplug", "-lang=py", "-c", script, font, *args]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@cache
def _binary(name):
    font = cid() if name == "cid.otf" else otf() if name in ("font.otf", "cff.woff2") else samples.production()
    if name.endswith(".ttc"):
        font, members = TTCollection(), [font, samples.truetype("江河")]
        font.fonts = members
    elif "woff" in name:
        font.flavor = name.split(".")[1]
    return samples.save(font, BytesIO()).getvalue()


def otf():
    """Name-keyed CFF with Latin, kana, kerning, stem hints, vertical origins and a variation sequence."""
    font = samples.cff(DRAWN + "AVあ")
    top, names = font["CFF "].cff[0], font.getGlyphOrder()
    top.Private.BlueValues = [-10, 0, 700, 710]
    program = top.CharStrings["uni0041"].program
    program[1:1] = 0, 50, "hstem"
    builder = FontBuilder(font=font)
    builder.setupCharacterMap(font.getBestCmap(), uvs=[(ord("江"), 0xE0101, "uni6CB3")])
    builder.setupVerticalMetrics(dict.fromkeys(names, (1000, 50)))
    builder.setupVerticalHeader(ascent=500, descent=-500)
    builder.setupVerticalOrigins(dict.fromkeys(map(glyph_name, DRAWN), 860), 880)
    addOpenTypeFeaturesFromString(font, "feature kern { pos uni0041 uni0056 -80; } kern;")
    return font


def cid(ordering="Identity"):
    """The same keyed by CID, with gaps between the CIDs, and with the Han in the second of two font dicts."""
    font = TTFont(samples.save(otf(), BytesIO()))
    table = font["CFF "]
    top, names = table.cff[0], font.getGlyphOrder()
    strings = [top.CharStrings[name] for name in names]
    top.ROS, top.CIDCount, top.FDArray, top.FDSelect = (
        ("Adobe", ordering, 0),
        2 * len(names),
        FDArrayIndex(),
        FDSelect(),
    )
    top.FDSelect.format, top.FDSelect.gidArray = 3, [int(0 < index <= len(DRAWN)) for index in range(len(names))]
    for nominal_width in 0, 100:
        font_dict = FontDict()
        font_dict.FontName, font_dict.Private = f"Sample-{nominal_width}", PrivateDict()
        font_dict.Private.nominalWidthX = nominal_width
        top.FDArray.append(font_dict)
    for string, number in zip(strings, top.FDSelect.gidArray):
        string.decompile()
        string.private = top.FDArray[number].Private
        string.program[0] -= string.private.nominalWidthX
    del top.Private
    top.rawDict.pop("Private", None)
    top.charset = [".notdef", *(f"cid{2 * index:05d}" for index in range(1, len(names)))]
    top.CharStrings.charStrings = {name: index for index, name in enumerate(top.charset)}
    font.recalcBBoxes = False
    return font


def ufo():
    font = ufoLib2.Font()
    font.info.familyName, font.info.styleName, font.info.unitsPerEm = "Hanfill Sample", "Regular", 1000
    font.info.ascender, font.info.descender, font.info.xHeight, font.info.capHeight = 880, -120, 500, 700
    for char in DRAWN + "AVあ木" + EMPTY_SLOT + "森":
        glyph = font.newGlyph(glyph_name(char))
        glyph.unicode, glyph.width = ord(char), STYLE.advance
        if char not in EMPTY_SLOT + "森":
            samples.outline(char).draw(RoundingPen(glyph.getPen()))
    pen = font["uni68EE"].getPen()
    pen.addComponent("uni6728", (0.9, 0, 0, 0.45, 40, 440))
    pen.addComponent("uni6797", (0.9, 0, 0, 0.5, 40, -20))
    empty = font[glyph_name(EMPTY_SLOT)]
    empty.note, empty.markColor = "mine", "0,0.67,0.91,1"
    sketch = font.newLayer("public.background").newGlyph(empty.name)
    samples.outline("一").draw(RoundingPen(sketch.getPen()))
    font["uni0041"].appendAnchor({"name": "top", "x": 300, "y": 700})
    font.kerning["uni0041", "uni0056"] = -80
    font.features.text = "feature salt { sub uni0041 by uni0056; } salt;\n"
    font.lib["com.example.own"] = "kept"
    font.glyphOrder = list(font.keys())
    font.data["notes.txt"] = b"kept"
    return font


def made(char, *donors, findings=()):
    """A glyph as the engine would give it, without the wait."""
    return NewGlyph(
        char, samples.outline(char), (Origin("氵", donors[0]),) if donors else (), findings, frozenset(donors)
    )


def with_glyphs(font, output, *glyphs, supplement=False):
    """Writes `glyphs` into a copy of `font`, holding back those that have findings."""
    writer = open_font(font).writer([glyph.char for glyph in glyphs], supplement)
    for glyph in glyphs:
        (writer.hold_back if glyph.findings else writer.add)(glyph)
    assert writer.save(output) == {}
    return output


def contents(path):
    """The bytes of a file, or of every file in a folder."""
    if path.is_file():
        return path.read_bytes()
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in path.rglob("*") if file.is_file()}
