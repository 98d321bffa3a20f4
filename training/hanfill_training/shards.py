"""Building samples on every core. Each job leaves one file, so an interrupted build carries on where it stopped."""

import io
import lzma
import multiprocessing
import os
import signal
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from zipfile import BadZipFile

import cv2
import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from hanfill.errors import InputError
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
    pool = ProcessPoolExecutor(processes or os.cpu_count(), multiprocessing.get_context("spawn"), _start_worker)
    try:
        futures = [pool.submit(_run, builder, job, path) for job, path in zip(jobs, paths) if not path.exists()]
        for future in tqdm(as_completed(futures), "samples", len(futures), unit="job", disable=None):
            future.result()
    finally:
        pool.shutdown(cancel_futures=True)
    return paths


def _start_worker() -> None:
    """A worker ends quietly at Ctrl+C, and does not outlive a parent that is killed."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=end_with_parent, daemon=True).start()


def _run(builder: Builder, job: Job, path: Path) -> None:
    cv2.setNumThreads(1)
    try:
        with threadpool_limits(1):
            write(path, builder(job))
    except lzma.LZMAError as error:
        raise InputError(f"{job.font} is damaged; delete it and run `hanfill-train corpus`") from error


def write(path: Path, arrays: dict[str, Array]) -> None:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    write_atomically(path, buffer.getvalue())


def read(path: Path, contents: bytes | None = None) -> dict[str, Array]:
    """`contents` are the file's, if it has been read already."""
    try:
        with np.load(io.BytesIO(path.read_bytes() if contents is None else contents), allow_pickle=False) as stored:
            return dict(stored)
    except (BadZipFile, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"the samples {path} are damaged; delete that file to build them again") from error
