"""Each part's last move: back to where it was drawn, if that is near.

Designers reuse a component exactly, so an unmoved part is more often right than one that is slightly improved.
"""

import numpy as np

from hanfill.draft.assembly import Draft
from hanfill.draft.evening import even_out
from hanfill.draft.joints import mend_joints
from hanfill.draft.weight import restore_weight
from hanfill.outline import Array, Outline


def seat(draft: Draft, wanted: Array) -> Outline:
    """The draft's ink, with its points as near to `wanted` as is wise."""
    ink = draft.ink
    part_of_point = draft.part_of_contour[ink.contour_of]
    members = part_of_point == np.arange(len(draft.leeways))[:, None]
    wanted = restore_weight(ink, ink.with_points(wanted), members, draft.stems).points
    travel = np.sqrt(members @ (wanted - draft.as_drawn) ** 2 / np.maximum(members.sum(axis=1), 1)[:, None])
    returned = np.where((travel < draft.leeways[:, None])[part_of_point], draft.as_drawn, wanted)
    return mend_joints(even_out(ink.with_points(returned), draft), draft)
