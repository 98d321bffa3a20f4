"""The choices that every interface offers."""

from dataclasses import dataclass
from pathlib import Path

REGIONS = ("SC", "TC", "HK", "JP", "KR")


@dataclass(frozen=True)
class Options:
    region: str | None = None  # one of REGIONS; None fits it to the drawn glyphs
    source: Path | None = None  # a font that replaces the shipped skeleton
    model: Path | None = None  # a folder of weights that replaces the shipped ones
    draft_only: bool = False  # skip the generator
    jobs: int | None = None  # threads; None uses every core
