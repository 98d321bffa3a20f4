"""Every format is filled, keeps all that it held, and stays fit for the next tool."""

import zipfile

import glyphsLib
import openstep_plist
import ots
import pytest
import ufoLib2
from fontmake.font_project import FontProject
from fontTools.pens.areaPen import AreaPen
from fontTools.pens.boundsPen import BoundsPen
from fontTools.ttLib import TTFont
from fontTools.ufoLib import UFOWriter

import sample_fonts as samples
import sample_formats as formats
from hanfill import InputError
from hanfill.fonts import open_font
from hanfill.outline import EMPTY
from hanfill.results import Finding
from sample_fonts import DRAWN, STYLE
from sample_formats import BINARY, EMPTY_SLOT, FORMATS, SFD, SOURCES, contents, made, with_glyphs

FLAG = (Finding("wrong-component", "far off"),)
NEW = "沐" + EMPTY_SLOT
GROWING = {
    "glyf",
    "loca",
    "CFF ",
    "VORG",
    "hmtx",
    "vmtx",
    "hhea",
    "vhea",
    "maxp",
    "head",
    "cmap",
    "post",
    "hdmx",
    "LTSH",
}


def sanitized(path):
    result = ots.sanitize(str(path), capture_output=True)
    assert result.returncode == 0, result.stderr
    return TTFont(path, fontNumber=0)


def exported(path, tmp_path):
    """The binary font that the format's usual tool makes of `path`."""
    target = tmp_path / "exported.ttf"
    if path.suffix == ".sfd":
        formats.fontforge("f.generate(sys.argv[2])", path, target)
    elif path.suffix == ".glyphs":
        FontProject().run_from_glyphs(str(path), output=["ttf"], output_path=str(target))
    elif path.suffix in (".ufo", ".ufoz"):
        FontProject().run_from_ufos([str(path)], output=["ttf"], output_path=str(target))
    else:
        target = path
    return sanitized(target)


def stored_glyph(font, name):
    return font["glyf"][name] if "glyf" in font else font["CFF "].cff[0].CharStrings[name].bytecode


def assert_binary_kept(old, new):
    before, after = TTFont(old, fontNumber=0), TTFont(new, fontNumber=0)
    assert (after.flavor, after.sfntVersion) == (before.flavor, before.sfntVersion)
    for tag in set(before.reader.keys()) - GROWING - {"DSIG"}:
        assert after.reader[tag] == before.reader[tag], tag
    names = before.getGlyphOrder()
    assert after.getGlyphOrder()[: len(names)] == names
    for name in names:
        assert stored_glyph(after, name) == stored_glyph(before, name)
        assert all(after[tag][name] == before[tag][name] for tag in ("hmtx", "vmtx", "VORG") if tag in before)
    assert after.getBestCmap().items() > before.getBestCmap().items()
    assert after["cmap"].getcmap(0, 5).uvsDict == before["cmap"].getcmap(0, 5).uvsDict
    assert (after["hhea"].ascent, after["vhea"].descent) == (before["hhea"].ascent, before["vhea"].descent)


def assert_ufo_kept(old, new):
    def files(path):
        if path.is_dir():
            return contents(path)
        with zipfile.ZipFile(path) as archive:
            return {name.split("/", 1)[1]: archive.read(name) for name in archive.namelist() if name[-1] != "/"}

    after = files(new)
    changed = {name for name, data in files(old).items() if after[name] != data}
    assert changed == {"glyphs/contents.plist", "lib.plist", "glyphs/uni62C_D_.glif"}
    before, after = (ufoLib2.Font.open(path, lazy=False) for path in (old, new))
    assert after.lib == before.lib | {"public.glyphOrder": [*before.glyphOrder, "uni6C90"]}
    assert after["uni62CD"].note.endswith("\nmine")


def assert_glyphs_kept(old, new):
    before, after = (openstep_plist.loads(path.read_text("utf-8")) for path in (old, new))
    changed = [a["glyphname"] for a, b in zip(before.pop("glyphs"), after.pop("glyphs")) if a != b]
    assert (after, changed) == (before, ["uni62CD"])
    assert "unknownKey" in after


def assert_sfd_kept(old, new):
    def parts(path):
        header, *glyphs = path.read_text("utf-8").split("\nStartChar: ")
        lines = [line for line in header.splitlines() if not line.startswith("BeginChars")]
        return {"": lines} | {glyph.split()[0]: glyph.split("EndChar")[0] for glyph in glyphs}

    after = parts(new)
    assert [name for name, part in parts(old).items() if after[name] != part] == ["uni62CD"]
    assert "mine" in formats.fontforge("print(f['uni62CD'].comment)", new)


