"""Training the checker: every common component by position, and faults against the skeleton."""

import copy
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from hanfill.charsets import charset
from hanfill.checker import components
from hanfill.checker.components import ANYWHERE, Label
from hanfill.checker.inputs import FAULTS, SIZE, reference_image
from hanfill.options import REGIONS
from hanfill.outline import Array
from hanfill.skeleton.font import shipped_skeleton
from hanfill.style import REGION_CHARSETS
from hanfill_training.checker import CheckerNet
from hanfill_training.checker_samples import SOUND
from hanfill_training.devices import mixed_precision, replicated
from hanfill_training.export import export
from hanfill_training.loop import follow
from hanfill_training.pictures import sheet

Samples = dict[str, Tensor]  # as checker_samples makes them
_WRONG = FAULTS.index("wrong-component")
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


def _keys(samples: Samples) -> Tensor:
    return samples["chars"] << 3 | samples["regions"]


class CheckerTask:
    def __init__(
        self, network: CheckerNet, labels: list[Label], samples: Samples, held_back: Samples, batch: int
    ) -> None:
        self._labels, self._samples, self._held_back, self._batch = labels, samples, held_back, batch
        self._device = samples["images"].device
        self._references = References(torch.cat([_keys(samples), _keys(held_back)]), labels, self._device)
        self.average = copy.deepcopy(network).eval()
        self.networks = nn.ModuleDict({"network": network, "average": self.average})
        self.networks.to(self._device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._network = replicated(network)
        rate = 3e-3 * (batch / 512) ** 0.5
        self.optimizers: dict[str, torch.optim.Optimizer] = {
            "network": torch.optim.AdamW(network.parameters(), rate, (0.9, 0.99), weight_decay=0.05)
        }

    def _pairs(self, samples: Samples, chosen: Tensor, swapped: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Glyphs, the skeletons that they claim to be, and the faults. A swapped glyph claims to be a lookalike."""
        faults, own = samples["faults"][chosen], self._references.rows(_keys(samples)[chosen])
        lookalikes = self._references.lookalikes
        rank = (torch.rand(len(chosen), device=self._device) ** 3 * lookalikes.shape[1]).long()
        # A few strangers keep it from assuming a near miss.
        other = torch.where(torch.rand_like(rank, dtype=torch.float) < 0.9, lookalikes[own, rank], own.roll(1))
        swapped = (
            swapped & (faults == SOUND) & (self._references.images[other] != self._references.images[own]).any((1, 2))
        )
        skeletons = self._references.images[torch.where(swapped, other, own)]
        return samples["images"][chosen, None] / 255, skeletons[:, None] / 255, torch.where(swapped, _WRONG, faults)

    def step(self, progress: float) -> dict[str, Tensor]:
        samples = self._samples
        chosen = torch.randint(len(samples["images"]), (self._batch,), device=self._device)
        glyphs, skeletons, faults = self._pairs(samples, chosen, torch.rand(self._batch, device=self._device) < 0.33)
        glyphs, places = _distorted(glyphs, samples["maps"][chosen, None] / 255)
        with mixed_precision(self._device):
            logits, maps = self._network(torch.cat([glyphs, skeletons], 1))

        wanted = self._references.labels(self._references.rows(_keys(samples)[chosen]))
        unharmed = (samples["faults"][chosen] == SOUND)[:, None]
        by_kind = F.pad(maps.flatten(2).logsumexp(2), (1, 0))  # being sound has the logit zero
        heat = places.flatten(1) / (places.sum((1, 2, 3))[:, None] + 1e-6)
        losses = {
            "components": (F.binary_cross_entropy_with_logits(logits, wanted, reduction="none") * unharmed)
            .sum(1)
            .mean(),
            "faults": F.cross_entropy(by_kind, faults + 1, label_smoothing=0.005),
            "places": -(heat * maps.logsumexp(1).flatten(1).log_softmax(1)).sum(1).mean(),
        }
        self.networks.zero_grad()
        (0.15 * losses["components"] + losses["faults"] + 0.15 * losses["places"]).backward()
        nn.utils.clip_grad_norm_(self._network.parameters(), 2.0)
        self.optimizers["network"].step()
        follow(self.average, self._network, max(0.004, 0.2 * (1 - progress) ** 12))
        return losses

    @torch.no_grad()
    def review(self) -> tuple[dict[str, float], Array]:
        """The share of each fault that is caught at 2% false alarms, and the sound glyphs that look worst."""
        scores, kinds = [], []
        for chosen in torch.arange(len(self._held_back["images"]), device=self._device).split(self._batch):
            glyphs, skeletons, faults = self._pairs(self._held_back, chosen, chosen % 3 == 0)
            scores.append(self.average(torch.cat([glyphs, skeletons], 1))[1].flatten(1).logsumexp(1))
            kinds.append(faults)
        score, kind = torch.cat(scores), torch.cat(kinds)
        threshold = score[kind == SOUND].quantile(0.98)
        caught = {
            name: (score[kind == n] > threshold).float().mean().item()
            for n, name in enumerate(FAULTS)
            if (kind == n).any()
        }
        worst = torch.where(kind == SOUND, score, -torch.inf).topk(min(16, len(score))).indices
        return caught, sheet(torch.cat(self._pairs(self._held_back, worst, worst < 0)[:2], 1))

    def export(self, folder: Path, training: dict[str, Any]) -> None:
        fields = {
            "width": self.average.width,
            "training": training | {"batch": self._batch},
            "labels": [" ".join(label) for label in self._labels],
        }
        export(self.average, "checker", (2, SIZE, SIZE), fields, folder)


def _distorted(glyphs: Tensor, maps: Tensor) -> tuple[Tensor, Tensor]:
    """As other hands might draw them: moved, stretched, bent, and lighter or heavier. The maps move along."""
    count, device = len(glyphs), glyphs.device
    strength = torch.rand(count, 1, 1, 1, device=device)
    affine = torch.eye(2, 3, device=device) + 0.06 * strength[..., 0] * torch.randn(count, 2, 3, device=device)
    bend = F.interpolate(0.045 * strength * torch.randn(count, 2, 5, 5, device=device), SIZE, mode="bicubic")
    grid = F.affine_grid(affine, [count, 1, SIZE, SIZE], align_corners=False) + bend.permute(0, 2, 3, 1)
    both = F.grid_sample(torch.cat([glyphs, F.interpolate(maps, SIZE)], 1), grid, align_corners=False)
    glyphs = both[:, :1]
    bolder = F.max_pool2d(glyphs, 3, 1, 1)
    amount = (torch.rand(count, 1, 1, 1, device=device) * 2 - 1.2).clamp(min=0) * (
        glyphs.mean((1, 2, 3), keepdim=True) < 0.27
    )
    glyphs = torch.lerp(glyphs, bolder, amount).clamp(0, 1) ** torch.exp(0.35 * torch.randn_like(strength))
    return glyphs, F.adaptive_avg_pool2d(both[:, 1:], maps.shape[-1])
