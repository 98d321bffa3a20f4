"""Dividing a component's strokes between its two halves."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hanfill.outline import Array
from hanfill.skeleton.decomposition import BESIDE, ENCLOSING_EDGES, Split
from hanfill.skeleton.glyph import Halves, Part

_FINALISTS = 4
_UNKNOWN_SHAPE_COST = 0.55  # about what a rightly cut component differs from its own glyph


class Template(NamedTuple):
    """What a component looks like alone."""

    share: float  # grows with the length of its edge
    strokes: int
    shape: Array | None  # None if it has no glyph of its own


def cut(part: Part, split: Split, template: Callable[[str], Template]) -> Halves | None:
    """The halves that overlap least and look most like their components; None if no cut is plausible."""
    numbers = np.flatnonzero(part.strokes)
    if len(numbers) < 2:
        return None
    boxes, centres = part.glyph.boxes[numbers], part.glyph.centres[numbers]
    firsts = _candidates(_sort_keys(split.operator, boxes, centres, part))
    templates = template(split.first), template(split.second)

    costs = _layout_costs(split.operator, boxes, centres, firsts)
    costs += 0.07 * ((firsts @ part.glyph.near[np.ix_(numbers, numbers)].astype(np.float32)) * ~firsts).sum(axis=1)
    for side, expected in zip((firsts, ~firsts), templates):
        costs += 0.25 * np.abs(side.sum(axis=1) - expected.strokes) / np.sqrt(expected.strokes + 1)
    lengths = part.glyph.lengths[numbers]
    costs += 0.5 * np.abs(
        firsts @ lengths / lengths.sum() - templates[0].share / (templates[0].share + templates[1].share)
    )

    best, best_cost = None, np.inf
    for candidate in np.argsort(costs, kind="stable")[:_FINALISTS]:
        if costs[candidate] > costs.min() + 0.45:
            break
        first = np.zeros_like(part.strokes)
        first[numbers[firsts[candidate]]] = True
        halves = part.subset(split.first, first), part.subset(split.second, part.strokes & ~first)
        cost = costs[candidate] + sum(_shape_cost(half, expected) for half, expected in zip(halves, templates))
        if cost < best_cost:
            best, best_cost = (split.operator, *halves), cost
    return best if best_cost < 2.6 else None


def _shape_cost(part: Part, template: Template) -> float:
    return _UNKNOWN_SHAPE_COST if template.shape is None else float(np.linalg.norm(part.edge.shape - template.shape))


def _sort_keys(operator: str, boxes: Array, centres: Array, part: Part) -> Array:
    """Several orders in which the first half's strokes might come first; shape (orders, strokes)."""
    left, bottom, right, top = boxes.T
    x, y = centres.T
    if operator == BESIDE:
        return np.stack([x, left, right])
    if operator not in ENCLOSING_EDGES:
        return -np.stack([y, top, bottom, y + 0.3 * np.abs(x - x.mean())])
    low, high = part.bounds
    edges = np.array(ENCLOSING_EDGES[operator])
    keys = []
    for from_low, from_high in ((boxes[:, :2], boxes[:, 2:]), (centres, centres)):
        depths = (np.hstack([from_low - low, high - from_high]) / np.tile(high - low, 2))[:, edges]
        # An enclosure may be thicker along one edge than along the others: 走, 疒, 雁.
        for thicker in [np.ones(edges.sum()), *(1 - 0.7 * np.eye(edges.sum()))]:
            keys.append((depths * thicker).min(axis=1))
    return np.stack(keys)


def _candidates(keys: Array) -> Array:
    """Every way to take the first few strokes of an order; a mask of shape (candidates, strokes)."""
    ranks = keys.argsort(axis=1, kind="stable").argsort(axis=1)
    masks = (ranks[:, None] < np.arange(1, keys.shape[1])[:, None]).reshape(-1, keys.shape[1])
    return np.array(list({mask.tobytes(): mask for mask in masks}.values()))


def _layout_costs(operator: str, boxes: Array, centres: Array, firsts: Array) -> Array:
    def extent(side: Array) -> tuple[Array, Array]:
        chosen = side[:, :, None]
        return np.where(chosen, boxes[:, :2], np.inf).min(axis=1), np.where(chosen, boxes[:, 2:], -np.inf).max(axis=1)

    (first_low, first_high), (second_low, second_high) = extent(firsts), extent(~firsts)
    size = boxes[:, 2:].max(axis=0) - boxes[:, :2].min(axis=0) + 1e-3
    if operator == BESIDE:
        return 1.2 * np.maximum(first_high[:, 0] - second_low[:, 0], 0) / size[0]
    if operator not in ENCLOSING_EDGES:
        return 1.0 * np.maximum(second_high[:, 1] - first_low[:, 1], 0) / size[1]
    inset = (np.hstack([second_low - first_low, first_high - second_high]) / np.tile(size, 2))[
        :, np.array(ENCLOSING_EDGES[operator])
    ]
    intruders = ((centres > second_low[:, None]) & (centres < second_high[:, None])).all(axis=2) & firsts
    return 2 * np.maximum(0.08 - inset, 0).sum(axis=1) + 0.1 * intruders.sum(axis=1)
