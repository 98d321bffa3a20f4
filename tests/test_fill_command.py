import os
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import ots
import pytest
from fontTools.ttLib import TTCollection, TTFont

import hanfill
import sample_fonts as samples
from hanfill import tracing
from hanfill.filler import Filler
from hanfill.fonts import open_font
from hanfill.licence import NOTICE
from hanfill.outline import EMPTY
from hanfill.results import Finding
from sample_fonts import DRAWN, MISSING

EXAMPLES = Path(__file__).parent.parent / "examples"
DRAFTING = sys.executable, "-m", "hanfill", "fill", "--draft-only"
NOT_IN_SKELETON = "\U0002a6a5"


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.ttf"


@pytest.fixture
def fill(run_hanfill, half_drawn, output):
    """Drafts only, which is quick and enough for testing the command."""
    return lambda *args, font=half_drawn: run_hanfill("fill", font, "-o", output, "--draft-only", *args)


@pytest.fixture
def flagging(monkeypatch):
    """Makes the engine flag exactly 拍, mildly, and 清, severely."""
    real = Filler.fill
    findings = {"拍": (Finding("mild", "a little off", 0.2),), "清": (Finding("severe", "far off", 0.9),)}

    def fill(self, chars):
        return (replace(glyph, findings=findings.get(glyph.char, ())) for glyph in real(self, chars))

    monkeypatch.setattr(Filler, "fill", fill)


def added(path, **options):
    return set(open_font(path, **options).inked) - set(DRAWN)


def test_a_default_fill(run_hanfill, half_drawn, tmp_path):
    font = Path(shutil.copy(half_drawn, tmp_path / "我的 字体.ttf"))
    status, out, err = run_hanfill("fill", font, "--text", "沐注, 江 and かな")
    output = tmp_path / "我的 字体-filled.ttf"
    assert (status, added(output)) == (0, set("沐注"))
    assert f"{output}: 2 written, 0 held back, 0 skipped; 1 already drawn" in out
    assert NOTICE in out
    assert "2/2" in err
    assert font.read_bytes() == half_drawn.read_bytes()
    assert set(tmp_path.iterdir()) == {font, output}


def test_new_glyphs_are_the_characters_asked_for(fill, output):
    fill("--text", MISSING, "--keep-flagged")
    drawn = open_font(output).inked
    for char in MISSING:
        gaps = {other: samples.gap(drawn[char], samples.outline(other)).mean() for other in MISSING}
        assert min(gaps, key=gaps.get) == char


def test_a_production_font_keeps_its_tables_and_passes_the_sanitizer(fill, output, tmp_path):
    font = samples.save(samples.production(), tmp_path / "production.ttf")
    assert fill("--text", MISSING, "--keep-flagged", font=font)[0] == 0
    assert added(output) == set(MISSING + "木森")
    assert ots.sanitize(str(output), capture_output=True).returncode == 0
    for tag in "GSUB", "GPOS", "name", "fpgm":
        assert TTFont(output).reader[tag] == TTFont(font).reader[tag]


def test_the_example(run_hanfill, output):
    font, poem = EXAMPLES / "HalfKai.ttf", EXAMPLES / "poem.txt"
    assert run_hanfill("fill", font, "--text-file", poem, "--keep-flagged", "-o", output)[0] == 0
    assert set(open_font(font).drawn) | set(hanfill.select(text_files=[poem])) == set(open_font(output).inked)


def test_selectors_add_up(fill, output, tmp_path):
    (tmp_path / "text").write_text("沐", "gb18030")
    (tmp_path / "codes").write_text("U+62CD 拍", "gb18030")
    files = "--text-file", tmp_path / "text", "--unicodes-file", tmp_path / "codes", "--encoding", "gb18030"
    fill("--text", "清", "--text", "注", "--unicodes", "4F30", *files, "--keep-flagged")
    assert added(output) == set("清注估沐拍")


def test_a_charset_fills_what_the_font_lacks_of_it(fill, output, tmp_path):
    rest = set(hanfill.charset("ksx1001")) - set(DRAWN + "沐拍")
    font = samples.save(samples.truetype(cmap=dict.fromkeys(rest, "uni6C5F")), tmp_path / "most.ttf")
    status, out, _ = fill("--charset", "KS X 1001", "--keep-flagged", "--region", "kr", font=font)
    assert (status, added(output) - rest) == (0, set("沐拍"))
    assert "4,886 already drawn; KR forms" in out


def test_a_character_with_an_empty_glyph_is_filled(fill, output, tmp_path):
    font = samples.save(samples.truetype(shapes={"清": EMPTY}), tmp_path / "blank.ttf")
    fill("--text", "清", "--keep-flagged", font=font)
    assert added(output) == {"清"}


def test_with_nothing_missing_the_output_is_a_copy(fill, half_drawn, output):
    assert fill("--text", DRAWN)[0] == 0
    assert output.read_bytes() == half_drawn.read_bytes()


def test_a_member_of_a_collection(run_hanfill, tmp_path):
    collection = TTCollection()
    collection.fonts = [samples.truetype("江"), samples.truetype()]
    font = samples.save(collection, tmp_path / "both.ttc")
    run_hanfill("fill", font, "--font-number", 1, "--text", "清", "--draft-only", "--keep-flagged")
    assert [added(tmp_path / "both-filled.ttc", font_number=number) for number in (0, 1)] == [set(), {"清"}]


