"""The checker's samples: real glyphs, and the same glyphs with one fault made in each."""

import random
from collections.abc import Iterator

import numpy as np

from hanfill.checker.inputs import FAULTS, SIZE, glyph_image
from hanfill.draft.donor import Donor
from hanfill.edge import pieces
from hanfill.options import REGIONS, Options
from hanfill.outline import Array, Outline
from hanfill.style import Style, fit_style, tidy
from hanfill_training import corpus
from hanfill_training.shards import Job

SOUND = -1  # in place of an index into FAULTS
LOST, EXTRA, FILLED = (FAULTS.index(name) for name in ("lost-stroke", "extra-stroke", "filled-counter"))
MAP_SIZE = 12
SAMPLES_PER_GLYPH = 3  # at most, over a font
_TAKEN_APART = 0.3  # the share of glyphs that are worth registering, to lose a stroke that touches others
LEAST_CHANGE = 14  # pixels


def corpus_samples(job: Job) -> dict[str, Array]:
    """Each sample's image, character, region, fault, and a coarse map of where the fault is."""
    rng = random.Random(job.name)
    glyphs = corpus.load(job.font)
    style = fit_style(glyphs, Options(region=job.region))
    chars = [char for char in glyphs if style.skeleton.glyph_id(char)][job.number * job.count :][: job.count]
    rows = []
    spare: list[Outline] = []
    for char in chars:
        if not (ink := tidy(glyphs[char]).transformed(style.to_square)):
            continue
        sound = glyph_image(ink)
        rows.append((sound, ord(char), SOUND, np.zeros((MAP_SIZE, MAP_SIZE), np.uint8)))
        strokes = list(_separate_strokes(ink, style))
        for fault, image in _faults(char, ink, strokes, spare, style, rng):
            change = np.abs(image.astype(int) - sound) / 255
            if change.sum() > LEAST_CHANGE:
                where = change.reshape(MAP_SIZE, SIZE // MAP_SIZE, MAP_SIZE, -1).sum(axis=(1, 3))
                rows.append((image, ord(char), fault, (255 * where / where.max()).astype(np.uint8)))
        spare += [ink.select(np.flatnonzero(contours)) for contours in strokes]
    arrays = {name: np.array([row[n] for row in rows]) for n, name in enumerate(("images", "chars", "faults", "maps"))}
    return arrays | {"regions": np.full(len(rows), REGIONS.index(job.region))}


def _separate_strokes(ink: Outline, style: Style) -> Iterator[Array]:
    """Masks over the contours: each piece that is small beside its glyph, and larger than a speck."""
    piece_of_contour = pieces(ink)
    areas = np.bincount(piece_of_contour, ink.areas)
    for piece in np.flatnonzero((areas > style.thickness**2) & (areas < 0.2 * areas.sum())):
        yield piece_of_contour == piece


def _faults(
    char: str, ink: Outline, strokes: list[Array], spare: list[Outline], style: Style, rng: random.Random
) -> Iterator[tuple[int, Array]]:
    for contours in rng.sample(strokes, min(len(strokes), rng.choice((0, 1, 1, 2)))):
        yield LOST, glyph_image(ink.select(np.flatnonzero(~contours)))
    if rng.random() < _TAKEN_APART and (root := style.skeleton.glyph(char)) and root.glyph.count > 2:
        donor = Donor(char, ink, root, style)
        for number in rng.sample(range(root.glyph.count), 2) if donor.registration.misfit < 0.3 else ():
            intact, severed, bridges = donor.separate(np.arange(root.glyph.count) != number)
            if len(bridges) and bridges.max() < 1.8 * style.stems.max():
                yield LOST, glyph_image(Outline.join([intact, severed]))
    if spare and rng.random() < 0.3:
        sound, stroke = glyph_image(ink), rng.choice(spare)
        for _ in range(8):  # look for room
            shift = np.array([rng.uniform(0.15, 0.85), rng.uniform(0.15, 0.85)]) - stroke.points.mean(axis=0)
            added = glyph_image(stroke.with_points(stroke.points + shift))
            if np.minimum(added, sound).sum() < 0.25 * added.sum():
                yield EXTRA, np.maximum(added, sound)
                break
    counters = np.flatnonzero(ink.areas < -1.5 * style.thickness**2)
    if len(counters) and rng.random() < 0.15:
        yield FILLED, glyph_image(ink.select(np.flatnonzero(np.arange(len(ink.ends)) != rng.choice(counters))))
