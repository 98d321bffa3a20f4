"""What a TrueType glyph's header tells without unpacking it."""

import struct
from typing import NamedTuple


class Header(NamedTuple):
    contours: int  # negative for a composite
    left: int
    bottom: int
    right: int
    top: int
    points: int  # 0 for a composite


def header(data: bytes) -> Header:
    contours, left, bottom, right, top = struct.unpack_from(">5h", data)
    points = struct.unpack_from(">H", data, 8 + 2 * contours)[0] + 1 if contours > 0 else 0
    return Header(contours, left, bottom, right, top, points)
