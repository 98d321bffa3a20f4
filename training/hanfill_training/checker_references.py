"""What the checker's samples are compared with: each character's labels and skeleton, and wrong skeletons."""

from collections import Counter
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from hanfill.charsets import charset
from hanfill.checker import components
from hanfill.checker.components import ANYWHERE, Label
from hanfill.checker.inputs import SIZE, reference_image
from hanfill.options import REGIONS
from hanfill.skeleton.font import shipped_skeleton
from hanfill.style import REGION_CHARSETS
from hanfill_training.near_misses import VERSIONS, near_misses

_LOOKALIKES = 24
_LEAST_USES = 12  # over the four character sets
_MAX_LABELS = 64  # of one character


def vocabulary() -> list[Label]:
    """The common components: each as held anywhere, and by position where it often makes up a whole half."""
    anywhere: Counter[str] = Counter()
    as_half: Counter[Label] = Counter()
    for region in ("SC", "TC", "JP", "KR"):
        for char in charset(REGION_CHARSETS[region]):
            anywhere.update(components.components(char, region))
            as_half.update(half for half in components.halves(char, region) if len(half[0]) == 1)
    common = [(name, ANYWHERE) for name, uses in anywhere.items() if uses >= 2 * _LEAST_USES]
    return sorted(common + [label for label, uses in as_half.items() if uses >= _LEAST_USES])


class References:
    """The skeleton of each character that the samples use, its labels, and the characters most easily taken for it."""

    def __init__(self, keys: Tensor, labels: list[Label], device: torch.device) -> None:
        self._keys = keys.unique()
        named = [(chr(key >> 3), REGIONS[key & 7]) for key in self._keys.tolist()]
        images = np.array([reference_image(shipped_skeleton(region), char) for char, region in named])
        self.images = torch.from_numpy(images).to(device)
        self.near_misses = torch.zeros(len(named), len(VERSIONS), SIZE, SIZE, dtype=torch.uint8, device=device)
        for region in {region for _, region in named}:
            rows = [row for row, (_, its_region) in enumerate(named) if its_region == region]
            made = near_misses(shipped_skeleton(region), [named[row][0] for row in rows])
            self.near_misses[rows] = torch.from_numpy(made).to(device)
        numbers = {label: number for number, label in enumerate(labels)}
        self._label_count = len(labels)
        held = np.full((len(named), _MAX_LABELS), len(labels))
        for row, (char, region) in zip(held, named):
            own = sorted(numbers[label] for label in components.labels(char, region) if label in numbers)[:_MAX_LABELS]
            row[: len(own)] = own
        self._labels = torch.from_numpy(held).to(device)
        self.lookalikes = self._find_lookalikes(named)

    def rows(self, keys: Tensor) -> Tensor:
        return torch.searchsorted(self._keys, keys)

    def labels(self, rows: Tensor) -> Tensor:
        return torch.zeros(len(rows), self._label_count + 1, device=rows.device).scatter_(1, self._labels[rows], 1)[
            :, :-1
        ]

    def _find_lookalikes(self, named: list[tuple[str, str]]) -> Tensor:
        """Nearest first, by blurred skeleton; characters that share a half count as nearer."""
        blurred = F.avg_pool2d(self.images[:, None] / 255, 8, 4).flatten(1)
        blurred = F.normalize(blurred - blurred.mean(0), dim=1)
        numbers: dict[Any, int] = {}
        halves = [
            [numbers.setdefault(half, len(numbers)) for half in components.halves(*key) or [key] * 2] for key in named
        ]
        halves_of = torch.tensor(halves, device=blurred.device)
        regions, found = self._keys & 7, []
        for rows in torch.arange(len(named), device=blurred.device).split(1024):
            likeness = blurred[rows] @ blurred.T
            same = (likeness > 0.995) | (self._keys[rows, None] >> 3 == self._keys >> 3)
            likeness += (
                0.15 * (halves_of[rows, None] == halves_of).any(2)
                - 9.0 * same
                - (regions[rows, None] != regions).float()
            )
            found.append(likeness.topk(min(_LOOKALIKES, len(named) - 1)).indices)
        return torch.cat(found)
