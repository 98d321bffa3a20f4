"""The choices that every interface offers."""

from dataclasses import dataclass
from pathlib import Path

REGIONS = ("SC", "TC", "HK", "JP", "KR")
BUILT_IN = Path("noto")  # among the sources, this stands for the shipped skeleton


@dataclass(frozen=True)
class Options:
    region: str | None = None  # one of REGIONS; None fits it to the drawn glyphs
    sources: tuple[Path, ...] = ()  # fonts that replace the shipped skeleton; the first that has a character gives it
    model: Path | None = None  # a folder of weights that replaces the shipped ones
    draft_only: bool = False  # skip the generator
    jobs: int | None = None  # cores to use; None uses all, up to three
    pins: tuple[tuple[str, str], ...] = ()  # (component, drawn character): take the component from this glyph
    bans: tuple[tuple[str, str], ...] = ()  # (component, drawn character): never take it from this one
    donors_only: bool = False  # skip glyphs that would have an invented part
