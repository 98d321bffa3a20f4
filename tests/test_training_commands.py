import training_extra  # noqa: F401, I001

import json
import os
import socket
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import sample_fonts
from hanfill import licence
from hanfill.charsets import charset
from hanfill.draft.drafter import Drafter
from hanfill.face import Face
from hanfill.filler import Filler
from hanfill.fonts import open_font
from hanfill.generator import layers
from hanfill.model import SHIPPED, Manifest
from hanfill.options import Options
from hanfill.results import NewGlyph
from hanfill_training import adaptation, corpus, scratch
from hanfill_training.cli import main
from hanfill_training.export import export
from hanfill_training.own_font import OwnFont
from hanfill_training.transfer import TransferNet
from hanfill_training.transfer_config import TransferConfig
from sample_fonts import DRAWN, MISSING, Style, save, truetype

FEW = DRAWN[:30]
ON_ONE_CORE = os.environ | {"OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""}


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """More threads only wait for one another on networks this small."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture
def hanfill_train(run_main):
    return lambda *args: run_main(main, *args)


@pytest.fixture(scope="module")
def fonts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    return SimpleNamespace(
        target=save(truetype(FEW), folder / "Target.ttf"),
        source=save(truetype(DRAWN + MISSING, Style(weight=300, width=1)), folder / "Source.ttf"),
    )


@pytest.fixture
def transfer(fonts, tmp_path):
    return [
        "transfer",
        fonts.target,
        "--source",
        fonts.source,
        "--region",
        "SC",
        "--batch",
        2,
        "-o",
        tmp_path / "model",
    ]


@pytest.fixture(scope="module")
def own_font():
    drawn = sample_fonts.outlines(FEW + "想")
    return OwnFont.divide(drawn | {chr(0x4E00 + n): drawn[char] for n, char in enumerate(FEW)}, Options("SC"))


def training(folder, name="generator"):
    return Manifest.read(name, folder).fields["training"]


def test_a_model_from_scratch_fills_a_font_and_borrows_nothing(hanfill_train, run_hanfill, transfer, fonts, tmp_path):
    assert hanfill_train(*transfer, "--steps", 120, "--rate", 0.01)[0] == 0
    model, filled = tmp_path / "model", tmp_path / "filled.ttf"
    assert Manifest.read("generator", model).fields["third_party"] is False
    assert training(model)["positive_weight"] == 1.1

    font, options = open_font(fonts.target), Options("SC", (fonts.source,), model)
    filler = Filler(font.drawn, 1000, options)
    assert filler.licence_notice == licence.OWN_SOURCE_NOTICE
    assert Filler(font.drawn, 1000, replace(options, model=None)).licence_notice == licence.NOTICE
    (made,) = filler.fill("清")
    source = Face(fonts.source).outline("清").transformed(sample_fonts.Transform().scale(0.9, 1))
    ours, unchanged = (sample_fonts.gap(ink, sample_fonts.outline("清")).mean() for ink in (made.outline, source))
    assert ours < 0.8 * unchanged

    run_hanfill("fill", fonts.target, "--text", MISSING, "--model", model, "--source", fonts.source, "-o", filled)
    assert open_font(filled).unreviewed


def test_the_paper_preset_trains_with_the_given_weight(hanfill_train, transfer, tmp_path):
    assert hanfill_train(*transfer, "--preset", "paper", "--positive-weight", 0.7, "--steps", 1)[0] == 0
    assert (training(tmp_path / "model")["positive_weight"], training(tmp_path / "model")["as_in_paper"]) == (0.7, True)


def test_a_killed_run_resumes_and_no_other_run_takes_its_place(hanfill_train, transfer, half_drawn, tmp_path):
    args = [*map(str, transfer), "--steps", "40"]
    command = [sys.executable, "-m", "hanfill_training", *args, "--save-every", "0.01"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=ON_ONE_CORE) as process:
        assert any("left" in line for line in process.stderr)  # written after a checkpoint
        process.kill()
    assert not (tmp_path / "model/generator.json").exists()

    status, _, errors = hanfill_train("transfer", half_drawn, *args[2:], "--seed", 3)
    assert status == 2 and "differs in: seed, drawn glyphs" in errors
    status, _, errors = hanfill_train(*args)
    assert status == 0 and "Resuming at step" in errors
    history = json.loads((tmp_path / "model/generator-run/history.json").read_bytes())
    assert [row["step"] for row in history] == list(range(1, 41))

    weights = (tmp_path / "model/generator.onnx").read_bytes()
    (tmp_path / "model/generator.onnx").unlink()
    assert "finished already" in hanfill_train(*args)[2]
    assert (tmp_path / "model/generator.onnx").read_bytes() == weights


def test_a_diverged_run_exports_its_last_good_weights_and_can_go_on(hanfill_train, transfer, tmp_path):
    model = tmp_path / "model"
    status, _, errors = hanfill_train(*transfer, "--steps", 9, "--rate", 1e9)
    assert status == 1 and "no good weights yet" in errors and not (model / "generator.json").exists()
    hanfill_train(*transfer, "--steps", 2)
    good = (model / "generator.safetensors").read_bytes()
    (model / "generator.safetensors").unlink()
    status, _, errors = hanfill_train(*transfer, "--steps", 9, "--rate", 1e9)
    assert status == 1 and "of step 2, are kept" in errors and "lower --rate" in errors
    assert (model / "generator.safetensors").read_bytes() == good


WORKER = """
import os, sys
from safetensors.torch import save_file
from hanfill_training import cli, scratch

def train(task, *args, train=scratch.train):
    train(task, *args)
    weights = {name: value.detach().contiguous() for name, value in task.networks.named_parameters()}
    save_file(weights, f"{sys.argv[0]}.{os.environ['RANK']}")

scratch.train = train
sys.exit(cli.main())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="names the loopback interface")
def test_two_processes_under_torchrun_resume_a_run_and_share_their_gradients(hanfill_train, transfer, tmp_path):
    hanfill_train(*transfer, "--steps", 2)
    before = load_file(tmp_path / "model/generator-run/checkpoint.safetensors")
    (worker := tmp_path / "worker.py").write_text(WORKER)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    torchrun = f"-m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port}".split()
    command = [sys.executable, *torchrun, worker, *map(str, transfer), "--steps", "6"]
    environment = ON_ONE_CORE | {"GLOO_SOCKET_IFNAME": "lo"}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=300)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Resuming at step 2") == done.stdout.count("Use it with") == 1
    first, second = (load_file(f"{worker}.{rank}") for rank in (0, 1))
    assert all(torch.equal(first[name], second[name]) for name in first)
    assert not any(
        torch.equal(first[name], before[name]) for name in ("network.decode.0.weight", "critic.realness.weight")
    )
    assert (training(tmp_path / "model")["processes"], training(tmp_path / "model")["steps"]) == (2, 6)


