"""What each `hanfill-train` command does."""

import math
import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from hanfill.errors import InputError
from hanfill.face import Face
from hanfill.fonts import open_font
from hanfill.model import SHIPPED, Manifest
from hanfill.options import Options
from hanfill_training import adaptation, devices, paper_checker, runs, scratch, shipped
from hanfill_training import corpus as font_corpus
from hanfill_training.loop import Budget
from hanfill_training.own_font import OwnFont
from hanfill_training.transfer_config import TransferConfig
from hanfill_training.transfer_task import TransferSettings, load_generator


def run(options: Namespace) -> None:
    command = {"adapt": adapt, "transfer": transfer, "corpus": corpus, "base": base, "checker": checker}
    if getattr(options, "jobs", None):
        torch.set_num_threads(options.jobs)
    try:
        with devices.team():
            command[options.command](options)
    except (MemoryError, torch.OutOfMemoryError) as error:
        raise InputError("there is not enough memory; try a smaller --batch, or fewer or smaller samples") from error


def adapt(options: Namespace) -> None:
    start = options.start_from or SHIPPED
    if not load_generator(start).config.drafted:
        raise InputError(f"{start} draws from a source font alone; give its `transfer` command more minutes instead")
    font, settings = _own_font(options), _chosen(adaptation.SETTINGS, options)
    identity = font.identity() | {"starting model": _weights("generator", start), "batch": settings.batch}
    with _claim(options, "generator", identity) as work:
        adaptation.Adaptation(font, start, settings, _budget(options), options.started, work, options.output).run()
    _tell_use("generator", options)


def transfer(options: Namespace) -> None:
    preset = scratch.PRESETS[options.preset]
    preset = replace(preset, settings=_chosen(preset.settings, options))
    font = _own_font(options)
    identity = {"preset": options.preset, "positive weight": options.positive_weight, "batch": preset.settings.batch}
    with _claim(options, "generator", font.identity() | identity) as work:
        scratch.train_from_scratch(font, preset, options.positive_weight, _budget(options), work, options.output)
    _tell_use("generator", options)


def corpus(options: Namespace) -> None:
    folder = options.corpus or _cached_corpus()
    _prepare(folder)
    print(f"{folder}: {len(font_corpus.available(folder))} fonts. Its downloads folder is no longer needed.")


def base(options: Namespace) -> None:
    try:
        config = TransferConfig(
            options.size, widths=tuple(options.widths), critic_widths=tuple(options.critic_widths), lean=True
        )
    except ValueError as error:
        raise InputError(str(error)) from error
    shape = {"size": options.size, "widths": options.widths, "critic widths": options.critic_widths}
    shape |= {"inputs": config.inputs, "lean": config.lean}
    with _corpus_run(options, "generator", (128, 16), shape) as run:
        settings = TransferSettings(run.batch, 2e-3 * (run.batch / 128) ** 0.5, muon=True)
        shipped.train_generator(run, config, _chosen(settings, options))
    _tell_use("generator", options)


def checker(options: Namespace) -> None:
    if options.preset == "paper":
        return _paper_checker(options)
    if options.font:
        raise InputError("--font is for --preset paper; the checker itself learns from the corpus")
    shape = {name: size for name in ("width", "features") if (size := getattr(options, name))}
    with _corpus_run(options, "checker", (768, 64), shape) as run:
        shipped.train_checker(run, options.width, options.features)
    _tell_use("checker", options)


def _paper_checker(options: Namespace) -> None:
    if options.start_from or options.batch:
        raise InputError("--preset paper has its own networks and batch, so it takes neither --from nor --batch")
    with devices.leader_first():
        font = options.font or paper_checker.default_font(options.corpus or _cached_corpus())
    Face(font)  # refuses what is no font
    with _claim(options, "paper-checker", {"font": runs.digest(font)}) as work:
        table = paper_checker.reproduce(font, _budget(options, len(paper_checker.PAPER)), work)
    if not devices.rank():
        print(table)


def _own_font(options: Namespace) -> OwnFont:
    drawn = open_font(options.font, options.font_number).drawn
    return OwnFont.divide(drawn, Options(options.region, tuple(options.source), jobs=options.jobs))


def _chosen(settings: TransferSettings, options: Namespace) -> TransferSettings:
    return replace(settings, batch=options.batch or settings.batch, rate=options.rate or settings.rate)


def _budget(options: Namespace, networks: int = 1) -> Budget:
    minutes, steps = (math.inf, options.steps) if options.steps else (options.minutes / networks, math.inf)
    return Budget(minutes, steps, options.seed, options.save_every)


def _claim(options: Namespace, name: str, identity: dict[str, Any]) -> AbstractContextManager[Path]:
    """The length and the rate may change between sittings, to train on or to get past a divergence."""
    settings = {"command": options.command, "seed": options.seed} | identity
    return runs.claim(options.output, name, settings, options.overwrite)


def _weights(name: str, folder: Path) -> str:
    manifest = Manifest.read(name, folder)
    for suffix in (".onnx", ".safetensors"):
        manifest.file(suffix)  # refuses a damaged one
    return manifest.get("sha256", dict)[f"{name}.safetensors"]


def _cached_corpus() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hanfill" / "corpus"


def _prepare(folder: Path) -> None:
    try:
        with devices.leader_first():
            font_corpus.prepare(folder)
    except OSError as error:
        raise InputError(f"cannot write the corpus {folder}: {error.strerror}") from error


@contextmanager
def _corpus_run(
    options: Namespace, name: str, batches: tuple[int, int], shape: dict[str, Any]
) -> Iterator[shipped.Run]:
    """`batches` holds the default with CUDA, and without."""
    folder = options.corpus or _cached_corpus()
    fonts = font_corpus.available(folder) if options.corpus else font_corpus.entries()
    if {entry.group in font_corpus.HELD_OUT_GROUPS for entry in fonts} != {True, False}:
        raise InputError(
            f"the corpus {folder} needs a font to train on and one to hold back; run: hanfill-train corpus --corpus DIR"
        )
    batch = options.batch or batches[devices.best_device().type != "cuda"]
    identity = shape | {
        "corpus": [entry.name for entry in fonts],
        "glyphs": options.glyphs,
        "batch": batch,
        "starting model": options.start_from and _weights(name, options.start_from),
    }
    with _claim(options, name, identity) as work:
        if not options.corpus:
            _prepare(folder)
        yield shipped.Run(
            folder, work, options.output, _budget(options), options.glyphs, batch, options.start_from, options.jobs
        )


def _tell_use(name: str, options: Namespace) -> None:
    if not devices.rank():
        sources = "".join(f" --source {path}" for path in getattr(options, "source", ()))
        print(f"The {name} is in {options.output}. Use it with: hanfill fill FONT --model {options.output}{sources}")
