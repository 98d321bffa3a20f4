"""What each `hanfill-train` command does. Each returns its exit code."""

import os
from argparse import Namespace
from pathlib import Path

from hanfill_training import corpus as font_corpus
from hanfill_training import paper_checker, shipped
from hanfill_training.loop import Budget, best_device
from hanfill_training.transfer_config import TransferConfig
from hanfill_training.transfer_task import TransferSettings


def corpus(options: Namespace) -> int:
    folder = options.corpus or _cached_corpus()
    font_corpus.prepare(folder)
    print(f"{folder}: {len(font_corpus.available(folder))} fonts. Its downloads folder is no longer needed.")
    return 0


def base(options: Namespace) -> int:
    config = TransferConfig(size=options.size, widths=tuple(options.widths))
    run = _run(options, "generator", batch=128 if best_device().type == "cuda" else 16)
    shipped.train_generator(run, config, TransferSettings(run.batch, 2e-3 * (run.batch / 128) ** 0.5))
    print(f"Wrote the generator to {options.output}. Use it with: hanfill fill --model {options.output}")
    return 0


def checker(options: Namespace) -> int:
    if options.preset == "paper":
        folder = options.corpus or _cached_corpus()
        print(
            paper_checker.reproduce(
                options.font or paper_checker.default_font(folder),
                _budget(options, len(paper_checker.PAPER)),
                options.output,
            )
        )
        return 0
    shipped.train_checker(_run(options, "checker", batch=768 if best_device().type == "cuda" else 64), options.width)
    print(f"Wrote the checker to {options.output}. Use it with: hanfill check --model {options.output}")
    return 0


def _cached_corpus() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hanfill" / "corpus"


def _budget(options: Namespace, networks: int = 1) -> Budget:
    return (
        Budget(steps=options.steps, seed=options.seed)
        if options.steps
        else Budget(options.minutes / networks, seed=options.seed)
    )


def _run(options: Namespace, name: str, batch: int) -> shipped.Run:
    if not options.corpus:
        font_corpus.prepare(_cached_corpus())
    return shipped.Run(
        options.corpus or _cached_corpus(),
        options.output / f"{name}-run",
        options.output,
        _budget(options),
        options.glyphs,
        options.batch or batch,
        options.start_from,
        options.jobs,
    )