def test_no_glyph_is_drafted_from_itself_its_twin_a_held_back_glyph_or_the_same_donors_twice(own_font):
    held = {outline.points.tobytes() for outline in own_font.held_back.values()}
    assert len(own_font.held_back) == 10
    assert held.isdisjoint(outline.points.tobytes() for outline in own_font.taught.values())
    chars = [char for char in own_font.taught if char in FEW][:4]
    drafts = list(adaptation.leave_one_out(own_font, Drafter(own_font.taught, own_font.style), chars * 2))
    assert len(drafts) == 8
    for (char, first), (_, second) in zip(drafts, drafts[4:]):
        assert len(own_font.twins[char]) == 2
        assert first.donors.isdisjoint(second.donors)
        assert set(own_font.taught) - set(own_font.twins[char]) >= first.donors | second.donors


def test_a_pair_holds_what_the_engine_shows_the_generator(own_font):
    char, preset = next(iter(own_font.taught)), scratch.PRESETS["paper"]
    shown = layers(Drafter(own_font.taught, own_font.style).draft(char), preset.config.inputs, 64)
    assert np.array_equal(scratch.pairs(own_font, char, preset)[0, :-2], shown)


def test_a_gain_must_stand_out_from_chance():
    before = np.full(6, 10.0)
    assert adaptation.is_better(before, before - [1, 1, 2, 0, 1, -0.5])
    assert not adaptation.is_better(before, before - [6, -1, -1, -1, -1, -1])
    assert not adaptation.is_better(before, before)


def generator_that_shifts(folder, shift):
    torch.manual_seed(0)
    network = TransferNet(config := TransferConfig(96, widths=(4, 4)))
    network.layout.bias.data.fill_(100 * shift)
    fields = {"inputs": config.inputs, "third_party": False, "config": vars(config)}
    export(network, "generator", (len(config.inputs), 96, 96), fields, folder)
    return folder


def test_adapt_keeps_weights_that_do_better(hanfill_train, fonts, tmp_path):
    start, model = generator_that_shifts(tmp_path / "start", 0.02), tmp_path / "model"
    args = ("adapt", fonts.target, "--region", "SC", "--from", start, "-o", model, "--steps", 40, "--rate", 0.02)
    status, output, _ = hanfill_train(*args, "--batch", 2)
    assert status == 0 and "On 10 held-back glyphs" in output and "Kept the new weights" in output
    assert training(model)["samples"] > 20  # more than one draft of each glyph that is not held back
    assert Manifest.read("generator", model).fields["third_party"] is True  # by way of the shipped skeleton
    old, new = (load_file(folder / "generator.safetensors") for folder in (start, model))
    assert torch.equal(old["encode.0.1.running_var"], new["encode.0.1.running_var"])
    assert not torch.equal(old["layout.bias"], new["layout.bias"])


