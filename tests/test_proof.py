"""The proof page, in headless Chromium."""

import os
import shutil
from io import BytesIO

import numpy as np
import pytest
from fontTools.misc.transform import Transform
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from hanfill.charsets import charset
from hanfill.evaluation import Difference, Evaluation, Trial
from hanfill.outline import EMPTY
from hanfill.proof import ProofFont, check_proof, evaluation_proof, fill_proof
from hanfill.raster import render
from hanfill.results import Finding, NewGlyph, Origin, Skipped, Verdict
from sample_fonts import Style, outline, outlines

DRAWN = "江晴村打伯住估话"
FAULT = Finding("component", "expected 氵 on the left", 0.9, (40, -50, 260, 800))


def font(name="Sample"):
    return ProofFont(name, outlines(DRAWN), 1000, 900)


def new(char, *origins, findings=()):
    return NewGlyph(char, outline(char), tuple(Origin(*origin) for origin in origins), findings)


def results():
    return [
        Skipped("𠀁", "the skeleton font lacks it"),
        new("沐", ("氵", "江"), ("木", "村")),
        new("拍", ("扌", "打"), ("白", "伯"), findings=(Finding("speck", "a speck", 0.2),)),
        new("清", ("氵", "江"), ("青", "晴"), findings=(FAULT,)),
        new("详", ("讠", "话"), ("羊", None)),
    ]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def show(browser, tmp_path):
    """Opens a proof from a file. It must log no error and load nothing else."""
    page, path = browser.new_page(), tmp_path / "proof.html"
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    def opened(proof):
        path.write_bytes(proof)
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-ready]")
        return page

    yield opened
    page.close()
    assert not errors
    assert requests == [path.as_uri()]


def chars(page, selector=".cell"):
    return page.eval_on_selector_all(selector, "all => all.map(one => one.dataset.char).join('')")


def test_flags_come_first_with_the_fault_marked_and_the_donors_beside(show):
    page = show(fill_proof(font(), results(), "SC"))
    assert chars(page) == "清拍沐详𠀁"
    assert page.inner_text("#findings") == FAULT.message
    assert "Held back" in page.inner_text("#note")
    assert page.locator("#origins figure:has(svg) figcaption").all_inner_texts() == ["氵 from 江", "青 from 晴"]
    mark, glyph = (page.locator(f"#large {part}").bounding_box() for part in (".fault", ".ink"))
    assert glyph["height"] > 300
    assert mark["x"] < glyph["x"] + 10 < mark["x"] + mark["width"] < glyph["x"] + glyph["width"] / 2
    assert mark["y"] == pytest.approx(glyph["y"], abs=25)
    page.click(".cell.skip")
    assert page.inner_text("#note") == "the skeleton font lacks it"


@pytest.mark.parametrize("em", [1000, 2048])
def test_the_page_draws_the_very_outline(show, em):
    glyph = outline("晴", Style(width=1, units_per_em=em))
    page = show(check_proof(ProofFont("Sample", {"晴": glyph}, em, em), [Verdict("晴", "pass")], "SC"))
    page.add_style_tag(
        content="#large svg { position: fixed; inset: 0; width: 200px; height: 200px; background: #fff }"
    )
    shot = 255 - np.array(Image.open(BytesIO(page.locator("#large svg").screenshot())).convert("L"), int)
    middle = (glyph.box[1] + glyph.box[3]) / 2
    expected = render(glyph.transformed(Transform().translate(0, 0.5).scale(1 / em).translate(0, -middle)), 200)
    assert np.abs(shot - expected).max() < 100


