"""The directions that a designer's straight edges keep exactly: level, upright, and the font's slant."""

import numpy as np

from hanfill.outline import Array

_SNAP_SHIFT = 0.27  # pixels by which each end of a line may move
_SNAP_ANGLE = 0.2  # radians, for short lines


def nearest_axis(directions: Array, lengths: Array, slant: float) -> tuple[Array, Array]:
    """The axis nearest to each line's unit direction, and whether the line is near enough to be turned onto it."""
    stem = complex(slant, 1) / abs(complex(slant, 1))
    is_level = np.abs(directions.real) > np.abs(directions.imag)
    # In a slanted font, a short line that could be either is a stem.
    is_upright = np.abs(directions.real) < abs(slant) / 4
    steep = np.where(is_upright, 1j, stem) * np.sign(directions.imag)
    axes = np.where(is_level, np.sign(directions.real), steep)
    deviations = np.abs(directions - axes)
    return axes, (deviations < _SNAP_ANGLE) & (deviations * lengths < 2 * _SNAP_SHIFT)
