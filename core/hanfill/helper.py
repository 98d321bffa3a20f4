"""A process that shares a large fill. Drafting holds the interpreter's lock, so threads cannot share it.

Unlike `multiprocessing`, it needs no guard in the caller's script, and it ends when its pipe closes.
"""

import json
import os
import subprocess
import sys
from contextlib import suppress

from hanfill import wire
from hanfill.results import NewGlyph, Skipped


class Helper:
    def __init__(self, font: bytes) -> None:
        """`font` is a `wire.font_line`. It is sent with the first request, so that all helpers start at once."""
        self._unsent = font
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )

    def fill(self, chars: list[str], variant: int) -> list[NewGlyph | Skipped] | None:
        """None if the process has died. The caller then does the work, and meets the cause itself if it is a fault."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        with suppress(OSError, ValueError):
            requests.write(self._unsent + wire.line([chars, variant]))
            requests.flush()
            self._unsent = b""
            return wire.read_results(replies.readline())
        return None

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:
            pass


def main() -> None:
    from hanfill.filler import Filler

    requests = iter(sys.stdin.buffer)
    filler = Filler(*wire.read_font(next(requests)))
    for request in requests:
        sys.stdout.buffer.write(wire.results_line(list(filler.fill(*json.loads(request)))))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
