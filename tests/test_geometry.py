"""Outlines, their edges, and the operations that drafting performs on them."""

from dataclasses import replace

import numpy as np
import pytest
from fontTools.misc.transform import Transform
from hypothesis import given, settings
from hypothesis import strategies as st

import sample_fonts as samples
from hanfill.draft.assembly import Draft
from hanfill.draft.endings import ending, is_rounded
from hanfill.draft.evening import even_out
from hanfill.draft.joints import mend_joints
from hanfill.draft.reshaping import fit, thicken
from hanfill.draft.seating import seat
from hanfill.draft.severing import Severing
from hanfill.edge import Polyline, pieces
from hanfill.face import Face
from hanfill.generator import grey_share, keep_agreed
from hanfill.outline import EMPTY, Outline, OutlinePen
from hanfill.raster import render
from hanfill.settling import settle

STEMS = np.array([0.06, 0.03])
quick = settings(derandomize=True, max_examples=30, deadline=None)
glyphs = st.sampled_from(samples.DRAWN).map(
    lambda char: samples.outline(char).transformed(Transform(0.001, 0, 0, 0.001, 0, 0.12))
)


def rectangle(left, bottom, right, top):
    pen = OutlinePen()
    pen.moveTo((left, bottom))
    for point in (right, bottom), (right, top), (left, top):
        pen.lineTo(point)
    pen.closePath()
    return pen.outline()


def ladder():
    """Two stems 0.06 wide and two rungs 0.03 high."""
    stems = [rectangle(x, 0.2, x + 0.06, 0.8) for x in (0.2, 0.7)]
    return Outline.join(stems + [rectangle(0.2, y, 0.76, y + 0.03) for y in (0.3, 0.6)]).merged()


def levels(outline, axis):
    """The distinct coordinates along an axis, to within a third of a font unit."""
    values = np.sort(outline.points[:, axis])
    return values[np.diff(values, prepend=-1) > 0.0003]


@quick
@given(glyphs)
def test_an_outline_survives_a_pen_and_two_reversals(outline):
    for copy in Outline.of(outline), outline.reversed().reversed():
        assert np.array_equal(copy.points, outline.points)
        assert np.array_equal(copy.on_curve, outline.on_curve)
    assert np.allclose(outline.reversed().areas, -outline.areas)


@quick
@given(glyphs)
def test_pixels_and_polyline_agree_on_the_area_and_normals_point_out(outline):
    line, image = Polyline(outline), render(outline, 400)
    assert image.mean() / 255 == pytest.approx(line.area, rel=0.01)
    edge = line.edge(0.03)
    x, y = ((edge.points - 0.005 * edge.normals) * 400).astype(int).T
    assert (image[399 - y, x] > 127).mean() > 0.97


def test_a_hole_belongs_to_the_nearest_contour_around_it():
    rings = [rectangle(n, n, 1 - n, 1 - n) for n in (0.1, 0.2, 0.3, 0.4)]
    nested = Outline.join([rings[3].reversed(), rings[0], rings[2], rings[1].reversed()])
    assert pieces(nested).tolist() == [1, 0, 1, 0]


def test_freetype_and_fonttools_read_the_same_quadratic_glyph(half_drawn):
    face = Face(half_drawn)
    for char in "江说花":
        assert samples.gap(face.outline(char), samples.outline(char)).max() < 0.08
    assert not face.outline("清")


@quick
@given(st.floats(0.6, 1.3), st.floats(0.6, 1.3))
def test_a_scaled_part_keeps_its_stroke_widths_and_its_points(across, up):
    box = np.array([[0.2, 0.2], [0.76, 0.8]])
    scaled = fit(ladder(), box, box * (across, up), STEMS)
    assert np.diff(levels(scaled, 0))[[0, 2]] == pytest.approx(0.06, abs=0.002)
    assert np.diff(levels(scaled, 1))[[1, 3]] == pytest.approx(0.03, abs=0.001)
    assert len(scaled.points) == len(ladder().points)


@quick
@given(st.floats(0.25, 0.7), st.floats(0.25, 0.7), st.booleans())
def test_either_stroke_of_a_cross_can_be_taken_out_whole(x, y, wants_stem):
    stem, bar = rectangle(x, 0.1, x + 0.05, 0.9), rectangle(0.1, y, 0.9, y + 0.05)
    cross = Outline.join([stem, bar]).merged()
    line = Polyline(cross)
    edge = line.edge(0.035)
    on_stem = np.abs(edge.points[:, 0] - x - 0.025) < 0.03
    taken, bridges = Severing(cross, line, edge).take(np.array([0]), (on_stem == wants_stem).astype(float))
    assert np.abs(render(taken, 100).astype(int) - render(stem if wants_stem else bar, 100)).max() < 8
    assert bridges == pytest.approx([0.05, 0.05], abs=1e-4)


