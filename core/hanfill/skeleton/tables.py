"""The format of the shipped tables: xz-compressed lines, each a character and then its entry.

Where regions differ, the line has one entry for each, with spaces between them.
"""

import lzma
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from hanfill.files import write_atomically
from hanfill.options import REGIONS


class Table:
    def __init__(self, name: str) -> None:
        self._path = Path(__file__).with_name(f"{name}.txt.xz")

    @cached_property
    def _lines(self) -> dict[str, str]:
        return {line[0]: line[1:] for line in lzma.decompress(self._path.read_bytes()).decode().split("\n")}

    def get(self, char: str, region: str) -> str:
        """Empty if there is no entry."""
        entries = self._lines.get(char, "").split(" ")
        return entries[REGIONS.index(region) % len(entries)]

    def write(self, rows: Mapping[str, Sequence[str]]) -> None:
        lines = (char + " ".join(row if len(set(row)) > 1 else row[:1]) for char, row in sorted(rows.items()))
        write_atomically(self._path, lzma.compress("\n".join(lines).encode()))


DECOMPOSITIONS = Table("decompositions")  # ideographic description sequences
CUTS = Table("cuts")  # in hex, a byte for each stroke of the shipped skeleton: its way down the tree, top bit first
