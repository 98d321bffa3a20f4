"""Drafting from the designer's parts, steering it, and the engine's retries."""

from dataclasses import replace

import numpy as np
import pytest
from fontTools.misc.transform import Transform

import sample_fonts as samples
from hanfill.checker.inspector import Inspector
from hanfill.draft.drafter import Drafter
from hanfill.draft.reshaping import carry, thicken
from hanfill.edge import Polyline
from hanfill.errors import InputError
from hanfill.evaluation import compare
from hanfill.filler import Filler
from hanfill.fonts import open_font
from hanfill.generator import Generator, Redrawn
from hanfill.options import Options
from hanfill.raster import render
from hanfill.results import Finding, NewGlyph, Skipped
from hanfill.style import fit_style


@pytest.fixture(scope="module")
def style():
    return fit_style(samples.outlines(), Options())


def donors(char, style, **steering):
    draft = Drafter(samples.outlines(), style, Options(**steering)).draft(char)
    return {origin.component: origin.donor for origin in draft.origins}


def overlap(first, second):
    first, second = (render(outline, 48) / 255 for outline in (first, second))
    return np.minimum(first, second).sum() / np.maximum(first, second).sum()


def test_a_draft_is_close_to_what_the_designer_would_draw(style):
    drafter = Drafter(samples.outlines(), style)
    for char in samples.MISSING:
        draft, real = drafter.draft(char), samples.outline(char).transformed(style.to_square)
        assert overlap(draft.ink, real) > 0.6
        assert Polyline(draft.ink.merged()).thickness == pytest.approx(Polyline(real).thickness, rel=0.08)
        assert all(origin.donor in samples.DRAWN for origin in draft.origins)


def test_a_donor_that_is_heavier_than_the_others_is_lightened(style):
    def left_part_thickness(drawn):
        draft = Drafter(drawn, style).draft("沐", lambda donor, _: -0.08 * (donor == usual))
        assert draft.origins[0].donor == usual
        return Polyline(draft.ink.select(np.flatnonzero(draft.part_of_contour == 0))).thickness

    drawn, usual = samples.outlines(), donors("沐", style)["氵"]
    heavy = thicken(drawn[usual].merged(), np.full(2, 10.0))
    excess = Polyline(heavy).thickness / Polyline(drawn[usual].merged()).thickness
    assert excess > 1.12
    assert left_part_thickness(drawn | {usual: heavy}) / left_part_thickness(drawn) < excess**0.7


def test_winding_and_units_do_not_matter(style):
    backwards = {
        char: shape.reversed().transformed(Transform().scale(2.048)) for char, shape in samples.outlines().items()
    }
    other = Drafter(backwards, fit_style(backwards, Options())).draft("沐")
    assert overlap(other.ink, Drafter(samples.outlines(), style).draft("沐").ink) > 0.85


def test_a_component_that_nobody_drew_is_built_from_drawn_strokes(style):
    draft = Drafter(samples.outlines(), style).draft("沸")
    assert None in [origin.donor for origin in draft.origins]
    assert len(draft.donors) > 1
    assert overlap(draft.ink, samples.outline("沸").transformed(style.to_square)) > 0.5


def test_a_stroke_comes_only_from_strokes_of_its_shape(style):
    stock, root = Drafter(samples.outlines(), style).stock, style.skeleton.glyph("巡")
    found = [(stroke, stock.strokes_like(stroke, lambda *_: 0)) for stroke in map(root.stroke, range(root.glyph.count))]
    offered = [(stroke, offer.cutting.part) for stroke, offers in found for offer in offers[:1]]
    assert offered
    for pair in offered:
        first, second = (
            part.outline.with_points(carry(part.outline.points, part.bounds, pair[0].bounds)) for part in pair
        )
        assert compare(first, second, 1).distance < 0.015


def test_a_pin_chooses_the_donor_and_a_ban_rules_one_out(style):
    usual = donors("沐", style)["氵"]
    other = next(char for char in "江河湖" if char != usual)
    assert donors("沐", style, pins=(("氵", other),))["氵"] == other
    assert donors("沐", style, bans=(("氵", usual),))["氵"] not in (usual, None)


def test_a_pin_reaches_into_a_part_that_could_be_taken_whole(style):
    assert "胡" in donors("糊", style)
    assert donors("糊", style, pins=(("月", "明"),))["月"] == "明"


@pytest.mark.parametrize(
    ("steering", "cause"),
    [
        ({"pins": (("氵", "清"),)}, "清 is not drawn"),
        ({"bans": (("木", "江"),)}, "江 has no component 木; it has 氵"),
        ({"pins": (("氵", "江"),), "bans": (("氵", "江"),)}, "both pinned and banned"),
    ],
)
def test_impossible_steering_is_refused(style, steering, cause):
    with pytest.raises(InputError, match=cause):
        donors("沐", style, **steering)


def test_donors_only_skips_what_would_be_invented():
    made = Filler(samples.outlines(), 1000, Options(donors_only=True, draft_only=True)).fill("沐沸")
    assert [type(result) for result in made] == [NewGlyph, Skipped]


def test_another_version_has_other_donors():
    filler = Filler(samples.outlines(), 1000, Options(draft_only=True))
    first, second = (next(filler.fill("沐", variant)) for variant in (0, 1))
    assert first.donors != second.donors


@pytest.mark.parametrize(("failures", "flagged"), [(1, False), (99, True)])
def test_a_glyph_that_fails_its_check_is_tried_with_other_donors(monkeypatch, failures, flagged):
    filler = Filler(samples.outlines(), 1000, Options(draft_only=True))
    first = next(filler.fill("沐"))
    verdicts = iter([(Finding("lost-stroke", "gone"),)] * failures)
    monkeypatch.setattr(Inspector, "findings", lambda *_: next(verdicts, ()))
    retried = next(filler.fill("沐"))
    assert bool(retried.findings) == flagged
    assert flagged or retried.donors != first.donors


def test_a_glyph_that_only_just_passes_gives_way_to_a_sounder_version(monkeypatch):
    filler = Filler(samples.outlines(), 1000, Options(draft_only=True))
    first, read = next(filler.fill("沐")), Inspector.read
    for suspicions, is_kept in (([0.2, -3.0], False), ([0.2, 0.3], True)):
        turns = iter(suspicions)
        monkeypatch.setattr(Inspector, "read", lambda *args, turns=turns: replace(read(*args), suspicion=next(turns)))
        made = next(filler.fill("沐"))
        assert (made.donors == first.donors, made.findings) == (is_kept, ())


@pytest.mark.parametrize(("usual", "codes"), [(0.0, ["muddled"]), (0.05, [])])
def test_a_glyph_is_flagged_if_the_generator_is_unusually_unsure_of_it(half_drawn, monkeypatch, usual, codes):
    font = open_font(half_drawn)
    filler = Filler(font.drawn, font.units_per_em)
    wanted = filler._drafter.draft("清").skeleton.points.tobytes()

    def redraw(_, draft):
        return Redrawn(draft.ink, draft.ink, 0.1 if draft.skeleton.points.tobytes() == wanted else usual)

    monkeypatch.setattr(Generator, "redraw", redraw)
    monkeypatch.setattr(filler._inspector, "findings", lambda *_: ())
    assert [finding.code for finding in next(filler.fill("清")).findings] == codes


def test_a_character_with_a_circle_is_made(half_drawn):
    """In the skeleton, the area of one of its strokes comes out negative."""
    font = open_font(half_drawn)
    assert next(Filler(font.drawn, font.units_per_em).fill("㔔")).outline
