"""Several fonts, reports, supplements, rare characters, and the commands that help to decide."""

import json
import shutil
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._g_l_y_f import Glyph

import hanfill
import sample_fonts as samples
from hanfill.fonts import open_font
from sample_fonts import DRAWN

QUICK = "--draft-only", "--keep-flagged"
RARE = "\U0002a6a5"  # the skeleton lacks it


@pytest.fixture(autouse=True)
def folder(half_drawn, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(half_drawn, "font.ttf")


def report():
    return json.loads(Path("report.json").read_text("utf-8"))


def test_one_fonts_failure_does_not_stop_the_others(run_hanfill, sample):
    Path("out").mkdir()
    Path("cut.ttf").write_bytes(Path("font.ttf").read_bytes()[:999])
    samples.truetype("江").save("few.ttf")
    fonts = "cut.ttf", "font.ttf", "few.ttf", sample("font.otf")
    reports = "--json", "report.json", "--proof", "proof.html"
    status, out, err = run_hanfill("fill", *fonts, "--text", "沐", "--output-dir", "out", *QUICK, *reports)
    assert status == 2
    assert "hanfill: cut.ttf is cut short" in err and "hanfill: few.ttf: the font has 1 drawn" in err
    assert "font.ttf:\n" in out
    assert {path.name: list(open_font(path).unreviewed) for path in Path("out").iterdir()} == {
        "font-filled.ttf": ["沐"],
        "font-filled.otf": ["沐"],
    }
    assert [(font["font"], "error" in font) for font in report()["fonts"]] == [
        (str(font), failed) for font, failed in zip(fonts, (True, False, True, False))
    ]
    assert {path.name for path in Path().glob("*.html")} == {"proof-font.ttf.html", "proof-font.otf.html"}


def test_no_output_replaces_another_font_of_the_call(run_hanfill, sample):
    fill = "fill", "--text", "沐", "--overwrite", *QUICK
    assert "--output-dir" in run_hanfill(*fill, "font.ttf", sample("font.otf"), "-o", "out.ttf")[2]
    status, _, err = run_hanfill(*fill, "font.ttf", sample("font.ttf"), "--output-dir", ".")
    assert status == 2 and "never overwritten" in err
    assert "GSUB" not in TTFont("font-filled.ttf")
    for reports in ["--json", "same", "--proof", "same"], ["--json", "same", "-o", "same"], ["--proof", "font.ttf"]:
        assert run_hanfill(*fill, "font.ttf", *reports)[0] == 2
    assert not Path("same").exists()


def test_several_fonts_are_checked_and_proofed(run_hanfill, sample):
    reports = "--json", "report.json", "--proof", "proof.html"
    status, _, _ = run_hanfill("check", sample("font.ufo"), "absent.ttf", "--text", "江", *reports)
    checked, absent = report()["fonts"]
    assert (status, checked["glyphs"][0]["char"], "cannot read" in absent["error"]) == (2, "江", True)
    assert Path("proof-font.ufo.html").read_text("utf-8").lower().startswith("<!doctype html")


def test_a_full_font_gets_a_supplement(run_hanfill):
    font = samples.truetype(glyphs=dict.fromkeys(map("g{}".format, range(65535 - 1 - len(DRAWN))), Glyph()))
    font["post"].formatType = 3.0
    font.save("full.ttf")
    status, _, err = run_hanfill("fill", "full.ttf", "--text", "江沐", *QUICK)
    assert status == 2 and "--supplement" in err
    assert run_hanfill("fill", "full.ttf", "--text", "江沐", "--supplement", *QUICK)[0] == 0
    assert list(open_font("full-supplement.ttf").inked) == ["沐"]


def test_a_second_source_supplies_what_the_first_lacks(run_hanfill):
    plain = samples.Style(400, 1)
    samples.truetype(DRAWN, plain, shapes={RARE: samples.outline("品", plain)}).save("rare.ttf")
    sources = "--source", "noto", "--source", "rare.ttf"
    assert run_hanfill("fill", "font.ttf", "--text", "沐" + RARE, *sources, *QUICK)[0] == 0
    assert list(open_font("font-filled.ttf").unreviewed) == ["沐", RARE]


def test_a_base_form_is_not_passed_off_as_a_variation_sequence(run_hanfill, sample):
    text = "江\U000e0101 河\U000e0101 沐\U000e0100"
    selectors = "--text", text, "--unicodes", "6D77 FE00"
    status, out, _ = run_hanfill("fill", sample("font.ttf"), *selectors, "-o", "a.ttf", "--json", "report.json", *QUICK)
    assert status == 1 and "沐\U000e0100<U+6C90 U+E0100>" in out
    assert [(glyph["unicode"], glyph["status"]) for glyph in report()["glyphs"]] == [
        ("U+6C90 U+E0100", "skipped"),
        ("U+6CB3 U+E0101", "skipped"),
        ("U+6D77 U+FE00", "skipped"),
        ("U+6C90", "written"),
    ]
    assert TTFont("a.ttf")["cmap"].getcmap(0, 5).uvsDict == TTFont(sample("font.ttf"))["cmap"].getcmap(0, 5).uvsDict


def test_a_whole_book_is_its_characters():
    Path("book.txt").write_text("\ufeff第一章\r\n" + f"{DRAWN}，清水。Latin\r\n" * 100_000, "utf-8")
    assert hanfill.select(text_files=["book.txt"]) == "".join(sorted(set(DRAWN + "第一章清水")))


def test_plan(run_hanfill):
    status, out, _ = run_hanfill("plan", "font.ttf", "--charset", "Jōyō", "-n", 5, "-o", "next.txt")
    planned = Path("next.txt").read_text("utf-8")
    assert (status, len(planned)) == (0, 5)
    assert set(planned) <= set(hanfill.charset("joyo")) - set(DRAWN)
    before, after = (float(line.split()[2].rstrip("%")) for line in out.splitlines()[-2:])
    assert before < after
    status, out, err = run_hanfill("plan", "--text", "江河", "-n", 2)
    assert (status, sorted(out)) == (0, ["\n", "江", "河"]) and "100.0%" in err
    for args, message in (["-n", 2], "1 of the selection"), (["-n", 1, "-o", "font.ttf"], "never overwritten"):
        status, _, err = run_hanfill("plan", "font.ttf", "--text", "江沐", *args)
        assert status == 2 and message in err


def test_evaluate(run_hanfill):
    status, out, _ = run_hanfill("evaluate", "font.ttf", "-n", 2, "--draft-only")
    assert status == 0
    assert f"2 hidden glyphs, made anew from the other {len(DRAWN) - 2}" in out and "Distance" in out
    assert "font-evaluation.html" in out and b"Distance" in Path("font-evaluation.html").read_bytes()
    status, out, _ = run_hanfill("evaluate", "font.ttf", "--text", "江清", "--draft-only", "--proof", "b.html")
    assert (status, Path("b.html").exists()) == (0, True) and "(it is not drawn): 清" in out
    assert run_hanfill("evaluate", "font.ttf", "-n", len(DRAWN))[0] == 2
