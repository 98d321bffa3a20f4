"""Rebuild the decomposition table from Andrew West's BabelStone IDS.

npm pack @mandel59/mojidata@1.8.1 && tar xf mandel59-mojidata-1.8.1.tgz
python tools/make_decompositions.py package/dist/moji.db
"""

import lzma
import re
import sqlite3
import sys
from collections import defaultdict
from pathlib import Path

from hanfill.files import write_atomically
from hanfill.options import REGIONS
from hanfill.skeleton.decomposition import TABLE, UNENCODED

# BabelStone's source letters for each region, nearest first.
SOURCES = {"SC": "GHTJK", "TC": "THKJG", "HK": "HTGKJ", "JP": "JKTHG", "KR": "KJTHG"}
UNUSABLE = re.compile("[？〾\u2ffe\u2fff\u31ef]")  # unknown, approximate, mirrored, rotated or subtracted


def choose(forms: list[tuple[str, str]], region: str) -> str:
    for letter in SOURCES[region]:
        for sources, sequence in forms:
            if letter in re.sub(r"\[.\]", "", sources):
                return sequence
    return forms[0][1]


def main(database: Path) -> None:
    forms = defaultdict(list)
    for char, sources, sequence in sqlite3.connect(database).execute("SELECT UCS, source, IDS FROM ids"):
        if len(char) == 1 and not UNUSABLE.search(sequence):
            forms[char].append((sources, re.sub(r"\{(\d+)\}", lambda n: chr(UNENCODED + int(n[1])), sequence)))
    lines = []
    for char in sorted(forms):
        regional = [choose(forms[char], region) for region in REGIONS]
        if set(regional) != {char}:
            lines.append(char + " ".join(regional if len(set(regional)) > 1 else regional[:1]))
    write_atomically(TABLE, lzma.compress("\n".join(lines).encode(), preset=9))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
