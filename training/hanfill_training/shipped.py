"""Training the two shipped networks on the corpus."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from hanfill.model import Manifest
from hanfill_training import checker_samples, corpus, shards, tensors, transfer_samples
from hanfill_training.checker import CheckerNet
from hanfill_training.checker_task import CheckerTask, vocabulary
from hanfill_training.corpus import HELD_OUT_GROUPS, Entry
from hanfill_training.devices import best_device, leader_first
from hanfill_training.export import load_weights
from hanfill_training.loop import Budget, provenance, train
from hanfill_training.shards import Job
from hanfill_training.transfer import TransferNet
from hanfill_training.transfer_config import TransferConfig
from hanfill_training.transfer_task import TransferSettings, TransferTask, load_generator

# Cursive hands do not write the skeleton's strokes, and these display faces draw each stroke as several lines.
_UNLIKE_THE_SKELETON = frozenset({"liu-jian-mao-cao-400", "kouzan-sousyo", "kouzan-gyosho", "rampart-one", "train-one"})
_HANDS = frozenset({"kai", "brush", "handwriting"})
_JOB_GLYPHS = 1000
_HELD_BACK_GLYPHS = 400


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
    usable = _usable(run)
    family = Counter((entry.group, entry.style) for entry in usable)
    turns = []
    for entry in usable:
        share = family[entry.group, entry.style] ** -0.6 * (2 if entry.style in _HANDS else 1)
        share *= 2 if entry.region in ("SC", "TC") else 1  # three quarters of the corpus is Japanese
        share *= 0.1 if (entry.group, entry.style) == ("noto-sans", "hei") else 1  # it would learn to copy the skeleton
        turns += [((number + 0.3) / share, entry.name, number, entry) for number in range(16)]
    count = min(_JOB_GLYPHS, math.ceil(run.glyphs / 16))
    jobs = [_job(run, entry, number, count) for _, _, number, entry in sorted(turns)]
    return jobs[: math.ceil(run.glyphs / count)], _held_back(run, min(count, _HELD_BACK_GLYPHS))


def checker_jobs(run: Run) -> tuple[list[Job], list[Job]]:
    """Every font in turn, in slices that do not overlap. Slices past a font's end cost little."""
    usable = _usable(run)
    count = min(_JOB_GLYPHS, math.ceil(run.glyphs / len(usable)))
    rounds = range(math.ceil(run.glyphs / count / len(usable)))
    return [_job(run, entry, number, count) for number in rounds for entry in usable], _held_back(run, count)


def train_generator(run: Run, config: TransferConfig, settings: TransferSettings) -> None:
    torch.manual_seed(run.budget.seed)
    network = load_generator(run.start_from) if run.start_from else TransferNet(config)
    samples, held_back = _samples(run, partial(transfer_samples.corpus_samples, network.config), generator_jobs, 1)
    task = TransferTask(network, samples, held_back, settings)
    train(task, run.budget, run.work, lambda record: task.export(run.output, True, provenance(record, samples)))


def train_checker(run: Run, width: int) -> None:
    torch.manual_seed(run.budget.seed)
    manifest = Manifest.read("checker", run.start_from) if run.start_from else None
    labels = [tuple(label.split(" ")) for label in manifest.get("labels", list)] if manifest else vocabulary()
    network = CheckerNet(len(labels), manifest.get("width", int) if manifest else width)
    if manifest:
        load_weights(network, manifest)
    samples, held_back = _samples(run, checker_samples.corpus_samples, checker_jobs, checker_samples.SAMPLES_PER_GLYPH)
    task = CheckerTask(network, labels, samples, held_back, run.batch)
    train(task, run.budget, run.work, lambda record: task.export(run.output, provenance(record, samples)))


def _usable(run: Run) -> list[Entry]:
    return [
        entry
        for entry in corpus.available(run.corpus)
        if entry.group not in HELD_OUT_GROUPS and entry.name not in _UNLIKE_THE_SKELETON
    ]


def _held_back(run: Run, count: int) -> list[Job]:
    return [_job(run, entry, 0, count) for entry in corpus.available(run.corpus) if entry.group in HELD_OUT_GROUPS]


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
