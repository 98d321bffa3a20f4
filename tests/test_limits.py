"""Input past a limit is refused on opening, and a fault while writing loses nothing."""

import resource
import shutil
import signal
import struct
import subprocess
import sys
import zipfile
from itertools import pairwise
from pathlib import Path

import glyphsLib
import pytest
from fontTools.cffLib import SubrsIndex
from fontTools.misc.psCharStrings import T2CharString
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables.DefaultTable import DefaultTable

import hanfill
import sample_fonts as samples
import sample_formats as formats
from hanfill import InputError, selection
from hanfill.files import check_output
from hanfill.fonts import limits, open_font
from sample_formats import SFD, contents, made, with_glyphs

SAME = (1, 0, 0, 1, 0, 0)
# How many glyphs stand in a chain, how often each refers to the next, and whether the last refers to the first.
CHAINS = [
    pytest.param(2, 1, True, "it refers to itself", id="loop"),
    pytest.param(limits.MAX_NESTING + 1, 1, False, "nested too deeply; the limit is 16", id="deep"),
    pytest.param(12, 9, False, "too many points; the limit is 20,000", id="wide"),
]


def links(length, width, is_loop):
    names = ["uni4E00", *(f"link{number}" for number in range(1, length)), "uni4E00" if is_loop else "uni6C5F"]
    return {name: [target] * width for name, target in pairwise(names)}


@pytest.mark.parametrize("suffix", [".ttf", ".ufo", ".glyphs", ".sfd"])
@pytest.mark.parametrize(("length", "width", "is_loop", "message"), CHAINS)
def test_references(suffix, length, width, is_loop, message, tmp_path):
    chain, path = links(length, width, is_loop), tmp_path / f"font{suffix}"
    if suffix == ".ttf":
        font = samples.truetype("江", glyphs={name: samples.composite_glyph(("uni6C5F", SAME)) for name in chain})
        font = TTFont(samples.save(font, path), recalcBBoxes=False)
        for name, targets in chain.items():
            font["glyf"][name].components = samples.composite_glyph(*((it, SAME) for it in targets)).components
        font["cmap"].tables[-1].cmap[0x4E00] = "uni4E00"
        font.save(path)
    elif suffix == ".sfd":
        numbers = {name: number for number, name in enumerate([*chain, "uni6C5F"])}
        glyphs = (
            f"StartChar: {name}\nEncoding: 0 {-1 if numbers[name] else 0x4E00} {numbers[name]}\nFore\n"
            + "".join(f"Refer: {numbers[target]} -1 N 1 0 0 1 0 0 2\n" for target in targets)
            + "EndChar\n"
            for name, targets in chain.items()
        )
        path.write_text(f"SplineFontDB: 3.2\n{''.join(glyphs)}EndSplineFont\n")
    else:
        font = formats.ufo()
        for name, targets in chain.items():
            glyph = font.newGlyph(name)
            glyph.unicode = 0x4E00 if name == "uni4E00" else None
            for target in targets:
                glyph.getPen().addComponent(target, SAME)
        (glyphsLib.to_glyphs([font]) if suffix == ".glyphs" else font).save(path)
    with pytest.raises(InputError, match=rf"一 U\+4E00.*{message}"):
        open_font(path)


@pytest.mark.parametrize(("length", "width", "is_loop", "message"), CHAINS[1:])
def test_subroutines(length, width, is_loop, message, tmp_path):
    font = samples.cff("江")
    top = font["CFF "].cff[0]
    top.Private.Subrs = SubrsIndex()
    for number in range(length):
        calls = [number + 1 - 107, "callsubr"] * width if number + 1 < length else []
        top.Private.Subrs.append(T2CharString(program=[*calls, "return"]))
    top.CharStrings["uni6C5F"].program = [-107, "callsubr", "endchar"]
    font.recalcBBoxes = False
    with pytest.raises(InputError, match=message):
        open_font(samples.save(font, tmp_path / "font.otf"))


def test_the_limit_on_points_is_exact(tmp_path):
    def font_with(points):
        pen = TTGlyphPen(None)
        pen.moveTo((0, 900))
        for x in range(1, points):
            pen.lineTo((x, x % 2))
        pen.closePath()
        return samples.save(samples.truetype("", glyphs={"a": pen.glyph()}, cmap={"一": "a"}), tmp_path / "font.ttf")

    assert "一" in open_font(font_with(limits.MAX_POINTS)).drawn
    with pytest.raises(InputError, match="too many points"):
        open_font(font_with(limits.MAX_POINTS + 1))


@pytest.mark.parametrize("name", ["font.ttf", "font.ufo/data", "font.ufoz", "font.glyphs", "font.sfd"])
def test_a_file_that_is_too_large(name, tmp_path):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    with (tmp_path / name).open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(InputError, match="too large: the limit is 256 MB"):
        open_font(tmp_path / Path(name).parts[0])
    with pytest.raises(InputError, match=f"the limit is {selection.MAX_LIST_BYTES >> 20} MB"):
        hanfill.select(text_files=[tmp_path / name])


