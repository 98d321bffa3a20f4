"""A draft: the placed parts' ink, put together, with all that later steps need to know about it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hanfill.draft.donor import Cutting
from hanfill.draft.reshaping import box_scale, carry, fit, thicken
from hanfill.draft.spacing import Placement
from hanfill.outline import EMPTY, Array, Outline
from hanfill.results import Origin
from hanfill.skeleton.glyph import Part
from hanfill.style import Style

_ALTERNATIVES = 3
_SQUEEZED = 0.8  # a part that is scaled further is lightened, or its counters would close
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
    body_of_contour: Array  # a body is what was placed as one: a part, or a single stroke
    meeting: Array  # (bodies, bodies): which are meant to run into each other
    as_drawn: Array  # where each point of `ink` lies in its donor
    leeways: Array  # how far each part may stay from its place, so as to remain as drawn
    usual_thickness: float  # of the font's glyphs that are as dense

    @cached_property
    def ink(self) -> Outline:
        return Outline.join([self.intact, self.rough])

    @cached_property
    def members(self) -> Array:
        """For each part, a mask over the points of `ink`."""
        return self.part_of_contour[self.ink.contour_of] == np.arange(len(self.leeways))[:, None]


class _Piece(NamedTuple):
    body: int
    ink: Outline
    as_drawn: Array


def assemble(root: Part, parts: list[list[Placement]], origins: tuple[Origin, ...], style: Style) -> Draft:
    """A part has one placement, or one for each of its strokes."""
    skeleton = style.skeleton.outline(root.name, style.weight)
    intact: list[_Piece] = []
    rough: list[_Piece] = []
    placements = [placement for group in parts for placement in group]
    for number, placement in enumerate(placements):
        if not (cutting := placement.cutting):
            rough.append(_Piece(number, *_from_skeleton(skeleton, placement, style)))
            continue
        for ink, layer in ((cutting.intact, rough if placement.by_stroke else intact), (cutting.severed, rough)):
            if ink:
                layer.append(_Piece(number, *_from_donor(ink, cutting, placement, style)))

    pieces, join = intact + rough, Outline.join
    body_of_contour = np.concatenate([np.full(len(piece.ink.ends), piece.body) for piece in pieces])
    ranks = min(max(len(each.alternatives) for each in placements), _ALTERNATIVES)
    return Draft(
        intact=join(piece.ink for piece in intact),
        rough=join(piece.ink for piece in rough),
        skeleton=skeleton,
        guide=join(_carried(each.part, each.box) for each in placements),
        analogue=join(_carried(each.cutting.part, each.box) for each in placements if each.cutting),
        alternatives=tuple(join(_alternative(each, rank) for each in placements) for rank in range(ranks)),
        origins=origins,
        donors=frozenset(each.cutting.donor for each in placements if each.cutting),
        stems=style.stems,
        part_of_contour=np.repeat(np.arange(len(parts)), [len(group) for group in parts])[body_of_contour],
        body_of_contour=body_of_contour,
        meeting=_meeting(root, np.array([each.part.strokes for each in placements])),
        as_drawn=np.concatenate([piece.as_drawn for piece in pieces]),
        leeways=np.array([group[0].leeway for group in parts]),
        usual_thickness=style.expected_thickness(root.thickness),
    )


def _meeting(part: Part, members: Array) -> Array:
    """`members` has a mask over the strokes for each body. Halves side by side touch only for want of room."""
    inside = members[:, part.strokes].any(axis=1)
    if inside.sum() < 2 or not part.halves or part.interlocked:
        own = members & part.strokes
        return own @ part.glyph.touching @ own.T
    return _meeting(part.halves[1], members) | _meeting(part.halves[2], members)


def _from_donor(ink: Outline, cutting: Cutting, placement: Placement, style: Style) -> tuple[Outline, Array]:
    """Some of the cutting's ink in its new place, and its points if it stays in the old one."""
    stems = style.stems * style.expected_thickness(cutting.part.thickness) * cutting.excess**0.6 / style.thickness
    weight, squeeze = placement.weight, np.minimum(box_scale(cutting.fitted, placement.box) / _SQUEEZED, 1)
    reweighed = placement.leeway and abs(weight - 1) > _SAME_WEIGHT
    unmoved = thicken(ink, stems * (weight - 1) / 2) if reweighed else ink
    return fit(ink, cutting.fitted, placement.box, stems, weight * squeeze**0.35), unmoved.points


def _from_skeleton(skeleton: Outline, placement: Placement, style: Style) -> tuple[Outline, Array]:
    """The same for a stroke like none of the designer's. It gets the font's contrast, at least."""
    part, contrast = placement.part, (style.stems / style.stems.mean()).clip(0.5, 1.5)
    own = skeleton.select(np.flatnonzero(part.strokes[part.glyph.stroke_of_contour]))
    return fit(own, part.bounds, placement.box, np.full(2, style.thickness), contrast), own.points


def _carried(part: Part, box: Array) -> Outline:
    return part.outline.with_points(carry(part.outline.points, part.bounds, box))


def _alternative(placement: Placement, rank: int) -> Outline:
    """Another donor's ink, scaled to lie on the chosen one's. Empty if there is no other."""
    if not (placement.cutting and placement.alternatives):
        return EMPTY
    chosen, other = placement.cutting, placement.alternatives[rank % len(placement.alternatives)]
    box = carry(chosen.edge.bounds, chosen.fitted, placement.box)
    return other.ink.with_points(carry(other.ink.points, other.edge.bounds, box))
