"""An unreviewed glyph is never taken for a drawn one, and the designer chooses the donors."""

import json
import zlib

import ots
import pytest
import ufoLib2
from fontTools import subset
from fontTools.ttLib import TTFont

import hanfill
import sample_fonts as samples
from hanfill.fonts import open_font
from hanfill.refresh import stale
from sample_fonts import DRAWN
from sample_formats import SFD, made, with_glyphs

WATER = "江河湖海洋"


@pytest.fixture
def filled(half_drawn, tmp_path):
    return with_glyphs(half_drawn, tmp_path / "filled.ttf", made("沐", "江", "村"), made("清", "河", "情"))


@pytest.fixture
def fill(run_hanfill, tmp_path):
    """Gives the JSON report, with its glyphs by character."""

    def run(font, *args, output="out.ttf"):
        options = "--draft-only", "--keep-flagged", "--json", tmp_path / "report.json", "-o", tmp_path / output
        _, _, err = run_hanfill("fill", font, *options, *args)
        assert "hanfill:" not in err, err
        report = json.loads((tmp_path / "report.json").read_text("utf-8"))
        return report | {"glyphs": {glyph["char"]: glyph for glyph in report["glyphs"]}}

    return run


def donor_of(glyph, component):
    return {origin["component"]: origin["donor"] for origin in glyph["origins"]}[component]


def nudge(path, char):
    """As a designer would in an editor."""
    name = samples.glyph_name(char)
    if path.suffix == ".ufo":
        font = ufoLib2.Font.open(path)
        font[name].contours[0].points[0].x += 3
        font.save()
    else:
        font = TTFont(path)
        font["glyf"][name].coordinates[0] = tuple(value + 3 for value in font["glyf"][name].coordinates[0])
        font.save(path)


def test_unreviewed_glyphs_are_no_donors_and_are_not_made_again(fill, tmp_path):
    dry = samples.save(samples.truetype("".join(char for char in DRAWN if char not in WATER)), tmp_path / "dry.ttf")
    font = with_glyphs(dry, tmp_path / "wet.ttf", *map(made, WATER))
    report = fill(font, "--text", "江村沐")
    assert (report["unreviewed"], report["already_drawn"], list(report["glyphs"])) == ("江", "村", ["沐"])
    assert open_font(tmp_path / "out.ttf").unreviewed["沐"].used().isdisjoint(WATER)
    assert set(open_font(tmp_path / "out.ttf").unreviewed) == set(WATER + "沐")


def test_plan_does_not_count_them_and_check_sees_them(filled):
    assert set(hanfill.plan(filled, "江沐清", 2).chars) == set("沐清")
    report = hanfill.check(filled, "江沐")
    assert {verdict.char for verdict in report.passed + report.flagged} == set("江沐")


def test_an_edited_glyph_counts_as_drawn(filled):
    nudge(filled, "沐")
    assert ("沐" in open_font(filled).drawn, list(open_font(filled).unreviewed)) == (True, ["清"])
    font = TTFont(filled)
    font["hmtx"]["uni6E05"] = 950, font["hmtx"]["uni6E05"][1]
    assert not open_font(samples.save(font, filled)).unreviewed


def test_what_only_shows_an_unreviewed_glyph_is_no_donor_either(filled):
    font = TTFont(filled)
    font["glyf"]["part"] = samples.composite_glyph(("uni6C90", (1, 0, 0, 1, 9, 0)))
    font["hmtx"]["part"] = font["vmtx"]["part"] = 900, 0
    for table in font["cmap"].tables:
        table.cmap = table.cmap | {ord("一"): "part", ord("二"): "uni6C90"}
    opened = open_font(samples.save(font, filled))
    assert set(opened.inked) - set(opened.drawn) == set("沐清一二")


@pytest.mark.parametrize("name", ["font.ttf", "font.otf", "cid.otf"])
def test_the_record_passes_the_sanitizer_and_can_outlive_subsetting(name, sample, tmp_path):
    font = with_glyphs(sample(name), tmp_path / name, made("沐", "江"), made("清", "河"))
    assert ots.sanitize(str(font), capture_output=True).returncode == 0
    output = f"--output-file={tmp_path / 'web.woff2'}"
    subset.main([str(font), "--text=江清", "--flavor=woff2", "--no-subset-tables+=meta", output])
    web = open_font(tmp_path / "web.woff2")
    assert (list(web.drawn), list(web.unreviewed)) == (["江"], ["清"])
    assert web.unreviewed["清"].mark.origins == (("氵", "河"),)


