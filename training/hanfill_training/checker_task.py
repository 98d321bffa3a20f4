"""Training the checker: every common component by position, and faults against the skeleton."""

import copy
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from hanfill.checker.components import Label
from hanfill.checker.inputs import FAULTS, SIZE
from hanfill.model import Manifest
from hanfill.outline import Array
from hanfill_training.checker import CheckerNet
from hanfill_training.checker_references import References
from hanfill_training.checker_samples import SOUND
from hanfill_training.devices import mixed_precision, replicated
from hanfill_training.export import export, load_weights
from hanfill_training.loop import follow
from hanfill_training.near_misses import VERSIONS, WRONG
from hanfill_training.optimizers import optimizers
from hanfill_training.pictures import sheet

Samples = dict[str, Tensor]  # as checker_samples makes them
_SOUND_WEIGHT = 2.2  # only sound glyphs teach the components, or can be paired with a wrong skeleton
# The shares of sound glyphs that get a lookalike's skeleton, and each version of their own.
_SWAPPED, _VERSION_SHARES = 0.12, (0.25, 0.1, 0.1, 0.12)


def _keys(samples: Samples) -> Tensor:
    return samples["chars"] << 3 | samples["regions"]


class CheckerTask:
    def __init__(
        self, network: CheckerNet, labels: list[Label], samples: Samples, held_back: Samples, batch: int
    ) -> None:
        self._labels, self._samples, self._held_back, self._batch = labels, samples, held_back, batch
        self._device = samples["images"].device
        self._references = References(torch.cat([_keys(samples), _keys(held_back)]), labels, self._device)
        self._odds = torch.where(samples["faults"] == SOUND, _SOUND_WEIGHT, 1).cumsum(0)
        self.average = copy.deepcopy(network).eval()
        self.networks = nn.ModuleDict({"network": network, "average": self.average})
        self.networks.to(self._device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._network = replicated(network)
        self.optimizers = optimizers(network, 4e-3 * (batch / 512) ** 0.5, 0.05)

    def _pairs(self, samples: Samples, chosen: Tensor, lots: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Glyphs, the skeletons that they claim to be, and the faults. `lots`, from 0 to 1, choose the skeletons."""
        references, device = self._references, self._device
        faults, own = samples["faults"][chosen], references.rows(_keys(samples)[chosen])
        rank = (torch.rand(len(chosen), device=device) ** 3 * references.lookalikes.shape[1]).long()
        # A few strangers keep it from assuming a near miss.
        other = torch.where(torch.rand_like(lots) < 0.9, references.lookalikes[own, rank], own.roll(1))
        true = references.images[own]
        options = torch.cat([references.images[other, None], references.near_misses[own], true[:, None]], 1)
        option = torch.bucketize(lots, torch.tensor([_SWAPPED, *_VERSION_SHARES], device=device).cumsum(0))
        claimed = options[torch.arange(len(chosen), device=device), option]
        made = torch.tensor([WRONG, *VERSIONS, SOUND], device=device)[option]
        usable = ((faults == SOUND) | (made == SOUND)) & claimed.any((1, 2)).bool() & (claimed != true).any((1, 2))
        skeletons = torch.where(usable[:, None, None], claimed, true)
        faults = torch.where(usable & (made != SOUND), made, faults)
        return samples["images"][chosen, None] / 255, skeletons[:, None] / 255, faults

    def step(self, progress: float) -> dict[str, Tensor]:
        samples = self._samples
        chosen = torch.searchsorted(self._odds, self._odds[-1] * torch.rand(self._batch, device=self._device))
        glyphs, skeletons, faults = self._pairs(samples, chosen, torch.rand(self._batch, device=self._device))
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
        (0.3 * losses["components"] + losses["faults"] + 0.15 * losses["places"]).backward()
        nn.utils.clip_grad_norm_(self._network.parameters(), 2.0)
        for optimizer in self.optimizers.values():
            optimizer.step()
        follow(self.average, self._network, max(0.004, 0.2 * (1 - progress) ** 12))
        return losses

    @torch.no_grad()
    def review(self) -> tuple[dict[str, float], Array]:
        """The share of each fault that is caught at 2% false alarms, and the sound glyphs that look worst."""
        scores, kinds = [], []
        for chosen in torch.arange(len(self._held_back["images"]), device=self._device).split(self._batch):
            glyphs, skeletons, faults = self._pairs(self._held_back, chosen, chosen % 100 / 100)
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
        return caught, sheet(
            torch.cat(self._pairs(self._held_back, worst, torch.ones(len(worst), device=self._device))[:2], 1)
        )

    def export(self, folder: Path, training: dict[str, Any]) -> None:
        fields = {
            "width": self.average.width,
            "features": self.average.features,
            "training": training | {"batch": self._batch},
            "labels": [" ".join(label) for label in self._labels],
        }
        export(self.average, "checker", (2, SIZE, SIZE), fields, folder)


def load_checker(folder: Path) -> tuple[CheckerNet, list[Label]]:
    manifest = Manifest.read("checker", folder)
    labels = [(name, position) for name, position in map(str.split, manifest.get("labels", list))]
    features = manifest.get("features", int) if "features" in manifest.fields else None
    network = CheckerNet(len(labels), manifest.get("width", int), features)
    load_weights(network, manifest)
    return network, labels


def _distorted(glyphs: Tensor, maps: Tensor) -> tuple[Tensor, Tensor]:
    """As other hands might draw them: moved, stretched, bent, and lighter or heavier. The maps move along."""
    count, device = len(glyphs), glyphs.device
    strength = torch.rand(count, 1, 1, 1, device=device)
    affine = torch.eye(2, 3, device=device) + 0.06 * strength[..., 0] * torch.randn(count, 2, 3, device=device)
    spread = F.interpolate(torch.eye(5, device=device)[None, None], (SIZE, 5), mode="bicubic")
    bend = spread @ (0.045 * strength * torch.randn(count, 2, 5, 5, device=device)) @ spread.mT
    grid = F.affine_grid(affine, [count, 1, SIZE, SIZE], align_corners=False) + bend.permute(0, 2, 3, 1)
    both = F.grid_sample(torch.cat([glyphs, F.interpolate(maps, SIZE)], 1), grid, align_corners=False)
    glyphs = both[:, :1]
    bolder = F.pad(glyphs, (1, 1, 1, 1)).unfold(2, SIZE, 1).amax(2).unfold(2, SIZE, 1).amax(2)  # a quick max_pool2d
    amount = (torch.rand(count, 1, 1, 1, device=device) * 2 - 1.2).clamp(min=0) * (
        glyphs.mean((1, 2, 3), keepdim=True) < 0.27
    )
    glyphs = torch.lerp(glyphs, bolder, amount).clamp(0, 1) ** torch.exp(0.35 * torch.randn_like(strength))
    return glyphs, F.adaptive_avg_pool2d(both[:, 1:], maps.shape[-1])
