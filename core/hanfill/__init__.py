"""Draws the missing Han glyphs of a font in its designer's style."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hanfill.charsets import CHARSETS, charset
from hanfill.errors import InputError
from hanfill.options import Options
from hanfill.selection import select

if TYPE_CHECKING:
    from hanfill.api import check, fill
    from hanfill.reports import CheckReport, FillReport

__all__ = ["CHARSETS", "CheckReport", "FillReport", "InputError", "Options", "charset", "check", "fill", "select"]

# These need numpy and fontTools, which `hanfill --help` should not wait for.
_ON_DEMAND = {"check": "api", "fill": "api", "CheckReport": "reports", "FillReport": "reports"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _ON_DEMAND:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_ON_DEMAND[name]}"), name)
