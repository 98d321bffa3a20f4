"""What the checker's network sees, and what it can say."""

from hanfill.outline import Array, Outline
from hanfill.raster import render
from hanfill.skeleton.font import Skeleton

SIZE = 96
FAULTS = ("wrong-component", "lost-stroke", "extra-stroke", "filled-counter")  # in the order of the network's maps


def glyph_image(ink: Outline) -> Array:
    """`ink` lies in the unit square."""
    return render(ink, SIZE)


def reference_image(skeleton: Skeleton, char: str) -> Array:
    return render(skeleton.outline(char), SIZE)
