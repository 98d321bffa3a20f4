import json

import pytest
from fontTools.ttLib import TTCollection

import hanfill
import sample_fonts as samples
from hanfill.checker import Checker
from hanfill.results import Finding, Verdict
from sample_fonts import DRAWN


@pytest.fixture
def check(run_hanfill, tmp_path):
    """Gives the exit status, the output, and the glyphs of the JSON report by character."""

    def run(*args):
        status, out, _ = run_hanfill("check", *args, "--json", tmp_path / "report.json")
        report = json.loads((tmp_path / "report.json").read_text("utf-8"))
        assert report["version"] == 1
        return status, out, {glyph["char"]: glyph for glyph in report["glyphs"]}

    return run


def test_a_sound_font_passes_whole(check, half_drawn):
    status, out, glyphs = check(half_drawn)
    assert status == 0
    assert {char: glyph["status"] for char, glyph in glyphs.items()} == dict.fromkeys(DRAWN, "pass")
    assert out.startswith(f"{len(DRAWN)} passed, 0 flagged, 0 skipped")


@pytest.mark.parametrize("build", [samples.truetype, samples.cff])
def test_a_wrong_component_is_flagged_and_explained(check, build, tmp_path):
    font = samples.save(build(shapes={"清": samples.outline("请")}), tmp_path / "wrong.otf")
    status, out, glyphs = check(font)
    assert status == 1
    assert [char for char, glyph in glyphs.items() if glyph["status"] == "flag"] == ["清"]
    finding = glyphs["清"]["findings"][0]
    assert "氵" in finding["message"]
    assert out.startswith(f"清: {finding['message']} [{finding['code']}]\n")


def test_what_cannot_be_checked_is_skipped_with_a_reason(check, tmp_path):
    rare = "\U0003134a"
    font = samples.save(samples.truetype(shapes={rare: samples.outline("江")}), tmp_path / "rare.ttf")
    _, out, glyphs = check(font, "--text", "江清a", "--unicodes", "3134A")
    assert (glyphs["江"]["status"], glyphs["清"]["status"], len(glyphs)) == ("pass", "skip", 3)
    assert glyphs[rare]["status"] != "pass"
    assert f"Skipped ({glyphs['清']['reason']}): 清" in out


def test_a_member_of_a_collection(check, tmp_path):
    collection = TTCollection()
    collection.fonts = [samples.truetype("A"), samples.cff()]
    status, out, glyphs = check(samples.save(collection, tmp_path / "both.ttc"), "--font-number", 1, "--region", "sc")
    assert (status, set(glyphs)) == (0, set(DRAWN))
    assert "SC forms" in out


def test_the_worst_come_first(check, half_drawn, monkeypatch):
    findings = {
        "江": (Finding("mild", "a little off", 0.2),),
        "海": (Finding("mild", "slightly off", 0.1), Finding("severe", "far off", 0.9, (1, 2, 3, 4))),
    }

    def verdicts(self, glyphs):
        return (Verdict(char, "flag" if char in findings else "pass", findings.get(char, ())) for char, _ in glyphs)

    monkeypatch.setattr(Checker, "check", verdicts)
    status, out, glyphs = check(half_drawn, "--text", "他江海清", "-q")
    assert (status, out) == (1, "海: far off [severe]\n海: slightly off [mild]\n江: a little off [mild]\n")
    assert list(glyphs) == ["海", "江", "清", "他"]
    assert glyphs["海"]["findings"][0] == {"code": "severe", "message": "far off", "severity": 0.9, "box": [1, 2, 3, 4]}


def test_a_long_list_of_skipped_glyphs_is_cut_short_unless_verbose(check, half_drawn):
    last = max(hanfill.charset("gb2312"))
    assert last not in check(half_drawn, "--charset", "gb2312")[1]
    assert last in check(half_drawn, "--charset", "gb2312", "-v")[1]


def test_the_api_reports_every_glyph(half_drawn):
    steps = []
    report = hanfill.check(half_drawn, "江清", progress=lambda *step: steps.append(step))
    assert steps == [(0, 1), (1, 1)]
    assert [[verdict.char for verdict in kind] for kind in (report.passed, report.flagged, report.skipped)] == [
        ["江"],
        [],
        ["清"],
    ]
