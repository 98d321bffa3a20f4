"""The transfer network at run time. It repairs a draft and corrects its layout; where it agrees, the curves stay."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from hanfill.blobs import Blobs
from hanfill.draft.assembly import Draft
from hanfill.draft.seating import seat
from hanfill.model import Manifest, Network, locate
from hanfill.outline import EMPTY, Array, Outline
from hanfill.raster import render
from hanfill.settling import settle
from hanfill.tracing import trace

# What a generator may be shown, by the names that a draft and a manifest use.
LAYERS = ("skeleton", "guide", "analogue", "alternatives", "intact", "rough")
_WINDOW = 0.035  # of the square
# The share of a window that the network must change for a piece to be redrawn. Its smaller changes do more harm
# than good.
_DISAGREEMENT = 0.75
_FINER = 2
_SURE = 0.004  # a trace of a greyer image is ragged


def layers(draft: Draft, names: Sequence[str], size: int) -> Array:
    """A generator's input: uint8, shape (layers, size, size)."""
    images = np.zeros((len(names), size, size), np.uint8)
    for image, name in zip(images, names):
        outlines = draft.alternatives if name == "alternatives" else [getattr(draft, name)]
        for outline in outlines:
            image += render(outline, size) // len(outlines)
    return images


class Redrawn(NamedTuple):
    ink: Outline  # finished, in the unit square
    kept: Outline  # the pieces of the draft that were not traced, before they were moved
    unsure: float  # see `grey_share`. It is high where the draft collides, or has the wrong strokes


class Generator:
    def __init__(self, folder: Path | None) -> None:
        manifest = Manifest.read("generator", locate("generator", folder))
        self._network = Network(manifest)
        self._inputs: list[str] = manifest.get("inputs", list)
        self.third_party: bool = manifest.get("third_party", bool)  # whether it has learned from others' fonts
        if len(self._inputs) != self._network.channels or not all(name in LAYERS for name in self._inputs):
            raise manifest.damaged(f"its inputs {self._inputs} do not fit its network")

    def redraw(self, draft: Draft) -> Redrawn:
        logits, *flow = self._network(layers(draft, self._inputs, self._network.size))
        coverage = np.rint(127.5 + 127.5 * np.tanh(logits[0] / 2)).astype(np.uint8)  # a quick sigmoid
        if not flow:  # it draws from the skeleton alone
            return Redrawn(trace(coverage), EMPTY, 0.0)
        kept, traced, unsure = np.arange(len(draft.ink.ends)), EMPTY, grey_share(coverage)
        if unsure < _SURE:
            kept, rest = keep_agreed(draft.ink, draft.intact, coverage)
            traced = settle(trace(rest), flow[0], draft.stems) if rest.max() > 127 else EMPTY
        seated = seat(draft, settle(draft.ink, flow[0], draft.stems).points)
        return Redrawn(Outline.join([seated.select(kept), traced]), draft.ink.select(kept), unsure)


def grey_share(coverage: Array) -> float:
    """The area that is neither ink nor white, and is broader than an edge, as a share of the ink."""
    grey = cv2.erode(cv2.inRange(coverage, 51, 204), np.ones((2, 2), np.uint8))  # type: ignore[call-overload]
    return float(grey.sum() / (coverage.sum() + 1))


def keep_agreed(ink: Outline, intact: Outline, coverage: Array) -> tuple[Array, Array]:
    """The numbers of the contours whose pieces `coverage` leaves as they are, and an image of the other pieces.

    Nothing is erased from the `intact` share of the ink: there the designer knows better than the network.
    Away from the changes the image is the draft's own, and finer than `coverage`, so that its corners stay sharp.
    """
    size = len(coverage)
    placed = render(ink, size)
    window = round(_WINDOW * size) | 1
    coverage = np.maximum(coverage, placed if intact is ink else render(intact, size))
    difference = cv2.absdiff(placed, coverage)
    changed = cv2.blur(difference, (window, window)) > 255 * _DISAGREEMENT
    if not changed.any():
        return np.arange(len(ink.ends)), np.zeros_like(coverage)
    _, patches = cv2.connectedComponents(cv2.dilate((difference > 127).view(np.uint8), np.ones((3, 3), np.uint8)))
    patch = np.isin(patches, patches[changed])
    blobs = Blobs(np.where(patch, np.maximum(placed, coverage), placed))
    redrawn = np.bincount(blobs.labels[patch], minlength=blobs.count) > 0
    redrawn[0] = False
    kept = ~redrawn[blobs.of_contours(ink)]
    share, mended = (cv2.resize(image, None, fx=_FINER, fy=_FINER) for image in (patch.astype("f"), coverage))
    rest = render(ink.select(np.flatnonzero(~kept)), _FINER * size)
    return np.flatnonzero(kept), cv2.blendLinear(mended, rest, share, 1 - share)