@pytest.mark.parametrize("name", FORMATS)
def test_a_fill_keeps_all_that_the_font_held(name, sample, run_hanfill, tmp_path):
    font, output = sample(name), tmp_path / f"我的 {name}"
    original = contents(font)
    status, out, err = run_hanfill("fill", font, "--text", NEW, "--draft-only", "--keep-flagged", "-o", output)
    assert status == 0, out + err
    assert contents(font) == original
    kept = {".ufo": assert_ufo_kept, ".ufoz": assert_ufo_kept, ".glyphs": assert_glyphs_kept, ".sfd": assert_sfd_kept}
    kept.get(font.suffix, assert_binary_kept)(font, output)

    before, after = open_font(font), open_font(output)
    assert (list(after.drawn), set(after.unreviewed)) == (list(before.drawn), set(NEW))
    binary = exported(output, tmp_path)
    for char in NEW:
        gaps = {other: samples.gap(after.inked[char], samples.outline(other)).mean() for other in NEW}
        assert min(gaps, key=gaps.get) == char
        glyph, pen = binary.getGlyphSet()[binary.getBestCmap()[ord(char)]], AreaPen()
        glyph.draw(pen)
        assert (glyph.width, pen.value < 0) == (STYLE.advance, "glyf" in binary)


@pytest.mark.parametrize("name", FORMATS)
def test_a_supplement_has_only_the_new_glyphs_and_a_name_of_its_own(name, sample, tmp_path):
    first, second = (
        with_glyphs(sample(name), tmp_path / f"{number}{name}", made("沐", "江"), made("𠮷"), supplement=True)
        for number in (1, 2)
    )
    assert contents(first) == contents(second)
    assert set(open_font(first).unreviewed) == set("沐𠮷")
    binary = exported(first, tmp_path)
    assert set(binary.getBestCmap()) == set(map(ord, "沐𠮷"))
    assert binary["name"].getBestFamilyName() == "Hanfill Sample Supplement"
    assert binary["hmtx"][binary.getBestCmap()[ord("沐")]][0] == STYLE.advance
    if name in BINARY:
        assert (binary["hhea"].ascent, binary["vhea"].ascent) == (880, 500)


@pytest.mark.parametrize("name", ["font.otf", "font.woff2", "font.ufo", "font.ufoz", "font.glyphs", SFD])
def test_the_same_glyphs_give_the_same_bytes(name, sample, tmp_path):
    glyphs = made("沐", "江", "村"), made("清", "河", findings=FLAG)
    first, second = (with_glyphs(sample(name), tmp_path / f"{number}{name}", *glyphs) for number in (1, 2))
    assert contents(first) == contents(second) != contents(sample(name))


@pytest.mark.parametrize("name", SOURCES[:1] + SOURCES[2:])
def test_a_flagged_glyph_waits_in_the_background_until_it_is_accepted(name, sample, run_hanfill, tmp_path):
    flagged = made("清", "江", findings=FLAG), made(EMPTY_SLOT, "打", findings=FLAG)
    filled = with_glyphs(sample(name), tmp_path / name, made("沐", "江"), *flagged)
    font = open_font(filled)
    assert set(font.unfinished) == set(font.unreviewed) - set(font.inked) == {"清", EMPTY_SLOT}
    mapped = exported(filled, tmp_path).getBestCmap()
    assert [ord(char) in mapped for char in "沐清" + EMPTY_SLOT] == [True, False, False]

    accepted = tmp_path / f"accepted-{name}"
    status, out, _ = run_hanfill("accept", filled, "--text", "江" + EMPTY_SLOT, "-o", accepted)
    assert (status, out) == (0, f"{accepted}: 1 accepted; 2 still unreviewed.\n")
    assert samples.gap(open_font(accepted).drawn[EMPTY_SLOT], samples.outline(EMPTY_SLOT)).max() < 0.15
    mapped = exported(accepted, tmp_path).getBestCmap()
    assert [ord(char) in mapped for char in "沐清" + EMPTY_SLOT] == [True, False, True]


def test_a_ufo_slot_is_red_with_the_reason_and_gets_its_own_colour_and_sketch_back(sample, run_hanfill, tmp_path):
    filled = with_glyphs(sample("font.ufo"), tmp_path / "a.ufo", made(EMPTY_SLOT, "打", findings=FLAG))
    run_hanfill("accept", filled, "--all")
    before, held, after = map(ufoLib2.Font.open, (sample("font.ufo"), filled, tmp_path / "a-accepted.ufo"))
    assert held["uni62CD"].markColor.startswith("1,0.5") and "Flagged: far off" in held["uni62CD"].note
    assert after["uni62CD"].markColor == before["uni62CD"].markColor
    assert after.layers["public.background"]["uni62CD"] == before.layers["public.background"]["uni62CD"]


