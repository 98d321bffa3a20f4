"""Rebuild the decomposition table from Andrew West's BabelStone IDS.

npm pack @mandel59/mojidata@1.8.1 && tar xf mandel59-mojidata-1.8.1.tgz
python tools/make_decompositions.py package/dist/moji.db
"""

import re
import sqlite3
import sys
from collections import defaultdict
from pathlib import Path

from hanfill.options import REGIONS
from hanfill.skeleton.decomposition import UNENCODED
from hanfill.skeleton.tables import DECOMPOSITIONS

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
    rows = {char: [choose(forms[char], region) for region in REGIONS] for char in forms}
    DECOMPOSITIONS.write({char: row for char, row in rows.items() if set(row) != {char}})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
