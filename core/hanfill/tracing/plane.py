"""Plane geometry on arrays of complex numbers, x + y * 1j, which halves the number of numpy calls."""

import numpy as np

from hanfill.outline import Array


def unit(vectors: Array) -> Array:
    return vectors * (1 / (np.abs(vectors) + 1e-12))


def dot(first: Array, second: Array) -> Array:
    return (first.conj() * second).real


def cross(first: Array, second: Array) -> Array:
    """Positive where `second` points to the left of `first`."""
    return (first.conj() * second).imag


def angle_between(first: Array, second: Array) -> Array:
    return np.angle(first.conj() * second)


def meeting_point(point: Array, direction: Array, other_point: Array, other_direction: Array) -> Array:
    """Where two lines meet; for parallel ones, far away."""
    sine = cross(direction, other_direction)
    return point + direction * (cross(other_point - point, other_direction) / np.where(np.abs(sine) < 1e-9, 1e-9, sine))


def bernstein(t: Array) -> Array:
    """The weights of a cubic's four points at `t`, along a new last axis."""
    rest = 1 - t
    return np.stack([rest * rest * rest, 3 * rest * rest * t, 3 * rest * t * t, t * t * t], axis=-1)


def as_complex(points: Array) -> Array:
    return points[..., 0] + 1j * points[..., 1]


def as_pairs(points: Array) -> Array:
    return np.stack([points.real, points.imag], axis=-1)
