"""Tracing, with every tracer that is installed. This file needs no fixtures from conftest.py."""

import os
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from fontTools.misc.transform import Transform
from fontTools.svgLib.path import parse_path
from hypothesis import given, settings
from hypothesis import strategies as st

from hanfill.outline import OutlinePen
from hanfill.raster import render
from hanfill.tracing import trace, tracer_advice, tracer_name, tracers

SIZE = 192
FRAME = "M30.3 20.6 H160.8 V170.2 H30.3 Z M44.5 30.4 V160.1 H146.2 V30.4 Z"
ROUND_BAR = (
    "M40 90.3 H150 C153.9 90.3 157 93.4 157 97.3 C157 101.2 153.9 104.3 150 104.3 "
    "H40 C36.1 104.3 33 101.2 33 97.3 C33 93.4 36.1 90.3 40 90.3 Z"
)
SWEEP = "M20 20 C80 40 130 90 150 170 L136 174 C120 100 80 55 17 28 Z"


def drawn(path):
    pen = OutlinePen()
    parse_path(path, pen)
    return pen.outline().transformed(Transform().scale(1 / SIZE))


def softened(image):
    """Blurred and grainy, as a network draws."""
    noise = np.random.default_rng(0).normal(0, 2, image.shape)
    return (cv2.GaussianBlur(image.astype(float), (0, 0), 0.55) + noise).clip(0, 255).astype(np.uint8)


def mismatch(traced, truth):
    """The area that differs, as a share of the true ink."""
    wanted = render(truth, 600).astype(float)
    return np.abs(render(traced, 600) - wanted).sum() / wanted.sum()


def sides(outline):
    return outline.points[outline.following] - outline.points


@pytest.fixture(params=["libpotrace", "module"])
def tracer(request, monkeypatch):
    if request.param == "module":
        monkeypatch.setattr(tracers, "_library", lambda: None)
    elif tracer_name() != "libpotrace":
        pytest.skip("libpotrace is not installed")
    return tracer_name()


def test_the_expected_module_stands_in_for_the_library(monkeypatch):
    monkeypatch.setattr(tracers, "_library", lambda: None)
    assert tracer_name() == os.environ.get("HANFILL_EXPECT_TRACER", "potracer")


def test_only_the_slow_tracer_comes_with_advice(tracer):
    assert ("potrace" in (tracer_advice() or "")) == (tracer == "potracer")


def test_a_frame_keeps_its_hole_direction_and_corners(tracer):
    frame = drawn(FRAME)
    traced = trace(render(frame, SIZE))
    assert np.sign(traced.areas).tolist() == [1, -1]
    assert len(traced.points) == 8
    assert np.linalg.norm(traced.points[:, None] - frame.points, axis=2).min(axis=0).max() < 0.1 / SIZE


def test_curves_are_followed_with_few_points(tracer):
    traced = trace(render(drawn(SWEEP), SIZE))
    assert mismatch(traced, drawn(SWEEP)) < 0.02
    assert traced.on_curve.sum() <= 8


@pytest.mark.parametrize("size", [64, 100, 256])
def test_other_sizes(tracer, size):
    assert mismatch(trace(render(drawn(FRAME), size)), drawn(FRAME)) < 0.03


def test_blank_and_full_images(tracer):
    assert not trace(np.zeros((64, 64), np.uint8))
    assert trace(np.full((64, 64), 255, np.uint8)).areas == pytest.approx([1], abs=0.01)


def test_specks_and_pinholes_go(tracer):
    image = render(drawn(FRAME), SIZE)
    image[5:7, 5:7] = 255
    image[90:92, 36:38] = 0
    assert len(trace(image).ends) == 2


def test_soft_stems_come_out_exactly_level_and_upright():
    leaning = drawn(FRAME).transformed(Transform().rotate(0.002))
    traced = trace(softened(render(leaning, SIZE)))
    assert len(traced.points) == 8
    assert np.abs(sides(traced)).min(axis=1).max() < 1e-9


def test_stems_take_the_slant():
    stem = drawn("M60 20 H76 L97.2 170 H81.2 Z")
    steps = sides(trace(softened(render(stem, SIZE)), slant=0.14))
    upward = steps[np.abs(steps[:, 1]) > 0.5]
    assert upward[:, 0] / upward[:, 1] == pytest.approx([0.14, 0.14], abs=1e-9)


def test_round_ends_stay_round():
    traced = trace(softened(render(drawn(ROUND_BAR), SIZE)))
    cubics, _ = traced.segments()
    leaving, arriving = cubics[:, 1] - cubics[:, 0], np.roll(cubics[:, 3] - cubics[:, 2], 1, axis=0)
    assert np.abs(np.angle((leaving @ [1, 1j]) / (arriving @ [1, 1j]))).max() < 0.01
    assert len(cubics) <= 8
    assert mismatch(traced, drawn(ROUND_BAR)) < 0.015


@pytest.mark.parametrize("phase", [0, 0.25, 0.5, 0.75])
@pytest.mark.parametrize(("width", "tolerance"), [(2, 0.05), (3, 0.015), (4.5, 0.015)])
def test_thin_strokes_keep_their_weight_wherever_they_fall(phase, width, tolerance):
    bar = drawn(f"M20 {50 + phase} H170 v{width} H20 Z")
    assert render(trace(render(bar, SIZE)), 768).sum() / render(bar, 768).sum() == pytest.approx(1, abs=tolerance)


def test_a_counter_with_one_corner_is_not_lost():
    drop = drawn("M20 20 H170 V170 H20 Z M96 130 C104 110 116 100 116 88 C116 62 76 62 76 88 C76 100 88 110 96 130 Z")
    assert mismatch(trace(render(drop, SIZE)), drop) < 0.003


def test_threads_agree():
    images = [softened(render(drawn(path), SIZE)) for path in (FRAME, ROUND_BAR, SWEEP)] * 6
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(trace, images))
    assert all(np.array_equal(outline.points, trace(image).points) for outline, image in zip(together, images))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 2**32), st.integers(64, 256), st.floats(0.3, 6))
def test_any_blots_give_a_finite_outline_of_their_shape(seed, size, grain):
    field = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(size, size)), (0, 0), grain)
    image = (127 + field / field.std() * 200 * grain).clip(0, 255).astype(np.uint8)
    traced = trace(image)
    assert np.isfinite(traced.points).all()
    if grain > 2:
        assert (np.abs(render(traced, size).astype(int) - image) > 200).mean() < 0.01
