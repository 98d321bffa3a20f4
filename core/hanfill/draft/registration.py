"""Bending a skeleton onto a drawn glyph, to learn which ink is which stroke."""

from dataclasses import dataclass

import numpy as np

from hanfill.edge import Edge
from hanfill.outline import Array
from hanfill.skeleton.glyph import Part

# How far a point looks for its match in each round, and how many points are skipped meanwhile.
_ROUNDS = ((0.09, 2), (0.07, 2), (0.055, 2), (0.045, 2), (0.038, 2), (0.032, 2), (0.028, 1), (0.024, 1), (0.02, 1))
_NORMAL_WEIGHT = 3.5
_SLACK = 0.03  # lets a point stay unmatched
_KNOTS = np.linspace(0.1, 0.9, 4, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Registration:
    skeleton: Edge
    moved: Array  # (skeleton points, 2): where each one lies on the ink
    missing: Array  # (skeleton points,) from 0 to 1: how far it is without ink
    shares: Array  # (ink points, strokes): each row sums to one
    surplus: Array  # (ink points,) from 0 to 1: how far no stroke explains it

    @property
    def misfit(self) -> float:
        return float(self.missing.mean() + self.surplus.mean())


def register(skeleton: Edge, ink: Edge, root: Part) -> Registration:
    """Soft one-to-one matching of edge points that face the same way, alternating with a stiff warp, coarse to fine.

    `root` gives the parts, which may move apart more freely than single strokes.
    """
    basis, stiffness = _warp_basis(skeleton, root)
    low, high = skeleton.bounds
    stretch = (np.diff(ink.bounds, axis=0)[0] + 0.1) / (high - low + 0.1)
    start = (skeleton.points - (low + high) / 2) * stretch + ink.bounds.mean(axis=0)
    facing = _NORMAL_WEIGHT * (skeleton.normals @ ink.normals.T - 1)
    moved = start
    for reach, step in _ROUNDS:
        closeness = _closeness(moved[::step], ink.points[::step], reach, facing[::step, ::step])
        rows, columns = _balance(closeness)
        pull = closeness @ (columns[:, None] * np.column_stack([ink.points[::step], np.ones_like(columns)]))
        pull *= rows[:, None]
        matched, columns_of_basis = pull[:, 2:], basis[::step]
        normal_matrix = columns_of_basis.T @ (matched * columns_of_basis) + np.diag(
            stiffness * (reach / 0.03) ** 2 / step
        )
        moved = start + basis @ np.linalg.solve(
            normal_matrix, columns_of_basis.T @ (pull[:, :2] - matched * start[::step])
        )

    closeness = _closeness(moved, ink.points, _ROUNDS[-1][0], facing)
    rows, _ = _balance(closeness)
    shares = closeness.T @ (np.sqrt(rows)[:, None] * (skeleton.owner[:, None] == np.arange(len(root.strokes))))
    missing, surplus = (np.exp(-4 * closeness.sum(axis=axis)) for axis in (1, 0))
    return Registration(skeleton, moved, missing, shares / shares.sum(axis=1, keepdims=True), surplus)


def _closeness(points: Array, others: Array, reach: float, facing: Array) -> Array:
    left = np.column_stack([points, (points**2).sum(axis=1), np.ones(len(points), np.float32)])
    right = np.vstack([others.T, np.full(len(others), -0.5, np.float32), -0.5 * (others**2).sum(axis=1)])
    exponent = left @ (right / reach**2)
    exponent += facing
    return np.exp(np.maximum(exponent, -40, out=exponent), out=exponent)


def _balance(closeness: Array) -> tuple[Array, Array]:
    """Sinkhorn's row and column factors: without them, two strokes would settle on the same ink."""
    columns = np.ones(closeness.shape[1], np.float32)
    for _ in range(5):
        rows = 1 / (closeness @ columns + _SLACK)
        columns = 1 / (rows @ closeness + _SLACK)
    return rows, columns


def _warp_basis(skeleton: Edge, root: Part) -> tuple[Array, Array]:
    """The ways in which the skeleton can move, one per column, and how strongly each is resisted."""
    points = skeleton.points
    bumps = np.exp(-14 * (points[:, :, None] - _KNOTS) ** 2)
    columns = [(bumps[:, 0, :, None] * bumps[:, 1, None]).reshape(len(points), -1)]
    stiffness = [np.full(columns[0].shape[1], 3.0)]
    for depth_paths, resistance in ((((),), 0.5), (((0,), (1,)), 1.0), (((0, 0), (0, 1), (1, 0), (1, 1)), 2.5)):
        groups = [part.strokes for path in depth_paths if (part := root.descendant(path))]
        if groups:
            columns.append(_affine_columns(points, np.array(groups).T[skeleton.owner]))
            stiffness.append(np.repeat([resistance, resistance / 5, resistance / 5], len(groups)))
    count = len(root.strokes)
    columns.append(_affine_columns(points, skeleton.owner[:, None] == np.arange(count)))
    stiffness.append(np.repeat([3.0, 0.12, 0.12], count))
    return np.hstack(columns).astype(np.float32), np.concatenate(stiffness).astype(np.float32)


def _affine_columns(points: Array, members: Array) -> Array:
    weights = members.astype(np.float32)
    centres = weights.T @ points / np.maximum(weights.sum(axis=0), 1)[:, None]
    return np.hstack([weights, *(weights * (points[:, axis, None] - centres[:, axis]) for axis in (0, 1))])