@pytest.mark.parametrize("flavor", ["woff", "woff2", "ufoz"])
def test_a_small_file_that_unpacks_too_large(flavor, tmp_path, monkeypatch):
    path = tmp_path / f"font.{flavor}"
    if flavor == "ufoz":
        font = formats.ufo()
        font.data["zeros"] = bytes(2**19)
        font.save(path, structure="zip")
    else:
        font = samples.truetype("江")
        font.flavor, font["ZERO"] = flavor, DefaultTable("ZERO")
        font["ZERO"].data = bytes(2**19)
        font.save(path)
    monkeypatch.setattr(limits, "MAX_BYTES", 2**19)
    assert path.stat().st_size < limits.MAX_BYTES
    with pytest.raises(InputError, match="too large"):
        open_font(path)


def test_a_character_map_of_billions(tmp_path):
    font = samples.truetype("江")
    font["cmap"] = DefaultTable("cmap")
    font["cmap"].data = struct.pack(">4HL2H6L", 0, 1, 3, 10, 12, 12, 0, 28, 0, 1, 0, 2**32 - 1, 1)
    del font["OS/2"]
    with pytest.raises(InputError, match="more characters than Unicode has"):
        open_font(samples.save(font, tmp_path / "font.ttf"))


@pytest.mark.parametrize("name", ["font.woff2", "font.ufoz", "font.glyphs", SFD])
def test_a_font_that_is_cut_short(name, sample, tmp_path):
    data = sample(name).read_bytes()
    (tmp_path / name).write_bytes(data[: len(data) * 9 // 10])
    with pytest.raises(InputError, match=r"cut short|damaged"):
        open_font(tmp_path / name)


def test_what_a_source_must_not_hold(sample, tmp_path):
    (tmp_path / "a.sfd").write_text('SplineFontDB: 3.2\nPickledData: "N."\nEndSplineFont\n')
    (tmp_path / "a.glyphs").write_text("{a = " + "(" * 99 + ")" * 99 + ";}")
    (shutil.copytree(sample("font.ufo"), tmp_path / "a.ufo") / "data" / "link").symlink_to(tmp_path / "a.sfd")
    with zipfile.ZipFile(shutil.copy(sample("font.ufoz"), tmp_path / "a.ufoz"), "a") as archive:
        archive.writestr("font.ufo/../beside", "")
    for suffix, message in (
        ("sfd", "pickled"),
        ("glyphs", "too deeply"),
        ("ufo", "a link"),
        ("ufoz", "outside the font"),
    ):
        with pytest.raises(InputError, match=message):
            open_font(tmp_path / f"a.{suffix}")


def test_a_folder_is_replaced_only_if_it_is_a_ufo_apart_from_the_input(sample, tmp_path):
    outer = shutil.copytree(sample("font.ufo"), tmp_path / "outer.ufo")
    inner = shutil.copytree(sample("font.ufo"), outer / "data" / "inner.ufo")
    for output, font, message in [
        (tmp_path, sample("font.ufo"), "is not a UFO"),
        (inner, outer, "would change the input"),
        (outer, inner, "would change the input"),
        (outer, outer, "never overwritten"),
    ]:
        with pytest.raises(InputError, match=message):
            check_output(output, [font], overwrite=True, is_folder=True)
    with_glyphs(sample("font.ufo"), outer, made("沐"))
    assert (inner.exists(), list(tmp_path.iterdir()), list(open_font(outer).unreviewed)) == (False, [outer], ["沐"])


@pytest.mark.parametrize("name", ["font.otf", "font.ufo", "font.ufoz", "font.glyphs", SFD])
def test_a_full_disk_leaves_the_old_output(name, sample, tmp_path):
    output = with_glyphs(sample(name), tmp_path / name, made("清"))
    before, writer = contents(tmp_path), open_font(sample(name)).writer("沐")
    writer.add(made("沐"))
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, usual[1]))
    try:
        with pytest.raises(InputError, match="File too large"):
            writer.save(output)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["font.ttf", "font.ufo"])
def test_a_kill_while_writing_leaves_the_input_and_no_output(name, sample, tmp_path):
    font = with_glyphs(sample(name), tmp_path / name, made("沐"))
    before = contents(font)
    script = (
        "import os, pathlib, sys, hanfill\n"
        "pathlib.Path.replace = pathlib.Path.rename = lambda *_: os.kill(os.getpid(), 9)\n"
        "hanfill.accept(sys.argv[1], None)"
    )
    assert subprocess.run([sys.executable, "-c", script, font]).returncode == -signal.SIGKILL
    assert contents(font) == before
    assert [path for path in tmp_path.iterdir() if not path.name.startswith(".hanfill-")] == [font]
