"""Running the checker's network on a glyph, and deciding how much suspicion this font may arouse."""

from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from hanfill.checker.components import Label
from hanfill.checker.habits import Habits
from hanfill.checker.inputs import FAULTS, SIZE, glyph_image, reference_image
from hanfill.checker.reading import Reading
from hanfill.model import Manifest, Network, locate
from hanfill.options import REGIONS
from hanfill.outline import Array, Outline
from hanfill.results import Finding
from hanfill.skeleton.font import Skeleton, shipped_skeleton
from hanfill.style import Style, shuffled

_LEAST_THRESHOLD, _GREATEST_THRESHOLD = 0.5, 5.0


class Inspector:
    def __init__(self, drawn: Mapping[str, Outline], style: Style, model: Path | None, sample: int = 300) -> None:
        """The threshold is set on `sample` of the drawn glyphs."""
        self._drawn, self._style = drawn, style
        self._sample = dict.fromkeys(shuffled(drawn)[:sample])
        self._read_drawn = cache(lambda char: self._read_plainly(char, drawn[char]))
        manifest = Manifest.read("checker", locate("checker", model))
        self._network = Network(manifest)
        names = [str(label).partition(" ") for label in manifest.get("labels", list)]
        self.labels: dict[Label, int] = {(name, position): n for n, (name, _, position) in enumerate(names)}
        shapes = [
            output.shape[:1]
            for output in self._network(np.zeros((self._network.channels, self._network.size, self._network.size)))
        ]
        if (self._network.channels, self._network.size, shapes) != (2, SIZE, [(len(self.labels),), (len(FAULTS),)]):
            raise manifest.damaged("its network is not a checker with these labels")
        self._habits = Habits(drawn, style.skeleton.region, self._read_drawn)

    def read(self, char: str, outline: Outline) -> Reading | None:
        """What the network makes of a glyph in font units; None if no skeleton has the character."""
        in_sample = char in self._sample and outline is self._drawn[char]
        reading = self._read_drawn(char) if in_sample else self._read_plainly(char, outline)
        return self._habits.excuse(reading) if reading and reading.suspicion > _LEAST_THRESHOLD else reading

    def _read_plainly(self, char: str, outline: Outline) -> Reading | None:
        """A glyph that does not pass as its font's regional form is tried as the other regions' forms."""
        image = glyph_image(outline.transformed(self._style.to_square))
        own = self._style.skeleton
        shipped = [shipped_skeleton(region) for region in dict.fromkeys((own.region, *REGIONS))]
        best, tried = None, {0}
        for skeleton in shipped if own in shipped else [*shipped, own]:
            if (form := skeleton.glyph_id(char)) not in tried:
                tried.add(form)
                reading = self._read_as(char, image, skeleton)
                best = best.unless_cleared_by(reading) if best else reading
                if best.suspicion < _LEAST_THRESHOLD:
                    break
        return best

    def _read_as(self, char: str, image: Array, skeleton: Skeleton) -> Reading:
        components, maps = self._network(np.stack([image, reference_image(skeleton, char)]))
        return Reading.of(char, skeleton, self.labels, components, maps)

    @cached_property
    def threshold(self) -> float:
        """Handwriting and display faces stray further from the skeleton, so each font's own glyphs set the bar.

        It lies just above nearly all of them. Only the sounder half can lift it far, so errors do not excuse errors.
        """
        readings = (self.read(char, self._drawn[char]) for char in self._sample)
        usual, high = np.quantile([reading.suspicion for reading in readings if reading] or [0], [0.4, 0.97])
        return float(np.clip(min(high + 0.4, max(usual + 5, 3)), _LEAST_THRESHOLD, _GREATEST_THRESHOLD))

    def findings(self, reading: Reading, strictness: float = 0) -> tuple[Finding, ...]:
        """`strictness` lowers the font's threshold, though never under the least."""
        if reading.suspicion < _LEAST_THRESHOLD or reading.suspicion < self.threshold - strictness:
            return ()
        return (reading.finding(self._style.to_square.inverse()),)
