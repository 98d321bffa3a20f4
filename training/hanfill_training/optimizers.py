"""Muon for the inner convolutions, and AdamW for the rest."""

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

_LEAST_CHANNELS = 8  # a first or last layer has fewer, and is no matrix worth orthogonalising


def optimizers(network: nn.Module, rate: float, decay: float) -> dict[str, Optimizer]:
    """`network` must be on its device already, with its channels last."""
    kernels: list[Tensor] = [w for w in network.parameters() if w.ndim == 4 and min(w.shape[:2]) >= _LEAST_CHANNELS]
    rest = [weight for weight in network.parameters() if not any(weight is kernel for kernel in kernels)]
    adam = torch.optim.AdamW(rest, rate, (0.9, 0.99), weight_decay=decay, fused=True)
    return {"rest": adam, "kernels": _muon(kernels, rate, decay)} if kernels else {"rest": adam}


def _muon(kernels: list[Tensor], rate: float, decay: float) -> Optimizer:
    """Torch's takes only matrices, so it is given views of the kernels."""
    matrices = [kernel.detach().permute(0, 2, 3, 1).view(len(kernel), -1) for kernel in kernels]

    def lend_gradients(*_: object) -> None:
        for matrix, kernel in zip(matrices, kernels):
            matrix.grad = None if kernel.grad is None else kernel.grad.permute(0, 2, 3, 1).flatten(1)

    muon = torch.optim.Muon(matrices, rate, decay, 0.9, adjust_lr_fn="match_rms_adamw")
    muon.register_step_pre_hook(lend_gradients)
    return muon
