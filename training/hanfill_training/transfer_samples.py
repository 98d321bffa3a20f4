"""The generator's samples: a drawn glyph is hidden, drafted by the engine, and paired with the real one."""

import random
from collections.abc import Iterable, Mapping

import numpy as np

from hanfill.draft.assembly import Draft
from hanfill.draft.drafter import Drafter
from hanfill.draft.reshaping import thicken
from hanfill.draft.stock import without
from hanfill.generator import layers
from hanfill.options import Options
from hanfill.outline import Array, Outline
from hanfill.raster import render
from hanfill.style import fit_style, tidy
from hanfill_training import corpus
from hanfill_training.alignment import align
from hanfill_training.shards import Job
from hanfill_training.transfer_config import TransferConfig

_OTHER_FORM = 0.11  # a real glyph with more of its ink apart than this has another structure than its draft
_DRAWN_COUNTS = (60, 150, 300, 500, 500, 800, 800)


def draft_samples(
    drafter: Drafter, real: Mapping[str, Outline], chars: Iterable[str], config: TransferConfig
) -> dict[str, Array]:
    """`images` holds each sample's inputs, its aligned target and its target as drawn. `flows` holds the alignment."""
    images, flows = [], []
    for char in chars:
        draft = drafter.draft(char, without(char))
        if draft and (ink := tidy(real[char]).transformed(drafter.style.to_square)):
            sample = draft_sample(draft, ink, config)
            if sample:
                images.append(sample[0])
                flows.append(sample[1])
    return {"images": np.array(images, np.uint8), "flows": np.array(flows, np.float16)}


def draft_sample(
    draft: Draft, ink: Outline, config: TransferConfig, limit: float = _OTHER_FORM
) -> tuple[Array, Array] | None:
    """The images and the flow of one sample, unless the real glyph, `ink`, lies too far apart from its draft."""
    if not ink or (aligned := align(ink, draft.ink, config.size)).apart >= limit:
        return None
    images = [*layers(draft, config.inputs, config.size), aligned.image, render(ink, config.size)]
    return np.array(images, np.uint8), aligned.flow.astype(np.float16)


def corpus_samples(config: TransferConfig, job: Job) -> dict[str, Array]:
    """Samples from one corpus font, as if a random few hundred of its glyphs were drawn."""
    rng = random.Random(job.name)
    glyphs = corpus.load(job.font)
    chars = rng.sample(sorted(glyphs), len(glyphs))
    drawn, hidden = chars[: rng.choice(_DRAWN_COUNTS)], chars[-job.count :]
    real = {char: glyphs[char] for char in drawn + hidden}
    options = Options(region=job.region)
    style = fit_style({char: real[char] for char in drawn}, options)
    if job.number % 2 and style.thickness < 0.05:  # a bolder cut widens the corpus
        growth = rng.uniform(2, 9) * np.array([1, rng.uniform(0.4, 1)])
        real = {char: thicken(ink, growth) for char, outline in real.items() if (ink := tidy(outline))}
        drawn, hidden = ([char for char in some if char in real] for some in (drawn, hidden))
        style = fit_style({char: real[char] for char in drawn}, options)
    return draft_samples(Drafter({char: real[char] for char in drawn}, style), real, hidden, config)
