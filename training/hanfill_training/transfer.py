"""The transfer GAN of Chang, Gu and Zhang, "Chinese Typography Transfer": a U-Net and its discriminator."""

import copy

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from hanfill_training.transfer_config import TransferConfig


def _block(convolution: nn.Conv2d | nn.ConvTranspose2d, lean: bool = False) -> nn.Sequential:
    return nn.Sequential(convolution, nn.BatchNorm2d(convolution.out_channels), nn.ReLU() if lean else nn.ELU())


class TransferNet(nn.Module):
    def __init__(self, config: TransferConfig) -> None:
        super().__init__()
        self.config = config
        widths, pixels = config.widths, config.fold**2

        def conv(before: int, after: int, stride: int = 1) -> nn.Module:
            return _block(nn.Conv2d(before, after, 3, stride, 1, bias=False), config.lean)

        def enlarge(width: int) -> nn.Module:
            if config.lean:
                return nn.Upsample(scale_factor=2)
            return _block(nn.ConvTranspose2d(width, width, 4, 2, 1, bias=False))

        self.fold: nn.Module = nn.PixelUnshuffle(config.fold)
        self.encode = nn.ModuleList(map(conv, (len(config.inputs) * pixels, *widths), widths))
        self.halve = nn.ModuleList(conv(width, width, 2) for width in widths)
        self.enlarge = nn.ModuleList(map(enlarge, widths))
        self.merge = nn.ModuleList(conv(width * (1 + config.skips), width) for width in widths)
        self.decode = nn.ModuleList([nn.Conv2d(widths[0], pixels, 3, 1, 1), *map(conv, widths[1:], widths)])
        if config.drafted:
            self.layout = nn.Conv2d(widths[1], 2, 3, 1, 1)
            for last in (self.layout, self.decode[0]):
                for parameter in last.parameters():
                    nn.init.zeros_(parameter)

    def for_onnx(self) -> "TransferNet":
        """The same function with the fold merged into the first convolution, which onnxruntime runs faster."""
        merged, fold = copy.deepcopy(self), self.config.fold
        first = nn.Conv2d(len(self.config.inputs), self.config.widths[0], 3 * fold, fold, fold, bias=False)
        first.weight.data = F.pixel_shuffle(self.get_parameter("encode.0.0.weight").detach(), fold)
        merged.fold = nn.Identity()
        merged.set_submodule("encode.0.0", first)
        return merged

    def forward(self, layers: Tensor) -> tuple[Tensor, ...]:
        """From ink coverage, (batch, inputs, size, size), to logits of ink, (batch, 1, size, size).

        A network that corrects drafts also says where the ink should move: (batch, 2, rows, columns), rightwards
        and downwards, as shares of the square.
        """
        x = self.fold(layers).contiguous(memory_format=torch.channels_last)
        skips, merged = [], {}
        for encode, halve in zip(self.encode, self.halve):
            skips.append(encode(x))
            x = halve(skips[-1])
        for level in reversed(range(len(skips))):
            x = self.enlarge[level](x)
            merged[level] = self.merge[level](torch.cat([x, skips[level]], 1) if self.config.skips else x)
            x = self.decode[level](merged[level])
        logits = F.pixel_shuffle(x, self.config.fold).float()
        if not self.config.drafted:
            return (logits,)
        # It starts from the draft, which is the last two layers, and learns only what to change.
        draft = (layers[:, -2:-1] + layers[:, -1:]).clamp(max=1)
        return 2 * logits + 7 * (draft - 0.5), 0.01 * self.layout(merged[1]).float()


class Discriminator(nn.Module):
    """Four convolutions and a layer of 256 units.

    It is told which of `fonts` it sees, so the right strokes in the wrong style fail. With none, it is the paper's.
    """

    def __init__(self, config: TransferConfig, fonts: int) -> None:
        super().__init__()
        widths = config.critic_widths
        self.features = nn.Sequential(
            *(_block(nn.Conv2d(before, after, 4, 2, 1, bias=False)) for before, after in zip((1, *widths), widths)),
            nn.Conv2d(widths[-1], 256, 1 if config.patch_critic else config.size >> len(widths)),
            nn.ELU(),
        )
        self.realness = nn.Conv2d(256, 1, 1)
        self.styles = nn.Embedding(fonts, 256) if fonts else None
        if self.styles:
            nn.init.zeros_(self.styles.weight)

    def forward(self, images: Tensor, fonts: Tensor) -> Tensor:
        """(batch, 1, size, size), (batch,) -> (batch, 1, rows, columns) logits of being the designer's."""
        features = self.features(2 * images - 1)
        if not self.styles:
            return self.realness(features).float()
        return (self.realness(features) + (features * self.styles(fonts)[..., None, None]).sum(1, keepdim=True)).float()
