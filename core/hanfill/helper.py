"""A process that shares a large fill. Drafting holds the interpreter's lock, so threads cannot share it.

Unlike `multiprocessing`, it needs no guard in the caller's script, and it ends when its pipe closes.
"""

import gc
import json
import os
import subprocess
import sys
from contextlib import suppress

from hanfill import wire
from hanfill.draft.donor import Study
from hanfill.results import NewGlyph, Skipped


class _Sharing:
    """Keeps one process's studies of donors in step with another's, so that neither repeats the other's work."""

    def __init__(self, studies: dict[str, Study]) -> None:
        self._studies = studies
        self._shared: set[str] = set()

    def news(self) -> bytes:
        news = {char: self._studies[char] for char in list(self._studies) if char not in self._shared}
        self._shared.update(news)
        return wire.studies_line(news)

    def hear(self, line: bytes) -> None:
        for char, study in wire.read_studies(line).items():
            self._shared.add(char)
            self._studies.setdefault(char, study)


class Helper:
    def __init__(self, studies: dict[str, Study]) -> None:
        self._unsent = b""
        self._sharing = _Sharing(studies)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )

    def give(self, font: bytes) -> None:
        """`font` is a `wire.font_line`. It is sent with the first request, so that all helpers start at once."""
        self._unsent = font

    def fill(self, chars: list[str], variant: int) -> list[NewGlyph | Skipped] | None:
        """None if the process has died. The caller then does the work, and meets the cause itself if it is a fault."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        with suppress(OSError, ValueError):
            requests.write(self._unsent + self._sharing.news() + wire.line([chars, variant]))
            requests.flush()
            self._unsent = b""
            self._sharing.hear(replies.readline())
            return wire.read_results(replies.readline())
        return None

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:
            pass


def main() -> None:
    from hanfill.filler import Filler

    gc.set_threshold(20_000)  # as the command line does
    requests = iter(sys.stdin.buffer)
    filler = Filler(*wire.read_font(next(requests)))
    sharing = _Sharing(filler.studies)
    for studies, request in zip(requests, requests):
        sharing.hear(studies)
        results = wire.results_line(list(filler.fill(*json.loads(request))))
        sys.stdout.buffer.write(sharing.news() + results)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