def test_filters_by_component_group_and_donor(show):
    page = show(fill_proof(font(), results(), "SC"))
    for typed, found in [("氵", "清沐"), ("木 羊", "沐详"), ("U+62cd", "拍"), ("龙", "")]:
        page.fill("#search", typed)
        assert chars(page) == found
    expect(page.locator("#nothing")).to_be_visible()
    page.click("#components button:text-is('氵')")
    page.click("#groups button:has-text('Passed')")
    assert chars(page) == "沐"
    page.fill("#search", "")
    page.click("#origins button:has-text('江')")
    assert chars(page) == "清沐"
    page.click("#groups button:has-text('From 江')")
    page.click("#groups button:has-text('Invented')")
    assert chars(page) == "详"


def test_keys_move_star_and_show_points(show):
    page = show(fill_proof(font(), results(), "SC", kept_flagged=True))
    assert "Written" in page.inner_text("#note")
    for key in ("s", "ArrowRight", "ArrowRight", "s", "o"):
        page.keyboard.press(key)
    assert page.input_value("#starred") == chars(page, ".starred") == "清沐"
    assert page.get_attribute("#large .nodes", "d").count("M") == outline("沐").on_curve.sum()


def test_running_text_sets_new_glyphs_among_drawn_ones(show):
    page = show(fill_proof(font(), results(), "SC", text="江清，龙"))
    page.click("[data-view=text]")
    line = page.locator("#setting p").first
    assert line.locator("svg").count() == 2
    assert line.locator(".absent").all_inner_texts() == ["，", "龙"]
    page.fill("#typed", "")
    assert chars(page, "#setting p:first-child [data-char]") == "清拍沐详"
    assert line.locator("svg:not([data-char])").count() >= 4
    line.locator("[data-char=详]").click()
    assert page.inner_text("#char") == "详"


def test_names_and_messages_stay_text(show):
    odd = '</script><!-- <b>A & B</b> $style "宋" \''
    flagged = new("清", (odd, "江"), findings=(Finding("x", odd),))
    page = show(fill_proof(font(odd + "\udce9"), [flagged, Skipped("龙", odd)], "SC", text="清" + odd))
    assert page.inner_text("#name").startswith(odd)
    assert page.title().startswith(odd)
    assert page.inner_text("#findings") == odd
    assert page.input_value("#typed") == "清" + odd
    page.click(".cell.skip")
    assert page.inner_text("#note") == odd
    assert page.locator("b").count() == 0


def test_a_check_shows_its_verdicts(show):
    verdicts = [Verdict("村", "pass"), Verdict("龙", "skip", reason="it is not drawn"), Verdict("江", "flag", (FAULT,))]
    page = show(check_proof(font(), verdicts, "SC"))
    assert chars(page) == "江村龙"
    assert page.locator(".cell .fault").count() == 1


def test_an_evaluation_shows_the_real_glyph_beside_the_new(show):
    made = NewGlyph("江", outline("江", Style(weight=300)), ())
    trial = Trial(made, outline("江"), Difference(12.34, -0.3, 0.01), Difference(20, 0, 0))
    page = show(evaluation_proof(font(), Evaluation("SC", 7, (trial,), ())))
    assert "12.3 units" in page.inner_text("#figures")
    assert "weight -30%" in page.inner_text("#note")
    real, remade = (path.get_attribute("d") for path in page.locator(".cell .ink").all())
    assert page.get_attribute(".overlay .real", "d") == real != remade == page.get_attribute(".overlay .ink", "d")


@pytest.mark.parametrize("made", [[], [NewGlyph("清", EMPTY, (), (FAULT,))]])
def test_a_proof_without_ink_still_opens(show, made):
    page = show(fill_proof(ProofFont("Empty", {}, 1000), made, "SC"))
    assert page.locator(".cell").count() == len(made)


def test_of_20000_glyphs_only_those_in_sight_are_built(show):
    many = charset("gbk")[:20000]
    page = show(fill_proof(font(), [NewGlyph(char, outline("江"), ()) for char in many], "SC"))
    page.keyboard.press("End")
    expect(page.locator(f".cell[data-char={many[-1]}]")).to_be_in_viewport()
    assert page.locator("*").count() < 1000
