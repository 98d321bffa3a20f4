"""What the network saw in one glyph, put into words."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from fontTools.misc.arrayTools import calcBounds
from fontTools.misc.transform import Transform

from hanfill.checker import components
from hanfill.checker.components import ANYWHERE, Label
from hanfill.checker.inputs import FAULTS
from hanfill.outline import Array
from hanfill.results import Finding
from hanfill.skeleton.decomposition import label
from hanfill.skeleton.font import Skeleton
from hanfill.skeleton.glyph import Part

_WHERE = {"left": "on the left", "right": "on the right", "top": "at the top", "bottom": "at the bottom"}
_AREAS = (
    ("at the lower left", "at the bottom", "at the lower right"),
    ("on the left", "in the middle", "on the right"),
    ("at the upper left", "at the top", "at the upper right"),
)
_TROUBLES = {
    "wrong-component": "the strokes do not match",
    "lost-stroke": "a stroke seems to be missing",
    "extra-stroke": "there seems to be an extra stroke",
    "filled-counter": "a counter seems to be filled in",
}
_OTHER_REGION_COST = 1.0  # with five forms to try, one would too often fit by chance
_DOUBTED, _SEEN = -1.0, 0.0  # component logits


@dataclass(frozen=True, eq=False)
class Reading:
    char: str
    skeleton: Skeleton
    labels: Mapping[Label, int]
    logits: Array  # one for each label
    maps: Array  # (faults, rows, columns)
    suspicion: float  # the log odds of a fault

    @staticmethod
    def of(char: str, skeleton: Skeleton, labels: Mapping[Label, int], logits: Array, maps: Array) -> Reading:
        return Reading(char, skeleton, labels, logits, maps, float(np.logaddexp.reduce(maps, axis=None)))

    @property
    def heat(self) -> Array:
        """The log odds of any fault, for each cell of the maps."""
        return np.logaddexp.reduce(self.maps, axis=0).ravel()

    @property
    def spots(self) -> Array:
        """Where each cell lies in the unit square."""
        steps = (np.arange(self.maps.shape[-1]) + 0.5) / self.maps.shape[-1]
        return np.stack(np.meshgrid(steps, steps[::-1]), axis=2).reshape(-1, 2)

    def unless_cleared_by(self, other: Reading) -> Reading:
        """This reading, but only as suspicious as that of another region's form allows."""
        return replace(self, suspicion=min(self.suspicion, other.suspicion + _OTHER_REGION_COST))

    def finding(self, to_font: Transform) -> Finding:
        code = FAULTS[np.logaddexp.reduce(self.maps.reshape(len(FAULTS), -1), axis=1).argmax()]
        root = self.skeleton.glyph(self.char)
        if root and code == "wrong-component" and (swap := self._swapped_half(root)):
            message, box = swap
        else:
            spot = self.spots[self.heat.argmax()]
            message, box = f"{_TROUBLES[code]} {self._place(root, spot)}", spot + np.array([[-0.15], [0.15]])
        corners = [(x, y) for x in box[:, 0].tolist() for y in box[:, 1].tolist()]
        severity = round(max(self.suspicion, 0) / (max(self.suspicion, 0) + 3), 4)
        return Finding(code, message, severity, calcBounds(to_font.transformPoints(corners)))

    def _logit(self, name: str, position: str) -> float:
        number = self.labels.get((name, position), self.labels.get((name, ANYWHERE)))
        return np.inf if number is None else float(self.logits[number])

    def _swapped_half(self, root: Part) -> tuple[str, Array] | None:
        """The expected component that the network doubts most, and what it sees in that place instead."""
        region = self.skeleton.region
        halves = components.halves(self.char, region)
        expected = [
            (self._logit(name, position), name, position, side)
            for side, (half, position) in enumerate(halves)
            for name in components.components(half, region)
        ]
        doubted = [entry for entry in expected if entry[0] < _DOUBTED]
        if not doubted:
            return None

        def extent(name: str) -> int:
            return len(components.components(name, region))

        _, name, position, side = max(doubted, key=lambda entry: (extent(entry[1]), -entry[0]))
        held = components.components(halves[side][0], region)
        rivals = [
            (extent(rival), self.logits[number], rival)
            for (rival, place), number in self.labels.items()
            if place == position and self.logits[number] > _SEEN and rival not in held
        ]
        instead = f"looks like {label(max(rivals)[2])}" if rivals else "but it is not recognisable"
        box = (root.descendant((side,)) or root).bounds
        return f"expected {label(name)} {_WHERE.get(position, position)}, {instead}", box

    def _place(self, root: Part | None, spot: Array) -> str:
        column, row = (spot * 3).astype(int).clip(0, 2)
        area = _AREAS[row][column]
        if not root or not root.halves:
            return area
        half = min(root.halves[1:], key=lambda part: np.linalg.norm(part.edge.points - spot, axis=1).min())
        return f"in {half.name}, {area}" if half.name == label(half.name)[0] else area
