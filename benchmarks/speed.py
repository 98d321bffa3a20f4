"""Time every feature against the paper's bare network: python benchmarks/speed.py [PART...]

All parts take 15 to 25 minutes on two cores, which should have nothing else to do. It needs the `test` and
`train` extras; the parts `formats` and `menu` need FontForge. hanfill keeps no cache, so a new process is a cold start.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import glyphsLib
import numpy as np
import onnxruntime
import psutil
import ufo2ft
import ufoLib2
from fontTools.pens.roundingPen import RoundingPen
from fontTools.ttLib import TTCollection, TTFont

import hanfill
import specimens
from hanfill.charsets import is_han
from hanfill.filler import Filler
from hanfill.fonts import open_font
from hanfill.skeleton.font import shipped_skeleton
from hanfill.tracing import tracer_name
from hanfill_plugin.editor import glyph_name
from hanfill_training.export import export
from hanfill_training.transfer import TransferNet
from hanfill_training.transfer_config import PAPER

DRAWN, SOME = 1000, 300
# As sitecustomize.py, this reaches the helper processes too.
HIDE_LIBPOTRACE = """
import sys
def refuse(event, args):
    if event == "ctypes.dlopen" and "potrace" in str(args[0]):
        raise OSError("hidden")
sys.addaudithook(refuse)
"""


def baseline(folder: Path) -> float:
    """Glyphs a second of the paper's Table I generator: 64 px, float32, batches of 16, all cores. The best of five."""
    export(TransferNet(PAPER), "baseline", (1, 64, 64), {}, folder, TransferNet.for_onnx)
    session = onnxruntime.InferenceSession(folder / "baseline.onnx")
    batch = {"images": np.random.default_rng(0).random((16, 1, 64, 64), np.float32)}
    return max(4 * 16 / seconds_of(lambda: [session.run(None, batch) for _ in range(4)]) for _ in range(5))


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


class Bench:
    def __init__(self, name: str, folder: Path) -> None:
        chars = specimens.characters(name, 0, "gb2312")
        self.folder, self.font = folder, specimens.half_drawn(name, chars[:DRAWN], folder / "font.ttf")
        self.missing = sorted(set(hanfill.charset("gb2312")) - set(chars[:DRAWN]))
        self.some = "".join(chars[DRAWN : DRAWN + SOME])
        self.bare = baseline(folder)

    def row(self, what: str, glyphs: int, seconds: float, megabytes: float = 0) -> None:
        rates = f"{glyphs / seconds:.0f} | {glyphs / seconds / self.bare:.2f}" if glyphs > 1 else "|"
        memory = f"{megabytes:,.0f} MB" if megabytes else ""
        print(f"| {what} | {glyphs or ''} | {seconds:.2f} | {rates} | {memory} |", flush=True)

    def command(self, what: str, glyphs: int, *args: object, program: str = "hanfill", **env: str) -> None:
        """One command, from the font on disk to the result on disk. Memory is the sum over all its processes."""
        started, peak = time.perf_counter(), 0
        command = [sys.executable, "-m", program, *map(str, args)]
        with tempfile.TemporaryFile() as log:
            child = psutil.Popen(command, cwd=self.folder, stdout=log, stderr=log, env=os.environ | env)
            while child.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, sum(each.memory_info().rss for each in [child, *child.children(recursive=True)]))
                    child.wait(0.25)
            if child.wait() not in (0, 1):
                log.seek(0)
                sys.exit(f"{what} failed: {log.read().decode()}")
        self.row(what, glyphs, time.perf_counter() - started, peak / 1e6)

    def fill(self, what: str, chars: str, font: Path | None = None, *args: object, **env: str) -> None:
        (self.folder / "chars.txt").write_text(chars, "utf-8")
        options = "--text-file", "chars.txt", "--keep-flagged", "--overwrite"
        self.command(what, len(chars), "fill", font or self.font, *options, *args, **env)

    def whole(self) -> None:
        self.fill("`fill`, the rest of GB2312", "".join(self.missing))
        self.command("`check`, all of GB2312", DRAWN + len(self.missing), "check", "font-filled.ttf")
        (self.folder / "sitecustomize.py").write_text(HIDE_LIBPOTRACE)
        self.fill("`fill`, the rest, without libpotrace", "".join(self.missing), PYTHONPATH=str(self.folder))

    def commands(self) -> None:
        self.fill("`fill`", self.some[0])
        self.fill("`fill`", self.some)
        self.fill("`fill --proof`", self.some, None, "--proof", "proof.html")
        for chars in self.some[0], self.some:
            self.command("`check`", len(chars), "check", "font-filled.ttf", "--text", chars)
        for count in 1, SOME, len(self.missing):
            self.command("`plan`", count, "plan", self.font, "--charset", "gb2312", "-n", count)
        for count in 1, SOME:
            self.command("`evaluate`", count, "evaluate", self.font, "-n", count)

    def python(self) -> None:
        output, font = self.folder / "api.ttf", open_font(self.font)
        calls = {
            "fill": lambda: hanfill.fill(self.font, self.some, output, keep_flagged=True, overwrite=True),
            "check": lambda: hanfill.check(output, self.some),
            "plan": lambda: hanfill.plan(self.font, self.missing, SOME),
            "evaluate": lambda: hanfill.evaluate(self.font, count=SOME),
        }
        for name, call in calls.items():
            self.row(f"`hanfill.{name}`", SOME, seconds_of(call))
        filler = Filler(font.drawn, font.units_per_em)
        for state in "cold", "warm":
            self.row(f"`Filler.fill`, {state}", SOME, seconds_of(lambda: list(filler.fill(self.some))))
        self.row("`Filler.fill`, warm", 1, seconds_of(lambda: list(filler.fill(self.missing[-1]))))

    def formats(self) -> None:
        for path in convert(self.font):
            self.fill(f"`fill`, {path.suffix}", self.some, path)

    def training(self) -> None:
        source = specimens.finished("droid-fallback")
        for name, *args in ("adapt", "--minutes", 0.5), ("transfer", "--source", source, "--steps", 100):
            what = f"`hanfill-train {name} {args[-2]} {args[-1]}`"
            self.command(what, 0, name, self.font, *args, "-o", name, program="hanfill_training")

    def growth(self) -> None:
        drawn = open_font(self.font).drawn
        skeleton = shipped_skeleton("SC")
        everything = filter(is_han, map(chr, range(0x3400, 0x30000)))
        chars = [char for char in everything if skeleton.glyph_id(char) and char not in drawn][:27_000]
        for step in 10, 1:
            self.fill("`fill`, rare characters too", "".join(chars[::step]))

    def menu(self) -> None:
        print(flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name("editor.py"), self.font], check=True)


