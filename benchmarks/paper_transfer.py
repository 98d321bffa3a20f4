"""The experiments of "Chinese Typography Transfer", scaled to a CPU: a table of test errors, and a picture.

    python benchmarks/paper_transfer.py -o runs/paper
    python benchmarks/paper_transfer.py -o runs/paper-full --narrow 1 --steps 20000    # Table I's widths, for a GPU

Every run takes the same number of steps, and is tested on the same 40% of the characters. The printed target's full
model serves every comparison, and is trained twice, so that its two errors show how much is chance. It resumes.
"""

import argparse
import random
import sys
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageDraw

from hanfill.charsets import charset
from hanfill.errors import InputError
from hanfill.face import Face
from hanfill.options import Options
from hanfill_training import corpus, runs
from hanfill_training.loop import Budget, train
from hanfill_training.own_font import OwnFont, on_device
from hanfill_training.pictures import sheet
from hanfill_training.scratch import PRESETS, pairs, weight_for_ink
from hanfill_training.transfer import TransferNet
from hanfill_training.transfer_task import TransferTask

SOURCE = "klee-regular"  # no open FangSong is in the corpus; Klee too has even, thin, slightly rising strokes
TARGETS = {"printed": "bizud-gothic-bold", "handwritten": "yoz-regular"}
SHOWN, REVIEWED, LABEL_WIDTH = 12, 128, 210


@dataclass(frozen=True)
class Experiment:
    name: str
    target: str = "printed"
    share: float = 0.6  # of the characters, to train on
    skips: bool = True
    discriminator: bool = True
    seed: int = 0


EXPERIMENTS = [
    Experiment("full model"),
    Experiment("full model, another seed", seed=1),
    Experiment("no skips", skips=False),
    Experiment("no discriminator", discriminator=False),
    Experiment("40% of the characters", share=0.4),
    Experiment("20% of the characters", share=0.2),
    Experiment("full model", "handwritten"),
]


@cache
def dataset(downloads, target, count):
    """Source, target and target again, for the commonest `count` characters that both fonts have, shuffled."""
    entries = {entry.name: entry for entry in corpus.entries()}
    paths = [corpus.download(entries[name], downloads) for name in (SOURCE, TARGETS[target])]
    source, face = map(Face, paths)
    chars = [char for char in charset("jisx0208") if source.contours(char) and face.contours(char)][:count]
    random.Random(0).shuffle(chars)
    drawn = {char: face.outline(char) for char in chars}
    # The frame is fitted to glyphs that every run trains on.
    font = OwnFont.divide(
        {char: drawn[char] for char in chars[: max(count // 5, 30)]}, Options("JP", (paths[0],), jobs=1)
    )
    return pairs(replace(font, taught=drawn), chars, PRESETS["paper"])


def run(experiment, taught, test, options):
    """The trained network's images for the test set, and its record."""
    paper = PRESETS["paper"]
    widths = tuple(width // options.narrow for width in paper.config.widths)
    config = replace(paper.config, widths=widths, critic_widths=widths, skips=experiment.skips)
    settings = replace(
        paper.settings,
        batch=options.batch,
        rate=paper.settings.rate * options.narrow**0.5,
        positive_weight=weight_for_ink(taught),
        adversarial=paper.settings.adversarial * experiment.discriminator,
    )
    torch.manual_seed(options.seed + experiment.seed)
    task = TransferTask(TransferNet(config), on_device(taught), on_device(test[:REVIEWED]), settings)
    identity = {key: getattr(options, key) for key in ("narrow", "steps", "batch", "characters", "seed")}
    with runs.claim(options.output, str(EXPERIMENTS.index(experiment)), identity, options.overwrite) as work:
        record = train(task, Budget(steps=options.steps, seed=options.seed + experiment.seed, save_seconds=30), work)
    with torch.no_grad():
        sources = on_device(test)["images"][:, :1].split(32)
        made = torch.cat([task.average(some / 255)[0].sigmoid()[:, 0] for some in sources])
    return made.cpu().numpy(), settings.positive_weight, record.seconds


def errors(made, test):
    """The mean squared error in grey, as in the paper, and in black and white, where blur earns nothing."""
    real = test[:, -1] / 255
    return f"{np.mean((made - real) ** 2):.4f} | {np.mean(((made > 0.5) - real) ** 2):.4f}"


def picture(rows):
    glyphs = sheet(torch.from_numpy(np.stack([images[:SHOWN] for _, images in rows], axis=1)))
    image = Image.new("L", (LABEL_WIDTH + glyphs.shape[1], len(glyphs)), 255)
    image.paste(Image.fromarray(glyphs), (LABEL_WIDTH, 0))
    for number, (label, _) in enumerate(rows):
        ImageDraw.Draw(image).text((8, (number + 0.5) * len(glyphs) / len(rows)), label, 0, anchor="lm", font_size=15)
    return image


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("-o", "--output", type=Path, default=Path("runs/paper"))
    parser.add_argument("--corpus", type=Path, default=Path("runs/corpus"), help="its downloads folder gets the fonts")
    parser.add_argument("--narrow", type=int, choices=[1, 2, 4, 8, 16], default=8, help="divides Table I's widths")
    parser.add_argument("--steps", type=int, default=1000, help="of each run")
    parser.add_argument("--batch", type=int, default=16)
    parser.add_argument("--characters", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--overwrite", action="store_true", help="discard runs of other settings")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)

    lines = ["| Target | Model | Samples | λ | Seconds | Test MSE | In black and white |", "|---" * 7 + "|"]
    rows = []
    for target, name in TARGETS.items():
        images = dataset(options.corpus / "downloads", target, options.characters)
        test = images[round(0.6 * len(images)) :]
        average = images[: -len(test), -1].mean(axis=0) / 255
        for baseline, made in (("the source, unchanged", test[:, 0] / 255), ("the average glyph", average)):
            lines.append(f"| {target} | {baseline} | | | | {errors(made, test)} |")
        rows.append((f"source: {SOURCE}", test[:SHOWN, 0] / 255))
        for experiment in (experiment for experiment in EXPERIMENTS if experiment.target == target):
            print(f"{target}: {experiment.name}", file=sys.stderr)
            taught = images[: round(experiment.share * len(images))]
            made, weight, seconds = run(experiment, taught, test, options)
            figures = f"{len(taught)} | {weight} | {seconds:.0f} | {errors(made, test)}"
            lines.append(f"| {target} | {experiment.name} | {figures} |")
            rows.append((experiment.name, made))
        rows.append((f"real: {name}", test[:SHOWN, -1] / 255))
    (options.output / "table.md").write_text("\n".join(lines) + "\n", encoding="utf-8")
    picture(rows).save(options.output / "paper-transfer.png", optimize=True)
    print("\n".join(lines))


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
