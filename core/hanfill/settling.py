"""Moving strokes to where the generator wants them, as a designer would: stems stay upright, straight and as wide.

Each patch of ink gets one curve of shifts along x and one along y. A curve is stiff where it crosses a stem, so that
the white between the strokes takes up the change.
"""

import cv2
import numpy as np

from hanfill.blobs import Blobs
from hanfill.outline import Array, Outline
from hanfill.raster import render

_SIZE, _KNOTS = 192, 48
_STIFFNESS, _STEM_STIFFNESS = 0.5, 6.0
_STEP = np.diff(np.eye(_KNOTS), axis=0)


def settle(ink: Outline, flow: Array) -> Outline:
    """`flow`, shape (2, rows, columns), says how far to the right and down each place of the unit square should go."""
    blobs = Blobs(render(ink, _SIZE))
    rows, columns = np.nonzero(blobs.labels)
    blob_of_point = blobs.of_contours(ink)[ink.contour_of]
    # A handle moves with its point, and turns as the plane does there, so that smooth joins stay smooth.
    own = np.arange(len(ink.points))
    anchors = np.where(ink.on_curve, own, np.where(ink.on_curve[ink.following], ink.following, own - 1))
    moved = np.empty_like(ink.points)
    for axis, (pixels, sign) in enumerate(((columns, 1), (_SIZE - 1 - rows, -1))):
        wanted = sign * cv2.resize(flow[axis], (_SIZE, _SIZE))[rows, columns]
        cells = blobs.labels[rows, columns].astype(int) * _KNOTS + pixels * _KNOTS // _SIZE
        mass, pull = (np.bincount(cells, w, blobs.count * _KNOTS).reshape(-1, _KNOTS) for w in (None, wanted))
        shifts = _stiff_curves(mass, pull)
        at = ink.points[anchors, axis]
        before, here, after = (_sample(shifts, blob_of_point, at + offset) for offset in (-0.03, 0, 0.03))
        moved[:, axis] = at + here + (ink.points[:, axis] - at) * (1 + (after - before) / 0.06).clip(0.5, 2)
    return ink.with_points(moved)


def _stiff_curves(mass: Array, pull: Array) -> Array:
    """For each blob, the shifts that best follow `pull / mass` while bending least where there is most ink."""
    usual = mass.sum(axis=1, keepdims=True) / np.maximum((mass > 0).sum(axis=1, keepdims=True), 1) + 1
    between = np.maximum(mass[:, 1:], mass[:, :-1])
    stiffness = _STIFFNESS * usual + _STEM_STIFFNESS * between**2 / usual
    matrices = (_STEP.T * stiffness[:, None]) @ _STEP + (mass[:, None] + 1e-3) * np.eye(_KNOTS)
    return np.linalg.solve(matrices, pull[..., None])[..., 0]


def _sample(curves: Array, rows: Array, at: Array) -> Array:
    knot = (at * _KNOTS - 0.5).clip(0, _KNOTS - 1.001)
    low = knot.astype(int)
    return curves[rows, low] + (knot - low) * (curves[rows, low + 1] - curves[rows, low])