def convert(truetype: Path) -> list[Path]:
    """The same glyphs in the other formats."""
    paths = {
        end: truetype.with_suffix(f".{end}") for end in ("otf", "ttc", "woff", "woff2", "ufo", "ufoz", "glyphs", "sfd")
    }
    for flavor in "woff", "woff2":
        font = TTFont(truetype)
        font.flavor = flavor
        font.save(paths[flavor])
    collection = TTCollection()
    collection.fonts = [TTFont(truetype)]
    collection.save(paths["ttc"])
    opened, ufo = open_font(truetype), ufoLib2.Font()
    ufo.info.familyName, ufo.info.styleName, ufo.info.unitsPerEm = "Specimen", "Regular", opened.units_per_em
    for char, outline in opened.drawn.items():
        glyph = ufo.newGlyph(glyph_name(char))
        glyph.unicode, glyph.width = ord(char), opened.advance
        outline.reversed().draw(RoundingPen(glyph.getPen()))
    ufo.save(paths["ufo"])
    ufo.save(paths["ufoz"], structure="zip")
    ufo2ft.compileOTF(ufo, optimizeCFF=0).save(paths["otf"])
    glyphsLib.to_glyphs([ufo]).save(str(paths["glyphs"]))
    subprocess.run(["fontforge", "-quiet", "-lang=ff", "-c", "Open($1); Save($2)", truetype, paths["sfd"]], check=True)
    return list(paths.values())


PARTS = ("whole", "commands", "python", "formats", "training", "growth", "menu")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--font", default="tw-sung", help="a TrueType font of the corpus, or a test font, by name")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"unknown part: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(args.font, Path(folder))
        print(
            f"{os.cpu_count()} cores, {tracer_name()}; the paper's bare network makes {bench.bare:.0f} glyphs a second"
        )
        print(
            "| What | Glyphs | Seconds | Glyphs a second | Times the bare network | Peak memory |\n" + "|---" * 6 + "|"
        )
        for part in args.parts or PARTS:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
