"""Where training runs: the best device, and the other processes that `torchrun` started. Alone, a process leads."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

import torch
from torch import distributed, nn
from torch.nn.parallel import DistributedDataParallel

from hanfill.errors import InputError


def best_device() -> torch.device:
    if torch.cuda.is_available():
        torch.backends.cudnn.benchmark = True
        return torch.device("cuda", torch.cuda.current_device())
    # No backend shares gradients between MPS devices.
    return torch.device("mps" if torch.backends.mps.is_available() and processes() == 1 else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it; emulated, it is slower than single precision."""
    if device.type == "cuda":
        return torch.autocast("cuda", torch.bfloat16, torch.cuda.is_bf16_supported(including_emulation=False))
    return torch.autocast("cpu", torch.bfloat16, device.type == "cpu" and torch.cpu._is_avx512_bf16_supported())


def processes() -> int:
    return distributed.get_world_size() if _joined() else 1


def rank() -> int:
    """Zero for the leader, which alone writes checkpoints and models."""
    return distributed.get_rank() if _joined() else 0


def _joined() -> bool:
    return distributed.is_available() and distributed.is_initialized()


@contextmanager
def team() -> Iterator[None]:
    """Join the other processes, if `torchrun` started this one."""
    if not (distributed.is_available() and distributed.is_torchelastic_launched()):
        yield
        return
    if cuda := torch.cuda.is_available():
        if (local := int(os.environ["LOCAL_RANK"])) >= (count := torch.cuda.device_count()):
            raise InputError(f"torchrun started more processes than this machine has GPUs ({count})")
        torch.cuda.set_device(local)
    # The others wait while the leader builds the samples, which can take hours.
    distributed.init_process_group("cpu:gloo,cuda:nccl" if cuda else "gloo", timeout=timedelta(days=1))
    try:
        yield
    finally:
        distributed.destroy_process_group()


def replicated(network: nn.Module) -> nn.Module:
    """What to call in a training step, so that all processes share their gradients. Move it to its device first."""
    return DistributedDataParallel(network) if _joined() else network


def largest(*values: float) -> list[float]:
    """Each value's maximum over all processes, so that all take the same decision."""
    together = torch.tensor(values, dtype=torch.float64)
    if _joined():
        distributed.all_reduce(together, distributed.ReduceOp.MAX)
    return together.tolist()


def from_leader(make: Callable[[], bytes]) -> bytes:
    """What the leader makes, in every process, so that machines need no common disk."""
    data = b"" if rank() else make()
    if not _joined() or not (size := int(largest(len(data))[0])):
        return data
    shared = torch.frombuffer(bytearray(data or size), dtype=torch.uint8)
    distributed.broadcast(shared, 0)
    return shared.numpy().tobytes()


@contextmanager
def leader_first() -> Iterator[None]:
    """The others start when the leader has finished, and find what it has left on a common disk."""
    if rank():
        largest(0)
    yield
    if not rank():
        largest(0)
