"""A draft: the placed parts' ink, put together, with all that later steps need to know about it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hanfill.draft.reshaping import carry, fit, thicken
from hanfill.draft.spacing import Placement
from hanfill.outline import EMPTY, Array, Outline
from hanfill.results import Origin
from hanfill.skeleton.glyph import Part
from hanfill.style import Style

_ALTERNATIVES = 3
_SAME_WEIGHT = 0.05  # a smaller change is not worth giving up the designer's exact outline for


@dataclass(frozen=True, eq=False)
class Draft:
    """A glyph in two layers, and what the generator needs to correct it. All lie in the unit square."""

    intact: Outline  # whole pieces of the designer's
    rough: Outline  # parts cut from touching ink; single strokes where there was no part; at worst the skeleton's
    skeleton: Outline  # the character's skeleton, at the font's weight
    guide: Outline  # its parts, moved to where the draft has them
    analogue: Outline  # the donors' skeleton parts in those places: the ink must change as they do
    alternatives: tuple[Outline, ...]  # the glyph from the next best donors; what they share is the designer's habit
    origins: tuple[Origin, ...]  # one for each part
    donors: frozenset[str]  # of parts and of single strokes
    stems: Array  # the font's usual width of upright and of level strokes
    part_of_contour: Array  # for `ink`
    as_drawn: Array  # where each point of `ink` lies in its donor
    leeways: Array  # how far each part may stay from its place, so as to remain as drawn

    @cached_property
    def ink(self) -> Outline:
        return Outline.join([self.intact, self.rough])


class _Piece(NamedTuple):
    part: int
    ink: Outline
    as_drawn: Array


def assemble(char: str, parts: list[list[Placement]], origins: tuple[Origin, ...], style: Style) -> Draft:
    """A part has one placement, or one for each of its strokes."""
    skeleton = style.skeleton.outline(char, style.weight)
    intact: list[_Piece] = []
    rough: list[_Piece] = []
    for number, placements in enumerate(parts):
        for placement in placements:
            part, cutting, box = placement.part, placement.cutting, placement.box
            if not cutting:
                own = skeleton.select(np.flatnonzero(part.strokes[part.glyph.stroke_of_contour]))
                rough.append(_Piece(number, fit(own, part.bounds, box, np.full(2, style.thickness)), own.points))
                continue
            thickness = style.expected_thickness(cutting.part.thickness) * cutting.excess**0.6
            stems, change = style.stems * thickness / style.thickness, placement.weight - 1
            for ink, layer in ((cutting.intact, rough if placement.by_stroke else intact), (cutting.severed, rough)):
                if ink:
                    unmoved = (
                        thicken(ink, stems * change / 2) if placement.leeway and abs(change) > _SAME_WEIGHT else ink
                    )
                    layer.append(_Piece(number, fit(ink, cutting.fitted, box, stems, placement.weight), unmoved.points))

    placements, pieces, join = [each for group in parts for each in group], intact + rough, Outline.join
    return Draft(
        intact=join(piece.ink for piece in intact),
        rough=join(piece.ink for piece in rough),
        skeleton=skeleton,
        guide=join(_carried(each.part, each.box) for each in placements),
        analogue=join(_carried(each.cutting.part, each.box) for each in placements if each.cutting),
        alternatives=tuple(join(_alternative(each, rank) for each in placements) for rank in range(_ALTERNATIVES)),
        origins=origins,
        donors=frozenset(each.cutting.donor for each in placements if each.cutting),
        stems=style.stems,
        part_of_contour=np.concatenate([np.full(len(piece.ink.ends), piece.part) for piece in pieces]),
        as_drawn=np.concatenate([piece.as_drawn for piece in pieces]),
        leeways=np.array([group[0].leeway for group in parts]),
    )


def _carried(part: Part, box: Array) -> Outline:
    return part.outline.with_points(carry(part.outline.points, part.bounds, box))


def _alternative(placement: Placement, rank: int) -> Outline:
    """Another donor's ink, scaled to lie on the chosen one's. Empty if there is no other."""
    if not (placement.cutting and placement.alternatives):
        return EMPTY
    chosen, other = placement.cutting, placement.alternatives[rank % len(placement.alternatives)]
    box = carry(chosen.edge.bounds, chosen.fitted, placement.box)
    ink = Outline.join([other.intact, other.severed])
    return ink.with_points(carry(ink.points, other.edge.bounds, box))
