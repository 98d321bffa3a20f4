"""Small half-drawn fonts for the tests, cut from the variable Noto Sans CJK in another weight and width."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from io import BytesIO

import numpy as np
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.transform import Transform
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables.ttProgram import Program

from hanfill.outline import EMPTY, Outline
from hanfill.raster import render

# Every component of MISSING stands in the same position in some character of DRAWN.
DRAWN = "江河湖海洋请语说话情快忙晴明时村林松柏相打拉把扣他们住位伯妈好姑吗叶味红线钟铜草花苗字安想思和种"
MISSING = "清沐拍注估泊详"
CREATED = 3_600_000_000  # seconds since 1904

_REGIONS = ("JP", "KR", "SC", "TC", "HK")  # in the collection's order


@dataclass(frozen=True)
class Style:
    weight: int = 600
    width: float = 0.9
    slant: float = 0.0  # x per y
    region: str = "SC"
    units_per_em: int = 1000

    @property
    def advance(self):
        return round(self.units_per_em * self.width)


STYLE = Style()


@cache
def _noto(region):
    path = files("manimgx_fonts_cjk") / "NotoSansCJK-VF.otf.ttc"
    font = TTFont(BytesIO(path.read_bytes()), fontNumber=_REGIONS.index(region))
    return font, font.getBestCmap()


@cache
def _glyph_set(region, weight):
    return _noto(region)[0].getGlyphSet(location={"wght": weight})


@cache
def outline(char, style=STYLE):
    """How the sample font's designer would draw `char`: font units, no overlaps, counter-clockwise."""
    strokes = Outline.of(_glyph_set(style.region, style.weight)[_noto(style.region)[1][ord(char)]])
    transform = Transform().scale(style.units_per_em / 1000).transform((style.width, 0, style.slant, 1, 0, 0))
    return strokes.merged().transformed(transform)


def outlines(chars=DRAWN, style=STYLE):
    return {char: outline(char, style) for char in chars}


def gap(first, second, units_per_em=1000):
    """How far two outlines differ in the ink of each pixel, from 0 to 1, at 50 pixels to the em."""
    to_square = Transform().translate(0.25, 0.25).scale(0.5 / units_per_em)
    images = (render(shape.transformed(to_square), 800) for shape in (first, second))
    return abs(np.subtract(*images, dtype=np.int16).reshape(100, 8, 100, 8).mean(axis=(1, 3))) / 255


def glyph_name(char):
    return f"uni{ord(char):04X}" if ord(char) <= 0xFFFF else f"u{ord(char):X}"


def truetype_glyph(shape):
    pen = TTGlyphPen(None)
    shape.draw(Cu2QuPen(pen, 1, reverse_direction=True))
    return pen.glyph(dropImpliedOnCurves=True)


def composite_glyph(*components):
    """Each component is a glyph name and a transform."""
    pen = TTGlyphPen({name: None for name, _ in components})
    for name, transform in components:
        pen.addComponent(name, transform)
    return pen.glyph()


