"""How much of a character set can be put together from the components of the drawn characters."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from hanfill.skeleton.decomposition import ABOVE, BESIDE, OVERLAID, split
from hanfill.skeleton.tables import CUTS

# The ways down to a character's nodes: itself, its halves, and theirs. Node n has the halves 2n + 1 and 2n + 2.
PATHS = ((), (0,), (1,), (0, 0), (0, 1), (1, 0), (1, 1))
_NARROWING = {BESIDE: 1, ABOVE: -1}


class Node(NamedTuple):
    name: str
    position: str  # the operator above it and its side of that operator; empty for a whole character
    narrowness: int  # above 0 it is tall, below 0 it is flat


@dataclass(frozen=True)
class Coverage:
    """Of the characters still to be made, how many have a drawn component for every part."""

    remaining: int
    by_name: int  # wherever the component stands in its donor
    in_position: int  # it stands on the same side of the same operator

    def share(self, count: int) -> float:
        return count / self.remaining if self.remaining else 1.0


@cache
def nodes(char: str, region: str) -> tuple[Node | None, ...]:
    """One for each of PATHS; None below an indivisible part, and throughout if the skeleton lacks the character."""
    found = [Node(char, "", 0) if CUTS.get(char, region) else None]
    for number in range(len(PATHS) // 2):
        if (parent := found[number]) and (halves := split(parent.name, region)) and halves.operator != OVERLAID:
            narrowness = parent.narrowness + _NARROWING.get(halves.operator, 0)
            found += (Node(name, f"{halves.operator}{side}", narrowness) for side, name in enumerate(halves[1:]))
        else:
            found += None, None
    return tuple(found)


def coverage(drawn: Collection[str], wanted: Iterable[str], region: str) -> Coverage:
    parts = [node for char in drawn for node in nodes(char, region) if node]
    names = {node.name for node in parts}
    # A whole character has no position that its donor could match.
    placed = {(node.name, position) for node in parts for position in (node.position, "")}
    rest = [nodes(char, region) for char in set(wanted).difference(drawn)]
    return Coverage(
        len(rest),
        sum(_complete([bool(node and node.name in names) for node in tree]) for tree in rest),
        sum(_complete([bool(node and (node.name, node.position) in placed) for node in tree]) for tree in rest),
    )


def _complete(had: list[bool]) -> bool:
    return had[0] or ((had[1] or (had[3] and had[4])) and (had[2] or (had[5] and had[6])))
