"""Skeletons that are wrong in one part or one stroke. Beside one of these, a sound glyph is a subtly faulty one.

Real errors are mostly of this kind, 卩 for 阝 or 目 for 日, and few pairs of real characters differ so little.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from hanfill.checker.inputs import FAULTS, SIZE, glyph_image
from hanfill.draft.reshaping import fit
from hanfill.draft.stock import form
from hanfill.outline import Array, Outline
from hanfill.skeleton.font import Skeleton
from hanfill.skeleton.glyph import Part
from hanfill_training.checker_samples import EXTRA, LEAST_CHANGE, SOUND

WRONG = FAULTS.index("wrong-component")
# What each version makes of a sound glyph. The first is pieced together too, so that seams give nothing away.
VERSIONS = (SOUND, WRONG, WRONG, EXTRA)
_PER_NAME = 8
_SAME_SHAPE, _OTHER_SHAPE = 0.25, 0.3  # distances between shapes; whatever lies between is ambiguous
_NEAREST = 6


def near_misses(skeleton: Skeleton, chars: Sequence[str]) -> Array:
    """Images, shape (chars, versions, size, size). One that could not be made is blank."""
    rng = random.Random(skeleton.region)
    roots = [skeleton.glyph(char) for char in chars]
    spares = _Spares([part for root in rng.sample(roots, len(roots)) if root for part in _loose_parts(root)])
    images = np.zeros((len(chars), len(VERSIONS), SIZE, SIZE), np.uint8)
    for versions, root in zip(images, roots):
        parts = list(_loose_parts(root)) if root else []
        for image, fault in zip(versions, VERSIONS):
            if root and fault == EXTRA:
                image[:] = _without_a_stroke(root, rng)
            elif root and parts and (others := spares.like(part := rng.choice(parts), fault == SOUND)):
                image[:] = glyph_image(_replaced(root, part, rng.choice(others)))
    return images


def _loose_parts(part: Part, depth: int = 3) -> Iterator[Part]:
    for half in part.halves[1:] if part.halves and depth and not part.interlocked else ():
        if len(half.name) == 1:
            yield half
        yield from _loose_parts(half, depth - 1)


class _Spares:
    def __init__(self, parts: list[Part]) -> None:
        by_name = defaultdict(list)
        for part in parts:
            by_name[form(part.name)].append(part)
        self._parts = [part for named in by_name.values() for part in named[:_PER_NAME]]
        self._names = np.array([form(part.name) for part in self._parts])
        self._shapes = np.array([part.edge.shape for part in self._parts])
        self._sizes = np.array([_log_size(part) for part in self._parts])

    def like(self, part: Part, same_name: bool) -> list[Part]:
        """The nearest in shape and size that are surely the same component, or surely another."""
        unlike = np.sqrt(np.maximum(2 - 2 * self._shapes @ part.edge.shape, 0))
        named_alike = self._names == form(part.name)
        fitting = np.flatnonzero(
            named_alike & (unlike < _SAME_SHAPE) if same_name else ~named_alike & (unlike > _OTHER_SHAPE)
        )
        costs = unlike[fitting] + 0.15 * np.abs(self._sizes[fitting] - _log_size(part)).sum(axis=1)
        return [self._parts[number] for number in fitting[costs.argsort()[:_NEAREST]]]


def _log_size(part: Part) -> Array:
    return np.log(np.maximum(part.bounds[1] - part.bounds[0], 0.1))


def _replaced(root: Part, part: Part, other: Part) -> Outline:
    stems = np.full(2, other.thickness)
    new = fit(other.outline, other.bounds, part.bounds, stems, part.thickness / other.thickness)
    return Outline.join([root.subset("", ~part.strokes).outline, new])


def _without_a_stroke(root: Part, rng: random.Random) -> Array | int:
    lengths = root.glyph.lengths
    if not len(short := np.flatnonzero(lengths < min(0.15 * lengths.sum(), 0.9))):
        return 0
    image = glyph_image(root.subset("", np.arange(len(lengths)) != rng.choice(short)).outline)
    return image if (int(glyph_image(root.outline).sum()) - int(image.sum())) / 255 > LEAST_CHANGE else 0
