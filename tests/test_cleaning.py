"""The last cleaning of an outline, and the faults that are reported if it fails."""

import numpy as np
import pathops
import pytest
from fontTools.misc.transform import Transform
from fontTools.svgLib.path import parse_path
from hypothesis import given, settings
from hypothesis import strategies as st

from hanfill.outline import EMPTY, Outline, OutlinePen
from hanfill.raster import render
from hanfill.tracing import finish, geometry_faults

EM = 1000
SQUARE = "M100 100 H500 V500 H100 Z"
CROSS = "M100 400 H900 V500 H100 Z M450 100 H550 V900 H450 Z"
BOW_TIE = "M100 100 L500 500 V100 L100 500 Z"


def drawn(path):
    pen = OutlinePen()
    parse_path(path, pen)
    return pen.outline()


def rounded(outline):
    return outline.with_points(np.floor(outline.points + 0.5))


def changed_pixels(first, second):
    one, other = (render(outline.transformed(Transform().scale(1 / EM)), 200) for outline in (first, second))
    return (np.abs(one.astype(int) - other) > 200).sum()


def codes(outline):
    return [finding.code for finding in geometry_faults(outline, EM)]


def test_sound_curves_keep_every_point():
    glyph = drawn("M100.3 100 H500 Q700 100 700 300.7 V600 H100.3 Z M200 200 V400 H400 V200 Z")
    assert np.array_equal(finish(glyph, EM).points, glyph.points)


def test_overlaps_are_merged():
    merged = finish(drawn(CROSS), EM)
    assert len(merged.points) == 12
    assert merged.areas == pytest.approx([150_000])


def test_direction_is_fixed():
    assert finish(drawn(SQUARE).reversed(), EM).areas == pytest.approx([160_000])


def test_loops_that_cancel_are_still_ink():
    assert finish(drawn(BOW_TIE), EM).areas.sum() == pytest.approx(80_000, rel=0.01)


def test_crumbs_pinholes_slivers_and_stubs_go():
    debris = "M600 600 h5 v5 h-5 Z M200 200 v5 h5 v-5 Z M100 700 h800 v1 h-800 Z"
    assert len(finish(drawn("M100 100 H500 l0.2 0.3 V500 H100 Z " + debris), EM).points) == 4


def test_corners_that_touch_are_parted():
    points = rounded(finish(drawn(SQUARE + " M500 500 H800 V800 H500 Z"), EM)).points
    assert len(np.unique(points, axis=0)) == len(points) == 8


def test_long_curves_get_their_extremes():
    arch = drawn("M100 100 H700 C700 500 100 500 100 100 Z")
    result = finish(arch, EM)
    assert result.points[result.on_curve].tolist() == [[100, 100], [700, 100], [400, 400]]
    assert changed_pixels(arch, result) == 0


def test_a_nearly_level_handle_costs_no_point():
    result = finish(drawn("M100 100 H700 C701 300 400 500 100 500 Z"), EM)
    assert result.points[2].tolist() == [700, 300]
    assert result.on_curve.sum() == 3


@pytest.mark.parametrize("silently", [False, True])
def test_ink_survives_a_failed_merge(monkeypatch, silently):
    def fail(outline):
        if silently:
            return outline.select([0])
        raise pathops.PathOpsError

    monkeypatch.setattr(Outline, "merged", fail)
    result = finish(drawn(CROSS), EM)
    assert codes(result) == []
    assert changed_pixels(drawn(CROSS), result) == 0


@pytest.mark.parametrize("nonsense", [np.nan, np.inf, 1e30])
def test_a_contour_of_nonsense_is_dropped(nonsense):
    cross = drawn(CROSS)
    cross.points[0, 0] = nonsense
    assert finish(cross, EM).areas == pytest.approx([80_000])


# A coarse grid makes edges coincide, and the offsets make them nearly coincide.
coordinates = st.builds(lambda step, offset: 100 * step + offset, st.integers(1, 9), st.sampled_from([0, 0, 0.3, -1]))
points = st.builds("{} {}".format, coordinates, coordinates)
segments = st.builds("L{}".format, points) | st.builds("C{} {} {}".format, points, points, points)
contours = st.builds("M{} {} Z".format, points, st.lists(segments, min_size=1, max_size=5).map(" ".join))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(contours, max_size=4).map(" ".join))
def test_any_scribble_is_made_sound_and_keeps_its_ink(path):
    scribble = drawn(path)
    result = finish(scribble, EM)
    assert set(codes(rounded(result))) <= {"no-ink", "too-small"}
    assert changed_pixels(scribble, result) < 40


@pytest.mark.parametrize(
    ("outline", "expected"),
    [
        (drawn(SQUARE + " M200 200 V400 H400 V200 Z"), []),
        (drawn(SQUARE + " M500 500 H800 V800 H500 Z"), []),
        (EMPTY, ["no-ink"]),
        (drawn("M100 100 H500 H900 Z"), ["no-ink"]),
        (drawn(SQUARE).with_points(np.full((4, 2), np.nan)), ["not-finite"]),
        (drawn("M0 0 H5000 V100 H0 Z"), ["too-large"]),
        (drawn("M0 0 H30 V30 H0 Z"), ["too-small"]),
        (Outline.join([drawn(SQUARE)] * 1300), ["too-many-points"]),
        (drawn(CROSS), ["overlap"]),
        (drawn(SQUARE + " M200 200 H400 V400 H200 Z"), ["overlap"]),
        (drawn(SQUARE).reversed(), ["wrong-direction"]),
        (drawn(BOW_TIE), ["overlap", "wrong-direction"]),
    ],
)
def test_faults(outline, expected):
    assert codes(outline) == expected