def test_flagged_glyphs_are_held_back_and_listed_worst_first(fill, output, flagging):
    status, out, _ = fill("--text", "拍沐清")
    assert (status, added(output)) == (1, {"沐"})
    assert "  清: far off [severe]\n  拍: a little off [mild]\n" in out
    assert "1 written, 2 held back" in out


def test_keep_flagged_writes_them_and_still_lists_them(fill, output, flagging):
    status, out, _ = fill("--text", "拍沐清", "--keep-flagged")
    assert (status, added(output)) == (0, set("拍沐清"))
    assert "清: far off" in out and "3 written (2 flagged), 0 held back" in out


def test_a_character_that_the_skeleton_lacks_is_skipped_and_named(fill, output):
    status, out, _ = fill("--text", "沐" + NOT_IN_SKELETON, "--keep-flagged")
    assert (status, added(output)) == (1, {"沐"})
    assert f"): {NOT_IN_SKELETON}\n" in out and "1 skipped" in out


def test_a_source_font_replaces_the_skeleton(fill, output, tmp_path):
    source = samples.save(samples.truetype(DRAWN + "沐", samples.Style(400, 1)), tmp_path / "source.ttf")
    status, out, _ = fill("--text", "沐清", "--source", source, "--keep-flagged")
    assert (status, added(output)) == (1, {"沐"})
    assert "): 清\n" in out


def test_quiet_prints_only_what_needs_attention(fill, flagging):
    assert fill("--text", "沐", "-q") == (0, "", "")
    assert "清: far off" in fill("--text", "清", "-q", "--overwrite")[1]


def test_verbose_names_the_donors(fill):
    out = fill("--text", "沐", "-v", "--keep-flagged")[1]
    assert any(f"沐: 氵 from {donor}" in out for donor in "江河湖海洋")


def test_the_summary_passes_on_the_tracers_advice(fill, monkeypatch):
    monkeypatch.setattr(tracing, "tracer_advice", lambda: "Install the fast tracer.")
    assert fill("--text", "沐")[1].endswith("Install the fast tracer.\n")


@pytest.mark.parametrize("method", [["--draft-only"], []], ids=["draft", "generator"])
def test_the_same_input_gives_the_same_bytes(run_hanfill, half_drawn, output, method):
    def filled(text, jobs):
        options = "--text", text, "-j", jobs, "-o", output, "--overwrite", "--keep-flagged", *method
        assert run_hanfill("fill", half_drawn, *options)[0] == 0
        return output.read_bytes()

    assert filled(MISSING, 1) == filled(MISSING[::-1] * 2, 3) != filled(MISSING[1:], 1)


def test_what_the_engine_refuses_gets_one_line_and_no_output(run_hanfill, half_drawn, output, tmp_path):
    few = samples.save(samples.truetype("江河"), tmp_path / "few.ttf")
    for args, named in [
        ([few], "drawn"),
        ([half_drawn, "--model", tmp_path / "no-model"], "no-model"),
        ([half_drawn, "--draft-only", "--source", tmp_path / "no-source.ttf"], "no-source.ttf"),
    ]:
        status, out, err = run_hanfill("fill", *args, "--text", "清", "-o", output)
        assert (status, out, len(err.splitlines()), output.exists()) == (2, "", 1, False)
        assert named in err


def test_a_crash_differs_from_a_finding(fill, output, monkeypatch):
    monkeypatch.setattr(Filler, "fill", lambda *_: 1 / 0)
    status, _, err = fill("--text", "清")
    assert (status, output.exists()) == (3, False)
    assert "ZeroDivisionError" in err


def test_ctrl_c_leaves_the_old_output_and_nothing_else(half_drawn, output):
    output.write_bytes(b"old")
    command = [*DRAFTING, half_drawn, "--charset", "gbk", "-o", output, "--overwrite"]
    # A test run in the background inherits an order to ignore Ctrl+C.
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        try:
            assert b"Filling" in process.stderr.read(10)
            process.send_signal(signal.SIGINT)
            err = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    assert err.endswith(b"hanfill: interrupted\n") and b"Traceback" not in err
    assert (list(output.parent.iterdir()), output.read_bytes()) == ([output], b"old")


def test_a_console_without_han_still_gets_the_summary(half_drawn, output):
    command = [*DRAFTING, half_drawn, "--text", NOT_IN_SKELETON, "-o", output]
    result = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert result.returncode == 1
    assert rb"\U0002a6a5" in result.stdout


def test_the_api_reports_what_it_did(half_drawn, output, flagging):
    steps = []
    report = hanfill.fill(
        half_drawn,
        "江沐清a",
        output,
        options=hanfill.Options(region="SC", draft_only=True),
        progress=lambda *step: steps.append(step),
    )
    assert steps == [(0, 2), (1, 2), (2, 2)]
    assert (report.output, report.region, report.already_drawn, report.complete) == (output, "SC", "江", False)
    assert [glyph.char for glyph in report.written + report.held_back] == ["沐", "清"]
    with pytest.raises(hanfill.InputError, match="exists"):
        hanfill.fill(half_drawn, "沐", output)


def test_a_file_that_appears_during_the_work_is_not_replaced(half_drawn, output):
    options = hanfill.Options(draft_only=True)
    with pytest.raises(hanfill.InputError, match="exists"):
        hanfill.fill(half_drawn, "沐", output, options=options, progress=lambda *_: output.write_bytes(b"new work"))
    assert output.read_bytes() == b"new work"
