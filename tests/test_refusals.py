"""Bad input gets one line and exit status 2, before any long work, and no file is touched."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import version

import pytest
from fontTools.fontBuilder import FontBuilder

import sample_fonts as samples


@pytest.fixture
def refused(run_hanfill, half_drawn, tmp_path, monkeypatch):
    """Runs a command in a folder that holds `font.ttf`, and gives the error."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(half_drawn, "font.ttf")

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def run(*args):
        before = contents()
        status, out, err = run_hanfill(*args)
        assert (status, out, len(err.splitlines())) == (2, "", 1), err
        assert contents() == before
        return err

    return run


@pytest.mark.parametrize("command", ["fill", "check"])
@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["absent.ttf", "--text", "清"], "cannot read absent.ttf"),
        ([".", "--text", "清"], "cannot read ."),
        ([__file__, "--text", "清"], "not a TrueType, OpenType or WOFF font"),
        (["font.ufo", "--text", "清"], "cannot read font.ufo"),
        (["font.designspace", "--text", "清"], "name one of its UFOs"),
        (["font.ttf", "--text", "清", "--font-number", "1"], "holds one font"),
        (["font.ttf", "--text", "Latin かな"], "no Han characters"),
        (["font.ttf", "--text", ""], "no Han characters"),
        (["font.ttf", "--unicodes", "6E0S"], "'6E0S' is not a code point"),
        (["font.ttf", "--text-file", "font.ttf"], "--encoding"),
    ],
)
def test_bad_input(refused, command, args, message):
    assert message in refused(command, *args)


def test_fill_needs_a_selection(refused):
    assert "--charset" in refused("fill", "font.ttf")


def test_check_needs_han_glyphs(refused):
    samples.truetype("AV").save("latin.ttf")
    assert "no Han glyphs" in refused("check", "latin.ttf")


def test_fonts_that_cannot_be_filled(refused):
    variable = samples.truetype()
    FontBuilder(font=variable).setupFvar([("wght", 100, 400, 900, "Weight")], [])
    variable.save("variable.ttf")
    assert "varLib.instancer" in refused("fill", "variable.ttf", "--text", "清")
    too_many = refused("fill", "font.ttf", "--unicodes", "3400-9FFF,20000-2EBE0")
    assert "at most 65,535" in too_many and "--supplement" in too_many


@pytest.mark.parametrize("tag", ["head", "cmap", "hmtx", "loca", "glyf", "vmtx", "OS/2", "post"])
def test_a_damaged_table(refused, half_drawn, tmp_path, tag):
    data = bytearray(half_drawn.read_bytes())
    entry = data.index(tag.encode())
    data[entry + 12 : entry + 16] = (10).to_bytes(4)  # its length
    (tmp_path / "damaged.ttf").write_bytes(data)
    assert "damaged.ttf is damaged" in refused("fill", "damaged.ttf", "--text", "清")


@pytest.mark.parametrize(
    "command", [("fill", "font.ttf", "--text", "清", "--overwrite", "-o"), ("check", "font.ttf", "--json")]
)
def test_no_input_is_overwritten(refused, tmp_path, command):
    os.link("font.ttf", "hard")
    (tmp_path / "soft").symlink_to("font.ttf")
    for name in "font.ttf", tmp_path / "font.ttf", "hard", "soft":
        assert "never overwritten" in refused(*command, name)
    (tmp_path / "list").write_text("清", "utf-8")
    for option in "--text-file", "--source":
        assert "never overwritten" in refused(*command, "list", option, "list")


def test_the_default_output_is_guarded_too(refused, tmp_path):
    (tmp_path / "font-filled.ttf").symlink_to("font.ttf")
    assert "never overwritten" in refused("fill", "font.ttf", "--text", "清", "--overwrite")


def test_outputs_that_cannot_be_written(refused, tmp_path):
    (tmp_path / "taken.ttf").write_bytes(b"last night's work")
    fill = "fill", "font.ttf", "--text", "清", "-o"
    assert "--overwrite" in refused(*fill, "taken.ttf")
    assert "no folder" in refused(*fill, "absent/out.ttf")
    assert "is a folder" in refused(*fill, ".", "--overwrite")
    assert "end it in .ttf" in refused(*fill, "out.woff2")
    assert "no folder" in refused("check", "font.ttf", "--json", "absent/out.json")
    assert "a font's name" in refused("check", "--json", "taken.ttf", "font.ttf")


@pytest.mark.parametrize("args", [[], ["-j", "0"], ["--charset", "ascii"], ["--region", "XX"], ["-q", "-v"]])
def test_bad_usage(run_hanfill, half_drawn, args):
    status, _, err = run_hanfill(*(["fill", half_drawn, "--text", "清", *args] if args else []))
    assert status == 2 and err.startswith("usage: hanfill")


def test_version_does_not_load_the_engine():
    command = [sys.executable, "-X", "importtime", "-m", "hanfill", "--version"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stdout == f"hanfill {version('hanfill')}\n"
    assert "hanfill.cli" in result.stderr
    assert "numpy" not in result.stderr and "fontTools" not in result.stderr
