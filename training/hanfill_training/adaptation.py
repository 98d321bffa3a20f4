"""Fine-tuning a generator on one font. The new weights are kept only if they redraw held-back glyphs better."""

import math
import random
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice, repeat, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from tqdm import tqdm

from hanfill.draft.assembly import Draft
from hanfill.draft.drafter import Drafter
from hanfill.evaluation import compare
from hanfill.generator import Generator
from hanfill.model import Manifest
from hanfill.outline import Array
from hanfill.parallel import ordered_map
from hanfill_training.checkpoint import Record
from hanfill_training.devices import rank
from hanfill_training.export import copy_network
from hanfill_training.loop import Budget, follow, provenance, say, train
from hanfill_training.own_font import LEAST_TRIALS, OwnFont, kept_samples, on_device
from hanfill_training.transfer_config import TransferConfig
from hanfill_training.transfer_samples import draft_sample
from hanfill_training.transfer_task import TransferSettings, TransferTask, load_generator

# Minutes of training can learn a font's habits of layout, but only unmirrored, and with no time spent on a critic.
SETTINGS = TransferSettings(8, 3e-4, adversarial=0, averaging=0.03, fine_tuning=True)
_DRAFTS_PER_GLYPH = 3
_MOST_SAMPLES = 6000
_REVIEWED = 24
_SAMPLING_SHARE = 0.4  # of the whole time, at most
_SAVING_SECONDS = 3  # to allow for a checkpoint or an export
_BLENDS = (1.0, 0.5)  # shares of the new weights to try. Half forgets less, and is often the better on few glyphs
_BLANK = 100.0  # the distance of a glyph that comes out empty


def leave_one_out(font: OwnFont, drafter: Drafter, chars: Iterable[str]) -> Iterator[tuple[str, Draft]]:
    """A draft of each character from other glyphs. When a character comes again, its earlier donors are hidden too."""
    hidden: dict[str, set[str]] = defaultdict(set)
    for char in chars:
        shunned = hidden[char]
        first = not shunned
        shunned.update(font.twins[char])
        draft = drafter.draft(char, lambda donor, _: math.inf if donor in shunned else 0.0)  # noqa: B023
        if draft and (first or draft.donors):
            yield char, draft
            shunned.update(draft.donors)


def is_better(before: Array, after: Array) -> bool:
    """Whether the distances of the same glyphs fell by more than the standard error of that fall."""
    gains = before - after
    return bool(gains.mean() > gains.std(ddof=1) / math.sqrt(len(gains)))


@dataclass
class Adaptation:
    font: OwnFont
    start: Path  # a model folder
    settings: TransferSettings
    budget: Budget  # its minutes are the whole command's
    started: float  # when the command began, by `time.monotonic`
    work: Path
    output: Path

    def run(self) -> None:
        network = load_generator(self.start)
        stored = kept_samples(self.work, lambda: self._prepare(network.config))
        minutes = self.budget.minutes - float(stored["overhead"]) / 60
        if minutes <= 0 or len(stored["before"]) < LEAST_TRIALS:
            return self._give_up("There was no time left to train; give it more minutes.")
        if not len(stored["images"]):
            return self._give_up("No draft made in the time was like your glyph, so there was nothing to learn from.")
        say(f"{len(stored['images'])} samples; {len(stored['before'])} glyphs held back.")
        torch.manual_seed(self.budget.seed)
        samples, held_back = (on_device(stored[f"{kind}images"], stored[f"{kind}flows"]) for kind in ("", "held_"))
        task = TransferTask(network, samples, held_back, self.settings)

        def keep(record: Record) -> None:
            self._keep_best(task, stored["before"], provenance(record, samples))

        train(task, replace(self.budget, minutes=minutes), self.work, keep)

    @cached_property
    def _drafter(self) -> Drafter:
        return Drafter(self.font.taught, self.font.style)

    def _in_time(self, chars: Iterable[str], share: float) -> Iterator[str]:
        return takewhile(lambda _: time.monotonic() - self.started < share * 60 * self.budget.minutes, chars)

    def _prepare(self, config: TransferConfig) -> dict[str, Array]:
        """The samples, the starting model's distances, and the seconds that the command needs besides training."""
        say("Drafting your glyphs from one another.")
        font, jobs = self.font, self.font.options.jobs
        trials = list(leave_one_out(font, self._drafter, self._in_time(font.held_back, 0.75 * _SAMPLING_SHARE)))
        judging = time.monotonic()
        before = self._distances(self.start, trials)
        judging = time.monotonic() - judging
        held = [draft_sample(draft, font.ink(char), config, math.inf) for char, draft in trials[:_REVIEWED]]

        order = random.Random(self.budget.seed).sample(list(font.taught), len(font.taught))
        turns = list(islice(chain(*repeat(order, _DRAFTS_PER_GLYPH)), _MOST_SAMPLES))
        chars = self._in_time(tqdm(turns, "samples", unit="draft", disable=None, leave=False), _SAMPLING_SHARE)
        drafts = leave_one_out(font, self._drafter, chars)
        made = list(ordered_map(lambda pair: draft_sample(pair[1], font.ink(pair[0]), config), drafts, jobs))
        arrays = {
            kind + name: np.array([sample[column] for sample in samples if sample])
            for kind, samples in (("", made), ("held_", held))
            for column, name in enumerate(("images", "flows"))
        }
        storing = _SAVING_SECONDS * (2 + arrays["images"].nbytes / 2e8)
        overhead = time.monotonic() - self.started + storing + len(_BLENDS) * (judging + _SAVING_SECONDS)
        return arrays | {"before": before, "overhead": np.array(overhead)}

    def _distances(self, model: Path, trials: list[tuple[str, Draft]]) -> Array:
        """How far the engine's outlines are from the designer's, in thousandths of the square."""
        generator = Generator(model)

        def distance(trial: tuple[str, Draft]) -> float:
            made = generator.redraw(trial[1]).ink
            return 1000 * compare(made, self.font.ink(trial[0]), 1).distance if made else _BLANK

        return np.array(list(ordered_map(distance, trials, self.font.options.jobs)))

    def _keep_best(self, task: TransferTask, before: Array, training: dict[str, object]) -> None:
        trials = list(islice(leave_one_out(self.font, self._drafter, self.font.held_back), len(before)))
        borrows = Manifest.read("generator", self.start).get("third_party", bool) or self.font.borrows_skeleton
        original = load_generator(self.start).to(next(task.average.parameters()).device)
        with TemporaryDirectory(dir=self.work) as scratch:
            results = {}
            for previous, share in zip((1.0, *_BLENDS), _BLENDS):
                follow(task.average, original, 1 - share / previous)
                task.export(folder := Path(scratch, str(share)), borrows, training | {"new_share": share})
                results[folder] = self._distances(folder, trials)
            best = min(results, key=lambda folder: results[folder].mean())
            figures = (
                f"On {len(before)} held-back glyphs, the distance from your outlines was {before.mean():.2f} before "
                f"and {results[best].mean():.2f} after, in thousandths of a glyph's square."
            )
            if not is_better(before, results[best]):
                return self._give_up(f"{figures} That is no clear gain.")
            copy_network("generator", best, self.output)
        print(f"{figures} Kept the new weights.")

    def _give_up(self, reason: str) -> None:
        if not rank():
            copy_network("generator", self.start, self.output)
            print(f"{reason} Wrote the weights that it started from, unchanged.")
