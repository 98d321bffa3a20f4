"""Which components a character is made of, from Andrew West's BabelStone IDS.

A component's name is a character, or an ideographic description sequence where it has no character of its own.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from hanfill.skeleton.tables import DECOMPOSITIONS

UNENCODED = 0xE000  # BabelStone's numbered components become private-use characters from here
BESIDE, ABOVE, OVERLAID = "⿰", "⿱", "⿻"
# The edges along which the first component encloses the second: left, bottom, right, top.
ENCLOSING_EDGES = {
    "⿴": (True, True, True, True),
    "⿵": (True, False, True, True),
    "⿶": (True, True, True, False),
    "⿷": (True, True, False, True),
    "⿸": (True, False, False, True),
    "⿹": (False, False, True, True),
    "⿺": (True, True, False, False),
    "\u2ffc": (False, True, True, True),
    "\u2ffd": (False, True, True, False),
}
_THREEFOLD = {"⿲": BESIDE, "⿳": ABOVE}
_OPERANDS = dict.fromkeys([BESIDE, ABOVE, OVERLAID, *ENCLOSING_EDGES], 2) | dict.fromkeys(_THREEFOLD, 3)


class Split(NamedTuple):
    operator: str
    first: str
    second: str


def _operands(sequence: str) -> Iterator[str]:
    start, needed = 1, 1
    for end, symbol in enumerate(sequence[1:], 2):
        needed += _OPERANDS.get(symbol, 0) - 1
        if not needed:
            yield sequence[start:end]
            start, needed = end, 1


@cache
def split(name: str, region: str) -> Split | None:
    """The two components of `name`, or None if it is indivisible. Three in a row count as one and two."""
    sequence = DECOMPOSITIONS.get(name, region) or name
    if len(sequence) == 1:
        return None
    first, *rest = _operands(sequence)
    if operator := _THREEFOLD.get(sequence[0]):
        return Split(operator, first, operator + "".join(rest))
    return Split(sequence[0], first, rest[0])


def descendants(name: str, region: str, path: tuple[int, ...] = ()) -> Iterator[tuple[str, tuple[int, ...]]]:
    """`name` and every component that can be cut out of it, each with the way down to it (0 first, 1 second)."""
    yield name, path
    if (halves := split(name, region)) and halves.operator != OVERLAID:
        yield from descendants(halves.first, region, (*path, 0))
        yield from descendants(halves.second, region, (*path, 1))


def label(name: str) -> str:
    """A component's name for people: those without a character show as a placeholder."""
    return "".join("〓" if UNENCODED <= ord(symbol) < 0xF900 else symbol for symbol in name)
