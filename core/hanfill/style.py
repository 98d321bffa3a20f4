"""Fitting the skeleton to a font: region, slant, size and weight.

The engine works in the unit square, where the font stands upright and is as large as the skeleton.
"""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pathops
from fontTools.misc.transform import Transform

from hanfill.charsets import charset
from hanfill.draft.registration import register
from hanfill.draft.reshaping import shear
from hanfill.edge import Edge, Polyline
from hanfill.errors import InputError
from hanfill.options import REGIONS, Options
from hanfill.outline import Array, Outline
from hanfill.raster import render
from hanfill.skeleton.font import WEIGHTS, Skeleton, shipped_skeleton
from hanfill.skeleton.glyph import SPACING, Strokes

REGION_CHARSETS = {"SC": "gb2312", "TC": "big5", "HK": "big5", "JP": "jisx0208", "KR": "ksx1001"}
_SAMPLE = 96
_STEM_PIXELS = 256


@dataclass(frozen=True, eq=False)
class Style:
    skeleton: Skeleton
    to_square: Transform  # from font units
    weight: int  # the skeleton's, on its own axis
    stems: Array  # the usual width of upright and of level strokes
    thickness: float  # of the median glyph
    skeleton_thickness: float  # the same, of the skeleton as it is cut
    thinning: float  # how strongly dense glyphs are lightened; 1 is as in the skeleton

    def expected_thickness(self, skeleton_thickness: float) -> float:
        return float(self.thickness * (skeleton_thickness / self.skeleton_thickness) ** self.thinning)


def shuffled(chars: Iterable[str]) -> list[str]:
    """A fixed, well-mixed order. One more drawn glyph hardly changes a sample taken from its start."""
    return sorted(chars, key=lambda char: (zlib.crc32(char.encode() * 3), char))


def tidy(drawn: Outline) -> Outline:
    """A glyph without overlaps, outer contours counter-clockwise."""
    try:
        return drawn.merged()
    except pathops.PathOpsError:  # overlaps only make a glyph a poorer donor
        return drawn if drawn.areas.sum() >= 0 else drawn.reversed()


def fit_style(drawn: Mapping[str, Outline], options: Options) -> Style:
    if options.region not in (None, *REGIONS):
        raise InputError(f"unknown region {options.region!r}; choose from {', '.join(REGIONS)}")
    regions = [options.region] if options.region else _likely_regions(drawn)
    skeleton = _skeleton(regions[0], options)
    chars = [char for char in shuffled(drawn) if skeleton.glyph_id(char)]
    pairs = [(char, root) for char in chars[:_SAMPLE] if (root := skeleton.glyph(char))]
    if not pairs:
        raise InputError("the skeleton font has none of the drawn characters, so it cannot be fitted to them")
    sample = [drawn[char] for char, _ in pairs]
    to_square = _fit_frame(sample, np.array([root.bounds.ravel() for _, root in pairs]))
    inks = [tidy(ink).transformed(to_square) for ink in sample]

    thickness = np.array([Polyline(ink).thickness if ink else 1e-3 for ink in inks])
    light = np.array([root.thickness for _, root in pairs])
    log_light = np.log(light / np.median(light))
    thinning = (log_light @ np.log(thickness / np.median(thickness)) + 0.02) / (log_light @ log_light + 0.02)
    weight = _fit_weight(skeleton, [char for char, _ in pairs[:12]], thickness[:12])
    if len(regions) > 1 and (region := _closest_region(regions, chars, drawn, to_square, weight)) != regions[0]:
        skeleton = _skeleton(region, options)
    return Style(
        skeleton,
        to_square,
        weight,
        _stem_widths([ink for ink in inks[:24] if ink]),
        float(np.median(thickness)),
        float(np.median(light)),
        float(np.clip(thinning, 0, 2)),
    )


def _skeleton(region: str, options: Options) -> Skeleton:
    return Skeleton(region, options.sources) if options.sources else shipped_skeleton(region)


def _likely_regions(chars: Mapping[str, Outline]) -> list[str]:
    """The regions whose character set holds the drawn characters best; all of them if none holds nearly all."""
    shares = {
        region: len(set(charset(name)).intersection(chars)) / len(chars) for region, name in REGION_CHARSETS.items()
    }
    best = max(shares.values())
    return [region for region in REGIONS if best < 0.9 or shares[region] > best - 0.03 - 1 / len(chars)]


