"""What a stroke looked like where its neighbour hid it: a corner, a round end, or for all we know a straight edge."""

import numpy as np

from hanfill.outline import Array, Outline
from hanfill.tracing.plane import angle_between, as_complex, as_pairs, meeting_point, unit

_SHARP, _FEW_CORNERS = 1.1, 4
_LONGEST = 0.13
_LEAST_TURN, _GREATEST_TURN = 0.8, 2.0  # in radians


def is_rounded(outline: Outline) -> bool:
    """Whether it has next to no sharp outer corners."""
    legs = as_complex(outline.legs)
    turns = angle_between(legs, legs[outline.following])[outline.on_curve[outline.following]]
    return bool((turns > _SHARP).sum() < _FEW_CORNERS)


def ending(outline: Outline, leaving: Array, entering: Array, rounded: bool) -> tuple[Array, Array]:
    """The points that bridge a gap in the edge, and which of them are on the curve.

    `leaving` holds the numbers of the last two points before the gap, and `entering` those of the first two after it.
    """
    before, start, end, after = as_complex(outline.points[[*leaving, *entering]])
    out, back = unit(start - before), unit(after - end)
    turns = angle_between(out, end - start), angle_between(end - start, back)
    points = []
    if abs(end - start) < _LONGEST and min(turns) > 0.1 and sum(turns) > _LEAST_TURN:
        if rounded and max(turns) < _GREATEST_TURN:
            handle = abs(end - start) / (3 * np.cos(sum(turns) / 4) ** 2)  # as in an arc of a circle
            points = [start + handle * out, end - handle * back]
        elif sum(turns) < _GREATEST_TURN and outline.on_curve[[leaving[0], entering[1]]].all():
            points = [meeting_point(start, out, end, back)]
    return as_pairs(np.array(points, complex)), np.full(len(points), len(points) == 1)
