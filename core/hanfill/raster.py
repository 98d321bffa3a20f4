"""Outlines to anti-aliased pixels, through FreeType."""

import ctypes

import freetype
import numpy as np
from fontTools.misc.transform import Transform
from scipy.ndimage import map_coordinates

from hanfill.outline import Array, Outline

_LONG = np.dtype(ctypes.c_long)
_ON_CURVE, _CUBIC_HANDLE = 1, 2
_LIBRARY = freetype.get_handle()


def to_pixels(size: int) -> Transform:
    """From the unit square, y up, to an image of `size` pixels a side, y down."""
    return Transform(size, 0, 0, -size, 0, size)


def render(outline: Outline, size: int) -> Array:
    """Ink coverage of the unit square: uint8, shape (size, size), top row first."""
    image = np.zeros((size, size), np.uint8)
    if not outline:
        return image
    # FreeType counts in 64ths of a pixel, and refuses coordinates far outside the image.
    points = np.rint(64 * size * outline.points.clip(-8, 8)).astype(_LONG, order="C")
    tags = np.where(outline.on_curve, _ON_CURVE, _CUBIC_HANDLE).astype(np.uint8)
    last_points = (outline.ends - 1).astype(np.int16)
    source = freetype.FT_Outline(
        len(last_points),
        len(points),
        points.ctypes.data_as(ctypes.POINTER(freetype.FT_Vector)),
        tags.ctypes.data_as(ctypes.POINTER(ctypes.c_ubyte)),
        last_points.ctypes.data_as(ctypes.POINTER(ctypes.c_short)),
        0,
    )
    pixels = image.ctypes.data_as(ctypes.POINTER(ctypes.c_ubyte))
    target = freetype.FT_Bitmap(size, size, size, pixels, 256, freetype.FT_PIXEL_MODE_GRAY)
    if error := freetype.FT_Outline_Get_Bitmap(_LIBRARY, ctypes.byref(source), ctypes.byref(target)):
        raise freetype.FT_Exception(error)
    return image


def sample(field: Array, points: Array) -> Array:
    """The values at `points` of a coarse image of the unit square, interpolated."""
    return map_coordinates(field, (points[:, ::-1] * (-1, 1) + (1, 0)).T * len(field) - 0.5, float, 1, "nearest")
