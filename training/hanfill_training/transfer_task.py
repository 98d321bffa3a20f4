"""Training the transfer network and its discriminator jointly."""

import copy
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from hanfill.model import Manifest
from hanfill.outline import Array
from hanfill_training.devices import mixed_precision, replicated
from hanfill_training.export import export, load_weights
from hanfill_training.loop import follow
from hanfill_training.optimizers import optimizers
from hanfill_training.pictures import sheet
from hanfill_training.transfer import Discriminator, TransferNet
from hanfill_training.transfer_config import TransferConfig

Samples = dict[str, Tensor]  # "images" and "flows", as transfer_samples makes them, and "fonts"
_LAYOUT_WEIGHT, _PROPORTIONS_WEIGHT = 8.0, 30.0
_TURNED = 0.2  # the share of batches
_CRITIC_JOINS = 0.8  # of the way through: before that it would only cost time


@dataclass(frozen=True)
class TransferSettings:
    batch: int = 16
    rate: float = 1e-3
    positive_weight: float = 1.0  # the paper's lambda
    adversarial: float = 0.25  # the discriminator's pull on the pixels, as a share of the cross entropy's
    averaging: float = 0.004  # how fast the exported weights follow the trained ones; a short run needs more
    fine_tuning: bool = False  # keep the batch statistics, and mirror nothing
    muon: bool = False  # in place of AdamW, for the inner layers
    as_in_paper: bool = False  # the plain joint loss, in which `adversarial` weighs the losses; no noise or shifts


