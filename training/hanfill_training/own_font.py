"""The designer's font as training data: some drawn glyphs to learn from, and others to judge by."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from hanfill.errors import InputError
from hanfill.filler import MIN_DRAWN
from hanfill.options import BUILT_IN, Options
from hanfill.outline import Array, Outline
from hanfill.style import Style, fit_style, shuffled, tidy
from hanfill_training import checkpoint, runs, shards
from hanfill_training.devices import best_device, from_leader

LEAST_TRIALS = 5  # fewer held-back glyphs prove nothing
_LEAST_HELD, _MOST_HELD = 10, 80


@dataclass(frozen=True)
class OwnFont:
    options: Options
    style: Style  # fitted without the held-back glyphs
    taught: dict[str, Outline]
    held_back: dict[str, Outline]
    twins: dict[str, list[str]]  # the characters that share each one's glyph, itself among them

    @staticmethod
    def divide(drawn: Mapping[str, Outline], options: Options) -> "OwnFont":
        """Holds back a tenth. `hanfill evaluate` hides from the same end of the same order, so it stays a fair test."""
        by_glyph = defaultdict(list)
        for char in shuffled(drawn):
            by_glyph[drawn[char].points.tobytes()].append(char)
        if len(by_glyph) < (least := MIN_DRAWN + _LEAST_HELD):
            raise InputError(f"the font has {len(by_glyph)} different drawn Han glyphs; training needs {least}")
        twins = {char: chars for chars in by_glyph.values() for char in chars}
        hidden = shuffled(drawn)[-min(max(len(drawn) // 10, _LEAST_HELD), _MOST_HELD) :]
        unseen = {twin for char in hidden for twin in twins[char]}
        taught = {char: drawn[char] for char in shuffled(drawn) if char not in unseen}
        style = fit_style(taught, options)
        usable = [char for char in hidden if style.skeleton.outline(char) and tidy(drawn[char])]
        if len(usable) < LEAST_TRIALS:
            raise InputError("the source font has too few of the drawn characters to train on")
        return OwnFont(options, style, taught, {char: drawn[char] for char in usable}, twins)

    @property
    def borrows_skeleton(self) -> bool:
        return BUILT_IN in (self.options.sources or [BUILT_IN])

    def ink(self, char: str) -> Outline:
        """In the unit square."""
        return tidy(self.taught.get(char) or self.held_back[char]).transformed(self.style.to_square)

    def identity(self) -> dict[str, Any]:
        """What a run must find unchanged to resume. Files may move, and anything but their Han glyphs may change."""
        glyphs = hashlib.sha256()
        for char, outline in (self.taught | self.held_back).items():
            glyphs.update(char.encode() + outline.points.tobytes())
        return {
            "drawn glyphs": glyphs.hexdigest(),
            "source": [str(path) if path == BUILT_IN else runs.digest(path) for path in self.options.sources],
            "region": self.style.skeleton.region,
        }


def kept_samples(work: Path, make: Callable[[], dict[str, Array]]) -> dict[str, Array]:
    """What the leader makes; or, once training has begun, what it made then."""
    path = work / "samples.npz"

    def stored() -> bytes:
        if not (path.exists() and (work / checkpoint.NAME).exists()):
            shards.write(path, make())
        return path.read_bytes()

    return shards.read(path, from_leader(stored))


def on_device(images: Array, flows: Array | None = None) -> dict[str, Tensor]:
    """One font's samples, as the transfer task takes them."""
    samples = {
        "images": torch.from_numpy(images),
        "flows": torch.zeros(len(images), 0) if flows is None else torch.from_numpy(flows),
        "fonts": torch.zeros(len(images), dtype=torch.long),
    }
    return {name: values.to(best_device()) for name, values in samples.items()}
