"""The one training loop: seeded, with progress, sample sheets and checkpoints. A killed run resumes."""

import json
import math
import signal
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from threading import Event
from typing import Protocol

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn
from tqdm import tqdm

from hanfill.errors import InputError
from hanfill.files import write_atomically
from hanfill.outline import Array
from hanfill_training.pictures import write_image

CHECKPOINT_FORMAT = "1"
_WARM_UP = 0.02


class Diverged(Exception):
    """The losses stopped being finite."""


class Task(Protocol):
    networks: nn.ModuleDict  # all that is saved
    optimizers: dict[str, torch.optim.Optimizer]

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


@dataclass
class Record:
    steps: int = 0
    seconds: float = 0
    history: list[dict[str, float]] = field(default_factory=list)

    def progress(self, budget: Budget) -> float:
        return max(self.steps / budget.steps, self.seconds / 60 / budget.minutes)


def best_device() -> torch.device:
    if torch.cuda.is_available():
        torch.backends.cudnn.benchmark = True
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda")


@torch.no_grad()
def follow(average: nn.Module, network: nn.Module, rate: float) -> None:
    """Move a running average of the weights towards the present ones."""
    pairs = zip([*average.parameters(), *average.buffers()], [*network.parameters(), *network.buffers()])
    slow, fast = zip(*(pair for pair in pairs if pair[0].is_floating_point()))
    torch._foreach_lerp_(slow, fast, rate)


def train(task: Task, budget: Budget, folder: Path) -> Record:
    """Train until the budget is spent, counting earlier runs in `folder`. Ctrl+C saves, then raises."""
    folder.mkdir(parents=True, exist_ok=True)
    checkpoint = folder / "checkpoint.safetensors"
    rates = [(group, group["lr"]) for optimizer in task.optimizers.values() for group in optimizer.param_groups]
    record = _restore(task, checkpoint) if checkpoint.exists() else Record()
    losses: dict[str, list[Tensor]] = defaultdict(list)
    saved_at = record.seconds
    layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
    bar = tqdm(desc="training", total=1, initial=min(record.progress(budget), 1), bar_format=layout, mininterval=5)
    with _deferred_interrupt() as interrupted, bar:
        while (progress := record.progress(budget)) < 1:
            started = time.monotonic()
            torch.manual_seed(budget.seed * 1_000_003 + record.steps)
            for group, rate in rates:
                group["lr"] = rate * min(0.1 + progress / _WARM_UP, 1, 0.02 + (1 - progress) / 0.6)
            for name, loss in task.step(progress).items():
                losses[name].append(loss.detach())
            record.steps += 1
            record.seconds += time.monotonic() - started
            bar.update(max(min(record.progress(budget), 1) - bar.n - 1e-9, 0))
            stopping = interrupted.is_set()
            if stopping or record.progress(budget) >= 1 or record.seconds - saved_at > budget.save_seconds:
                bar.set_postfix(_report(task, record, losses, folder))
                _save(task, record, checkpoint)
                saved_at = record.seconds
                if stopping:
                    raise KeyboardInterrupt
    return record


def _report(task: Task, record: Record, losses: dict[str, list[Tensor]], folder: Path) -> dict[str, float]:
    means = {name: torch.stack(values).mean().item() for name, values in losses.items()}
    losses.clear()
    weights_sound = all(parameter.isfinite().all() for parameter in task.networks.parameters())
    if not weights_sound or not all(map(math.isfinite, means.values())):
        raise Diverged(f"training diverged by step {record.steps}; the checkpoint in {folder} is the last good one")
    figures, sheet = task.review()
    record.history.append({"step": record.steps, **means, **figures})
    write_image(folder / "samples.png", sheet)
    write_atomically(folder / "history.json", json.dumps(record.history, indent=1).encode())
    return means | figures


@contextmanager
def _deferred_interrupt() -> Iterator[Event]:
    """Ctrl+C waits for the end of the step, so that no checkpoint holds half of one."""
    interrupted = Event()
    previous = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, previous)


def _numbered_parameters(task: Task) -> dict[str, tuple[torch.optim.Optimizer, Tensor]]:
    return {
        f"{name}/{number}": (optimizer, parameter)
        for name, optimizer in task.optimizers.items()
        for number, parameter in enumerate(p for group in optimizer.param_groups for p in group["params"])
    }


def _save(task: Task, record: Record, path: Path) -> None:
    tensors = dict(task.networks.state_dict())
    for prefix, (optimizer, parameter) in _numbered_parameters(task).items():
        tensors |= {f"{prefix}/{key}": value for key, value in optimizer.state.get(parameter, {}).items()}
    metadata = {"format": CHECKPOINT_FORMAT, "record": json.dumps(asdict(record))}
    write_atomically(path, save({key: value.cpu().contiguous() for key, value in tensors.items()}, metadata))


def _restore(task: Task, path: Path) -> Record:
    try:
        with safe_open(path, "pt") as stored:
            metadata, tensors = stored.metadata() or {}, {key: stored.get_tensor(key) for key in stored.keys()}  # noqa: SIM118
        if metadata["format"] != CHECKPOINT_FORMAT:
            raise InputError(f"{path} is of checkpoint format {metadata['format']}; upgrade hanfill to resume it")
        task.networks.load_state_dict({key: value for key, value in tensors.items() if "/" not in key})
        parameters = _numbered_parameters(task)
        for key, value in tensors.items():
            if "/" in key:
                prefix, name = key.rsplit("/", 1)
                optimizer, parameter = parameters[prefix]
                optimizer.state[parameter][name] = torch.empty_like(parameter).copy_(value) if value.ndim else value
        return Record(**json.loads(metadata["record"]))
    except (SafetensorError, KeyError, RuntimeError, ValueError) as error:
        raise InputError(
            f"{path} is damaged or belongs to other settings; use another folder to start afresh"
        ) from error
