"""Parts from different glyphs were not drawn to go together: give them the room that the designer leaves."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hanfill.draft.donor import Cutting, Donor
from hanfill.draft.reshaping import carry
from hanfill.edge import bounds
from hanfill.outline import Array
from hanfill.skeleton.decomposition import ABOVE, BESIDE, ENCLOSING_EDGES
from hanfill.skeleton.glyph import Part

_FACING = 0.025  # points this far apart across the axis still face each other
_CLEAR = 0.018


@dataclass(eq=False)
class Placement:
    """One part of a new glyph: whose ink it gets, and where it goes."""

    part: Part
    cutting: Cutting | None  # None: nothing drawn is like it
    box: Array  # where the skeleton's part ends up
    weight: float = 1.0  # the factor for the width of its strokes
    leeway: float = 0.0  # how far from its place it may stay, so as to remain exactly as drawn
    alternatives: Sequence[Cutting] = ()  # other donors' ink for the same part
    by_stroke: bool = False  # a lone stroke, standing in for a component that nobody drew

    @property
    def points(self) -> Array:
        if self.cutting:
            return carry(self.cutting.edge.points, self.cutting.fitted, self.box)
        return carry(self.part.edge.points, self.part.bounds, self.box)


def gap(operator: str, first: Array, second: Array) -> float:
    """How far two clouds of points could slide together before they meet. Negative if they are past that."""
    along, sign = (0, 1) if operator == BESIDE else (1, -1)
    facing = np.abs(first[:, None, 1 - along] - second[:, 1 - along]) < _FACING
    return float((sign * (second[:, along] - first[:, None, along]))[facing].min(initial=np.inf))


def extra_gap(donors: list[Donor]) -> float:
    """How much more room the designer leaves between parts than the skeleton does."""
    extras = []
    for donor in donors:
        if (halves := donor.root.halves) and halves[0] in (BESIDE, ABOVE) and not halves[1].joined:
            operator, first, second = halves
            if (ink := donor.cutting(first)) and (other := donor.cutting(second)):
                extras.append(
                    gap(operator, ink.edge.points, other.edge.points)
                    - gap(operator, first.edge.points, second.edge.points)
                )
    return float(np.median([extra for extra in extras if np.isfinite(extra)] or [0]))


def space(part: Part, placements: list[Placement], extra: float) -> None:
    """Move the boxes of `part`'s placements, innermost first."""
    if len(placements) < 2 or all(placement.by_stroke for placement in placements) or not part.halves:
        return
    operator, first, second = part.halves
    sides = [
        [placement for placement in placements if half.strokes[placement.part.strokes].all()]
        for half in (first, second)
    ]
    for half, side in zip((first, second), sides):
        space(half, side, extra)
    if part.interlocked:
        return
    clouds = [np.concatenate([placement.points for placement in side]) for side in sides]
    if operator in ENCLOSING_EDGES:
        _move(sides[1], bounds(clouds[1]), _tuck_in(*clouds))
        return
    now, wanted = gap(operator, *clouds), gap(operator, first.edge.points, second.edge.points) + extra
    if not np.isfinite(now + wanted):
        return
    # Too close is a fault and too far only a looseness, so the second is mended less.
    wanted = max(wanted, min(_CLEAR, wanted - extra / 2))
    push = np.clip(max(0.5 * (wanted - now), min(wanted, _CLEAR) - now), -0.03, 0.1)
    axis = 0 if operator == BESIDE else 1
    boxes = [bounds(cloud) for cloud in clouds]
    sizes = [box[1, axis] - box[0, axis] for box in boxes]
    for side, box, size, is_lower in zip(sides, boxes, sizes, (operator == BESIDE, operator != BESIDE)):
        moved = box.copy()
        moved[int(is_lower), axis] += (-push if is_lower else push) * size / sum(sizes)
        _move(side, box, moved)


def _tuck_in(outer: Array, inner: Array) -> Array:
    """A box for the enclosed part, as near its present one as will clear the enclosure."""
    box = bounds(inner)
    outer = outer[((outer > box[0] - 0.08) & (outer < box[1] + 0.08)).all(axis=1)]

    def crowding(candidate: Array) -> float:
        distances = ((carry(inner, box, candidate)[:, None] - outer) ** 2).sum(axis=2)
        return float(np.maximum(1.6 * _CLEAR - np.sqrt(distances.min(axis=1, initial=1)), 0).sum())

    best, least = box, crowding(box)
    for _ in range(4):
        if least < 0.005:
            break
        candidates = best + 0.018 * np.eye(4).reshape(4, 2, 2) * [[1], [-1]]
        costs = [crowding(candidate) for candidate in candidates]
        if min(costs) >= least:
            break
        best, least = candidates[np.argmin(costs)], min(costs)
    return best


def _move(placements: list[Placement], source: Array, target: Array) -> None:
    for placement in placements:
        placement.box = carry(placement.box, source, target)
