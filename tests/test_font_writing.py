import freetype
import numpy as np
import ots
import pathops
import pytest
from fontTools.misc.transform import Transform
from fontTools.pens.areaPen import AreaPen
from fontTools.ttLib import TTCollection, TTFont
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable
from fontTools.ttLib.tables._g_l_y_f import Glyph
from hypothesis import given, settings
from hypothesis import strategies as st

import sample_fonts as samples
from hanfill import InputError, charset
from hanfill.fonts import open_font
from hanfill.fonts.quadratic import truetype_glyph
from hanfill.outline import EMPTY, Outline
from hanfill.results import NewGlyph
from sample_fonts import DRAWN, MISSING, STYLE


def polygons(*contours):
    points = np.array([point for contour in contours for point in contour], float)
    return Outline(points, np.ones(len(points), bool), np.cumsum([len(contour) for contour in contours]))


SQUARE = polygons([(100, 0), (700, 0), (700, 600), (100, 600)])


def unpacked(outline, units_per_em=1000):
    glyph = Glyph(truetype_glyph(outline, units_per_em)[0])
    glyph.expand(None)
    return glyph


def path_of(glyph):
    path = pathops.Path()
    glyph.draw(path.getPen(), None)
    return path


@pytest.fixture
def extended(tmp_path):
    """Saves a font, adds outlines to it, and gives the font before and after. The result must pass the sanitizer."""

    def extend(font, shapes=None, font_number=0):
        shapes = shapes or samples.outlines(MISSING)
        before, after = samples.save(font, tmp_path / "before"), tmp_path / "after"
        writer = open_font(before, font_number).writer(shapes)
        for char, shape in shapes.items():
            assert writer.add(NewGlyph(char, shape, ()))
        writer.save(after)
        sanitized = ots.sanitize(str(after), capture_output=True)
        assert sanitized.returncode == 0, sanitized.stderr
        return TTFont(before, fontNumber=font_number), TTFont(after, fontNumber=font_number)

    return extend


def test_all_that_the_font_held_is_unchanged(extended):
    before, after = extended(samples.production())
    assert set(after.reader.keys()) == set(before.reader.keys()) - {"DSIG"} | {"meta"}
    for tag in "GSUB", "GPOS", "GDEF", "name", "fpgm", "prep", "gasp":
        assert after.reader[tag] == before.reader[tag]
    names = before.getGlyphOrder()
    assert after.getGlyphOrder() == names + [samples.glyph_name(char) for char in MISSING]
    assert after.reader["glyf"].startswith(before.reader["glyf"])
    for name in names:
        assert (after["hmtx"][name], after["vmtx"][name]) == (before["hmtx"][name], before["vmtx"][name])
    assert after.getBestCmap().items() > before.getBestCmap().items()
    assert after["cmap"].getcmap(0, 5).uvsDict == before["cmap"].getcmap(0, 5).uvsDict
    for field in "ascent", "descent", "lineGap":
        assert getattr(after["hhea"], field) == getattr(before["hhea"], field)
    assert after.reader["OS/2"] == before.reader["OS/2"]
    assert after["head"].modified == before["head"].modified


def test_tables_with_an_entry_for_each_glyph_grow(extended):
    _, after = extended(samples.production())
    assert [after["hdmx"].hdmx[12][name] for name in ("uni6C5F", "uni6E05")] == [10, round(12 * STYLE.width)]
    assert [after["LTSH"].yPels[name] for name in ("uni6C5F", "uni6E05")] == [50, 1]


def test_new_glyphs_have_the_usual_metrics_and_run_clockwise(extended):
    font = samples.truetype(DRAWN + "ABC")
    font["hmtx"]["uni6C5F"] = 3000, font["hmtx"]["uni6C5F"][1]
    _, after = extended(font)
    for name in map(samples.glyph_name, MISSING):
        glyph, pen = after["glyf"][name], AreaPen()
        glyph.draw(pen, None)
        assert pen.value < 0
        assert after["hmtx"][name] == (STYLE.advance, glyph.xMin)
        assert after["vmtx"][name] == (1000, 880 - glyph.yMax)


def test_bounds_and_maxima_are_those_that_fonttools_calculates(extended):
    teeth = [[(x, -300), (x + 20, -300), (x + 20, 1200), (x, 1200)] for x in range(-400, 1600, 40)]
    _, after = extended(samples.truetype("江河"), {"清": polygons(*teeth)})
    tags = "head", "maxp", "hhea", "vhea"
    written = {tag: vars(after[tag]).copy() for tag in tags}
    for tag in tags[1:]:
        after[tag].recalc(after)
    assert written == {tag: vars(after[tag]) for tag in tags}