def _closest_region(
    regions: list[str], chars: list[str], drawn: Mapping[str, Outline], to_square: Transform, weight: int
) -> str:
    """The region whose forms fit best, judged on characters that differ between the regions."""
    skeletons = [shipped_skeleton(region) for region in regions]
    forms = {char: len({skeleton.glyph_id(char) for skeleton in skeletons}) for char in chars[:400]}
    misfits = np.zeros(len(regions))
    for char in sorted(forms, key=lambda char: -forms[char])[:32]:
        roots = [root for skeleton in skeletons if (root := skeleton.glyph(char))]
        if len(roots) == len(regions) and (ink := tidy(drawn[char]).transformed(to_square)):
            edge = Polyline(ink).edge(SPACING)
            misfits += [
                register(Strokes(skeleton.outline(char, weight)).edge, edge, root).misfit
                for skeleton, root in zip(skeletons, roots)
            ]
    return regions[int(misfits.argmin())]


def _fit_frame(sample: list[Outline], skeleton_boxes: Array) -> Transform:
    size = max(float(np.median([np.ptp(outline.points, axis=0).max() for outline in sample])), 1e-6)
    edges = [Polyline(outline).edge(size / 40) for outline in sample[:48]]
    normals, lengths = (
        np.concatenate([edge.normals for edge in edges]),
        np.concatenate([edge.lengths for edge in edges]),
    )
    slant = _commonest_slope(-normals[:, 1] / normals[:, 0], lengths, 0.45)
    tilt = _commonest_slope(-normals[:, 0] / normals[:, 1], lengths, 0.3)
    upright = shear(slant, tilt).inverse()
    boxes = np.array([outline.transformed(upright).box for outline in sample])
    sizes, skeleton_sizes = (both[:, 2:] - both[:, :2] for both in (boxes, skeleton_boxes))
    scale = np.median(skeleton_sizes / np.maximum(sizes, size / 100), axis=0)
    centres, skeleton_centres = ((both[:, 2:] + both[:, :2]) / 2 for both in (boxes, skeleton_boxes))
    shift = np.median(skeleton_centres - centres * scale, axis=0)
    return Transform().translate(*shift.tolist()).scale(*scale.tolist()).transform(upright)


def _commonest_slope(slopes: Array, lengths: Array, limit: float) -> float:
    near = np.abs(slopes) < limit
    slopes, lengths = slopes[near], lengths[near]
    if not near.any():
        return 0.0
    grid = np.linspace(-limit, limit, 61)
    slope = grid[(np.exp(-(((slopes - grid[:, None]) / 0.07) ** 2)) @ lengths).argmax()]
    for width in (0.04, 0.02, 0.01, 0.01):
        weights = lengths * np.exp(-(((slopes - slope) / width) ** 2)) + 1e-12
        slope = weights @ slopes / weights.sum()
    return float(slope) if abs(slope) > 0.01 else 0.0


def _fit_weight(skeleton: Skeleton, chars: list[str], thickness: Array) -> int:
    stops = (100, 300, 500, 700, 900)
    ratios = [
        np.median([Polyline(tidy(skeleton.outline(char, stop))).thickness for char in chars] / thickness)
        for stop in stops
    ]
    exact = np.interp(1, ratios, stops)
    return min(WEIGHTS, key=lambda weight: abs(weight - exact))


def _stem_widths(inks: list[Outline]) -> Array:
    """The median depth of the ink behind upright and behind level edges."""
    depths, facing = [], []
    for ink in inks:
        edge = Polyline(ink).edge(SPACING)
        depths.append(_depths(edge, render(ink, _STEM_PIXELS)))
        facing.append(np.abs(edge.normals) > 0.9)
    depth, faces = np.concatenate(depths), np.concatenate(facing)
    return np.array([np.quantile(depth[side] if side.any() else depth, 0.4) for side in faces.T])


def _depths(edge: Edge, image: Array) -> Array:
    steps = (np.arange(_STEM_PIXELS // 4) + 1)[:, None]
    pixels = (edge.points[:, None] * _STEM_PIXELS - edge.normals[:, None] * steps).astype(int).clip(0, _STEM_PIXELS - 1)
    coverage = image[_STEM_PIXELS - 1 - pixels[..., 1], pixels[..., 0]] / 255
    return ((coverage * np.cumprod(coverage > 0.1, axis=1)).sum(axis=1) + 0.5) / _STEM_PIXELS
