"""Training the transfer GAN from scratch, from one source font to the designer's."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from hanfill.outline import Array
from hanfill.parallel import ordered_map
from hanfill.raster import render
from hanfill_training.alignment import align
from hanfill_training.loop import Budget, provenance, say, train
from hanfill_training.own_font import OwnFont, kept_samples, on_device
from hanfill_training.transfer import TransferNet
from hanfill_training.transfer_config import PAPER, TransferConfig
from hanfill_training.transfer_task import TransferSettings, TransferTask

_THIN, _THICK = 0.10, 0.28  # the share of the square that a pen hand covers, and a regular gothic


@dataclass(frozen=True)
class Preset:
    config: TransferConfig
    settings: TransferSettings


PRESETS = {
    "small": Preset(
        TransferConfig(128, ("skeleton",), (32, 48, 64, 96), 4, critic_widths=(8, 16, 32, 64)),
        TransferSettings(16, 2e-3, adversarial=0.2, averaging=0.02),
    ),
    "large": Preset(
        TransferConfig(256, ("skeleton",), (64, 128, 192, 256, 384), 2), TransferSettings(32, 1e-3, averaging=0.01)
    ),
    # The paper gives no weights for its two losses; a hundred to one is pix2pix's ratio.
    "paper": Preset(PAPER, TransferSettings(16, 2e-3, adversarial=0.01, averaging=0.05, as_in_paper=True)),
}


def pairs(font: OwnFont, chars: Iterable[str], preset: Preset) -> Array:
    """For each character that the source has: its source glyph, its target, and its target as drawn."""
    size, style = preset.config.size, font.style

    def pair(char: str) -> list[Array]:
        if not (source := style.skeleton.outline(char, style.weight)) or not (ink := font.ink(char)):
            return []
        drawn = render(ink, size)
        return [render(source, size), drawn if preset.settings.as_in_paper else align(ink, source, size).image, drawn]

    made = ordered_map(pair, tqdm(chars, "samples", unit="glyph", disable=None, leave=False), font.options.jobs)
    return np.array([images for images in made if images], np.uint8)


def weight_for_ink(images: Array) -> float:
    """The paper's lambda: 0.6 for a thin style, 1.1 for a thick one, and in proportion between them."""
    return round(float(np.interp(images[:, -1].mean() / 255, (_THIN, _THICK), (0.6, 1.1))), 2)


def train_from_scratch(
    font: OwnFont, preset: Preset, positive_weight: float | None, budget: Budget, work: Path, output: Path
) -> None:
    stored = kept_samples(
        work, lambda: {"images": pairs(font, font.taught, preset), "held": pairs(font, font.held_back, preset)}
    )
    settings = replace(preset.settings, positive_weight=positive_weight or weight_for_ink(stored["images"]))
    say(f"{len(stored['images'])} pairs, {len(stored['held'])} held back; positive weight {settings.positive_weight}.")
    torch.manual_seed(budget.seed)
    samples = on_device(stored["images"])
    task = TransferTask(TransferNet(preset.config), samples, on_device(stored["held"]), settings)
    sources = {"sources": [path.name for path in font.options.sources]}
    train(
        task, budget, work, lambda done: task.export(output, font.borrows_skeleton, provenance(done, samples) | sources)
    )
