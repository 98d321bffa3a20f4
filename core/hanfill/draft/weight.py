"""How much heavier or lighter a part must be in its new glyph."""

import numpy as np

from hanfill.draft.donor import Cutting
from hanfill.outline import Array
from hanfill.skeleton.glyph import Part
from hanfill.style import Style

_OWN_SHARE = 0.1  # of a donor's peculiar weight that is kept
STEADY_HAND = 0.05  # by how much the glyphs of a printed face vary in weight
_NOISE = 0.015  # in a font whose stems are all equal, smaller changes would only make them unequal


def weight_change(part: Part, cuttings: list[Cutting], trust: Array, style: Style) -> float:
    """The factor for the strokes of the first of `cuttings`. `trust` holds a share for each, and sums to one.

    The skeleton says how a part's weight varies with its company, and the donors how heavy this designer makes it.
    """

    against_skeleton = [cutting.measured / style.expected_thickness(cutting.part.thickness) for cutting in cuttings]
    # A glyph far from the font's weight was written so by chance, which is no habit of its components.
    excess = np.log([cutting.excess for cutting in cuttings])
    habits = np.log(against_skeleton) - 0.25 * excess - 0.5 * _beyond(excess, STEADY_HAND)
    habit = _OWN_SHARE * habits[0] + (1 - _OWN_SHARE) * trust @ habits
    change = habit + np.log(style.expected_thickness(part.thickness) / cuttings[0].measured)
    return float(np.exp(_beyond(change, _NOISE)).clip(0.7, 1.4))


def _beyond(values: Array, limit: float) -> Array:
    return values - values.clip(-limit, limit)
