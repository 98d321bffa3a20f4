"""Choosing donors for a missing character, from the top of its tree down, and placing their ink."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hanfill.draft.reshaping import box_scale, carry, fit
from hanfill.draft.spacing import Placement, extra_gap, space
from hanfill.draft.steering import Steering
from hanfill.draft.stock import Offer, Reluctance, Stock
from hanfill.edge import bounds
from hanfill.options import Options
from hanfill.outline import Array, Outline
from hanfill.results import Origin
from hanfill.skeleton.decomposition import label
from hanfill.skeleton.glyph import Part
from hanfill.style import Style

_GOOD_ENOUGH = 0.7
_SPLIT_COST, _TOUCHING_SPLIT_COST = 0.2, 0.5
_BY_STROKE_COST = 1.5
_MARGIN = 0.008


@dataclass(frozen=True, eq=False)
class Draft:
    """A glyph in two layers, and what the generator needs to correct it. All lie in the unit square."""

    intact: Outline  # whole pieces of the designer's
    rough: Outline  # parts cut from touching ink; single strokes where there was no part; at worst the skeleton's
    skeleton: Outline  # the character's skeleton, at the font's weight
    guide: Outline  # its parts, moved to where the draft has them
    analogue: Outline  # the donors' skeleton parts in those places: the ink must change as they do
    origins: tuple[Origin, ...]
    donors: frozenset[str]  # of parts and of single strokes
    stems: Array  # the font's usual width of upright and of level strokes

    @property
    def ink(self) -> Outline:
        return Outline.join([self.intact, self.rough])


class _Choice(NamedTuple):
    part: Part
    offers: list[Offer]  # none: to be built stroke by stroke


class Drafter:
    def __init__(self, drawn: Mapping[str, Outline], style: Style, options: Options = Options()) -> None:
        self.style = style
        self.stock = Stock(drawn, style)
        self._steering = Steering(self.stock, drawn, style.skeleton.region, options)

    @cached_property
    def _extra_gap(self) -> float:
        return extra_gap(self.stock.sample(32))

    def draft(self, char: str, reluctance: Reluctance = lambda *_: 0.0) -> Draft | None:
        """None if the skeleton lacks the character."""
        if not (root := self.style.skeleton.glyph(char)):
            return None
        reluctance = self._steering.with_bans(reluctance)
        _, choices = self._choose(root, reluctance)
        layout = self.stock.layout(root, reluctance)
        placements = [placement for choice in choices for placement in self._place(choice, root, layout, reluctance)]
        space(root, placements, self._extra_gap)
        _keep_inside(placements)
        origins = tuple(
            Origin(label(part.name), offers[0].cutting.donor if offers else None) for part, offers in choices
        )
        return self._draw(char, placements, origins)

    def _choose(self, part: Part, reluctance: Reluctance) -> tuple[float, list[_Choice]]:
        """The cheapest of three ways: one donor, each half by itself, or stroke by stroke."""
        if pinned := self._steering.pinned(part):
            return 0.0, [_Choice(part, [Offer(0.0, pinned)])]
        best = _BY_STROKE_COST, [_Choice(part, [])]
        offers = [] if self._steering.holds_pin(part) else self.stock.parts_like(part, reluctance)
        if offers and offers[0].cost < best[0]:
            best = offers[0].cost, [_Choice(part, offers)]
        if best[0] > _GOOD_ENOUGH and part.halves:
            _, first, second = part.halves
            (first_cost, firsts), (second_cost, seconds) = (self._choose(half, reluctance) for half in (first, second))
            touching = part.glyph.touching[first.strokes][:, second.strokes].any()
            cost = (first_cost * first.length + second_cost * second.length) / part.length
            cost += _TOUCHING_SPLIT_COST if touching else _SPLIT_COST
            # Any real part is better than none, however much splitting it takes to reach it.
            if not best[1][0].offers and any(choice.offers for choice in firsts + seconds):
                cost = min(cost, _BY_STROKE_COST - 0.01)
            if cost < best[0]:
                best = cost, firsts + seconds
        return best

    def _place(self, choice: _Choice, root: Part, layout: Array | None, reluctance: Reluctance) -> list[Placement]:
        part, offers = choice
        if not offers:
            strokes = [part.stroke(number) for number in np.flatnonzero(part.strokes).tolist()]
            found = [self.stock.strokes_like(stroke, reluctance) for stroke in strokes]
            return [
                Placement(stroke, like[0].cutting if like else None, _usual_box(stroke, root, layout), by_stroke=True)
                for stroke, like in zip(strokes, found)
            ]
        cutting, usual = offers[0].cutting, _usual_box(part, root, layout)
        is_half = root.halves is None or part in (root, *root.halves[1:])
        if part.joined and (root.interlocked or not is_half):
            return [Placement(part, cutting, usual)]  # it has to meet its neighbour where the skeleton does
        # Each donor shows where the designer puts this component; together they are steadier than one.
        inks = np.array([carry(o.cutting.edge.bounds, o.cutting.part.bounds, part.bounds) for o in offers])
        weights = np.exp(-np.array([offer.cost - offers[0].cost for offer in offers]) / 0.25)
        box = carry(cutting.fitted, cutting.edge.bounds, np.tensordot(weights / weights.sum(), inks, 1))
        return [Placement(part, cutting, box + (0.35 if is_half else 0.45) * (usual - box))]

    def _draw(self, char: str, placements: list[Placement], origins: tuple[Origin, ...]) -> Draft:
        skeleton = self.style.skeleton.outline(char, self.style.weight)
        intact: list[Outline] = []
        rough, guides, analogues = [], [], []
        for placement in placements:
            part, cutting, box = placement.part, placement.cutting, placement.box
            guides.append(_carried(part, box))
            if not cutting:
                own = skeleton.select(np.flatnonzero(part.strokes[part.glyph.stroke_of_contour]))
                rough.append(fit(own, part.bounds, box, np.full(2, self.style.thickness)))
                continue
            analogues.append(_carried(cutting.part, box))
            stems = self.style.stems * cutting.thickness / self.style.thickness
            denser = np.clip(self.style.expected_thickness(part.thickness) / cutting.thickness, 0.7, 1.4)
            weight = (
                denser**0.5 * box_scale(cutting.fitted, box) ** 0.25
            )  # designers lighten what they squeeze, a little
            for ink, layer in ((cutting.intact, rough if placement.by_stroke else intact), (cutting.severed, rough)):
                if ink:
                    layer.append(fit(ink, cutting.fitted, box, stems, weight))
        donors = frozenset(placement.cutting.donor for placement in placements if placement.cutting)
        join = Outline.join
        return Draft(
            join(intact), join(rough), skeleton, join(guides), join(analogues), origins, donors, self.style.stems
        )


def _carried(part: Part, box: Array) -> Outline:
    return part.outline.with_points(carry(part.outline.points, part.bounds, box))


def _usual_box(part: Part, root: Part, layout: Array | None) -> Array:
    """The skeleton's box for `part`, moved as the designer moves the half that it lies in."""
    if layout is None or not root.halves:
        return part.bounds
    if root.interlocked:
        return carry(part.bounds, root.bounds, bounds(layout.reshape(-1, 2)))
    for half, box in zip(root.halves[1:], layout):
        if half.strokes[part.strokes].all():
            return carry(part.bounds, half.bounds, box)
    return part.bounds


def _keep_inside(placements: list[Placement]) -> None:
    extent = bounds(np.concatenate([placement.points for placement in placements]))
    allowed = extent.clip(_MARGIN, 1 - _MARGIN)
    for placement in placements:
        placement.box = carry(placement.box, extent, allowed)
