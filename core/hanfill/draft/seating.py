"""Each part's last move: back to where it was drawn, if that is near.

Designers reuse a component exactly, so an unmoved part is more often right than one that is slightly improved.
"""

import numpy as np

from hanfill.draft.assembly import Draft
from hanfill.draft.evening import even_out
from hanfill.draft.joints import mend_joints
from hanfill.outline import Array, Outline


def seat(draft: Draft, wanted: Array) -> Outline:
    """The draft's ink, with its points as near to `wanted` as is wise."""
    ink, members = draft.ink, draft.members
    wanted = even_out(ink.with_points(wanted), draft).points
    travel = np.sqrt(members @ (wanted - draft.as_drawn) ** 2 / np.maximum(members.sum(axis=1), 1)[:, None])
    returned = np.where(members.T @ (travel < draft.leeways[:, None]), draft.as_drawn, wanted)
    return mend_joints(ink.with_points(returned), draft)
