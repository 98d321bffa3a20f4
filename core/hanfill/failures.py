"""Exit statuses, and how a failure is told."""

import sys
import traceback

from hanfill.errors import InputError

WELL, FINDINGS, BAD_INPUT, CRASHED, INTERRUPTED, NO_READER = 0, 1, 2, 3, 130, 141


def tell(error: Exception, verbose: bool, subject: str = "") -> int:
    """Print the failure, about `subject` if it does not say so itself, and return its exit status."""
    if not isinstance(error, InputError | MemoryError):  # left to Python, this would exit as if there were findings
        traceback.print_exception(error)
        print("hanfill: this is a bug in hanfill; please report it with the lines above", file=sys.stderr)
        return CRASHED
    if verbose and error.__cause__:
        traceback.print_exception(error.__cause__)
    message = str(error) if isinstance(error, InputError) else "there is not enough memory"
    print(f"hanfill: {message if subject in message else f'{subject}: {message}'}", file=sys.stderr)
    return BAD_INPUT