@pytest.mark.parametrize(
    ("record", "message"),
    [(b"\2", "newer hanfill"), (b"\1junk", "damaged"), (b"\1" + zlib.compress(b'{"a": ["{}"]}'), "damaged")],
)
def test_a_record_that_cannot_be_read_is_never_passed_over(record, message, filled):
    font = TTFont(filled)
    font["meta"].data["HANF"] = record
    with pytest.raises(hanfill.InputError, match=message):
        open_font(samples.save(font, filled))


def test_accept(filled, run_hanfill, tmp_path):
    assert run_hanfill("accept", filled, "--text", "江沐")[0] == 0
    accepted = tmp_path / "filled-accepted.ttf"
    assert ("沐" in open_font(accepted).drawn, list(open_font(accepted).unreviewed)) == (True, ["清"])
    assert TTFont(accepted).reader["glyf"] == TTFont(filled).reader["glyf"]
    assert run_hanfill("accept", filled, "--all", "--overwrite", "-q") == (0, "", "")
    assert not open_font(accepted).unreviewed
    for args, message in [
        ([filled], "--all"),
        ([filled, "--all"], "--overwrite"),
        ([filled, "--all", "--overwrite", "-o", filled], "never overwritten"),
        ([accepted, "--all"], "no unreviewed glyph"),
    ]:
        status, _, err = run_hanfill("accept", *args)
        assert status == 2 and message in err


def test_a_pin_chooses_the_donor_and_a_ban_rules_it_out(fill, half_drawn, run_hanfill):
    usual = donor_of(fill(half_drawn, "--text", "沐", output="a.ttf")["glyphs"]["沐"], "氵")
    other, last = WATER.replace(usual, "")[:2]
    pinned = fill(half_drawn, "--text", "沐", "--pin", f"氵＝{other}", output="b.ttf")
    banned = fill(half_drawn, "--text", "沐", "--ban", f"氵={WATER.replace(last, '')}", output="c.ttf")
    assert [donor_of(report["glyphs"]["沐"], "氵") for report in (pinned, banned)] == [other, last]
    for pair, message in ("氵=清", "清 is not drawn"), ("氵", "like 氵=江"):
        status, _, err = run_hanfill("fill", half_drawn, "--text", "沐", "--draft-only", "--pin", pair)
        assert status == 2 and message in err


def test_donors_only(fill, half_drawn, tmp_path):
    glyphs = fill(half_drawn, "--text", "沐鬱", "--donors-only")["glyphs"]
    assert (glyphs["沐"]["status"], glyphs["鬱"]["status"]) == ("written", "skipped")
    assert list(open_font(tmp_path / "out.ttf").unreviewed) == ["沐"]


@pytest.mark.parametrize("name", ["font.ttf", "font.ufo"])
def test_refresh_rebuilds_what_used_the_redrawn_donor_and_nothing_else(name, sample, fill, tmp_path):
    glyphs = made("沐", "江", "村"), made("清", "河", "情"), made("注", "海", "村"), made("泊", "村")
    font = with_glyphs(sample(name), tmp_path / name, *glyphs)
    nudge(font, "村")
    nudge(font, "泊")  # which makes it the designer's
    report = fill(font, "--refresh", output=f"out-{name}")
    assert report["refreshed"] == "".join(report["glyphs"]) == "沐注"
    before, after = open_font(font), open_font(tmp_path / f"out-{name}")
    changed = [char for char in after.inked if after.inked[char].points.tolist() != before.inked[char].points.tolist()]
    assert (changed, list(after.unreviewed), stale(after, hanfill.Options())) == (["沐", "注"], ["沐", "注", "清"], [])


def test_a_donor_can_be_declared_redrawn(filled, fill, tmp_path):
    assert fill(filled, "--redrawn", "情")["refreshed"] == "清"
    assert TTFont(tmp_path / "out.ttf").getGlyphOrder() == TTFont(filled).getGlyphOrder()


@pytest.mark.parametrize("name", ["font.otf", "font.glyphs", SFD])
def test_what_goes_against_a_pin_or_a_ban_is_out_of_date(name, sample, tmp_path):
    font = open_font(with_glyphs(sample(name), tmp_path / name, made("沐", "江", "村"), made("清", "河")))
    assert font.unreviewed["沐"].donors == {donor: font.digest(donor) for donor in "江村"}
    pair = (("氵", "江"),)
    choices = hanfill.Options(), hanfill.Options(bans=pair), hanfill.Options(pins=pair)
    assert [stale(font, options) for options in choices] == [[], ["沐"], ["清"]]
