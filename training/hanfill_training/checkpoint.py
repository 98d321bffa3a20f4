"""A run's whole state in one file: the weights, the optimisers, and how far it has come."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Protocol

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor, nn

from hanfill.errors import InputError
from hanfill.files import write_atomically
from hanfill_training.devices import from_leader

FORMAT = "1"
NAME = "checkpoint.safetensors"


class Learner(Protocol):
    networks: nn.ModuleDict  # all that is saved
    optimizers: dict[str, torch.optim.Optimizer]


@dataclass
class Record:
    steps: int = 0
    seconds: float = 0
    history: list[dict[str, float]] = field(default_factory=list)


def store(learner: Learner, record: Record, folder: Path) -> None:
    tensors = dict(learner.networks.state_dict())
    for prefix, (optimizer, parameter) in _numbered_parameters(learner).items():
        tensors |= {f"{prefix}/{key}": value for key, value in optimizer.state.get(parameter, {}).items()}
    metadata = {"format": FORMAT, "record": json.dumps(asdict(record))}
    write_atomically(folder / NAME, save({key: value.cpu().contiguous() for key, value in tensors.items()}, metadata))


def restore(learner: Learner, folder: Path) -> Record:
    """Without a checkpoint, `learner` stays as it is and the record is empty."""
    path = folder / NAME
    try:
        # The mark tells an empty file from none.
        if not (data := from_leader(lambda: path.read_bytes() + b"." if path.exists() else b"")):
            return Record()
        tensors = load(data[:-1])
        metadata = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])["__metadata__"]
        if metadata["format"] != FORMAT:
            raise InputError(f"{path} is of checkpoint format {metadata['format']}; upgrade hanfill to resume it")
        learner.networks.load_state_dict({key: value for key, value in tensors.items() if "/" not in key})
        parameters = _numbered_parameters(learner)
        for key, value in tensors.items():
            if "/" in key and key.split("/")[0] in learner.optimizers:  # one that is used no more starts afresh
                prefix, name = key.rsplit("/", 1)
                optimizer, parameter = parameters[prefix]
                if value.ndim:
                    value = torch.empty_like(parameter).copy_(value)
                elif optimizer.defaults.get("fused"):  # only these count their steps on the device
                    value = value.to(parameter.device)
                optimizer.state[parameter][name] = value
        return Record(**json.loads(metadata["record"]))
    except (OSError, SafetensorError, KeyError, RuntimeError, TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged or belongs to other settings; delete it to start afresh") from error


def _numbered_parameters(learner: Learner) -> dict[str, tuple[torch.optim.Optimizer, Tensor]]:
    return {
        f"{name}/{number}": (optimizer, parameter)
        for name, optimizer in learner.optimizers.items()
        for number, parameter in enumerate(p for group in optimizer.param_groups for p in group["params"])
    }