@quick
@given(st.integers(0, 1000))
def test_settling_keeps_stems_upright_and_bars_level_and_both_as_wide(seed):
    flow = np.random.default_rng(seed).normal(0, 0.012, (2, 6, 6)).astype(np.float32)
    settled = settle(ladder(), flow, STEMS)
    assert len(levels(settled, 0)) == 4
    assert np.diff(levels(settled, 0))[[0, 2]] == pytest.approx(0.06)
    cubics, _ = settled.segments()
    assert np.ptp(cubics, axis=1).min(axis=1) == pytest.approx(0)


def test_settling_moves_each_piece_as_the_flow_says():
    two = Outline.join([rectangle(0.1, 0.2, 0.2, 0.8), rectangle(0.7, 0.2, 0.8, 0.8)])
    flow = np.zeros((2, 24, 24), np.float32)
    flow[:, :, 12:] = 0.02
    assert settle(two, flow, STEMS).points - two.points == pytest.approx(
        np.repeat([[0, 0], [0.02, -0.02]], 4, axis=0), abs=1e-4
    )


@pytest.mark.parametrize("by", [0.004, 0.008, 0.012])
def test_thinning_never_turns_a_fine_tip_inside_out(by):
    heights, widths = np.linspace(0.2, 0.8, 13), np.linspace(0.04, 0.002, 13)
    points = np.vstack([np.column_stack([0.5 + widths, heights]), np.column_stack([0.5 - widths, heights])[::-1]])
    thinned = thicken(Outline(points, np.ones(26, bool), np.array([26])), np.full(2, -by))
    assert (thinned.points[:13, 0] > 0.5).all()
    assert thinned.points[1, 0] == pytest.approx(points[1, 0] - by, abs=5e-4)


def draft_of(*bodies, meeting=False, rough=False, drawn_at=0, leeway=0.0):
    """Each body is one contour and one part."""
    ink, count = Outline.join(bodies), len(bodies)
    return Draft(
        intact=EMPTY if rough else ink,
        rough=ink if rough else EMPTY,
        **dict.fromkeys(("skeleton", "guide", "analogue"), ink),
        alternatives=(),
        origins=(),
        donors=frozenset(),
        stems=STEMS,
        part_of_contour=np.arange(count),
        body_of_contour=np.arange(count),
        meeting=np.full((count, count), meeting),
        as_drawn=ink.points + drawn_at,
        leeways=np.full(count, leeway),
        usual_thickness=Polyline(ink).thickness,
    )


def two_stems(drawn_at):
    """Parts drafted at x = 0.3 and 0.44, which were drawn `drawn_at` further right."""
    stems = rectangle(0.3, 0.2, 0.4, 0.8), rectangle(0.44, 0.2, 0.54, 0.8)
    return draft_of(*stems, drawn_at=rightwards(*drawn_at), leeway=0.016)


def rightwards(first, second):
    return np.repeat([[first, 0], [second, 0]], 4, axis=0)


def test_a_part_that_ends_near_where_it_was_drawn_goes_back_there_on_that_axis():
    draft = two_stems((-0.01, 0.2))
    seated = seat(draft, draft.ink.points + np.array([0, 0.03]))
    assert seated.points - draft.ink.points == pytest.approx(rightwards(-0.01, 0) + np.array([0, 0.03]), abs=1e-3)


def test_parts_may_move_far_together():
    draft = two_stems((0, 0))
    assert seat(draft, draft.ink.points + 0.1).points == pytest.approx(draft.ink.points + 0.1, abs=1e-3)


@quick
@given(*[st.floats(-0.035, 0.035)] * 4)
def test_seating_leaves_a_gap_between_parts(first, second, first_drawn, second_drawn):
    draft = two_stems((first_drawn, second_drawn))
    x = seat(draft, draft.ink.points + rightwards(first, second)).points[:, 0]
    assert x[4:].min() - x[:4].max() > 0.005


def bar_and_stem(gap, **settings):
    """The right end of the bar, and then the bar and the stem, once their joint is mended."""
    draft = draft_of(rectangle(0.1, 0.5, 0.6 - gap, 0.53), rectangle(0.6, 0.1, 0.66, 0.9), **settings)
    bar, stem = mend_joints(draft.ink, draft).points.reshape(2, 4, 2)
    return bar[:, 0].max(), bar, stem


@quick
@given(st.floats(-0.04, 0.008))
def test_a_bar_that_runs_into_its_neighbour_is_shortened_and_the_neighbour_stays(gap):
    end, bar, stem = bar_and_stem(gap)
    assert 0.58 < end < 0.592
    assert bar[:, 0].min() == pytest.approx(0.1, abs=1e-3)
    assert sorted(bar[:, 1]) == pytest.approx([0.5, 0.5, 0.53, 0.53], abs=2e-3)
    assert stem == pytest.approx(rectangle(0.6, 0.1, 0.66, 0.9).points, abs=1e-3)


