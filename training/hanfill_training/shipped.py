"""Training the two shipped networks on the corpus."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from hanfill_training import checker_samples, corpus, shards, tensors, transfer_samples
from hanfill_training.checker import CheckerNet
from hanfill_training.checker_references import vocabulary
from hanfill_training.checker_task import CheckerTask, load_checker
from hanfill_training.corpus import HELD_OUT_GROUPS, Entry
from hanfill_training.devices import best_device, leader_first
from hanfill_training.loop import Budget, provenance, train
from hanfill_training.shards import Job
from hanfill_training.transfer import TransferNet
from hanfill_training.transfer_config import TransferConfig
from hanfill_training.transfer_task import TransferSettings, TransferTask, load_generator

# Cursive hands do not write the skeleton's strokes, and these display faces draw each stroke as several lines.
_UNLIKE_THE_SKELETON = frozenset({"liu-jian-mao-cao-400", "kouzan-sousyo", "kouzan-gyosho", "rampart-one", "train-one"})
_HANDS = frozenset({"kai", "brush", "handwriting"})
_JOB_GLYPHS = 1000
_HELD_BACK_GLYPHS = 600


@dataclass(frozen=True)
class Run:
    corpus: Path  # where the packed fonts are, or go
    work: Path  # for samples, checkpoints and sample sheets
    output: Path
    budget: Budget
    glyphs: int  # how many to make samples of
    batch: int
    start_from: Path | None = None  # a model folder
    jobs: int | None = None


def generator_jobs(run: Run) -> tuple[list[Job], list[Job]]:
    """A few jobs from each font; more from a design that has one font than from each weight of a large family."""
    family = Counter((entry.group, entry.style) for entry in _usable(run))

    def share(entry: Entry) -> float:
        copying = 0.1 if _is_skeleton(entry) else 1  # it would learn to copy the skeleton
        return family[entry.group, entry.style] ** -0.6 * copying * _scarcity(entry, 2)

    return _in_turn(run, share, min(_JOB_GLYPHS, math.ceil(run.glyphs / 16)))


def checker_jobs(run: Run) -> tuple[list[Job], list[Job]]:
    """Every font in turn, in slices that do not overlap. Slices past a font's end cost little."""
    count = min(_JOB_GLYPHS, math.ceil(run.glyphs / len(_usable(run))))
    return _in_turn(run, lambda entry: 1 if _is_skeleton(entry) else _scarcity(entry, 4), count)


def _is_skeleton(entry: Entry) -> bool:
    return (entry.group, entry.style) == ("noto-sans", "hei")


def _scarcity(entry: Entry, if_chinese: float) -> float:
    """Three quarters of the corpus is Japanese, and little of it is written by hand."""
    return (if_chinese if entry.region in ("SC", "TC") else 1) * (2 if entry.style in _HANDS else 1)


def _in_turn(run: Run, share: Callable[[Entry], float], count: int) -> tuple[list[Job], list[Job]]:
    """Jobs of `count` glyphs to train on, from each font by its share; and the jobs to hold back."""
    turns = sorted(
        ((number + 0.3) / share(entry), entry.name, number, entry) for entry in _usable(run) for number in range(16)
    )
    held_out = [entry for entry in corpus.available(run.corpus) if entry.group in HELD_OUT_GROUPS]
    return (
        [_job(run, entry, number, count) for _, _, number, entry in turns[: math.ceil(run.glyphs / count)]],
        [_job(run, entry, 0, min(count, _HELD_BACK_GLYPHS)) for entry in held_out],
    )


def train_generator(run: Run, config: TransferConfig, settings: TransferSettings) -> None:
    torch.manual_seed(run.budget.seed)
    network = load_generator(run.start_from) if run.start_from else TransferNet(config)
    samples, held_back = _samples(run, partial(transfer_samples.corpus_samples, network.config), generator_jobs, 1)
    task = TransferTask(network, samples, held_back, settings)
    train(task, run.budget, run.work, lambda record: task.export(run.output, True, provenance(record, samples)))


def train_checker(run: Run, width: int, features: int | None) -> None:
    torch.manual_seed(run.budget.seed)
    if run.start_from:
        network, labels = load_checker(run.start_from)
    else:
        labels = vocabulary()
        network = CheckerNet(len(labels), width, features)
    samples, held_back = _samples(run, checker_samples.corpus_samples, checker_jobs, checker_samples.SAMPLES_PER_GLYPH)
    task = CheckerTask(network, labels, samples, held_back, run.batch)
    train(task, run.budget, run.work, lambda record: task.export(run.output, provenance(record, samples)))


def _usable(run: Run) -> list[Entry]:
    return [
        entry
        for entry in corpus.available(run.corpus)
        if entry.group not in HELD_OUT_GROUPS and entry.name not in _UNLIKE_THE_SKELETON
    ]


def _job(run: Run, entry: Entry, number: int, count: int) -> Job:
    return Job(run.corpus / (entry.name + corpus.SUFFIX), entry.region, number, count)


def _samples(
    run: Run, builder: shards.Builder, plan: Callable[[Run], tuple[list[Job], list[Job]]], per_glyph: int
) -> list[dict[str, Tensor]]:
    """Those to train on, and those held back."""
    groups = plan(run)
    every_job = groups[1] + groups[0]
    with leader_first():
        paths = dict(zip(every_job, shards.build(builder, every_job, run.work / "samples", run.jobs)))
    loaded = []
    for jobs in groups:
        fonts = sorted({job.font for job in jobs})
        capacity = per_glyph * sum(job.count for job in jobs)
        loaded.append(
            tensors.load([paths[job] for job in jobs], [fonts.index(job.font) for job in jobs], capacity, best_device())
        )
    return loaded
