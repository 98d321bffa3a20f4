"""Potrace, from whichever of its three forms is installed."""

import ctypes
import ctypes.util
import sys
from functools import cache
from typing import Any

import numpy as np

from hanfill.outline import Array

# Homebrew's and MacPorts' folders are not on the loader's search path.
_LIBRARY_NAMES = {
    "darwin": [f"{prefix}/lib/libpotrace.0.dylib" for prefix in ("/opt/homebrew", "/usr/local", "/opt/local")],
    "win32": [],
}.get(sys.platform, ["libpotrace.so.0"])
_HOW_TO_INSTALL = {
    "darwin": "run `brew install potrace`",
    "win32": "put libpotrace-0.dll (MSYS2's potrace package) in a folder on PATH",
}.get(sys.platform, "install libpotrace (Debian and Ubuntu: `sudo apt install libpotrace0`; elsewhere: `potrace`)")

_TURN_TO_MINORITY = 4
_WORD = np.dtype(ctypes.c_ulong)


class _Parameters(ctypes.Structure):
    _fields_ = (
        ("turdsize", ctypes.c_int),
        ("turnpolicy", ctypes.c_int),
        ("alphamax", ctypes.c_double),
        ("opticurve", ctypes.c_int),
        ("opttolerance", ctypes.c_double),
        ("progress_callback", ctypes.c_void_p),
        ("progress_data", ctypes.c_void_p),
        ("progress_range", ctypes.c_double * 3),
    )


class _Bitmap(ctypes.Structure):
    _fields_ = (("w", ctypes.c_int), ("h", ctypes.c_int), ("dy", ctypes.c_int), ("map", ctypes.c_void_p))


class _Curve(ctypes.Structure):
    _fields_ = (("n", ctypes.c_int), ("tag", ctypes.c_void_p), ("c", ctypes.c_void_p))


class _Path(ctypes.Structure):
    _fields_ = (("area", ctypes.c_int), ("sign", ctypes.c_int), ("curve", _Curve), ("next", ctypes.c_void_p))


class _State(ctypes.Structure):
    _fields_ = (("status", ctypes.c_int), ("plist", ctypes.c_void_p))


@cache
def _library() -> ctypes.CDLL | None:
    def load(name: str | None) -> ctypes.CDLL | None:
        try:
            return ctypes.CDLL(name) if name else None
        except OSError:
            return None

    # Searching starts other programs on Linux, so the usual names come first.
    searched = map(ctypes.util.find_library, ("potrace", "libpotrace-0", "libpotrace"))
    library = next(filter(None, map(load, _LIBRARY_NAMES)), None) or next(filter(None, map(load, searched)), None)
    if library:
        library.potrace_trace.restype = ctypes.POINTER(_State)
    return library


def _module() -> Any:
    import potrace

    return potrace


def _module_name() -> str:
    """Both packages are imported as `potrace`, and only potracer's bitmaps can be inverted."""
    return "potracer" if hasattr(_module().Bitmap, "invert") else "pypotrace"


def tracer_name() -> str:
    """The tracer in use: libpotrace, pypotrace or potracer."""
    return "libpotrace" if _library() else _module_name()


def tracer_advice() -> str | None:
    """How to get the fast tracer, if only the slow one is present."""
    if tracer_name() != "potracer":
        return None
    return f"Tracing with potracer, which is slow. To trace ten times as fast, {_HOW_TO_INSTALL}."


def polygons(ink: Array, speck_area: int) -> list[Array]:
    """Potrace's optimal polygon for each boundary of a boolean image, less those of `speck_area` pixels or fewer.

    Vertices are complex, column + row * 1j, counted from the first pixel's outer corner. The ink is on their left.
    """
    library = _library()
    return _from_library(library, ink, speck_area) if library else _from_module(ink, speck_area)


def _from_library(library: ctypes.CDLL, ink: Array, speck_area: int) -> list[Array]:
    height, width = ink.shape
    words_per_row = -(-width // (8 * _WORD.itemsize))
    packed = np.zeros((height, words_per_row * _WORD.itemsize), np.uint8)
    packed[:, : -(-width // 8)] = np.packbits(ink, axis=1)
    words = packed.view(_WORD.newbyteorder(">")).astype(_WORD)
    parameters = _Parameters(turdsize=speck_area, turnpolicy=_TURN_TO_MINORITY, alphamax=0, opticurve=0)
    bitmap = _Bitmap(width, height, words_per_row, words.ctypes.data)
    state = library.potrace_trace(ctypes.byref(parameters), ctypes.byref(bitmap))
    try:
        if not state or state.contents.status:
            raise MemoryError("potrace ran out of memory")
        found = []
        address = state.contents.plist
        while address:
            path = _Path.from_address(address)
            # Each segment has three points; in a corner segment the second is the vertex.
            found.append(np.frombuffer(ctypes.string_at(path.curve.c, 3 * 16 * path.curve.n), complex)[1::3])
            address = path.next
        return found
    finally:
        if state:
            library.potrace_state_free(state)


def _from_module(ink: Array, speck_area: int) -> list[Array]:
    is_potracer = _module_name() == "potracer"
    bitmap = _module().Bitmap(~ink if is_potracer else ink.astype(np.uint32))
    curves = bitmap.trace(turdsize=speck_area, turnpolicy=_TURN_TO_MINORITY, alphamax=0, opticurve=0)
    return [
        np.array([complex(corner.c.x, corner.c.y) if is_potracer else complex(*corner.c) for corner in curve])
        for curve in curves
    ]
