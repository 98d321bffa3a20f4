"""Sample files, loaded onto the training device."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from hanfill.errors import InputError
from hanfill.parallel import ordered_map
from hanfill_training import shards


def load(paths: Sequence[Path], fonts: Sequence[int], capacity: int, device: torch.device) -> dict[str, Tensor]:
    """The arrays of all files end to end, up to `capacity` samples, and each sample's font under "fonts"."""
    tensors: dict[str, Tensor] = {}
    filled = 0
    for font, arrays in zip(fonts, ordered_map(shards.read, paths, torch.get_num_threads())):
        count = min(len(arrays["images"]), capacity - filled)
        for name, array in (arrays | {"fonts": np.full(count, font)}).items() if count else ():
            values = torch.from_numpy(array[:count])
            if name not in tensors:  # filled in place, since joining would need twice the memory
                tensors[name] = torch.empty(capacity, *values.shape[1:], dtype=values.dtype, device=device)
            tensors[name][filled : filled + count] = values
        filled += count
    if not filled:
        raise InputError("the corpus gave no usable samples; it needs more fonts, or the run more --glyphs")
    return {name: tensor[:filled] for name, tensor in tensors.items()}
