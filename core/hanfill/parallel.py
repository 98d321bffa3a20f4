"""Work on many glyphs at once, in threads: onnxruntime, FreeType and potrace all release the interpreter."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import cv2
from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Result = TypeVar("Result")
_MOST_JOBS = 3  # by default; a large fill needs some 600 MB for each


def default_jobs() -> int:
    return min(os.cpu_count() or 1, _MOST_JOBS)


def ordered_map(
    work: Callable[[Item], Result], items: Iterable[Item], jobs: int | None
) -> Generator[Result, None, None]:
    """Results in order, computed only a little ahead of the reader. Closing the iterator stops the work."""
    jobs = jobs or default_jobs()
    pending: deque[Future[Result]] = deque()
    # The libraries' own threads cost more than they save on arrays this small.
    cv2.setNumThreads(1)
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(jobs) as pool:
        try:
            for item in items:
                pending.append(pool.submit(work, item))
                if len(pending) > 4 * jobs:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()