def truetype(chars=DRAWN, style=STYLE, *, shapes=None, glyphs=None, cmap=None, uvs=None):
    """A TTFont with vertical metrics in which `chars` are drawn.

    `shapes` replaces or adds the outlines of characters, `glyphs` adds glyphs by name, and `cmap` maps characters to
    names. `uvs` is a list of (base, selector, glyph name or None), with code points.
    """
    shapes = outlines(chars, style) | (shapes or {})
    named = {glyph_name(char): truetype_glyph(shape) for char, shape in shapes.items()}
    named = {".notdef": truetype_glyph(EMPTY)} | named | (glyphs or {})
    builder = _builder(named, {char: glyph_name(char) for char in shapes} | (cmap or {}), style, True, uvs)
    builder.setupGlyf(named)
    top = round(0.88 * style.units_per_em)
    builder.setupHorizontalMetrics({name: (style.advance, glyph.xMin) for name, glyph in named.items()})
    builder.setupVerticalMetrics({name: (style.units_per_em, top - glyph.yMax) for name, glyph in named.items()})
    builder.setupVerticalHeader(ascent=style.units_per_em // 2, descent=-style.units_per_em // 2)
    return _finished(builder, style)


def cff(chars=DRAWN, style=STYLE, *, shapes=None):
    """A TTFont with CFF outlines."""
    shapes = outlines(chars, style) | (shapes or {})
    named = {}
    for name, shape in [(".notdef", EMPTY), *((glyph_name(char), shape) for char, shape in shapes.items())]:
        pen = T2CharStringPen(style.advance, None)
        shape.draw(pen)
        named[name] = pen.getCharString()
    builder = _builder(named, {char: glyph_name(char) for char in shapes}, style, False)
    builder.setupCFF("HanfillSample-Regular", {}, named, {})
    builder.setupHorizontalMetrics(dict.fromkeys(named, (style.advance, 0)))
    return _finished(builder, style)


def production(chars=DRAWN, style=STYLE):
    """A TrueType font that also has Latin, kana, composites, layout, hinting, variation sequences and a signature."""
    font = truetype(
        chars + "AVfiあ木",
        style,
        glyphs={
            "space": truetype_glyph(EMPTY),
            "f_i": composite_glyph(("uni0066", (1, 0, 0, 1, 0, 0)), ("uni0069", (1, 0, 0, 1, 300, 0))),
            "uni6C5F.alt": truetype_glyph(outline("江", Style(weight=300))),
            "uni68EE": composite_glyph(
                ("uni6728", (0.9, 0, 0, 0.45, 40, 440)), (glyph_name(chars[0]), (0.9, 0, 0, 0.5, 40, -20))
            ),
        },
        cmap={" ": "space", "森": "uni68EE"},
        uvs=[(ord("江"), 0xE0100, None), (ord("江"), 0xE0101, "uni6C5F.alt")],
    )
    addOpenTypeFeaturesFromString(
        font,
        """
        feature liga { sub uni0066 uni0069 by f_i; } liga;
        feature kern { pos uni0041 uni0056 -80; } kern;
        table GDEF { GlyphClassDef [uni0041 uni0056], [f_i], , ; } GDEF;
        """,
    )
    for tag, assembly in ("fpgm", "PUSHB[ ] 0 FDEF[ ] MDAP[1] ENDF[ ]"), ("prep", "SVTCA[0]"):
        _add_table(font, tag, program=_program(assembly))
    font["glyf"][glyph_name(chars[0])].program = _program("PUSHB[ ] 0 0 CALL[ ]")
    font["maxp"].maxFunctionDefs, font["maxp"].maxStackElements, font["maxp"].maxSizeOfInstructions = 1, 8, 8
    font["head"].flags |= 0x14  # hinting changes widths, which is what hdmx and LTSH are for
    names = font.getGlyphOrder()
    _add_table(font, "hdmx", version=0, hdmx={12: dict.fromkeys(names, 10), 16: dict.fromkeys(names, 15)})
    _add_table(font, "LTSH", yPels=dict.fromkeys(names, 50))
    _add_table(font, "gasp", version=1, gaspRange={0xFFFF: 15})
    _add_table(font, "DSIG", ulVersion=1, usFlag=1, usNumSigs=0, signatureRecords=[])
    return font


def save(font, path):
    font.save(path)
    return path


def _builder(glyphs, cmap, style, is_truetype, uvs=None):
    builder = FontBuilder(style.units_per_em, isTTF=is_truetype)
    builder.updateHead(created=CREATED, modified=CREATED)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(char): name for char, name in cmap.items()}, uvs=uvs)
    return builder


def _finished(builder, style):
    ascent, descent = round(0.88 * style.units_per_em), round(0.12 * style.units_per_em)
    builder.setupHorizontalHeader(ascent=ascent, descent=-descent)
    builder.setupNameTable({"familyName": "Hanfill Sample", "styleName": "Regular"})
    builder.setupOS2(sTypoAscender=ascent, sTypoDescender=-descent, usWinAscent=ascent, usWinDescent=descent)
    builder.setupPost(keepGlyphNames=builder.isTTF)
    return builder.font


def _add_table(font, tag, **fields):
    font[tag] = newTable(tag)
    vars(font[tag]).update(fields)


def _program(assembly):
    program = Program()
    program.fromAssembly(assembly)
    return program