def test_an_empty_glyph_of_its_own_is_filled_in_place(extended):
    font = samples.truetype("江", glyphs={"qing": samples.truetype_glyph(EMPTY)}, cmap={"清": "qing"})
    font["hmtx"]["qing"] = 0, 0
    before, after = extended(font, {"清": SQUARE})
    assert after.getGlyphOrder() == before.getGlyphOrder()
    assert (after["glyf"]["qing"].numberOfContours, after["hmtx"]["qing"]) == (1, (STYLE.advance, 100))


@pytest.mark.parametrize(
    "sharing",
    [
        {"cmap": {"沐": "uni6E05"}},
        {"cmap": {"\u3000": "uni6E05"}},
        {"uvs": [(ord("江"), 0xE0100, "uni6E05")]},
        {"glyphs": {"both": samples.composite_glyph(("uni6C5F", Transform()), ("uni6E05", Transform()))}},
    ],
)
def test_an_empty_glyph_with_another_use_stays_empty(sharing, extended):
    before, after = extended(samples.truetype("江", shapes={"清": EMPTY}, **sharing), {"清": SQUARE})
    assert after["glyf"]["uni6E05"].numberOfContours == 0
    assert after.getBestCmap() == before.getBestCmap() | {ord("清"): "uni6E05.1"}


def test_names_follow_the_font(extended):
    short = samples.truetype("", glyphs={"u6C5F": samples.truetype_glyph(SQUARE)}, cmap={"江": "u6C5F"})
    assert extended(short, {"清": SQUARE, "𠮷": SQUARE})[1].getGlyphOrder()[-2:] == ["u6E05", "u20BB7"]
    nameless = samples.truetype("江")
    nameless["post"].formatType = 3.0
    before, after = extended(nameless)
    assert after.reader["post"] == before.reader["post"]


def test_a_character_beyond_the_bmp_gets_a_full_subtable_and_its_range(extended):
    before, after = extended(samples.truetype("江A"), {"清": SQUARE, "𠮷": SQUARE})
    assert {(table.platformID, table.platEncID): "".join(map(chr, table.cmap)) for table in after["cmap"].tables} == {
        (0, 3): "A江清",
        (3, 1): "A江清",
        (0, 4): "A江清𠮷",
        (3, 10): "A江清𠮷",
    }
    assert after["OS/2"].getUnicodeRanges() == before["OS/2"].getUnicodeRanges() | {57}
    assert after["OS/2"].usLastCharIndex == 0xFFFF


def test_legacy_subtables_get_the_characters_that_they_have_codes_for(extended):
    font = samples.truetype("江A")
    for platform, encoding, number, cmap in (3, 4, 2, {0xA6BF: "uni6C5F"}), (1, 0, 6, {}):
        table = CmapSubtable.newSubtable(number)
        table.platformID, table.platEncID, table.language = platform, encoding, 0
        table.cmap = {0x41: "uni0041"} | cmap
        font["cmap"].tables.append(table)
    _, after = extended(font, {"清": SQUARE, "详": SQUARE})
    assert after["cmap"].getcmap(3, 4).cmap == {0x41: "uni0041", 0xA6BF: "uni6C5F", 0xB24D: "uni6E05"}
    assert after["cmap"].getcmap(1, 0).cmap == {0x41: "uni0041"}


@pytest.mark.parametrize("fits", [True, False])
def test_scattered_characters_that_strain_the_bmp_subtable_are_all_mapped(fits, extended, tmp_path):
    """Blank characters take up the room, since thousands of new glyphs would be slow."""
    if fits:
        codes = range(0x4E02, 0x4E02 + 2 * 8180, 2)  # a segment each, which nearly fills the subtable
    else:
        codes = [code for code in range(0x100, 0xD000, 5) if not 0x9000 <= code < 0x9200][:8180]
    font = samples.truetype("一", glyphs={"blank": Glyph()}, cmap=dict.fromkeys(map(chr, codes), "blank"))
    new = "".join(map(chr, range(0x9000, 0x9200, 8)))
    before, after = extended(font, dict.fromkeys(new, SQUARE))
    assert after.getBestCmap() == before.getBestCmap() | {ord(char): samples.glyph_name(char) for char in new}
    assert (0x9000 in after["cmap"].getcmap(3, 1).cmap) == fits == (after["cmap"].getcmap(3, 10) is None)
    face = freetype.Face(str(tmp_path / "after"))
    assert face.get_char_index(new[0]) and not face.get_char_index(0x4E01)


