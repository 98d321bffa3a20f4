"""Trying hanfill on a font before trusting it: drawn glyphs are hidden, made anew, and compared with the real ones."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from hanfill.edge import Polyline
from hanfill.errors import InputError
from hanfill.filler import MIN_DRAWN, Filler
from hanfill.options import Options
from hanfill.outline import Outline
from hanfill.results import NewGlyph, Skipped
from hanfill.style import fit_style, shuffled, tidy

_USUAL_COUNT = 50
_SAMPLES_PER_EM = 500


class Difference(NamedTuple):
    """How a glyph differs from the real one."""

    distance: float  # the mean distance from each outline to the other, in font units
    weight: float  # of its strokes; 0.1 is 10% heavier
    size: float  # of its box; 0.1 is 10% wider and taller


class Figure(NamedTuple):
    name: str
    value: str
    meaning: str


@dataclass(frozen=True)
class Trial:
    made: NewGlyph
    real: Outline
    difference: Difference
    fallback: Difference  # of the skeleton's own glyph, fitted to the font in size, slant and weight


@dataclass(frozen=True)
class Evaluation:
    region: str
    drawn_count: int  # the glyphs that were left to learn from
    trials: tuple[Trial, ...]  # furthest from the real glyph first; never empty
    skipped: tuple[Skipped, ...]

    def figures(self) -> list[Figure]:
        """For people, in the order in which to show them."""
        made = [trial.made for trial in self.trials]
        distance, weight, size = np.median([trial.difference for trial in self.trials], axis=0)
        fallback = median(trial.fallback.distance for trial in self.trials)
        nearer = sum(trial.difference.distance < trial.fallback.distance for trial in self.trials)
        passed = sum(not glyph.findings for glyph in made)
        own = sum(all(origin.donor for origin in glyph.origins) for glyph in made)
        total = len(self.trials) + len(self.skipped)
        return [
            Figure("Passed", f"{passed} of {total}", "made without a flag"),
            Figure("From your parts", f"{own} of {total}", "no part had to be invented"),
            Figure("Distance", f"{distance:.1f} units", f"from your outline; a fallback font is {fallback:.1f} away"),
            Figure("Beats a fallback", f"{nearer} of {total}", "nearer to your glyph than the skeleton font is"),
            Figure("Weight", f"{weight:+z.1%}", "stroke width, against your glyph's"),
            Figure("Size", f"{size:+z.1%}", "width and height, against your glyph's"),
        ]


def hide(drawn: Mapping[str, Outline], count: int | None = None) -> str:
    """Which glyphs to try: the same well-mixed sample each time. By default a tenth of the font, and at most 50."""
    spare = len(drawn) - MIN_DRAWN
    if spare < 1:
        raise InputError(f"the font has {len(drawn)} drawn Han glyphs; to hide any, hanfill needs over {MIN_DRAWN}")
    if count is None:
        count = min(len(drawn) // 10, _USUAL_COUNT, spare)
    if not 1 <= count <= spare:
        raise InputError(f"cannot hide {count:,} of the font's {len(drawn):,} drawn Han glyphs; choose 1 to {spare:,}")
    return "".join(shuffled(drawn)[-count:])


def evaluate(
    drawn: Mapping[str, Outline],
    units_per_em: int,
    hidden: Iterable[str],
    options: Options = Options(),
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Evaluation:
    """Make the `hidden` glyphs from the other drawn ones. Raises InputError."""
    chars = list(dict.fromkeys(hidden))
    real = {char: drawn[char] for char in chars if char in drawn}
    if not real:
        raise InputError("none of the selected characters is drawn, so there is nothing to compare with")
    # One glyph may serve several characters, and must not be its own donor under another name.
    answers = {outline.points.tobytes() for outline in real.values()}
    rest = {char: outline for char, outline in drawn.items() if outline.points.tobytes() not in answers}
    if len(rest) < MIN_DRAWN:
        raise InputError(f"hiding {len(real)} leaves {len(rest)} drawn Han glyphs; hanfill needs at least {MIN_DRAWN}")

    filler = Filler(rest, units_per_em, options)
    style = fit_style(rest, options)
    trials, skipped = [], [Skipped(char, "it is not drawn") for char in chars if char not in real]
    progress(0, len(real))
    for done, made in enumerate(filler.fill(real), 1):
        if isinstance(made, Skipped):
            skipped.append(made)
        elif not made.outline or not tidy(real[made.char]):
            skipped.append(Skipped(made.char, "there is no ink to compare"))
        else:
            fallback = style.skeleton.outline(made.char, style.weight).transformed(style.to_square.inverse())
            differences = (compare(outline, real[made.char], units_per_em) for outline in (made.outline, fallback))
            trials.append(Trial(made, real[made.char], *differences))
        progress(done, len(real))
    if not trials:
        raise InputError(f"no hidden glyph could be made ({skipped[-1].char}: {skipped[-1].reason})")
    trials.sort(key=lambda trial: -trial.difference.distance)
    return Evaluation(filler.region, len(rest), tuple(trials), tuple(skipped))


def compare(outline: Outline, real: Outline, units_per_em: int) -> Difference:
    """Both must have ink. They are compared where they stand, whatever their winding and overlaps."""
    lines = [Polyline(tidy(shape)) for shape in (outline, real)]
    ours, theirs = (line.edge(units_per_em / _SAMPLES_PER_EM).points for line in lines)
    distance = (KDTree(theirs).query(ours)[0].mean() + KDTree(ours).query(theirs)[0].mean()) / 2
    size = np.ptp(ours, axis=0).sum() / np.ptp(theirs, axis=0).sum()
    return Difference(float(distance), lines[0].thickness / lines[1].thickness - 1, float(size) - 1)
