"""Render fonts' own glyphs, trace them, and compare: python benchmarks/tracing.py FONT..."""

import argparse
import math
import time
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from fontTools.misc.transform import Transform
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.recordingPen import RecordingPen
from fontTools.ttLib import TTFont

from hanfill.outline import Array, Outline
from hanfill.raster import render
from hanfill.tracing import finish, trace, tracer_name

TRACE_SIZE, COMPARE_SIZE, EM_SHARE = 192, 600, 0.95


def softened(image: Array, random: np.random.Generator) -> Array:
    """Wavy, blurred and grainy, as a network draws."""
    size = len(image)
    waves = cv2.resize(random.normal(0, 0.1, (size // 10, size // 10, 2)), (size, size), interpolation=cv2.INTER_CUBIC)
    rows, columns = np.mgrid[:size, :size]
    places = np.float32([columns + waves[..., 0], rows + waves[..., 1]])
    blurred = cv2.GaussianBlur(cv2.remap(image.astype(np.float32), *places, cv2.INTER_LINEAR), (0, 0), 0.55)
    return (blurred + random.normal(0, 1.5, image.shape)).clip(0, 255).round().astype(np.uint8)


def truetype_points(drawable: Any, units_per_em: int) -> int:
    pen = RecordingPen()
    drawable.draw(Cu2QuPen(pen, units_per_em / 1000))
    return sum(len(points) for _, points in pen.value)


def measure(font: TTFont, count: int, slant: float, is_soft: bool) -> str:
    glyphs, em = font.getGlyphSet(), font["head"].unitsPerEm
    random = np.random.default_rng(0)
    names = [name for code, name in sorted(font.getBestCmap().items()) if 0x4E00 <= code <= 0x9FFF]
    rows = []
    for name in random.permutation(names)[:count]:
        if not (drawn := Outline.of(glyphs[name], glyphs)):
            continue
        left, bottom, right, top = drawn.box
        centre = 0.5 + random.random(2) / TRACE_SIZE
        to_square = (
            Transform().translate(*centre).scale(EM_SHARE / em).translate(-(left + right) / 2, -(bottom + top) / 2)
        )
        truth = drawn.merged().transformed(to_square)
        image = render(truth, TRACE_SIZE)
        image = softened(image, random) if is_soft else image
        started = time.process_time()
        traced = trace(image, slant).transformed(to_square.inverse())
        between = time.process_time()
        finished = finish(traced, em)
        ended = time.process_time()
        wanted, made = (render(one, COMPARE_SIZE) / 255 for one in (truth, finished.transformed(to_square)))
        cubics, _ = truth.segments()
        perimeter = np.linalg.norm(cubics[:, 3] - cubics[:, 0], axis=1).sum() * COMPARE_SIZE
        error = np.abs(made - wanted).sum() / perimeter / COMPARE_SIZE / EM_SHARE * 1000
        points = truetype_points(finished, em), truetype_points(glyphs[name], em)
        rows.append((error, made.sum() / wanted.sum(), *points, (between - started) * 1000, (ended - between) * 1000))
    error, ink, made_points, drawn_points, tracing, finishing = np.mean(rows, axis=0)
    return f"{error:.2f} | {ink:.3f} | {made_points / drawn_points:.2f} | {tracing:.1f} | {finishing:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", nargs="+", type=Path)
    parser.add_argument("--glyphs", type=int, default=40)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    print(f"{tracer_name()}: font | image | edge error, 1/1000 em | ink | points | trace, ms | finish, ms")
    for path in arguments.fonts:
        font = TTFont(path, fontNumber=0)
        slant = math.tan(math.radians(-font["post"].italicAngle))
        for kind in ("clean", "soft"):
            figures = measure(font, arguments.glyphs, slant, kind == "soft")
            print(f"{font['name'].getBestFamilyName()} | {kind} | {figures}")


if __name__ == "__main__":
    main()
