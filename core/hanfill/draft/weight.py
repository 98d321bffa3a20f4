"""How much heavier or lighter a part must be in its new glyph."""

import numpy as np

from hanfill.draft.donor import Cutting
from hanfill.outline import Array
from hanfill.skeleton.glyph import Part
from hanfill.style import Style

_OWN_SHARE = 0.1  # of a donor's peculiar weight that is kept
_GLYPH_SHARE = 0.25  # of a whole glyph's peculiar weight that is chance, and no habit of the component's
_NOISE = 0.015  # in a font whose stems are all equal, smaller changes would only make them unequal


def weight_change(part: Part, cuttings: list[Cutting], trust: Array, style: Style) -> float:
    """The factor for the strokes of the first of `cuttings`. `trust` holds a share for each, and sums to one.

    The skeleton says how a part's weight varies with its company, and the donors how heavy this designer makes it.
    """

    def against_skeleton(cutting: Cutting) -> float:
        return cutting.measured / style.expected_thickness(cutting.part.thickness)

    habits = np.log([against_skeleton(cutting) / cutting.excess**_GLYPH_SHARE for cutting in cuttings])
    habit = _OWN_SHARE * habits[0] + (1 - _OWN_SHARE) * trust @ habits
    change = habit + np.log(style.expected_thickness(part.thickness) / cuttings[0].measured)
    return float(np.exp(change - change.clip(-_NOISE, _NOISE)).clip(0.7, 1.4))
