"""Make HalfKai.ttf, a half-drawn font, from LXGWWenKai-Regular.ttf 1.250 (Debian's fonts-lxgw-wenkai)."""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

from hanfill import charset, select
from hanfill.skeleton.decomposition import OVERLAID, split

HERE = Path(__file__).parent
DRAWN = 350
COMMON = 3755  # the first level of GB2312
FAMILY = "Half Kai"  # the original's licence reserves its name
NOT_HAN = " ，。、？！：；《》"
LEGAL_NAMES = [0, 7, 13, 14]  # copyright, trademark, licence and its address

Place = tuple[str, str, int]  # a component, and the operator and side that it stands under


def places(name: str, depth: int = 2) -> Iterator[Place]:
    halves = split(name, "SC")
    if depth and halves and halves.operator != OVERLAID:
        for side, component in enumerate((halves.first, halves.second)):
            yield component, halves.operator, side
            yield from places(component, depth - 1)


def choose(poem: str) -> str:
    """The poem's characters that others cannot give parts for, and the others that give most."""
    others = {char: set(places(char)) for char in charset("gb2312")[:COMMON] if char not in poem}
    worth = Counter(place for char in charset("gb2312") for place in places(char))
    offered = set().union(*others.values())
    drawn = []
    for char in poem:
        halves = set(places(char, depth=1))
        if halves and halves <= offered:
            worth.update(dict.fromkeys(halves, 1000))
        else:
            drawn.append(char)
    while len(drawn) < DRAWN:
        best = max(others, key=lambda char: sum(worth[place] for place in others[char]))
        drawn.append(best)
        for place in others.pop(best):
            worth[place] //= 4  # a second donor of a part is worth less, but worth having
    return "".join(drawn)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("original", type=Path)
    font = TTFont(parser.parse_args().original, recalcTimestamp=False)
    options = subset.Options(layout_features=[], name_IDs=LEGAL_NAMES, notdef_outline=True, glyph_names=True)
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=choose(select(text_files=[HERE / "poem.txt"])) + NOT_HAN)
    subsetter.subset(font)
    postscript_name = f"{FAMILY.replace(' ', '')}-Regular"
    names = {1: FAMILY, 2: "Regular", 3: postscript_name, 4: FAMILY, 5: "Version 1.250", 6: postscript_name}
    for number, name in names.items():
        font["name"].setName(name, number, 3, 1, 0x409)
    font["OS/2"].achVendID = "NONE"
    font.save(HERE / "HalfKai.ttf")


if __name__ == "__main__":
    main()
