"""What FontForge does not offer to Python: its progress window, a timer, and repainting the font's window.

They are reached through its tables of interface functions, which are the same in the source of the versions below.
In any other version a call could crash the editor, so none is made.
"""

from __future__ import annotations

import ctypes
from typing import Any, Callable

import fontforge

_KNOWN_VERSIONS = ("20230101", "20251009")
_START, _END, _SHOW, _INCREMENT, _SECOND_LINE = 11, 12, 13, 17, 19  # in ui_interface
_REPAINT, _SCROLL_TO = 7, 23  # in fv_interface

_timers: list[Any] = []  # a callback must outlive its timer


def is_available() -> bool:
    if not fontforge.hasUserInterface() or fontforge.version() not in _KNOWN_VERSIONS:
        return False
    try:
        return all(_pointer(name) is not None for name in ("ui_interface", "fv_interface", "fv_active_in_ui"))
    except (OSError, TypeError, ValueError):  # out of reach, as on Windows
        return False


def show_selection(font: Any) -> None:
    """Otherwise the window goes on showing the old selection."""
    if is_available() and fontforge.activeFont() is font and (view := _pointer("fv_active_in_ui")):
        _call("fv_interface", _SCROLL_TO, view, next(iter(font.selection), -1))
        _call("fv_interface", _REPAINT, view)


def repeat(seconds: int, callback: Callable[[], bool]) -> None:
    """A timer of GLib's. It never fires in a FontForge that was built without GDK."""
    if is_available() and (add := getattr(ctypes.PyDLL(None), "g_timeout_add_seconds", None)):
        _timers.append(ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(lambda _: callback()))
        add(seconds, _timers[-1], None)


class ProgressWindow:
    def __init__(self, title: str, label: str, total: int) -> None:
        self._done, self._total = 0, total
        _call("ui_interface", _START, 0, title.encode(), label.encode(), self._count(total), total, 1)
        _call("ui_interface", _SHOW)

    def update(self, done: int) -> bool:
        _call("ui_interface", _SECOND_LINE, self._count(done))
        step, self._done = done - self._done, done
        return bool(_call("ui_interface", _INCREMENT, step))

    def close(self) -> None:
        _call("ui_interface", _END)

    def _count(self, done: int) -> bytes:
        return f"{done} / {self._total}".encode() if self._total else b" "


def _pointer(name: str) -> Any:
    return ctypes.POINTER(ctypes.c_void_p).in_dll(ctypes.CDLL(None), name)


def _call(table: str, place: int, *arguments: Any) -> int:
    types = [{bytes: ctypes.c_char_p, int: ctypes.c_int}.get(type(value), ctypes.c_void_p) for value in arguments]
    # PYFUNCTYPE keeps the interpreter's lock: the events handled in there may call back into Python.
    return ctypes.PYFUNCTYPE(ctypes.c_int, *types)(_pointer(table)[place])(*arguments)
