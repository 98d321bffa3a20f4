from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection

import sample_fonts as samples
from hanfill import InputError
from hanfill.fonts import open_font
from hanfill.outline import EMPTY
from sample_fonts import DRAWN

SAME = (1, 0, 0, 1, 0, 0)


@pytest.mark.parametrize("flavor", [None, "woff", "woff2"])
@pytest.mark.parametrize("build", [samples.truetype, samples.cff])
def test_every_format_gives_the_drawn_han(build, flavor, tmp_path):
    font = build("江一A", shapes={"清": EMPTY, "𠮷": samples.outline("吉")})
    font.flavor = flavor
    opened = open_font(samples.save(font, tmp_path / "font"))
    assert opened.units_per_em == 1000
    assert list(opened.drawn) == ["一", "江", "𠮷"]
    assert "清" not in opened.drawn and opened.drawn.get("A") is None
    assert samples.gap(opened.drawn["江"], samples.outline("江")).max() < 0.15


def test_a_member_of_a_collection(tmp_path):
    collection = TTCollection()
    collection.fonts = [samples.truetype("江"), samples.cff("河")]
    path = samples.save(collection, tmp_path / "both.ttc")
    assert [list(open_font(path, number).drawn) for number in (0, 1)] == [["江"], ["河"]]
    for number in -1, 2:
        with pytest.raises(InputError, match="holds fonts 0 to 1"):
            open_font(path, number)


def test_composites_are_resolved_and_inkless_glyphs_are_missing(tmp_path):
    pen = TTGlyphPen(None)
    pen.moveTo((5, 5))
    pen.lineTo((900, 700))
    pen.closePath()
    glyphs = {
        "moved": samples.composite_glyph(("uni6C5F", (1, 0, 0, 1, 50, 20))),
        "hollow": samples.composite_glyph(*[("uni6E05", SAME)] * 4),
        "stray": pen.glyph(),
    }
    cmap = {"一": "moved", "二": "hollow", "三": "stray"}
    font = samples.truetype("江", shapes={"清": EMPTY}, glyphs=glyphs, cmap=cmap)
    drawn = open_font(samples.save(font, tmp_path / "font.ttf")).drawn
    assert list(drawn) == ["一", "江"]
    assert np.allclose(drawn["一"].points, drawn["江"].points + np.array([50, 20]))


def test_threads_share_one_outline_of_each_glyph(half_drawn):
    drawn = open_font(half_drawn).drawn
    with ThreadPoolExecutor(4) as pool:
        outlines = list(pool.map(drawn.__getitem__, sorted(DRAWN * 4)))
    assert len(set(map(id, outlines))) == len(DRAWN)


def test_a_composite_that_contains_itself_is_named(tmp_path):
    font = samples.truetype("江", glyphs={"loop": samples.composite_glyph(("uni6C5F", SAME))}, cmap={"一": "loop"})
    font["glyf"]["loop"].components[0].glyphName = "loop"
    font.recalcBBoxes = False
    font["maxp"].maxPoints = font["maxp"].maxContours = 99
    with pytest.raises(InputError, match=r"一 U\+4E00 \(it refers to itself\)"):
        open_font(samples.save(font, tmp_path / "font.ttf"))


def test_a_font_without_a_unicode_map_is_refused(tmp_path):
    font = samples.truetype("江")
    font["cmap"].tables = [font["cmap"].getcmap(3, 1)]
    font["cmap"].tables[0].platEncID = 4
    with pytest.raises(InputError, match="no Unicode character map"):
        open_font(samples.save(font, tmp_path / "big5.ttf"))


def test_a_font_that_is_cut_short_anywhere_is_refused(half_drawn, tmp_path):
    data, path = half_drawn.read_bytes(), tmp_path / "cut.ttf"
    for length in [0, 3, 11, 40, *range(300, len(data) - 4, 997)]:
        path.write_bytes(data[:length])
        with pytest.raises(InputError, match=r"cut\.ttf is (empty|not a|damaged|cut short)"):
            open_font(path)


def test_a_garbled_table_name_is_refused(half_drawn, tmp_path):
    (tmp_path / "font.ttf").write_bytes(half_drawn.read_bytes().replace(b"name", b"nam\xff", 1))
    with pytest.raises(InputError, match="garbled"):
        open_font(tmp_path / "font.ttf")
