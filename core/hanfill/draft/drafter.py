"""Choosing donors for a missing character, from the top of its tree down, and placing their ink."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hanfill.draft.assembly import Draft, assemble
from hanfill.draft.reshaping import carry
from hanfill.draft.spacing import Placement, extra_gap, space
from hanfill.draft.steering import Steering
from hanfill.draft.stock import Offer, Reluctance, Stock
from hanfill.draft.weight import weight_change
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
_BOX_PATIENCE, _WEIGHT_PATIENCE = 0.25, 1.5  # a poorer donor still says much about weight
_LEEWAY, _JOINED_LEEWAY = 0.016, 0.005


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
        groups = [self._place(choice, root, layout, reluctance) for choice in choices]
        placements = [placement for group in groups for placement in group]
        space(root, placements, self._extra_gap)
        _keep_inside(placements)
        origins = tuple(
            Origin(label(part.name), offers[0].cutting.donor if offers else None) for part, offers in choices
        )
        return assemble(root, groups, origins, self.style)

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
            return [self._place_stroke(stroke, _usual_box(stroke, root, layout), reluctance) for stroke in strokes]
        cuttings, usual = [offer.cutting for offer in offers], _usual_box(part, root, layout)
        cutting, weight = cuttings[0], weight_change(part, cuttings, _trust(offers, _WEIGHT_PATIENCE), self.style)
        is_half = root.halves is None or part in (root, *root.halves[1:])
        if part.joined and (root.interlocked or not is_half):  # it has to meet its neighbour where the skeleton does
            return [Placement(part, cutting, usual, weight, _JOINED_LEEWAY, cuttings[1:])]
        # Each donor shows where the designer puts this component; together they are steadier than one.
        inks = np.array([carry(other.edge.bounds, other.part.bounds, part.bounds) for other in cuttings])
        box = carry(cutting.fitted, cutting.edge.bounds, np.tensordot(_trust(offers, _BOX_PATIENCE), inks, 1))
        box += (0.35 if is_half else 0.45) * (usual - box)
        return [Placement(part, cutting, box, weight, _LEEWAY, cuttings[1:])]

    def _place_stroke(self, stroke: Part, box: Array, reluctance: Reluctance) -> Placement:
        if not (offers := self.stock.strokes_like(stroke, reluctance)):
            return Placement(stroke, None, box, by_stroke=True)
        cuttings = [offer.cutting for offer in offers]
        weight = weight_change(stroke, cuttings, _trust(offers, _WEIGHT_PATIENCE), self.style)
        return Placement(stroke, cuttings[0], box, weight, by_stroke=True)


def _trust(offers: list[Offer], patience: float) -> Array:
    """A share for each offer. One that costs `patience` more than another gets about a third as much."""
    shares = np.exp(-np.array([offer.cost - offers[0].cost for offer in offers]) / patience)
    return shares / shares.sum()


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