def test_adapt_writes_its_starting_weights_if_the_new_do_no_better(hanfill_train, fonts, tmp_path, monkeypatch):
    monkeypatch.setattr(adaptation, "_MOST_SAMPLES", 3)
    start, model = generator_that_shifts(tmp_path / "start", 0), tmp_path / "model"
    args = ("adapt", fonts.target, "--region", "SC", "--from", start, "-o", model, "--steps", 1, "--rate", 1e-30)
    status, output, _ = hanfill_train(*args)
    assert status == 0 and "no clear gain" in output
    assert all((model / path.name).read_bytes() == path.read_bytes() for path in start.iterdir())


def test_adapt_counts_its_preparation_among_its_minutes(hanfill_train, fonts, tmp_path, monkeypatch):
    monkeypatch.setattr(Drafter, "draft", lambda *_: pytest.fail("there was no time to draft"))
    status, output, _ = hanfill_train("adapt", fonts.target, "--region", "SC", "-o", tmp_path, "--minutes", 1e-6)
    assert status == 0 and "no time left" in output
    assert (tmp_path / "generator.onnx").read_bytes() == (SHIPPED / "generator.onnx").read_bytes()


def test_unreviewed_glyphs_are_not_trained_on(hanfill_train, tmp_path):
    font = open_font(save(truetype(FEW[:-1]), tmp_path / "font.ttf"))
    writer = font.writer(MISSING)
    for char in MISSING:
        writer.add(NewGlyph(char, sample_fonts.outline(char), (), (), frozenset()))
    writer.save(tmp_path / "filled.ttf")
    status, _, errors = hanfill_train("adapt", tmp_path / "filled.ttf", "-o", tmp_path / "model")
    assert status == 2 and "has 29 different drawn Han glyphs; training needs 30" in errors


@pytest.fixture(scope="module")
def tiny_corpus(fonts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for name, font in (("lxgw-wenkai-regular", fonts.target), ("dejima-mincho", fonts.source)):
        corpus.pack(Face(font), list(FEW), 20, folder / (name + corpus.SUFFIX))
    return folder


def test_base_and_checker_train_into_one_folder_that_the_engine_loads(hanfill_train, tiny_corpus, fonts, tmp_path):
    common = ("--corpus", tiny_corpus, "-o", tmp_path, "--steps", 4, "--batch", 4, "-j", 1)
    assert hanfill_train("base", *common, "--glyphs", 6, "--size", 64, "--widths", 4, 4)[0] == 0
    assert hanfill_train("checker", *common, "--glyphs", 12, "--width", 2)[0] == 0
    assert training(tmp_path)["steps"] == training(tmp_path, "checker")["steps"] == 4
    (made,) = Filler(open_font(fonts.target).drawn, 1000, Options("SC", model=tmp_path)).fill("清")
    assert sample_fonts.gap(made.outline, sample_fonts.outline("清")).mean() < 0.03


def test_the_checkers_paper_preset_gives_its_table(hanfill_train, fonts, tmp_path, monkeypatch):
    monkeypatch.setattr("hanfill_training.paper_checker.PAPER", {"氵": (0.99, 0.95)})
    status, output, _ = hanfill_train(
        "checker", "--preset", "paper", "--font", fonts.source, "-o", tmp_path, "--steps", 1
    )
    assert (
        status == 0 and f" of {len(set(charset('jisx0208')) & set(DRAWN + MISSING))} | 0.99, 0.95 | 0.970 |" in output
    )
    assert (tmp_path / "paper-checker-run/table.md").read_text(encoding="utf-8") == output


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("base --size 100", "multiple of 64"),
        ("base --widths 8", "at least two widths"),
        ("base --corpus {empty}", "needs a font to train on"),
        ("checker --corpus {empty}/none", "needs a font to train on"),
        ("base --corpus {corpus} --from {empty}", "generator.json cannot be read"),
        ("base --corpus {corpus} -o {font}/model", "cannot write the model folder"),
        ("checker --font {font}", "--font is for --preset paper"),
        ("checker --preset paper --font {empty}/none.ttf", "cannot be read as a font"),
        ("adapt {font} --region SC -o {font}", "cannot write the model folder"),
        ("adapt {font} --minutes nan", "not a number above zero"),
        ("adapt {font} --batch 1", "not between 2"),
        ("adapt {empty}/none.ttf", "none.ttf"),
        ("transfer {font}", "--source"),
        ("transfer {font} --source {empty}/none.ttf", "cannot be read as a font"),
    ],
)
def test_bad_options_are_refused_before_any_work(hanfill_train, fonts, tiny_corpus, tmp_path, args, cause):
    command, *rest = (arg.format(font=fonts.target, corpus=tiny_corpus, empty=tmp_path) for arg in args.split())
    status, _, errors = hanfill_train(command, "-o", tmp_path / "model", *rest)
    assert status == 2 and cause in errors
    assert not (tmp_path / "model").exists()


def test_a_missing_extra_is_named(hanfill_train, monkeypatch):
    monkeypatch.setattr("hanfill_training.cli.find_spec", lambda name: name != "onnx")
    status, _, errors = hanfill_train("corpus")
    assert status == 2 and "needs onnx" in errors and ".[train]" in errors