@pytest.mark.parametrize("flavor", ["woff", "woff2"])
def test_a_web_font_stays_one(flavor, extended):
    font = samples.truetype("江河")
    font.flavor = flavor
    before, after = extended(font)
    assert after.flavor == flavor
    assert after["glyf"]["uni6C5F"] == before["glyf"]["uni6C5F"]
    assert after["glyf"]["uni6E05"].numberOfContours > 0


def test_the_other_members_of_a_collection_are_kept(extended, tmp_path):
    collection = TTCollection()
    collection.fonts = [samples.truetype("江河"), samples.truetype("江河")]  # which share all their tables
    _, after = extended(collection, font_number=1)
    assert ord("清") in after.getBestCmap()
    old, new = (TTFont(tmp_path / name, fontNumber=0) for name in ("before", "after"))
    for tag in set(old.reader.keys()) - {"head"}:  # its checksum covers the offsets of the tables
        assert new.reader[tag] == old.reader[tag]


def test_source_date_epoch_dates_the_font(extended, monkeypatch):
    font = samples.truetype("江")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    assert extended(font)[1]["head"].modified == 2_082_844_800 + 86400
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "yesterday")
    with pytest.raises(InputError, match="SOURCE_DATE_EPOCH"):
        extended(font)


def test_the_limit_on_glyphs_is_exact(tmp_path):
    font = samples.truetype("江", shapes={"清": EMPTY}, glyphs={f"g{number}": Glyph() for number in range(45_000)})
    opened = open_font(samples.save(font, tmp_path / "large.ttf"))
    room = charset("gbk").replace("江", "").replace("清", "")[: 65535 - 45_003]
    opened.writer(room + "清")
    with pytest.raises(InputError, match=r"65,536 glyphs.*select 1 fewer"):
        opened.writer(room + "𠮷")


def test_a_glyph_that_rounds_to_nothing_is_not_added(half_drawn, tmp_path):
    writer = open_font(half_drawn).writer("清沐")
    assert not writer.add(NewGlyph("清", polygons([(0, 0), (500, 0), (500, 0.3), (0, 0.3)]), ()))
    assert not writer.add(NewGlyph("沐", EMPTY, ()))
    writer.save(tmp_path / "out.ttf")
    assert (tmp_path / "out.ttf").read_bytes() == half_drawn.read_bytes()


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sampled_from(DRAWN), st.floats(0.4, 1.1), st.floats(0.4, 1.1), st.floats(-400, 400))
def test_the_designers_curves_come_back_with_no_more_points(half_drawn, char, width, height, shift):
    original = TTFont(half_drawn)["glyf"][samples.glyph_name(char)]
    placed = open_font(half_drawn).drawn[char].reversed().transformed(Transform(width, 0, 0, height, shift, -shift))
    glyph = unpacked(placed)
    assert glyph.numberOfContours <= original.numberOfContours
    assert len(glyph.coordinates) <= len(original.coordinates)
    assert samples.gap(Outline.of(path_of(glyph)), placed).max() < 0.15


@pytest.mark.parametrize("units_per_em", [256, 1000, 16384])
def test_cubics_keep_their_shape_at_any_em(units_per_em):
    shape = samples.outline("海", samples.Style(units_per_em=units_per_em))
    glyph = unpacked(shape, units_per_em)
    assert samples.gap(Outline.of(path_of(glyph)), shape, units_per_em).max() < 0.2
    assert len(glyph.coordinates) <= len(shape.points)


def test_rounding_leaves_no_overlap():
    # The wedge's blunt tip is just clear of the slope, and is rounded into it.
    slope, wedge = [(0, 0), (1000, 0), (1000, 100)], [(504, 50.45), (800, 90), (200, 400), (200, 30)]
    path = path_of(unpacked(polygons(slope, wedge)))
    assert len(path) == len(pathops.simplify(path)) == 1


def test_rounding_leaves_no_repeated_points():
    glyph = unpacked(polygons([(0, 0), (500, 0), (500.2, 0.3), (500, 500), (0, 500), (-0.2, 0.1)]))
    assert sorted(glyph.coordinates) == [(0, 0), (0, 500), (500, 0), (500, 500)]


def test_a_tiny_curve_becomes_a_line():
    points = [(0, 0), (500, 0), (501.4, 0.2), (499.6, 1.4), (501, 2), (500, 500), (0, 500)]
    hooked = Outline(np.array(points), np.array([1, 1, 0, 0, 1, 1, 1], bool), np.array([7]))
    assert list(unpacked(hooked).flags) == [1] * 5