@pytest.mark.skipif(*SFD.marks[0].args, reason="needs FontForge")
def test_a_ufo_that_fontforge_has_opened_keeps_its_marks(sample, tmp_path):
    filled = with_glyphs(sample("font.ufo"), tmp_path / "a.ufo", made("沐", "江"))
    formats.fontforge("f.save(sys.argv[2])", filled, tmp_path / "a.sfd")
    text = (tmp_path / "a.sfd").read_text("utf-8")
    (tmp_path / "a.sfd").write_text(text.replace("PickledDataWithLists", "Ignored"), "utf-8")
    assert list(open_font(tmp_path / "a.sfd").unreviewed) == ["沐"]


def test_an_old_ufo_is_upgraded(tmp_path):
    font = formats.ufo()
    with UFOWriter(tmp_path / "old.ufo", formatVersion=2) as writer:
        glyph_set = writer.getGlyphSet()
        glyph_set.writeGlyph("uni6C5F", font["uni6C5F"], font["uni6C5F"].drawPoints)
        glyph_set.writeContents()
    output = with_glyphs(tmp_path / "old.ufo", tmp_path / "new.ufo", made("清", "江", findings=FLAG))
    assert list(open_font(output).unreviewed) == ["清"]
    assert ufoLib2.Font.open(output)["uni6C5F"] == font["uni6C5F"]


def test_a_quadratic_ufo_gets_quadratic_glyphs(tmp_path):
    font = formats.ufo()
    font.lib["com.github.googlei18n.cu2qu.curve_type"] = "quadratic"
    output = with_glyphs(samples.save(font, tmp_path / "a.ufo"), tmp_path / "b.ufo", made("沐", "江"))
    assert {point.type for contour in ufoLib2.Font.open(output)["uni6C90"] for point in contour} == {
        None,
        "line",
        "qcurve",
    }
    assert list(open_font(output).unreviewed) == ["沐"]


def test_one_master_of_several_is_filled_and_kept_from_export(run_hanfill, tmp_path):
    light, bold = formats.ufo(), formats.ufo()
    bold.info.styleName = "Bold"
    glyphsLib.to_glyphs([light, bold]).save(tmp_path / "a.glyphs")
    options = "--text", "沐", "--draft-only", "--keep-flagged", "--font-number"
    assert "holds masters 0 to 1" in run_hanfill("fill", tmp_path / "a.glyphs", *options, 2)[2]
    status, out, _ = run_hanfill("fill", tmp_path / "a.glyphs", *options, 1)
    assert status == 0 and "Only the master Bold was filled" in out
    output = tmp_path / "a-filled.glyphs"
    assert [list(open_font(output, master).unreviewed) for master in (0, 1)] == [[], ["沐"]]
    assert open_font(output, 1).unreviewed["沐"].donors
    assert not glyphsLib.GSFont(output).glyphs["uni6C90"].export


def test_a_slot_that_another_glyph_uses_is_not_filled(tmp_path):
    font = formats.ufo()
    font["uni0056"].getPen().addComponent("uni62CD", (1, 0, 0, 1, 0, 0))
    writer = open_font(samples.save(font, tmp_path / "a.ufo")).writer(EMPTY_SLOT)
    writer.add(made(EMPTY_SLOT))
    assert writer.save(tmp_path / "b.ufo") == {EMPTY_SLOT: "another glyph refers to it"}
    assert contents(tmp_path / "b.ufo") == contents(tmp_path / "a.ufo")


@pytest.mark.parametrize(("ordering", "name"), [("Identity", f"cid{2 * (len(DRAWN) + 3) + 1:05}"), ("GB1", "cid32768")])
def test_a_cid_glyph_joins_the_han_and_takes_no_other_characters_cid(ordering, name, tmp_path):
    font = sanitized(with_glyphs(samples.save(formats.cid(ordering), tmp_path / "a"), tmp_path / "b", made("沐")))
    top, pen = font["CFF "].cff[0], BoundsPen(None)
    string, font_dict = top.CharStrings.getItemAndSelector(name)
    string.draw(pen)
    assert (font.getBestCmap()[ord("沐")], font_dict, string.width) == (name, 1, STYLE.advance)
    assert top.CIDCount > int(name[3:])
    assert font["hmtx"][name][1] == pytest.approx(pen.bounds[0], abs=1)
    assert font["VORG"][name] == 860 == pytest.approx(font["vmtx"][name][1] + pen.bounds[3], abs=1)


def test_an_empty_cff_glyph_is_filled_in_place(tmp_path):
    font = samples.save(samples.cff("江", shapes={"沐": EMPTY}), tmp_path / "a.otf")
    output = with_glyphs(font, tmp_path / "b.otf", made("沐"))
    assert sanitized(output).getGlyphOrder() == TTFont(font).getGlyphOrder()
    assert samples.gap(open_font(output).inked["沐"], samples.outline("沐")).max() < 0.15


def test_an_sfd_needs_fontforge(tmp_path, monkeypatch):
    (tmp_path / "a.sfd").write_text("SplineFontDB: 3.2\nEndSplineFont\n")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="needs FontForge"):
        open_font(tmp_path / "a.sfd")
