"""Building samples on every core. Each job leaves one file, so an interrupted build carries on where it stopped."""

import io
import multiprocessing
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from hanfill.files import write_atomically
from hanfill.outline import Array


@dataclass(frozen=True)
class Job:
    font: Path  # packed by the corpus
    region: str
    number: int  # among the jobs of this font
    count: int  # of glyphs to use

    @property
    def name(self) -> str:
        return f"{self.font.name.split('.')[0]}-{self.number}-{self.count}"


Builder = Callable[[Job], dict[str, Array]]


def build(builder: Builder, jobs: Sequence[Job], folder: Path, processes: int | None = None) -> list[Path]:
    """The file of each job, made by `builder` unless it is there already."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{job.name}.npz" for job in jobs]
    pool = ProcessPoolExecutor(processes or os.cpu_count(), multiprocessing.get_context("spawn"))
    try:
        futures = [pool.submit(_run, builder, job, path) for job, path in zip(jobs, paths) if not path.exists()]
        for future in tqdm(as_completed(futures), "samples", len(futures), unit="job", mininterval=5):
            future.result()
    finally:
        pool.shutdown(cancel_futures=True)
    return paths


def _run(builder: Builder, job: Job, path: Path) -> None:
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        arrays = builder(job)
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    write_atomically(path, buffer.getvalue())


def read(path: Path) -> dict[str, Array]:
    with np.load(path, allow_pickle=False) as stored:
        return dict(stored)
