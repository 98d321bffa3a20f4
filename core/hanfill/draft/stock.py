"""All the drawn glyphs, searchable by component and by stroke. Each is taken apart when it is first needed."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from hanfill.draft.donor import Cutting, Donor, Study
from hanfill.draft.reshaping import box_scale
from hanfill.draft.weight import STEADY_HAND
from hanfill.outline import Array, Outline
from hanfill.skeleton.decomposition import descendants
from hanfill.skeleton.glyph import Part
from hanfill.style import Style, shuffled, tidy

Reluctance = Callable[[str, Part], float]  # added to the cost of a donor's part; infinity rules it out

_SAME_FORM = {"⺝": "月", "⺼": "月", "𤣩": "王", "⺌": "小"}
_PER_POSITION = 64
_STROKE_DONORS, _STROKES_COMPARED = 500, 20
_ENOUGH, _TRIED = 3, 6
_DOUBT_WEIGHT, _ODDNESS_WEIGHT = 0.6, 2.0
_OTHER_SHAPE = 0.8  # parts further apart than this are different forms, whatever their names
_OTHER_STROKE, _OTHER_SIZE = 0.7, 0.375  # the same for strokes, in shape and in signature


def without(hidden: str) -> Reluctance:
    return lambda donor, _: np.inf if donor == hidden else 0.0


def form(name: str) -> str:
    """One name for components that are written alike."""
    return _SAME_FORM.get(name, name)


def same_shape(part: Part, other: Part) -> bool:
    return bool(np.linalg.norm(part.edge.shape - other.edge.shape) <= _OTHER_SHAPE)


class Offer(NamedTuple):
    cost: float
    cutting: Cutting


class _Shelf(NamedTuple):
    chars: list[str]
    parts: list[Part]
    shapes: Array
    boxes: Array


class Stock:
    def __init__(self, drawn: Mapping[str, Outline], style: Style) -> None:
        self._drawn, self._style = drawn, style
        self._chars = [char for char in shuffled(drawn) if style.skeleton.glyph_id(char)]
        self._places: dict[str, dict[tuple[int, ...], list[str]]] = defaultdict(lambda: defaultdict(list))
        for char in self._chars:
            for name, path in descendants(char, style.skeleton.region):
                self._places[form(name)][path].append(char)
        self.studies: dict[str, Study] = {}  # other processes may add to it
        self._root = cache(style.skeleton.glyph)
        self.donor = cache(self._make_donor)
        self._shelf = cache(self._make_shelf)
        self._layouts = cache(self._make_layouts)

    def _make_donor(self, char: str) -> Donor | None:
        ink, known = self.studies.get(char) or (tidy(self._drawn[char]).transformed(self._style.to_square), None)
        if not ((root := self._root(char)) and ink and np.abs(ink.points - 0.5).max() < 1.5):
            return None
        donor = Donor(char, ink, root, self._style, known)
        self.studies[char] = Study(ink, donor.registration)
        return donor

    def sample(self, count: int) -> list[Donor]:
        return [donor for char in self._chars[:count] if (donor := self.donor(char))]

    @cached_property
    def usual_doubt(self) -> float:
        """Handwriting fits no skeleton well, so a donor's doubt counts against what is usual in its font."""
        halves = ((donor, donor.root.descendant((side,)) or donor.root) for donor in self.sample(24) for side in (0, 1))
        doubts = [cutting.doubt for donor, half in halves if (cutting := donor.cutting(half))]
        return float(np.quantile(doubts or [0], 0.3))

    @cached_property
    def _steady(self) -> bool:
        """Whether all glyphs have much the same weight, as in print."""
        return bool(np.log([donor.excess for donor in self.sample(32)] or [1]).std() <= STEADY_HAND)

    def _make_shelf(self, name: str) -> _Shelf | None:
        found = []
        for path, chars in self._places.get(name, {}).items():
            for char in chars[: _PER_POSITION if len(path) < 3 else _PER_POSITION // 4]:
                if (root := self._root(char)) and (part := root.descendant(path)):
                    found.append((char, part))
        if not found:
            return None
        parts = [part for _, part in found]
        shapes, boxes = np.array([part.edge.shape for part in parts]), np.array([part.bounds for part in parts])
        return _Shelf([char for char, _ in found], parts, shapes, boxes)

    def parts_like(self, part: Part, reluctance: Reluctance) -> list[Offer]:
        """Drawn parts of the same name and form, cheapest first."""
        if not (shelf := self._shelf(form(part.name))):
            return []
        unlike = np.linalg.norm(shelf.shapes - part.edge.shape, axis=1)
        stretch = np.abs(np.log(box_scale(shelf.boxes, part.bounds)))
        travel = np.linalg.norm(shelf.boxes.mean(axis=1) - part.bounds.mean(axis=0), axis=1)
        costs = (
            2 * unlike
            + 1.5 * np.maximum(unlike - 0.4, 0)
            + (0.4 * stretch + 0.7 * stretch**2).sum(axis=1)
            + 0.3 * travel
        )
        costs[unlike > _OTHER_SHAPE] = np.inf
        return self._offers(
            ((costs[n], shelf.chars[n], shelf.parts[n]) for n in costs.argsort(kind="stable")), reluctance
        )

    @cached_property
    def _strokes(self) -> tuple[list[tuple[str, Part]], Array]:
        roots = [(char, root) for char in self._chars[:_STROKE_DONORS] if (root := self._root(char))]
        strokes = [(char, root.stroke(number)) for char, root in roots for number in range(root.glyph.count)]
        return strokes, np.concatenate([root.glyph.signatures for _, root in roots])

    def strokes_like(self, stroke: Part, reluctance: Reluctance) -> list[Offer]:
        """Drawn strokes of the same kind and size, cheapest first."""
        strokes, signatures = self._strokes
        differences = signatures - stroke.glyph.signatures[stroke.strokes]
        apart = np.sqrt(np.einsum("ij,ij->i", differences, differences))
        near = np.flatnonzero(apart < _OTHER_SIZE)
        if len(near) > _STROKES_COMPARED:
            near = np.sort(near[apart[near].argpartition(_STROKES_COMPARED)[:_STROKES_COMPARED]])
        candidates = []
        # The signatures are quick, but they cannot tell 凵 from 冂.
        for n in near:
            if (unlike := np.linalg.norm(strokes[n][1].whole_shape - stroke.whole_shape)) < _OTHER_STROKE:
                candidates.append((4 * apart[n] + 3 * unlike, *strokes[n]))
        return self._offers(iter(sorted(candidates, key=lambda candidate: candidate[0])), reluctance)

    def _offers(self, candidates: Iterator[tuple[float, str, Part]], reluctance: Reluctance) -> list[Offer]:
        offers: list[Offer] = []
        for cost, char, part in candidates:
            if cost == np.inf or len(offers) == _TRIED:
                break
            # It takes more donors to tell a component's usual weight where each glyph has its own.
            if len(offers) >= _ENOUGH and self._steady and cost - 0.1 > min(offer.cost for offer in offers):
                break
            extra = reluctance(char, part)
            if extra < np.inf and (donor := self.donor(char)) and (cutting := donor.cutting(part)):
                offers.append(Offer(float(cost) + extra + _DOUBT_WEIGHT * (cutting.doubt - self.usual_doubt), cutting))
        if len(offers) > 2:  # the one most like the others is least likely to be miscut, or bent to its old neighbour
            shapes = np.array([offer.cutting.edge.shape for offer in offers])
            oddness = np.linalg.norm(shapes - shapes.mean(axis=0), axis=1)
            extras = (_ODDNESS_WEIGHT * (oddness - oddness.mean())).tolist()
            offers = [Offer(offer.cost + extra, offer.cutting) for offer, extra in zip(offers, extras)]
        return sorted(offers, key=lambda offer: offer.cost)

    def _make_layouts(self, operator: str) -> tuple[list[str], Array]:
        roots = ((char, self._root(char)) for char in self._chars[:240])
        found = [(char, root.halves) for char, root in roots if root and root.halves and root.halves[0] == operator]
        return [char for char, _ in found], np.array([[halves[1].bounds, halves[2].bounds] for _, halves in found])

    def layout(self, root: Part, reluctance: Reluctance) -> Array | None:
        """The boxes in which the designer would put a character's two halves, going by glyphs divided alike."""
        if not root.halves:
            return None
        operator, first, second = root.halves
        chars, boxes = self._layouts(operator)
        own = np.array([first.bounds, second.bounds])
        shifts = [np.zeros_like(own)]
        for n in ((boxes - own) ** 2).sum(axis=(1, 2, 3)).argsort(kind="stable")[:8] if chars else ():
            donor = self.donor(chars[n])
            if donor and reluctance(donor.char, donor.root) < np.inf:
                shifts.append(donor.fitted_halves - boxes[n])
        return own + np.mean(shifts, axis=0)
