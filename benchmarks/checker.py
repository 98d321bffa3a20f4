"""Plant faults in finished fonts, and count what the checker finds: python benchmarks/checker.py [FONT...]

A tenth of the sampled glyphs are swapped for a character that shares one half with them, and a tenth lose one
separate stroke. The checker sets its threshold on this damaged font. Needs the `train` extra.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from hanfill.charsets import charset
from hanfill.checker import Checker
from hanfill.checker.components import ANYWHERE, halves
from hanfill.checker.inspector import Inspector
from hanfill.edge import pieces
from hanfill.fonts import open_font
from hanfill.options import Options
from hanfill.outline import Outline
from hanfill.style import REGION_CHARSETS, Style, fit_style, tidy
from hanfill_training.paper_checker import COUNTED_AS, PAPER, f1, holds, precision_and_recall
from specimens import TEST_FONTS, finished


def without_a_stroke(outline: Outline, rng: random.Random) -> Outline | None:
    """A separate stroke is taken to be a piece with no counter and under 15% of the ink, however small."""
    ink = tidy(outline)
    piece_of_contour = pieces(ink)
    areas = np.bincount(piece_of_contour, ink.areas)
    strokes = np.flatnonzero((np.bincount(piece_of_contour) == 1) & (areas < 0.15 * areas.sum()))
    return ink.select(np.flatnonzero(piece_of_contour != rng.choice(strokes))) if len(strokes) else None


def plant(
    drawn: Mapping[str, Outline], chars: list[str], region: str, rng: random.Random
) -> dict[str, tuple[str, Outline]]:
    """For each character, what was done to it, and its outline."""
    sharing = defaultdict(list)
    for char in chars:
        for half in halves(char, region):
            sharing[half].append(char)
    planted, counts = {}, {"swapped": 0, "lost": 0, "untouched": 0}
    for char in chars:
        kind, outline = "untouched", drawn[char]
        groups = [others for half in halves(char, region) if (others := [c for c in sharing[half] if c != char])]
        if counts["swapped"] < len(chars) // 10 and groups:
            kind, outline = "swapped", drawn[rng.choice(rng.choice(groups))]
        elif counts["lost"] < len(chars) // 10 and (damaged := without_a_stroke(outline, rng)):
            kind, outline = "lost", damaged
        planted[char] = kind, outline
        counts[kind] += 1
    return planted


def component_scores(drawn: Mapping[str, Outline], chars: list[str], style: Style, model: Path | None) -> list[float]:
    """F1 for each of the paper's components, from the half of the network that sees only the glyph."""
    inspector = Inspector(drawn, style, model)
    readings = [reading for char in chars if (reading := inspector.read(char, drawn[char]))]
    logits = np.array([reading.logits for reading in readings])
    scores = []
    for component in PAPER:
        columns = [inspector.labels[name, ANYWHERE] for name in COUNTED_AS.get(component, {component})]
        true = np.array([holds(reading.char, component, style.skeleton.region) for reading in readings])
        scores.append(f1(*precision_and_recall(logits[:, columns].max(axis=1) > 0, true)))
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, nargs="*", help="by default, the six test fonts")
    parser.add_argument("--glyphs", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--model", type=Path)
    args = parser.parse_args()
    print(f"| Font | Swapped | Lost a stroke | False alarms | {' | '.join(PAPER)} |\n" + "|---" * 11 + "|")
    fonts = {path.name: path for path in args.fonts} or {name: finished(name) for name in TEST_FONTS}
    for name, path in fonts.items():
        font, rng = open_font(path), random.Random(args.seed)
        style = fit_style(font.drawn, Options())
        region = style.skeleton.region
        chars = [char for char in charset(REGION_CHARSETS[region]) if char in font.drawn]
        chars = rng.sample(chars, min(args.glyphs, len(chars)))
        planted = plant(font.drawn, chars, region, rng)
        damaged = {char: outline for char, (_, outline) in planted.items()}
        flagged = defaultdict(list)
        for verdict in Checker(damaged, font.units_per_em, Options(model=args.model)).check(damaged.items()):
            flagged[planted[verdict.char][0]].append(verdict.status == "flag")
        rates = [f"{np.mean(flagged[kind]):.1%}" for kind in ("swapped", "lost", "untouched")]
        scores = [f"{score:.3f}" for score in component_scores(font.drawn, chars, style, args.model)]
        print(f"| {name} | {' | '.join(rates + scores)} |", flush=True)


if __name__ == "__main__":
    main()
