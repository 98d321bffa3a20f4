"""Hide glyphs of the six test fonts, make them anew, and compare: python benchmarks/quality.py [CASE...]

Flagged glyphs count too. `--sheets DIR` draws 40 glyphs of each font at 400 pixels. Needs the `train` extra.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from fontTools.misc.transform import Transform
from PIL import Image

import hanfill
import specimens
from hanfill.draft.drafter import Drafter
from hanfill.edge import Polyline
from hanfill.evaluation import Trial, evaluate
from hanfill.fonts import open_font
from hanfill.generator import Generator
from hanfill.options import Options
from hanfill.outline import Outline
from hanfill.raster import render
from hanfill.style import fit_style, tidy

CASES = {
    "draft": "1,000 at random, `--draft-only`",
    "shipped": "1,000 at random",
    "adapted": "1,000 at random, adapted for 5 minutes",
    "plan300": "300 of a plan",
    "plan50": "50 of a plan",
}
COLUMNS = ("Distance", "A fallback's", "Weight error", "Ink", "Passed", "All parts drawn", "Own curves")


def choose(name: str, case: str, hidden_count: int, seed: int) -> tuple[list[str], list[str]]:
    """The characters that count as drawn, and those to make."""
    chars = specimens.characters(name, seed)
    hidden, rest = chars[:hidden_count], chars[hidden_count:]
    if not case.startswith("plan"):
        return rest[:1000], hidden
    count = int(case.removeprefix("plan"))
    return [char for char in hanfill.plan(None, chars, 2 * count).chars if char not in hidden][:count], hidden


def own_curves(drawn: dict[str, Outline], hidden: list[str], options: Options) -> float:
    """The share of the ink that is whole pieces of drawn glyphs, never traced. Severed pieces are not counted."""
    drafter = Drafter(drawn, fit_style(drawn, options))
    generator = None if options.draft_only else Generator(options.model)
    own = total = 0
    for draft in filter(None, map(drafter.draft, hidden)):
        kept = generator.redraw(draft).kept if generator else draft.ink
        own += int(np.minimum(render(kept, 128), render(draft.intact, 128)).sum())
        total += int(render(draft.ink, 128).sum())
    return own / total


def measure(name: str, case: str, args: argparse.Namespace, folder: Path) -> list[float]:
    chars, hidden = choose(name, case, args.glyphs, args.seed)
    font = open_font(specimens.finished(name))
    drawn, em = {char: font.drawn[char] for char in chars}, font.units_per_em
    options = Options(model=args.model, draft_only=case == "draft")
    if case == "adapted":
        partial = specimens.half_drawn(name, chars, folder / "partial.ttf")
        subprocess.run([sys.executable, "-m", "hanfill_training", "adapt", partial, "-o", folder], check=True)
        options = Options(model=folder)
    trials = evaluate(drawn | {char: font.drawn[char] for char in hidden}, em, hidden, options).trials
    if args.sheets:
        shown = sorted(trials, key=lambda trial: hidden.index(trial.made.char))[:40]
        sheet(shown).save(args.sheets / f"{case}-{name.lower().replace(' ', '-')}.png", optimize=True)
        print(name, "".join(trial.made.char for trial in shown), file=sys.stderr)
    return [
        np.mean([trial.difference.distance for trial in trials]) * 1000 / em,
        np.mean([trial.fallback.distance for trial in trials]) * 1000 / em,
        np.mean([abs(trial.difference.weight) for trial in trials]),
        sum(Polyline(trial.made.outline).area for trial in trials) / sum(Polyline(tidy(t.real)).area for t in trials),
        np.mean([not trial.made.findings for trial in trials]),
        np.mean([all(origin.donor for origin in trial.made.origins) for trial in trials]),
        own_curves(drawn, hidden[:100], options),
    ]


def sheet(trials: list[Trial]) -> Image.Image:
    left, bottom, right, top = np.median([trial.real.box for trial in trials], axis=0)
    side = max(right - left, top - bottom) / 0.84
    frame = Transform().translate(0.5, 0.5).scale(1 / side).translate(-(left + right) / 2, -(bottom + top) / 2)
    picture = Image.new("L", (5 * 400, -(-len(trials) // 5) * 400), 255)
    for n, trial in enumerate(trials):
        picture.paste(
            Image.fromarray(255 - render(trial.made.outline.transformed(frame), 400)), (n % 5 * 400, n // 5 * 400)
        )
    return picture.quantize(4)


def row(label: str, figures: list[float]) -> str:
    formats = ".1f", ".1f", ".1%", ".3f", ".0%", ".0%", ".0%"
    return " | ".join(["", label, *map(format, figures, formats), ""]).strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--fonts", nargs="+", default=list(specimens.TEST_FONTS), help="test or corpus fonts, by name")
    parser.add_argument("--glyphs", type=int, default=150, help="to hide in each font")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--sheets", type=Path, metavar="DIR")
    args = parser.parse_args()
    if unknown := set(args.cases) - set(CASES):
        parser.error(f"unknown case: {', '.join(unknown)}")
    if args.sheets:
        args.sheets.mkdir(parents=True, exist_ok=True)
    print(f"| | {' | '.join(COLUMNS)} |\n" + "|---" * (len(COLUMNS) + 1) + "|")
    for case in args.cases or CASES:
        rows = []
        for name in args.fonts:
            with tempfile.TemporaryDirectory() as folder:
                rows.append(measure(name, case, args, Path(folder)))
            print(row(name, rows[-1]), flush=True)
        print(row(f"**{CASES[case]}**", np.mean(rows, axis=0).tolist()), flush=True)


if __name__ == "__main__":
    main()
