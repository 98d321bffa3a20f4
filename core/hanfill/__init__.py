"""Draws the missing Han glyphs of a font in its designer's style."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hanfill.charsets import CHARSETS, charset
from hanfill.errors import InputError
from hanfill.options import Options
from hanfill.selection import select

if TYPE_CHECKING:
    from hanfill.api import accept, check, evaluate, fill, plan
    from hanfill.reports import AcceptReport, CheckReport, FillReport

__all__ = [
    "CHARSETS",
    "AcceptReport",
    "CheckReport",
    "FillReport",
    "InputError",
    "Options",
    "accept",
    "charset",
    "check",
    "evaluate",
    "fill",
    "plan",
    "select",
]

# These need numpy and fontTools, which `hanfill --help` should not wait for.
_ON_DEMAND = dict.fromkeys(("accept", "check", "evaluate", "fill", "plan"), "api")
_ON_DEMAND |= dict.fromkeys(("AcceptReport", "CheckReport", "FillReport"), "reports")

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _ON_DEMAND:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_ON_DEMAND[name]}"), name)
