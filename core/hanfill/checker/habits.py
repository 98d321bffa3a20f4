"""A component that looks odd in most of its glyphs is the designer's style, and says little against any one of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from hanfill.checker.reading import Reading
from hanfill.skeleton.decomposition import descendants
from hanfill.style import shuffled

_LEAST_PEERS, _PEERS = 3, 7
_USUAL_SAMPLE = 31
_DEPTH = 2
_CHANCE = 1.2  # how far the median of a few sound glyphs strays
_GREATEST_EXCUSE = 3.5  # a plainly wrong component is wrong however often it was copied


class Habits:
    def __init__(self, drawn: Iterable[str], region: str, read: Callable[[str], Reading | None]) -> None:
        """`read` gives the plain reading of a drawn character."""
        self._drawn, self._region, self._read = drawn, region, read

    def excuse(self, reading: Reading) -> Reading:
        """Less suspicious by as much as other glyphs are that share the part where the suspicion is greatest."""
        part, spots, heat = reading.skeleton.glyph(reading.char), reading.spots, reading.heat
        inside, least = np.ones(len(heat), bool), reading.suspicion
        for _ in range(_DEPTH):
            if not (part and part.halves):
                break
            halves = part.halves[1:]
            nearest = np.argmin([cdist(spots, half.edge.points).min(axis=1) for half in halves], axis=0)
            side = nearest[heat.argmax()]
            part, inside = halves[side], inside & (nearest == side)
            least = min(least, float(np.logaddexp.reduce(heat - inside * self._oddness(part.name, reading.char))))
        return replace(reading, suspicion=least)

    def _oddness(self, component: str, besides: str) -> float:
        peers = self._suspicions([char for char in self._holders.get(component, [])[:_PEERS] if char != besides])
        if len(peers) < _LEAST_PEERS:
            return 0.0
        return float(np.clip(np.median(peers) - self._usual - _CHANCE, 0, _GREATEST_EXCUSE))

    def _suspicions(self, chars: list[str]) -> list[float]:
        return [reading.suspicion for char in chars if (reading := self._read(char))]

    @cached_property
    def _usual(self) -> float:
        return float(np.median(self._suspicions(shuffled(self._drawn)[:_USUAL_SAMPLE]) or [0]))

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        holders = defaultdict(list)
        for char in shuffled(self._drawn):
            for name in {name for name, path in descendants(char, self._region) if len(path) <= _DEPTH}:
                holders[name].append(char)
        return holders
