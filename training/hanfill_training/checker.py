"""The checker's networks: the shipped one, and the one of the component-detection paper."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from hanfill.checker.inputs import FAULTS, SIZE


def _conv(before: int, after: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(before, after, kernel, stride, kernel // 2, bias=False), nn.BatchNorm2d(after), nn.ReLU()
    )


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = _conv(width, width)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.body(x)


class CheckerNet(nn.Module):
    """Names a glyph's components from the glyph alone, and maps where it departs from the skeleton's strokes."""

    def __init__(self, labels: int, width: int, features: int | None = None) -> None:
        """`width` is the first layer's. The components are named from `features` numbers."""
        super().__init__()
        self.width, self.features = width, features or 24 * width
        fine, coarse = 6 * width, 12 * width
        self.fine = nn.Sequential(
            _conv(1, width, 2, 5),
            _conv(width, 3 * width, 2),
            _Residual(3 * width),
            _conv(3 * width, fine, 2),
            _Residual(fine),
        )
        self.coarse = nn.Sequential(_conv(fine, coarse, 2), _Residual(coarse))
        self.place = nn.Parameter(torch.zeros(1, coarse, SIZE // 16, SIZE // 16))
        self.describe = nn.Sequential(_Residual(coarse), _conv(coarse, self.features, kernel=1))
        self.name = nn.Linear(self.features, labels)
        nn.init.constant_(self.name.bias, -6)
        self.compare_coarse = nn.Sequential(_conv(3 * coarse, coarse, kernel=1), _Residual(coarse), _conv(coarse, fine))
        self.compare_fine = nn.Sequential(
            _conv(4 * fine, fine, kernel=1),
            _Residual(fine),
            _Residual(fine),
            _Residual(fine),
            nn.Conv2d(fine, len(FAULTS), 1),
        )

    def forward(self, pairs: Tensor) -> tuple[Tensor, Tensor]:
        """From glyph and skeleton, (batch, 2, size, size), to logits: (batch, labels) and (batch, faults, 12, 12)."""
        fine = self.fine(pairs.reshape(-1, 1, SIZE, SIZE))
        coarse = self.coarse(fine) + self.place.to(fine.dtype)
        components = self.name(self.describe(coarse[::2]).amax((2, 3)))
        context = F.interpolate(self.compare_coarse(_side_by_side(coarse)), scale_factor=2.0)
        maps = self.compare_fine(torch.cat([_side_by_side(fine), context], 1))
        return components.float(), maps.float() - 5


def _side_by_side(features: Tensor) -> Tensor:
    glyph, skeleton = features[::2], features[1::2]
    return torch.cat([glyph, skeleton, (glyph - skeleton).abs()], 1)


def paper_network() -> nn.Sequential:
    """The paper's network for one component, on 32 px images. It gives no filter counts, so 32 and 64 are ours."""
    return nn.Sequential(
        *(nn.Conv2d(1, 32, 5, padding=2), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Conv2d(32, 64, 5, padding=2), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten()),
        *(nn.Linear(64 * 8 * 8, 1024), nn.ReLU(), nn.Dropout(0.5)),
        *(nn.Linear(1024, 1024), nn.ReLU(), nn.Dropout(0.5)),
        nn.Linear(1024, 1),
    )
