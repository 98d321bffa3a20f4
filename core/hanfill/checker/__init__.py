"""Finding wrong components, and lost or extra strokes, in any font."""

from hanfill.checker.checker import Checker

__all__ = ["Checker"]