@quick
@given(st.floats(0, 0.05))
def test_a_cut_bar_is_lengthened_to_meet_its_stem(gap):
    assert 0.601 < bar_and_stem(gap, meeting=True, rough=True)[0] < 0.63


@pytest.mark.parametrize("meeting", [False, True])
def test_a_clear_gap_between_whole_pieces_is_left_alone(meeting):
    assert bar_and_stem(0.03, meeting=meeting)[0] == 0.6 - 0.03


def test_strokes_side_by_side_are_not_fused():
    draft = draft_of(rectangle(0.3, 0.2, 0.36, 0.8), rectangle(0.37, 0.2, 0.43, 0.8), meeting=True, rough=True)
    assert np.array_equal(mend_joints(draft.ink, draft).points, draft.ink.points)


def test_stems_of_two_weights_are_evened_out_and_stay_parallel():
    draft = draft_of(rectangle(0.15, 0.1, 0.19, 0.9), rectangle(0.75, 0.1, 0.83, 0.9))
    alike = Outline.join([rectangle(0.15, 0.1, 0.21, 0.9), rectangle(0.75, 0.1, 0.81, 0.9)])
    x = np.sort(even_out(draft.ink, replace(draft, skeleton=alike)).points[:, 0]).reshape(4, 2)
    assert x[:, 0] == pytest.approx(x[:, 1])
    thin, thick = x[[1, 3], 0] - x[[0, 2], 0]
    assert 0.045 < thin < thick < 0.076


def test_evening_keeps_a_straight_edge_upright_in_a_piece_that_is_mostly_diagonal():
    zigzag = [(0.2, 0.1), (0.5, 0.3), (0.9, 0.1), (0.9, 0.11), (0.5, 0.32), (0.9, 0.6), (0.6, 0.9), (0.2, 0.6)]
    draft = draft_of(Outline(np.array(zigzag), np.ones(8, bool), np.array([8])))
    x = even_out(draft.ink, replace(draft, skeleton=rectangle(0.1, 0.1, 0.9, 0.9))).points[:, 0]
    assert abs(x[0] - 0.2) > 5e-4
    assert x[0] == pytest.approx(x[-1], abs=1e-4)


def test_the_designers_curves_stay_only_where_the_generator_agrees():
    same, shortened, new = rectangle(0.1, 0.1, 0.2, 0.9), rectangle(0.4, 0.1, 0.5, 0.6), rectangle(0.7, 0.1, 0.8, 0.9)
    ink, coverage = (
        Outline.join([same, rectangle(0.4, 0.1, 0.5, 0.9)]),
        render(Outline.join([same, shortened, new]), 192),
    )
    kept, rest = keep_agreed(ink, same, coverage)
    assert kept.tolist() == [0]
    assert np.abs(rest / 255 - render(Outline.join([shortened, new]), len(rest)) / 255).mean() < 0.004
    unchanged = np.s_[len(rest) // 2 :, : 2 * len(rest) // 3]
    assert np.array_equal(rest[unchanged], render(shortened, len(rest))[unchanged])


def test_the_generator_erases_nothing_of_an_intact_piece():
    stem = rectangle(0.4, 0.1, 0.5, 0.9)
    kept, rest = keep_agreed(stem, stem, render(rectangle(0.4, 0.1, 0.5, 0.6), 192))
    assert (kept.tolist(), rest.any()) == ([0], False)


def test_edges_are_not_grey_but_a_doubtful_stroke_is():
    sure, doubtful = (render(rectangle(x, 0.103, x + 0.1, 0.903), 128) for x in (0.203, 0.603))
    assert grey_share(sure) == 0
    assert grey_share(sure + doubtful // 2) == pytest.approx(0.6, abs=0.1)


def test_a_hidden_corner_between_straight_edges_is_restored():
    chamfered = Outline(
        np.array([[0, 0], [0.46, 0], [0.5, 0.03], [0.5, 0.1], [0, 0.1]]), np.ones(5, bool), np.array([5])
    )
    points, on_curve = ending(chamfered, np.array([0, 1]), np.array([2, 3]), rounded=False)
    assert (points, on_curve.tolist()) == (pytest.approx(np.array([[0.5, 0]])), [True])


def test_a_cut_stroke_ends_round_only_in_a_rounded_font():
    bar, sides = (
        Outline(np.array([[0, 0], [0.5, 0], [0.5, 0.06], [0, 0.06]]), np.ones(4, bool), np.array([4])),
        np.arange(4),
    )
    assert not is_rounded(bar)
    assert not len(ending(bar, sides[:2], sides[2:], rounded=False)[0])
    handles, on_curve = ending(bar, sides[:2], sides[2:], rounded=True)
    assert (handles, on_curve.any()) == (pytest.approx(np.array([[0.54, 0], [0.54, 0.06]])), False)
    points = np.vstack([bar.points[:2], handles, bar.points[2:], (0.5, 0.06) - handles])
    assert is_rounded(Outline(points, np.tile([True, True, False, False], 2), np.array([8])))
