"""The generator's shape. Apart from the network, so that the processes that build samples need no torch."""

from dataclasses import dataclass

from hanfill.generator import LAYERS


@dataclass(frozen=True)
class TransferConfig:
    size: int = 192
    inputs: tuple[str, ...] = LAYERS
    widths: tuple[int, ...] = (48, 80, 128, 192)
    fold: int = 4  # squares of this many pixels a side become channels, so that fine edges cost little
    skips: bool = True
    critic_widths: tuple[int, ...] = (32, 64, 128, 256)
    patch_critic: bool = True  # judge each neighbourhood; the paper judges the whole image
    lean: bool = False  # ReLU and plain enlarging, a third quicker than the paper's ELU and transposed convolutions

    def __post_init__(self) -> None:
        if len(self.widths) <= self.drafted:
            raise ValueError("the network needs more levels; give at least two widths")
        if self.size % (multiple := self.fold << len(self.widths)):
            raise ValueError(
                f"with {len(self.widths)} widths the size must be a multiple of {multiple}, not {self.size}"
            )

    @property
    def drafted(self) -> bool:
        """Whether it corrects a draft. Otherwise it draws from the skeleton alone, as in the paper."""
        return "intact" in self.inputs


PAPER = TransferConfig(64, ("skeleton",), (64, 128, 256, 512), 1, True, (64, 128, 256, 512), False)
