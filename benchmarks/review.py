"""The figures of docs/review.md: what a plan covers, and what a large proof costs.

python benchmarks/review.py
"""

import random
import shutil
import tempfile
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from playwright.sync_api import sync_playwright

from hanfill.charsets import charset
from hanfill.coverage import Coverage, coverage
from hanfill.filler import Filler
from hanfill.fonts import open_font
from hanfill.planning import plan
from hanfill.proof import ProofFont, fill_proof

EXAMPLE = Path(__file__).parents[1] / "examples" / "HalfKai.ttf"
FILTER = """() => {
    const search = document.getElementById("search"), start = performance.now();
    search.value = "氵";
    search.dispatchEvent(new Event("input"));
    document.body.getBoundingClientRect();
    return performance.now() - start;
}"""


def shares(covered: Coverage) -> str:
    return f"{covered.share(covered.by_name):.0%} ({covered.share(covered.in_position):.0%})"


def plans() -> None:
    counts = (50, 100, 300, 500, 1000)
    for name in ("gb2312", "tgh", "big5", "jisx0208", "gbk"):
        start = time.process_time()
        planned = plan((), charset(name), counts[-1])
        print(name, *(shares(planned.coverage[n]) for n in counts), f"{time.process_time() - start:.1f} s", sep=" | ")
    chance = random.Random(0).sample(charset("gb2312"), counts[-1])
    print("gb2312 at random", *(shares(coverage(chance[:n], charset("gb2312"), "SC")) for n in counts), sep=" | ")


def proof(path: Path) -> None:
    font = open_font(EXAMPLE, 0)
    filler = Filler(font.drawn, font.units_per_em)
    made = list(filler.fill(random.Random(0).sample(sorted(set(charset("gb2312")) - set(font.drawn)), 100)))
    glyphs = [replace(glyph, char=char) for glyph, char in zip(cycle(made), charset("gbk")[:20_000])]
    start = time.process_time()
    path.write_bytes(fill_proof(ProofFont(EXAMPLE.stem, font.drawn, font.units_per_em), glyphs, filler.region))
    print(f"20,000 glyphs: {path.stat().st_size / 1e6:.0f} MB, written in {time.process_time() - start:.1f} s")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-ready]")
        print(f"opened in {time.perf_counter() - start:.1f} s, filtered in {page.evaluate(FILTER):.0f} ms")


if __name__ == "__main__":
    plans()
    with tempfile.TemporaryDirectory() as folder:
        proof(Path(folder, "proof.html"))
