"""Each part's last move: back to where it was drawn if that is near, and never into its neighbour.

Designers reuse a component exactly, so an unmoved part is more often right than one that is slightly improved.
"""

from itertools import combinations

import cv2
import numpy as np

from hanfill.draft.assembly import Draft
from hanfill.draft.weight import restore_weight
from hanfill.outline import Array, Outline
from hanfill.raster import render

_SIZE = 128
_MARGIN = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_TOLERATED = 1.0  # pixels that two parts may share, with their margins


def seat(draft: Draft, wanted: Array) -> Outline:
    """The draft's ink, with its points as near to `wanted` as is wise."""
    ink = draft.ink
    part_of_point = draft.part_of_contour[ink.contour_of]
    members = part_of_point == np.arange(len(draft.leeways))[:, None]
    wanted = restore_weight(ink, ink.with_points(wanted), members, draft.stems).points
    travel = np.sqrt(members @ (wanted - draft.as_drawn) ** 2 / np.maximum(members.sum(axis=1), 1)[:, None])
    returned = np.where((travel < draft.leeways[:, None])[part_of_point], draft.as_drawn, wanted)

    # Parts that crowd each other give way, a step at a time, towards the draft, which has been spaced.
    steps = np.array([returned, wanted, (wanted + ink.points) / 2, ink.points])
    step_of_part, allowed = np.zeros(len(members), int), None
    while True:
        seated = ink.with_points(steps[step_of_part[part_of_point], np.arange(len(wanted))])
        crowding = _crowding(seated, draft)
        if crowding.max() <= _TOLERATED:
            return seated
        if allowed is None:
            allowed = 1.5 * _crowding(ink, draft) + _TOLERATED
        yielding = (crowding > allowed).any(axis=1) & (step_of_part < len(steps) - 1)
        if not yielding.any():
            return seated
        step_of_part += yielding


def _crowding(ink: Outline, draft: Draft) -> Array:
    """For each pair of parts, the pixels that both would cover if each had a margin."""
    count = len(draft.leeways)
    shared = np.zeros((count, count))
    if count > 1:
        parts = (ink.select(np.flatnonzero(draft.part_of_contour == number)) for number in range(count))
        images = [cv2.dilate(render(part, _SIZE), _MARGIN) for part in parts]
        for first, second in combinations(range(count), 2):
            shared[first, second] = cv2.sumElems(cv2.multiply(images[first], images[second], scale=1 / 255))[0] / 255
    return shared + shared.T
