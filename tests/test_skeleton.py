"""Decompositions, cuts, and fitting the skeleton to a font."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sample_fonts as samples
from hanfill.charsets import charset
from hanfill.checker.components import components, labels
from hanfill.options import BUILT_IN, Options
from hanfill.raster import render
from hanfill.skeleton.decomposition import split
from hanfill.skeleton.font import Skeleton, encode_cuts, shipped_skeleton
from hanfill.style import fit_style

quick = settings(derandomize=True, max_examples=40, deadline=None)
sequences = st.recursive(
    st.sampled_from("口木𠆢"),
    lambda inner: st.tuples(st.sampled_from("⿰⿱⿴"), inner, inner).map("".join),
    max_leaves=6,
)


@quick
@given(sequences, sequences, sequences)
def test_a_sequence_splits_into_its_operands(first, second, third):
    assert split(f"⿸{first}{second}", "SC") == ("⿸", first, second)
    assert split(f"⿲{first}{second}{third}", "SC") == ("⿰", first, f"⿰{second}{third}")


def test_components_follow_the_region_and_are_not_over_split():
    assert (split("起", "SC").second, split("起", "TC").second) == ("己", "巳")
    assert {("氵", "left"), ("青", "right"), ("青", "anywhere")} <= labels("清", "SC")
    assert "冂" not in components("帖", "SC")
    assert "广" not in components("病", "SC")


@pytest.mark.parametrize(("char", "counts"), [("清", (3, 8)), ("国", (2, 5)), ("这", (3, 4)), ("吉", (3, 2))])
def test_strokes_go_to_the_right_half(char, counts):
    _, first, second = shipped_skeleton("SC").glyph(char).halves
    assert (first.strokes.sum(), second.strokes.sum()) == counts


def test_a_counter_stays_with_its_stroke():
    sun = shipped_skeleton("SC").glyph("量").descendant((0, 0))
    assert sun.name == "日"
    assert render(sun.outline, 100).sum() / 255 / 100**2 < 0.8 * np.diff(sun.bounds, axis=0).prod()


@quick
@given(st.sampled_from(charset("gbk")), st.sampled_from(["SC", "JP", "TC"]))
def test_the_stored_cuts_are_what_cutting_gives(char, region):
    assert encode_cuts(shipped_skeleton(region).glyph(char)) == encode_cuts(
        Skeleton(region, cut_afresh=True).glyph(char)
    )


def test_a_later_source_supplies_what_an_earlier_one_lacks(half_drawn):
    own, both = Skeleton("SC", (half_drawn,)), Skeleton("SC", (half_drawn, BUILT_IN))
    assert own.glyph("清") is None
    assert both.glyph("清").glyph.count == 11
    assert both.glyph("江").glyph.count == 4  # merged contours: 工 is one piece
    assert own.glyph("江").halves[2].strokes.sum() == 1


@pytest.mark.parametrize("design", [samples.Style(250, 1, 0, "SC", 2048), samples.Style(700, 0.75, 0.15)])
def test_weight_slant_and_width_are_recovered(design):
    style = fit_style(samples.outlines(style=design), Options())
    across, tilt, slant, up, *_ = style.to_square.inverse()
    assert (across / up, slant / up, tilt) == pytest.approx((design.width, design.slant, 0), abs=0.04)
    assert abs(style.weight - design.weight) <= 100


@pytest.mark.parametrize("region", ["SC", "TC", "JP"])
def test_the_region_is_told_from_the_forms_when_every_region_has_the_characters(region):
    drawn = samples.outlines("直骨角令言今空雪花草近道返化起平半海每糖育肩社祖", samples.Style(region=region))
    assert fit_style(drawn, Options()).skeleton.region == region
    assert fit_style(drawn, Options(region="KR")).skeleton.region == "KR"
