"""One drawn glyph, taken apart along its skeleton."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hanfill.draft.registration import Registration, register
from hanfill.draft.severing import Severing
from hanfill.edge import Edge, Polyline, bounds, pieces
from hanfill.outline import Array, Outline
from hanfill.skeleton.glyph import SPACING, Part, Strokes
from hanfill.style import Style


@dataclass(frozen=True, eq=False)
class Cutting:
    """The designer's ink for one part of one glyph."""

    donor: str
    part: Part
    intact: Outline  # whole pieces, exactly as drawn
    severed: Outline  # ink that had to be cut from its neighbours
    edge: Edge  # of both
    fitted: Array  # the box in which the skeleton's part lies on this ink
    measured: float  # its mean stroke width, which is less than its stems' if it has dots or tips
    excess: float  # how much heavier its glyph is than the font's others of that density
    doubt: float  # zero for a sure, clean cut

    @property
    def ink(self) -> Outline:
        return Outline.join([self.intact, self.severed])


class Study(NamedTuple):
    """The slow half of taking a glyph apart, in a form that one process can pass to another."""

    ink: Outline
    registration: Registration


class Donor:
    def __init__(self, char: str, ink: Outline, root: Part, style: Style, known: Registration | None = None) -> None:
        """`ink` is in the unit square, and free of overlaps."""
        self.char, self.ink, self.root = char, ink, root
        self._style = style
        line = Polyline(ink)  # not kept: it is the largest thing that a donor would hold
        self._edge = line.edge(SPACING)
        self.excess = float(np.clip(line.thickness / style.expected_thickness(root.thickness), 0.7, 1.4))
        self.registration = known or register(
            Strokes(style.skeleton.outline(char, style.weight)).edge, self._edge, root
        )
        self._piece_of_contour = pieces(ink)
        self._piece_of_point = self._piece_of_contour[self._edge.owner]
        in_piece = self._piece_of_point == np.arange(self._piece_of_contour.max() + 1)[:, None]
        held = (in_piece * self._edge.lengths) @ self.registration.shares  # (pieces, strokes)
        # A few points of a neighbour's stroke are a slip of the matching, and no reason to cut a piece.
        self._residents = (held > 0.4 * held.sum(axis=0)) & (held > 0.3 * root.glyph.lengths) | (held > 0.45)
        self._residents[np.arange(len(held)), held.argmax(axis=1)] = True
        self._cuttings: dict[bytes, Cutting | None] = {}

    @cached_property
    def _severing(self) -> Severing:
        return Severing(self.ink, Polyline(self.ink), self._edge)

    @cached_property
    def fitted_halves(self) -> Array:
        return np.array([self.fitted(half) for half in (self.root.halves or ())[1:]])

    def fitted(self, part: Part) -> Array:
        """The box that the skeleton's part takes up once it is bent onto the ink."""
        registration = self.registration
        chosen = part.strokes[registration.skeleton.owner]
        return part.bounds + bounds(registration.moved[chosen]) - bounds(registration.skeleton.points[chosen])

    def cutting(self, part: Part) -> Cutting | None:
        """None if the designer's glyph has no ink for the part."""
        key = part.strokes.tobytes()
        if key not in self._cuttings:
            self._cuttings[key] = self._cut(part)
        return self._cuttings[key]

    def separate(self, strokes: Array) -> tuple[Outline, Outline, Array]:
        """The ink of some strokes: its whole pieces, the rest, and the lengths of the cuts that this took."""
        ours = self._residents[:, strokes].any(axis=1)
        shared = ours & self._residents[:, ~strokes].any(axis=1)
        intact = self.ink.select(np.flatnonzero((ours & ~shared)[self._piece_of_contour]))
        if not shared.any():
            return intact, self.ink.select([]), np.zeros(0)
        contours = np.flatnonzero(shared[self._piece_of_contour])
        return intact, *self._severing.take(contours, self.registration.shares @ strokes)

    def _cut(self, part: Part) -> Cutting | None:
        intact, severed, bridges = self.separate(part.strokes)
        ink = Outline.join([intact, severed])
        if not ink or (line := Polyline(ink)).area <= 0:
            return None
        edge, registration = line.edge(SPACING), self.registration
        wanted = registration.shares @ part.strokes
        chosen = part.strokes[registration.skeleton.owner]
        missing = np.bincount(registration.skeleton.owner, registration.missing) / np.bincount(
            registration.skeleton.owner
        )
        misfit = registration.missing[chosen].mean() + wanted @ registration.surplus / (wanted.sum() + 1e-6)
        fitted = self.fitted(part)
        stem = self._style.stems.max()
        doubt = (
            1.0 * misfit
            + 0.4 * missing[part.strokes].max()
            + 0.8 * np.linalg.norm(edge.shape - part.edge.shape)
            + 2.0 * max(np.abs(edge.bounds - fitted).max() - stem / 2 - 0.02, 0)
            + 1.0 * abs(np.log((max(line.length - bridges.sum(), 0) + 0.1) / (wanted @ self._edge.lengths + 0.1)))
            + (0.12 + 0.03 * len(bridges) + 3.0 * np.maximum(bridges - 1.3 * stem, 0).sum() if len(bridges) else 0)
        )
        return Cutting(self.char, part, intact, severed, edge, fitted, line.thickness, self.excess, float(doubt))