class TransferTask:
    def __init__(self, network: TransferNet, samples: Samples, held_back: Samples, settings: TransferSettings) -> None:
        self._samples, self._held_back, self._settings = samples, held_back, settings
        self._device, self._config = samples["images"].device, network.config
        self.average = copy.deepcopy(network.train(not settings.fine_tuning)).eval()
        critic = Discriminator(network.config, 0 if settings.as_in_paper else int(samples["fonts"].max()) + 1)
        self.networks = nn.ModuleDict({"network": network, "average": self.average, "critic": critic})
        self.networks.to(self._device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._network, self._critic = replicated(network), replicated(critic)
        self.optimizers: dict[str, torch.optim.Optimizer] = (
            optimizers(network, settings.rate, 0.1)
            if settings.muon
            else {"network": torch.optim.AdamW(network.parameters(), settings.rate, (0.8, 0.99), weight_decay=0.1)}
        )
        self.optimizers["critic"] = torch.optim.Adam(self._critic.parameters(), settings.rate / 4, (0.5, 0.99))

    def step(self, progress: float) -> dict[str, Tensor]:
        chosen = torch.randint(len(self._samples["images"]), (self._settings.batch,), device=self._device)
        images, flows = self._samples["images"][chosen], self._samples["flows"][chosen].float()
        if self._config.drafted and not self._settings.fine_tuning:
            images, flows = _turned(images, flows)
        if not self._settings.as_in_paper:
            images = images.roll(torch.randint(-1, 2, (2,)).tolist(), (2, 3))
        images = images / 255
        self.networks.zero_grad()
        with mixed_precision(self._device):
            logits, *flow = self._network(images[:, :-2])
        pixels = logits.detach().requires_grad_()
        losses = {"pixels": self._cross_entropy(pixels, images[:, -2:-1])}
        (pull,) = torch.autograd.grad(losses["pixels"], pixels)
        if self._settings.adversarial and (progress > _CRITIC_JOINS or not self._config.drafted):
            losses["critic"], losses["fooling"], push = self._criticise(
                pixels, images[:, -1:], self._samples["fonts"][chosen]
            )
            # Weighed by the gradients' sizes, one setting suits every font and every stage of training.
            scale = 1.0 if self._settings.as_in_paper else pull.norm() / (push.norm() + 1e-12)
            pull = pull + push * (self._settings.adversarial * scale)
        total = (logits * pull).sum()
        if flow:
            losses["layout"], losses["proportions"] = _layout_errors(flow[0], flows, images)
            total = total + _LAYOUT_WEIGHT * losses["layout"] + _PROPORTIONS_WEIGHT * losses["proportions"]
        total.backward()
        nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
        for optimizer in self.optimizers.values():
            optimizer.step()
        follow(self.average, self._network, max(self._settings.averaging, 0.2 * (1 - progress) ** 12))
        return losses

    def _cross_entropy(self, logits: Tensor, target: Tensor) -> Tensor:
        weight = torch.full((), self._settings.positive_weight, device=self._device)
        return F.binary_cross_entropy_with_logits(logits, target, pos_weight=weight)

    def _criticise(self, logits: Tensor, real: Tensor, fonts: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The discriminator's loss, whose gradients it keeps; the generator's loss; and that one's gradient."""
        both, plain = torch.cat([real, logits.sigmoid()]), self._settings.as_in_paper
        if not plain:  # a little noise, or the faint grey that a sigmoid leaves on white would give every fake away
            both = both + 0.06 * torch.randn_like(both)
        with mixed_precision(self._device):
            on_real, on_fake = self._critic(both, fonts.repeat(2)).chunk(2)
        critic_loss = F.softplus(-on_real).mean() + F.softplus(on_fake).mean()
        fooling = F.logsigmoid(-on_fake).mean() if plain else F.softplus(-on_fake).mean()  # log(1 - D), or -log D
        (push,) = torch.autograd.grad(fooling, logits, retain_graph=True)
        critic_loss.backward(inputs=list(self._critic.parameters()))
        return critic_loss, fooling, push

    @torch.no_grad()
    def review(self) -> tuple[dict[str, float], Array]:
        rows, batch = [], max(self._settings.batch, 16)
        for stored, flows in zip(self._held_back["images"].split(batch), self._held_back["flows"].split(batch)):
            images = stored / 255
            logits, *flow = self.average(images[:, :-2])
            row = {"held_pixels": F.mse_loss(logits.sigmoid(), images[:, -2:-1])}
            if flow:  # below 1, it does better than leaving the draft as it is
                as_drafted = F.mse_loss(_draft(images), images[:, -2:-1]).clamp(min=1e-9)
                moved, unmoved = (_layout_errors(some, flows, images) for some in (flow[0], 0 * flow[0]))
                row |= {
                    "held_pixels_to_draft": row["held_pixels"] / as_drafted,
                    "held_layout_to_draft": moved[0] / unmoved[0],
                    "held_proportions_to_draft": moved[1] / unmoved[1],
                }
            rows.append(row)
        shown = self._held_back["images"][:: max(len(self._held_back["images"]) // 10, 1)][:10] / 255
        made = self.average(shown[:, :-2])[0].sigmoid()
        picture = sheet(torch.cat([_draft(shown) if self._config.drafted else shown[:, :1], made, shown[:, -1:]], 1))
        return {name: torch.stack([row[name] for row in rows]).mean().item() for name in rows[0]}, picture

    def export(self, folder: Path, third_party: bool, training: dict[str, Any]) -> None:
        config = self._config
        fields = {
            "inputs": config.inputs,
            "third_party": third_party,
            "config": asdict(config),
            "training": training | asdict(self._settings),
        }
        shape = len(config.inputs), config.size, config.size
        export(self.average, "generator", shape, fields, folder, TransferNet.for_onnx)


def load_generator(folder: Path) -> TransferNet:
    manifest = Manifest.read("generator", folder)
    fields: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value for key, value in manifest.get("config", dict).items()
    }
    try:
        network = TransferNet(TransferConfig(**fields))
    except (TypeError, ValueError, IndexError, RuntimeError) as error:
        raise manifest.damaged(f"its config describes no network ({error})") from error
    load_weights(network, manifest)
    return network


def _draft(images: Tensor) -> Tensor:
    return images[:, -4:-2].sum(1, keepdim=True).clamp(max=1)


def _layout_errors(flow: Tensor, wanted: Tensor, images: Tensor) -> tuple[Tensor, Tensor]:
    """How far the draft's ink ends up from the designer's, and how far off the distances within it are.

    Both are means, as shares of the square. The second counts a bent or stretched stroke, and not a shifted one.
    """
    error = flow - F.interpolate(wanted.float(), flow.shape[-2:], mode="bilinear")
    ink = F.adaptive_avg_pool2d(_draft(images), flow.shape[-1]).sqrt()

    def mean(vectors: Tensor, weights: Tensor) -> Tensor:
        return ((vectors.square().sum(1, keepdim=True) + 1e-6).sqrt() * weights).sum() / (weights.sum() + 1e-6)

    within = [
        mean(one[..., apart:] - one[..., :-apart], its_ink[..., apart:] * its_ink[..., :-apart])
        for one, its_ink in ((error, ink), (error.mT, ink.mT))
        for apart in (1, 3)
    ]
    return mean(error, ink), torch.stack(within).mean()


def _turned(images: Tensor, flows: Tensor) -> tuple[Tensor, Tensor]:
    """Mirrored and transposed at random, so that it must copy from its inputs what it cannot memorise."""
    if torch.rand(()) < _TURNED:
        for axis, component in ((3, 0), (2, 1)):
            if torch.rand(()) < 0.5:
                images, flows = images.flip(axis), flows.flip(axis)
                flows[:, component] *= -1
        if torch.rand(()) < 0.5:
            images, flows = images.transpose(2, 3), flows.transpose(2, 3).flip(1)
    return images, flows
