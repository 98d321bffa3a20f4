"""A blank binary font that sets like another one, to hold only new glyphs."""

from fontTools.fontBuilder import FontBuilder
from fontTools.misc.psCharStrings import T2CharString
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables._g_l_y_f import Glyph

from hanfill.fonts.container import compiled
from hanfill.fonts.sfnt_writer import Pattern

SUFFIX = " Supplement"  # of the family name, so that both fonts can be installed
_LEGAL_NAMES = (0, 5, 7, 8, 9, 11, 12, 13, 14)  # copyright, version, makers and licence
_LINE_FIELDS = ("ascent", "descent", "lineGap", "caretSlopeRise", "caretSlopeRun", "caretOffset")
_POST_FIELDS = ("italicAngle", "underlinePosition", "underlineThickness")
_FAMILY, _STYLE, _TYPOGRAPHIC_FAMILY, _TYPOGRAPHIC_STYLE = 1, 2, 16, 17


def blank_like(font: TTFont, pattern: Pattern) -> bytes:
    head, is_truetype = font["head"], "glyf" in font
    builder = FontBuilder(head.unitsPerEm, isTTF=is_truetype)
    blank = builder.font
    builder.updateHead(**_fields(head, ("created", "modified", "fontRevision", "macStyle")))
    builder.setupGlyphOrder([".notdef"])
    builder.setupCharacterMap({})
    postscript_name = _set_names(builder, font.get("name") or newTable("name"))
    if is_truetype:
        notdef = Glyph()
        notdef.numberOfContours = 0
        builder.setupGlyf({".notdef": notdef})
    else:
        builder.setupCFF(postscript_name, {}, {".notdef": T2CharString(program=[pattern.advance, "endchar"])}, {})
    builder.setupHorizontalMetrics({".notdef": (pattern.advance, 0)})
    builder.setupHorizontalHeader(**_fields(font["hhea"], _LINE_FIELDS))
    if "vmtx" in font:
        builder.setupVerticalMetrics({".notdef": (pattern.height, 0)})
        builder.setupVerticalHeader(**_fields(font["vhea"], _LINE_FIELDS))
        if not is_truetype:
            builder.setupVerticalOrigins({}, pattern.origin)
    if "OS/2" in font:
        blank["OS/2"] = font["OS/2"]
        blank["OS/2"].setUnicodeRanges(set())
    else:
        builder.setupOS2(usWinAscent=abs(font["hhea"].ascent), usWinDescent=abs(font["hhea"].descent))
    builder.setupPost(keepGlyphNames=is_truetype, **(_fields(font["post"], _POST_FIELDS) if "post" in font else {}))
    blank.flavor = font.flavor
    return compiled(blank)


def _set_names(builder: FontBuilder, names: TTFont) -> str:
    records = getattr(names, "names", [])
    text = {number: names.getDebugName(number) for number in {record.nameID for record in records}}
    family, style = (text.get(_FAMILY) or "Untitled") + SUFFIX, text.get(_STYLE) or "Regular"
    letters = (
        letter for letter in text.get(6) or "Untitled" if letter.isascii() and (letter.isalnum() or letter == "-")
    )
    postscript_name = "".join(letters)[:50] + SUFFIX.strip()
    own = {"familyName": family, "styleName": style, "fullName": f"{family} {style}", "psName": postscript_name}
    own["uniqueFontIdentifier"] = postscript_name
    if text.get(_TYPOGRAPHIC_FAMILY):
        own["typographicFamily"] = text[_TYPOGRAPHIC_FAMILY] + SUFFIX
        own["typographicSubfamily"] = text.get(_TYPOGRAPHIC_STYLE) or style
    builder.setupNameTable(own, mac=False)
    builder.font["name"].names += [record for record in records if record.nameID in _LEGAL_NAMES]
    return postscript_name


def _fields(table: object, names: tuple[str, ...]) -> dict[str, object]:
    return {name: getattr(table, name) for name in names}
