"""A small CID-keyed font."""

from fontTools.cffLib import FDArrayIndex, FDSelect, FontDict, PrivateDict
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen

from driver import ADVANCE, DRAWN, SQUARE


def write_cid_font(path):
    """Three subfonts, of which the ideographs' is not the one with the highest CID."""
    subfonts = [0, 1, 1, 1, 2, 2]
    names = [".notdef", *(f"cid{cid:05}" for cid in range(1, len(subfonts)))]
    pen = T2CharStringPen(ADVANCE, None)
    pen.moveTo(SQUARE[0])
    for corner in SQUARE[:0:-1]:
        pen.lineTo(corner)
    pen.closePath()
    builder = FontBuilder(1000, isTTF=False)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(dict(zip(map(ord, DRAWN + "海A"), names[1:])))
    builder.setupCFF("Sample", {}, {name: pen.getCharString() for name in names}, {})
    top = builder.font["CFF "].cff[0]
    top.ROS, top.CIDCount, top.FDArray, top.FDSelect = ("Adobe", "Identity", 0), len(names), FDArrayIndex(), FDSelect()
    top.FDSelect.format, top.FDSelect.gidArray = 0, subfonts
    del top.Private
    for name in "Generic", "Ideographs", "Proportional":
        subfont = FontDict()
        subfont.FontName, subfont.Private = f"Sample-{name}", PrivateDict()
        top.FDArray.append(subfont)
    builder.setupHorizontalMetrics(dict.fromkeys(names, (ADVANCE, 100)))
    builder.setupHorizontalHeader(ascent=880, descent=-120)
    builder.setupNameTable({"familyName": "Sample", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)
