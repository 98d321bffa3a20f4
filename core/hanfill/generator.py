"""The transfer network at run time. It repairs a draft and corrects its layout; where it agrees, the curves stay."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from scipy.special import expit

from hanfill.blobs import Blobs
from hanfill.draft.drafter import Draft
from hanfill.model import Manifest, Network, locate
from hanfill.outline import Array, Outline
from hanfill.raster import render
from hanfill.settling import settle
from hanfill.tracing import trace

# What a generator may be shown, by the names that a draft and a manifest use.
LAYERS = ("skeleton", "guide", "analogue", "intact", "rough")
_WINDOW = 0.026  # of the square
# The share of a window that the network must change for a piece to be redrawn. A trace softens the whole piece.
_DISAGREEMENT = 0.65


def layers(draft: Draft, names: Sequence[str], size: int) -> Array:
    """A generator's input: uint8, shape (layers, size, size)."""
    return np.stack([render(getattr(draft, name), size) for name in names])


class Generator:
    def __init__(self, folder: Path | None) -> None:
        manifest = Manifest.read("generator", locate("generator", folder))
        self._network = Network(manifest)
        self._inputs: list[str] = manifest.get("inputs", list)
        self.third_party: bool = manifest.get("third_party", bool)  # whether it has learned from others' fonts
        if len(self._inputs) != self._network.channels or not all(name in LAYERS for name in self._inputs):
            raise manifest.damaged(f"its inputs {self._inputs} do not fit its network")

    def predict(self, draft: Draft) -> tuple[Array, Array | None]:
        """The ink's coverage as uint8, and where it should move; None if the network draws from the skeleton alone."""
        logits, *flow = self._network(layers(draft, self._inputs, self._network.size))
        return np.rint(255 * expit(logits[0])).astype(np.uint8), flow[0] if flow else None

    def redraw(self, draft: Draft) -> Outline:
        """The finished ink, in the unit square."""
        coverage, flow = self.predict(draft)
        if flow is None:
            return trace(coverage)
        kept, rest = keep_agreed(draft.ink, coverage)
        ink = Outline.join([kept, trace(rest)]) if rest.max() > 127 else kept
        return settle(ink, flow, draft.stems) if ink else ink


def keep_agreed(ink: Outline, coverage: Array) -> tuple[Outline, Array]:
    """The pieces of `ink` that `coverage` leaves as they are, and the rest of `coverage`."""
    if not ink:
        return ink, coverage
    size = len(coverage)
    placed = render(ink, size)
    blobs = Blobs(np.maximum(placed, coverage))
    window = round(_WINDOW * size) | 1
    changed = cv2.blur(cv2.absdiff(placed, coverage), (window, window)) > 255 * _DISAGREEMENT
    blob_of_contour = blobs.of_contours(ink)
    has_curves = np.bincount(blob_of_contour, minlength=blobs.count) > 0
    redrawn = ~has_curves | (np.bincount(blobs.labels[changed], minlength=blobs.count) > 0)
    redrawn[0] = False
    kept = ink.select(np.flatnonzero(~redrawn[blob_of_contour] & (blob_of_contour > 0)))
    return kept, coverage * cv2.dilate(redrawn[blobs.labels].view(np.uint8), np.ones((3, 3), np.uint8))
