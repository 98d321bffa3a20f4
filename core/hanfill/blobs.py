"""The connected patches of ink in an image, and which contours belong to each."""

import cv2
import numpy as np

from hanfill.edge import pieces
from hanfill.outline import Array, Outline


class Blobs:
    def __init__(self, coverage: Array) -> None:
        """Blob 0 is the white."""
        self.count, labels = cv2.connectedComponents((coverage > 100).view(np.uint8), ltype=cv2.CV_16U)
        self.labels = np.asarray(labels, np.uint16)

    def of_contours(self, outline: Outline) -> Array:
        """The blob in which each contour lies; 0 if it is too faint to be in any."""
        size = len(self.labels)
        near = cv2.dilate(self.labels, np.ones((3, 3), np.uint8))  # points lie on the edge, beside the ink
        x, y = (outline.points[outline.on_curve] * size).astype(int).clip(0, size - 1).T
        piece_of_contour = pieces(outline)
        votes = np.zeros((piece_of_contour.max() + 1, self.count), int)
        np.add.at(votes, (piece_of_contour[outline.contour_of[outline.on_curve]], near[size - 1 - y, x]), 1)
        votes[:, 0] = 0
        return votes.argmax(axis=1)[piece_of_contour]
