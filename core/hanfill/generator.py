"""The transfer network at run time: it redraws a draft, and the designer's curves stay wherever it agrees with them."""

from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np
from scipy.special import expit

from hanfill.draft.drafter import Draft
from hanfill.edge import pieces
from hanfill.model import Manifest, Network, locate
from hanfill.outline import Array, Outline
from hanfill.raster import render
from hanfill.tracing import trace

# What a generator may be shown, by the names that its manifest uses.
LAYERS: dict[str, Callable[[Draft], Outline]] = {
    "skeleton": lambda draft: draft.skeleton,
    "intact": lambda draft: draft.intact,
    "severed": lambda draft: draft.severed,
    "strokes": lambda draft: Outline.join([draft.strokes, draft.undrawn]),
}
_WINDOW = 0.026  # of the square
_DISAGREEMENT = 0.42  # the share of a window that the network must change for a piece to be redrawn


def layers(draft: Draft, names: Sequence[str], size: int) -> Array:
    """A generator's input: uint8, shape (layers, size, size)."""
    return np.stack([render(LAYERS[name](draft), size) for name in names])


class Generator:
    def __init__(self, folder: Path | None) -> None:
        manifest = Manifest.read("generator", locate("generator", folder))
        self._network = Network(manifest)
        self._inputs: list[str] = manifest.get("inputs", list)
        self.third_party: bool = manifest.get("third_party", bool)  # whether it has learned from others' fonts
        if len(self._inputs) != self._network.channels or not all(str(name) in LAYERS for name in self._inputs):
            raise manifest.damaged(f"its inputs {self._inputs} do not fit its network")

    def redraw(self, draft: Draft) -> Outline:
        """The finished ink, in the unit square."""
        (logits,) = self._network(layers(draft, self._inputs, self._network.size))
        coverage = np.rint(255 * expit(logits[0])).astype(np.uint8)
        kept, rest = keep_agreed(draft.intact, coverage)
        return Outline.join([kept, trace(rest)]) if rest.max() > 127 else kept


def keep_agreed(intact: Outline, coverage: Array) -> tuple[Outline, Array]:
    """The pieces of `intact` that `coverage` leaves as they are, and the rest of `coverage`."""
    if not intact:
        return intact, coverage
    size, ring = len(coverage), np.ones((3, 3), np.uint8)
    placed = render(intact, size)
    count, blobs = cv2.connectedComponents((np.maximum(placed, coverage) > 100).view(np.uint8))
    window = round(_WINDOW * size) | 1
    changed = cv2.blur(cv2.absdiff(placed, coverage), (window, window)) > 255 * _DISAGREEMENT
    redrawn = np.bincount(blobs[changed], minlength=count) > 0
    # A piece lies within one blob; its points, a pixel's breadth from the ink, say which.
    near = cv2.dilate(blobs.astype(np.uint16), ring)
    x, y = (intact.points[intact.on_curve] * size).astype(int).clip(0, size - 1).T
    piece_of_contour = pieces(intact)
    votes = np.zeros((piece_of_contour.max() + 1, count), int)
    np.add.at(votes, (piece_of_contour[intact.contour_of[intact.on_curve]], near[size - 1 - y, x]), 1)
    votes[:, 0] = 0
    blob_of_piece = votes.argmax(axis=1)
    redrawn[0] = True
    has_curves = np.bincount(blob_of_piece, minlength=count) > 0
    traced = redrawn | ~has_curves
    traced[0] = False
    kept = intact.select(np.flatnonzero(~redrawn[blob_of_piece][piece_of_contour]))
    return kept, coverage * cv2.dilate(traced[blobs].view(np.uint8), ring)
