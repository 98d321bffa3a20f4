"""The one training loop: seeded, with progress, sample sheets and checkpoints. A killed run resumes."""

import json
import math
import signal
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any, Protocol

import torch
from torch import Tensor, nn
from tqdm import tqdm

from hanfill.files import write_atomically
from hanfill.outline import Array
from hanfill_training import checkpoint
from hanfill_training.checkpoint import Learner, Record
from hanfill_training.devices import best_device, largest, processes, rank
from hanfill_training.pictures import curves, write_image

_WARM_UP = 0.02
_CURVE_POINTS = 100
_LARGEST_WEIGHT = torch.finfo(torch.half).max  # as they are exported


class Diverged(Exception):
    """The losses or the weights stopped being finite."""


class Task(Learner, Protocol):
    def step(self, progress: float) -> dict[str, Tensor]:
        """Learn from one batch, and return its losses. `progress` runs from 0 to 1."""

    def review(self) -> tuple[dict[str, float], Array]:
        """Figures on held-back samples, and a picture of some."""


@dataclass(frozen=True)
class Budget:
    """A run ends at whichever comes first. Only a run that ends by its steps is exactly repeatable."""

    minutes: float = math.inf
    steps: float = math.inf
    seed: int = 0
    save_seconds: float = 60

    def progress(self, record: Record) -> float:
        return min(max(record.steps / self.steps, record.seconds / 60 / self.minutes), 1)


@torch.no_grad()
def follow(average: nn.Module, network: nn.Module, rate: float) -> None:
    """Move a running average of the weights towards the present ones."""
    pairs = zip([*average.parameters(), *average.buffers()], [*network.parameters(), *network.buffers()])
    slow, fast = zip(*(pair for pair in pairs if pair[0].is_floating_point()))
    torch._foreach_lerp_(slow, fast, rate)


def train(task: Task, budget: Budget, folder: Path, keep: Callable[[Record], None] = lambda _: None) -> Record:
    """Train until the budget is spent, counting earlier runs in `folder`. Ctrl+C saves, then raises.

    The leader calls `keep` when `task` holds the final weights; if the run diverges, those of its last checkpoint.
    """
    folder.mkdir(parents=True, exist_ok=True)
    record = checkpoint.restore(task, folder)
    if budget.progress(record) == 1:
        say(f"The run in {folder} is finished already; give it more minutes or steps to train on.")
    elif record.steps:
        say(f"Resuming at step {record.steps}.")
    try:
        _run(task, budget, record, folder)
    except Diverged:
        good = checkpoint.restore(task, folder)
        if good.steps and not rank():
            keep(good)
        kept = f"the last good weights, of step {good.steps}, are kept" if good.steps else "it had no good weights yet"
        raise Diverged(f"training diverged by step {record.steps}; {kept}") from None
    if not rank():
        keep(record)
    return record


def provenance(record: Record, samples: dict[str, Tensor]) -> dict[str, Any]:
    """How a network was trained, for its manifest."""
    device = samples["images"].device
    return {
        "device": torch.cuda.get_device_name(device) if device.type == "cuda" else device.type,
        "processes": processes(),
        "minutes": round(record.seconds / 60, 1),
        "steps": record.steps,
        "fonts": len(samples["fonts"].unique()),
        "samples": len(samples["images"]),
    }


def say(news: str) -> None:
    if not rank():
        tqdm.write(news, sys.stderr)


def _run(task: Task, budget: Budget, record: Record, folder: Path) -> None:
    rates = [(group, group["lr"]) for optimizer in task.optimizers.values() for group in optimizer.param_groups]
    losses: dict[str, list[Tensor]] = defaultdict(list)
    origin, saved_at, progress = time.monotonic() - record.seconds, record.seconds, budget.progress(record)
    bar = tqdm(desc=f"training on {best_device().type}", total=1, disable=bool(rank()) or None, leave=False,
               bar_format="{desc}: {percentage:3.0f}%|{bar}|{postfix}", mininterval=1, miniters=0)  # fmt: skip
    with _deferred_interrupt() as interrupted, bar:
        while progress < 1:
            torch.manual_seed(budget.seed * 1_000_003 + record.steps * processes() + rank())
            for group, rate in rates:
                group["lr"] = rate * min(0.1 + progress / _WARM_UP, 1, 0.02 + (1 - progress) / 0.6)
            for name, loss in task.step(progress).items():
                losses[name].append(loss.detach())
            record.steps += 1
            record.seconds, stopping = largest(time.monotonic() - origin, interrupted.is_set())
            before, progress = progress, budget.progress(record)
            left = f"{tqdm.format_interval(record.seconds * (1 - progress) / progress)} left"
            bar.n, bar.postfix = progress, left
            bar.update(0)

            saving = stopping or progress == 1 or record.seconds - saved_at > budget.save_seconds
            if saving or int(before * _CURVE_POINTS) < int(progress * _CURVE_POINTS):
                figures = _checked({name: torch.stack(values).mean().item() for name, values in losses.items()}, task)
                losses.clear()
                record.history.append({"step": record.steps, **figures})
            if saving:
                _save(task, record, folder)
                saved_at = record.seconds
                shown = ", ".join(f"{name} {value:.4g}" for name, value in record.history[-1].items() if name != "step")
                say(f"{progress:.0%}, step {record.steps}, {left}: {shown}")
            if stopping:
                raise KeyboardInterrupt


def _checked(figures: dict[str, float], task: Task) -> dict[str, float]:
    weights = torch.stack([parameter.detach().abs().max() for parameter in task.networks.parameters()])
    sound = bool(weights.max() < _LARGEST_WEIGHT) and all(map(math.isfinite, figures.values()))
    if largest(not sound)[0]:
        raise Diverged
    return figures


def _save(task: Task, record: Record, folder: Path) -> None:
    figures, sheet = task.review()
    record.history[-1] |= _checked(figures, task)
    if not rank():
        checkpoint.store(task, record, folder)
        write_image(folder / "samples.png", sheet)
        write_image(folder / "losses.png", curves(record.history))
        write_atomically(folder / "history.json", json.dumps(record.history, indent=1).encode())


@contextmanager
def _deferred_interrupt() -> Iterator[Event]:
    """Ctrl+C, or a request to end, waits for the end of the step, so that no checkpoint holds half of one."""
    interrupted = Event()
    previous = {kind: signal.signal(kind, lambda *_: interrupted.set()) for kind in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield interrupted
    finally:
        for kind, handler in previous.items():
            signal.signal(kind, handler)
