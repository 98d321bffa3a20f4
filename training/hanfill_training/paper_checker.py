"""The component-detection paper's experiment: one small network for each component, within one font."""

import random
from pathlib import Path

import numpy as np
import torch
from fontTools.misc.transform import Transform
from torch import Tensor, nn
from torch.nn import functional as F

from hanfill.charsets import charset
from hanfill.checker.components import components
from hanfill.errors import InputError
from hanfill.face import Face
from hanfill.files import write_atomically
from hanfill.outline import Array
from hanfill.raster import render
from hanfill_training import corpus
from hanfill_training.checker import paper_network
from hanfill_training.devices import best_device, replicated
from hanfill_training.loop import Budget, train
from hanfill_training.pictures import sheet

# The paper's Table 3: precision and recall.
PAPER = {
    "木": (0.95, 0.80),
    "心": (0.99, 0.91),
    "冂": (0.99, 0.65),
    "氵": (0.99, 0.95),
    "口": (0.92, 0.86),
    "广": (0.97, 0.92),
    "火": (0.98, 0.90),
}
COUNTED_AS = {"火": {"火", "灬"}}  # as the paper's counts imply
_CHARACTERS, _SIZE, _BATCH = 6000, 32, 64


def holds(char: str, component: str, region: str) -> bool:
    return not components(char, region).isdisjoint(COUNTED_AS.get(component, {component}))


def f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def precision_and_recall(said: Array, true: Array) -> tuple[float, float]:
    hits = int((said & true).sum())
    return hits / max(int(said.sum()), 1), hits / max(int(true.sum()), 1)


def default_font(folder: Path) -> Path:
    return corpus.download(
        next(entry for entry in corpus.entries() if entry.name == "ume-mincho"), folder / "downloads"
    )


class PaperTask:
    """Two thirds of the characters train it, and the rest test it."""

    def __init__(self, images: Tensor, labels: Tensor) -> None:
        self._images, self._labels, self._split = images, labels, len(images) * 2 // 3
        self.networks = nn.ModuleDict({"network": paper_network()}).to(images.device)
        self._network = replicated(self.networks["network"])
        self.optimizers: dict[str, torch.optim.Optimizer] = {
            "network": torch.optim.Adam(self.networks.parameters(), fused=True)
        }

    def step(self, progress: float) -> dict[str, Tensor]:
        chosen = torch.randint(self._split, (_BATCH,))
        logits = self._network.train()(self._images[chosen])
        loss = F.binary_cross_entropy_with_logits(logits[:, 0], self._labels[chosen].float())
        self.networks.zero_grad()
        loss.backward()
        self.optimizers["network"].step()
        return {"loss": loss}

    @torch.no_grad()
    def review(self) -> tuple[dict[str, float], Array]:
        images, labels = self._images[self._split :], self._labels[self._split :]
        logits = torch.cat([self.networks["network"].eval()(some)[:, 0] for some in images.split(_BATCH)])
        precision, recall = precision_and_recall((logits > 0).cpu().numpy(), labels.cpu().numpy())
        worst = torch.where(labels, logits, -logits).argsort()[:20]
        return {"precision": precision, "recall": recall}, sheet(images[worst])


def reproduce(font: Path, budget: Budget, folder: Path) -> str:
    """Train a network for each of the paper's components, and write their table beside the paper's."""
    face = Face(font)
    outlines = {char: outline for char in charset("jisx0208") if (outline := face.outline(char))}
    if len(outlines) < 30:
        raise InputError(f"{font} has only {len(outlines)} characters of JIS X 0208; the paper used {_CHARACTERS}")
    chars = random.Random(budget.seed).sample(sorted(outlines), min(len(outlines), _CHARACTERS))
    left, bottom, right, top = np.median([outlines[char].box for char in chars], axis=0)
    to_square = (
        Transform().translate(0.5, 0.5).scale(1 / face.units_per_em).translate(-(left + right) / 2, -(bottom + top) / 2)
    )
    images = torch.from_numpy(np.array([render(outlines[char].transformed(to_square), _SIZE) for char in chars]))
    device = best_device()
    lines = [
        "| Component | Characters with it | Paper: precision, recall | F1 | Here: precision, recall | F1 |",
        "|---|---|---|---|---|---|",
    ]
    for component, paper in PAPER.items():
        torch.manual_seed(budget.seed)
        labels = torch.tensor([holds(char, component, "JP") for char in chars], device=device)
        record = train(PaperTask(images[:, None].to(device) / 255, labels), budget, folder / f"{ord(component):04X}")
        ours = record.history[-1]["precision"], record.history[-1]["recall"]
        figures = " | ".join(f"{pair[0]:.2f}, {pair[1]:.2f} | {f1(*pair):.3f}" for pair in (paper, ours))
        lines.append(f"| {component} | {int(labels.sum())} of {len(chars)} | {figures} |")
    table = "\n".join(lines)
    write_atomically(folder / "table.md", (table + "\n").encode())
    return table
