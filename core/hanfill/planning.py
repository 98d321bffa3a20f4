"""Which characters to draw next, so that the rest can be made from their parts.

A greedy choice. Each part of each missing character has three needs: a drawn component of its name, one of its
proportions too, and one in its very position. A candidate is worth what meeting such needs adds to those characters.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np
from scipy.spatial.distance import cdist

from hanfill.charsets import charset, commonness, is_han
from hanfill.coverage import PATHS, Coverage, Node, coverage, nodes
from hanfill.errors import InputError
from hanfill.options import REGIONS
from hanfill.outline import Array
from hanfill.skeleton.decomposition import split
from hanfill.skeleton.font import Skeleton, shipped_skeleton
from hanfill.skeleton.tables import CUTS
from hanfill.style import REGION_CHARSETS, shuffled

_NEED_WEIGHTS = np.array([0.7, 0.12, 0.18])  # name, proportions, position
_DONOR_QUALITY = np.array([1, 1, 1, 0.95, 0.95, 0.95, 0.95])  # for each of PATHS: deep parts are small
_TOUCHING = 0.85  # of a part's quality, if it has to be severed from its neighbour
_ASSEMBLED = 0.95  # of its halves' value, for a part that has to be put together
_PARTIAL = 0.5  # how far a character counts that has donors for only some of its ink
_LEAST_GAIN = 0.1  # so that common and simple characters lead once nothing is left to gain
_STROKE_STAGE, _STROKE_SAMPLE, _STROKE_WORTH = 50, 200, 4
_INSPECTED_STAGE, _SHORTLIST = 400, 4  # looking at the skeleton takes a millisecond a glyph
_MILESTONES = (20, 50, 100, 200, 300, 500, 1000, 2000, 3000, 5000, 10000)


@dataclass(frozen=True)
class Plan:
    chars: str  # best first
    region: str
    coverage: dict[int, Coverage]  # after so many of `chars`: none, some round numbers, and all


def plan(drawn: Collection[str], wanted: Iterable[str], count: int, region: str | None = None) -> Plan:
    """Exactly `count` of the Han in `wanted` that are not `drawn`. A longer plan starts with the shorter one."""
    drawn = set(filter(is_han, drawn))
    missing = sorted(set(filter(is_han, wanted)) - drawn)
    if count < 1:
        raise InputError(f"cannot plan {count} characters; ask for at least 1")
    if count > len(missing):
        raise InputError(f"cannot plan {count:,} characters: {len(missing):,} of the selection are still to be drawn")
    if region not in (None, *REGIONS):
        raise InputError(f"unknown region {region!r}; choose from {', '.join(REGIONS)}")
    region = region or _likely_region(drawn, set(missing))
    chars = "".join(islice(_best_first(drawn, missing, region), count))
    steps = [0, *(step for step in _MILESTONES if step < count), count]
    return Plan(chars, region, {step: coverage(drawn.union(chars[:step]), missing, region) for step in steps})


def _likely_region(drawn: set[str], missing: set[str]) -> str:
    def overlap(region: str) -> float:
        standard = set(charset(REGION_CHARSETS[region]))
        return sum(len(chars & standard) / min(len(chars), len(standard)) for chars in (drawn, missing) if chars)

    return max(REGIONS, key=overlap)


def _best_first(drawn: set[str], missing: list[str], region: str) -> Iterator[str]:
    skeleton = shipped_skeleton(region)
    needs = _Needs(missing, drawn, region)
    strokes = _StrokeKinds(skeleton, missing, drawn) if len(drawn) < _STROKE_STAGE else None
    appeal = np.array([(1 + 0.05 * commonness(char)) / max(_size(char, region), 6) ** 0.3 for char in missing])
    inspected: set[int] = set()
    done = 0
    while done < len(missing):
        needs.appraise()
        candidates = needs.open
        order = np.argsort(-(needs.gains(candidates) + _LEAST_GAIN) * appeal[candidates], kind="stable")
        batch = 1 + done // 25  # the later a pick, the less it changes what the others are worth
        early = strokes if len(drawn) + done < _STROKE_STAGE else None
        shortlist = candidates[order[: _SHORTLIST * (3 if early else 1) * batch]]
        if done < _INSPECTED_STAGE:
            for row in set(shortlist.tolist()) - inspected:
                needs.quality[row] *= _separability(skeleton, missing[row])
                inspected.add(row)
        for _ in range(min(batch, len(shortlist))):
            gains = needs.gains(shortlist) + _LEAST_GAIN
            if early:
                gains += [_STROKE_WORTH * len(candidates) * early.gain(missing[row]) for row in shortlist]
            best = shortlist[(gains * appeal[shortlist]).argmax()]
            shortlist = shortlist[shortlist != best]
            needs.draw(best)
            if early:
                early.draw(missing[best])
            done += 1
            yield missing[best]


@cache
def _size(name: str, region: str) -> int:
    """About the number of strokes."""
    if cuts := CUTS.get(name, region):
        return len(bytes.fromhex(cuts))
    halves = split(name, region)
    return _size(halves.first, region) + _size(halves.second, region) if halves else 3


def _separability(skeleton: Skeleton, char: str) -> list[float]:
    root = skeleton.glyph(char)
    parts = (root.descendant(path) if root else None for path in PATHS)
    return [0 if part is None else _TOUCHING if part.joined else 1 for part in parts]


class _Needs:
    """What the missing characters need and offer, and how well each need is met. Arrays are (character, node, need)."""

    def __init__(self, missing: list[str], drawn: set[str], region: str) -> None:
        numbers: dict[tuple[object, ...], int] = {}

        @cache
        def needs_of(node: Node | None) -> list[int]:
            if not node:
                return [0, 0, 0]  # a need that nothing meets
            keys = (node.name,), (node.name, node.narrowness), node
            return [numbers.setdefault(key, len(numbers) + 1) for key in keys]

        needs = np.array([[needs_of(node) for node in nodes(char, region)] for char in (*missing, *drawn)])
        quality = _DONOR_QUALITY * (needs[:, :, 0] > 0)
        self._needs, self.quality = needs[: len(missing)], quality[: len(missing)]
        self._met = np.zeros(len(numbers) + 1)
        np.maximum.at(self._met, needs[len(missing) :], quality[len(missing) :, :, None])
        sizes = np.array([[_size(n.name, region) if n else 1 for n in nodes(char, region)] for char in missing])
        self._shares = (sizes[:, 1::2] / (sizes[:, 1::2] + sizes[:, 2::2])).T  # of each first half in its parent
        self._is_open = np.ones(len(missing), bool)
        self._worth: Array = np.zeros_like(self._met)  # of meeting each need in full
        self._slopes = np.zeros_like(self.quality)  # what each node's being met adds to its own character
        self._lacking = np.ones(len(missing))

    @property
    def open(self) -> Array:
        """The rows of the characters that are not planned yet."""
        return np.flatnonzero(self._is_open)

    def draw(self, row: int) -> None:
        self._is_open[row] = False
        np.maximum.at(self._met, self._needs[row], self.quality[row, :, None])

    def appraise(self) -> None:
        """Work out anew what each need is worth."""
        met = list(self._met[self._needs].dot(_NEED_WEIGHTS).T)
        value = self._value(met)
        for node in range(len(PATHS)):
            with_it = self._value([*met[:node], np.ones_like(value), *met[node + 1 :]])
            self._slopes[:, node] = (with_it - value) / np.maximum(1 - met[node], 1e-6) * self._is_open
        self._lacking = 1 - value
        self._worth = np.bincount(self._needs.ravel(), (self._slopes[:, :, None] * _NEED_WEIGHTS).ravel())

    def gains(self, rows: Array) -> Array:
        """What drawing each would add, in whole characters: to the others, and by being drawn itself."""
        needs = self._needs[rows]
        better = np.maximum(self.quality[rows, :, None] - self._met[needs], 0)
        to_others = self._worth[needs] - self._slopes[rows, :, None] * _NEED_WEIGHTS
        return np.einsum("ijk,ijk->i", better, to_others) + self._lacking[rows]

    def _value(self, met: list[Array], node: int = 0) -> Array:
        """From 0 to 1, how well each character's `node` can be made: from one donor, or from its halves."""
        if node >= len(self._shares):
            return met[node]
        first, second, share = self._value(met, 2 * node + 1), self._value(met, 2 * node + 2), self._shares[node]
        halves = _PARTIAL * (share * first + (1 - share) * second) + (1 - _PARTIAL) * first * second
        return np.maximum(met[node], _ASSEMBLED * halves)


class _StrokeKinds:
    """How near the drawn strokes come to those that are needed. Parts without a donor are built from strokes."""

    def __init__(self, skeleton: Skeleton, missing: list[str], drawn: set[str]) -> None:
        self._skeleton = skeleton
        roots = map(skeleton.glyph, shuffled(missing)[:_STROKE_SAMPLE])
        self._needed = np.array([signature for root in roots if root for signature in root.glyph.signatures])
        self._likeness = cache(self._measure)
        self._met = np.zeros(len(self._needed))
        for char in drawn:
            self.draw(char)

    def _measure(self, char: str) -> Array:
        if not (root := self._skeleton.glyph(char)) or not len(self._needed):
            return np.zeros_like(self._met)
        return np.exp(-cdist(self._needed, root.glyph.signatures, "sqeuclidean").min(axis=1) / 0.35**2)

    def gain(self, char: str) -> float:
        return float(np.maximum(self._likeness(char) - self._met, 0).sum()) / max(len(self._met), 1)

    def draw(self, char: str) -> None:
        self._met = np.maximum(self._met, self._likeness(char))
