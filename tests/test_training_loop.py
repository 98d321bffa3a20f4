import training_extra  # noqa: F401, I001

import json
import math
import signal

import pytest
import torch
from PIL import Image
from safetensors.torch import save_file
from torch import nn

from hanfill.errors import InputError
from hanfill_training import devices, runs
from hanfill_training.loop import Budget, Diverged, train
from hanfill_training.optimizers import optimizers
from hanfill_training.pictures import sheet


class Line:
    """Fits a line to noise. `mishap` is called after each step."""

    def __init__(self, mishap=lambda task: None):
        torch.manual_seed(0)
        self.networks = nn.ModuleDict({"line": nn.Linear(2, 1)})
        self.optimizers = {"line": torch.optim.Adam(self.networks.parameters(), 0.1)}
        self.mishap, self.steps = mishap, 0

    @property
    def weights(self):
        return self.networks["line"].weight.tolist()

    def step(self, progress):
        loss = (self.networks["line"](torch.randn(8, 2)) - 1).square().mean()
        self.networks.zero_grad()
        loss.backward()
        for optimizer in self.optimizers.values():
            optimizer.step()
        self.steps += 1
        self.mishap(self)
        return {"loss": loss}

    def review(self):
        return {"bias": self.networks["line"].bias.item()}, sheet(torch.rand(2, 3, 8, 8))


def trained(folder, **budget):
    train(task := Line(), Budget(**{"steps": 20} | budget), folder)
    return task


def test_the_seed_decides_the_weights(tmp_path):
    first, again, other = (trained(tmp_path / str(n), seed=seed).weights for n, seed in enumerate((1, 1, 2)))
    assert first == again != other


def test_a_run_leaves_curves_and_samples_and_writes_plain_lines_to_a_log(tmp_path, capsys):
    trained(tmp_path)
    history = json.loads((tmp_path / "history.json").read_text())
    assert [row["step"] for row in history] == list(range(1, 21))
    assert history[-1]["loss"] < history[0]["loss"] and "bias" in history[-1]
    with Image.open(tmp_path / "losses.png") as losses, Image.open(tmp_path / "samples.png") as samples:
        assert (losses.size, losses.getextrema(), samples.size) == ((640, 200), (0, 255), (16, 24))
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("100%, step 20, 00:00 left: loss ")


def test_minutes_end_a_run(tmp_path):
    assert train(Line(), Budget(minutes=0.002), tmp_path).seconds >= 0.12


@pytest.mark.parametrize("kind", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_saves_and_ends_as_if_it_had_not_been(tmp_path, kind):
    handler = signal.getsignal(kind)
    with pytest.raises(KeyboardInterrupt):
        train(Line(lambda task: task.steps == 7 and signal.raise_signal(kind)), Budget(steps=20), tmp_path / "cut")
    assert signal.getsignal(kind) == handler
    resumed = trained(tmp_path / "cut")
    assert (resumed.steps, resumed.weights) == (13, trained(tmp_path / "whole").weights)


def test_a_finished_run_only_hands_over_its_weights_unless_it_is_given_more(tmp_path, capsys):
    weights, again, kept = trained(tmp_path).weights, Line(), []
    train(again, Budget(steps=20), tmp_path, lambda record: kept.append((record.steps, again.weights)))
    assert (again.steps, kept) == (0, [(20, weights)])
    assert "finished already" in capsys.readouterr().err
    assert trained(tmp_path, steps=25).steps == 5


@pytest.mark.parametrize("value", [math.nan, 1e6])
def test_a_diverged_run_hands_over_its_last_good_weights(tmp_path, value):
    seen, kept = [], []

    def mishap(task):
        seen.append(task.weights)
        if task.steps == 6:
            task.networks["line"].weight.data.fill_(value)

    task = Line(mishap)
    with pytest.raises(Diverged, match="by step 6; the last good weights, of step 5"):
        train(task, Budget(steps=20, save_seconds=0), tmp_path, lambda _: kept.append(task.weights))
    assert kept == [seen[4]]


def test_a_damaged_or_newer_checkpoint_is_refused(tmp_path):
    trained(tmp_path)
    path = tmp_path / "checkpoint.safetensors"
    for damaged in (path.read_bytes()[:-9], b""):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="is damaged"):
            trained(tmp_path)
    save_file({"weight": torch.zeros(1)}, path, {"format": "2"})
    with pytest.raises(InputError, match="format 2; upgrade"):
        trained(tmp_path)


def test_a_run_resumes_with_its_weights_under_another_optimiser(tmp_path):
    weights, resumed = trained(tmp_path).weights, Line()
    resumed.optimizers = {"other": torch.optim.SGD(resumed.networks.parameters(), 0)}
    train(resumed, Budget(steps=21), tmp_path)
    assert (resumed.steps, resumed.weights) == (1, weights)


class Filters(Line):
    """Only its middle layer is Muon's."""

    def __init__(self, mishap=lambda task: None):
        super().__init__(mishap)
        layers = nn.Sequential(nn.Conv2d(1, 8, 1), nn.Conv2d(8, 8, 3), nn.Conv2d(8, 1, 1))
        self.networks["filters"] = layers.to(memory_format=torch.channels_last)
        self.optimizers = optimizers(layers, 0.01, 0)
        self.kernel = layers[1].weight

    def step(self, progress):
        images = torch.randn(4, 1, 6, 6)
        loss = (self.networks["filters"](images) - images[..., 2:, 2:]).square().mean()
        self.networks.zero_grad()
        loss.backward()
        self.optimizers["kernels"].step()
        self.steps += 1
        self.mishap(self)
        return {"loss": loss}


def test_muon_trains_kernels_and_resumes_exactly(tmp_path):
    history = train(whole := Filters(), Budget(steps=60), tmp_path / "whole").history
    assert history[-1]["loss"] < 0.5 * history[0]["loss"]
    with pytest.raises(KeyboardInterrupt):
        train(Filters(lambda task: task.steps == 7 and signal.raise_signal(signal.SIGINT)), Budget(steps=60), tmp_path)
    train(resumed := Filters(), Budget(steps=60), tmp_path)
    assert torch.equal(resumed.kernel, whole.kernel)


def claim(folder, overwrite=False, **settings):
    with runs.claim(folder, "generator", settings, overwrite) as work:
        return work


def test_only_the_same_run_resumes_in_a_folder(tmp_path):
    claim(tmp_path, seed=5, widths=(1, 2))  # came to nothing, so it may be replaced
    result = claim(tmp_path, seed=0, widths=(1, 2)) / "checkpoint.safetensors"
    result.touch()
    claim(tmp_path, overwrite=True, seed=0, widths=(1, 2))
    with pytest.raises(InputError, match="differs in: seed;"):
        claim(tmp_path, seed=1, widths=(1, 2))
    assert result.exists()
    claim(tmp_path, overwrite=True, seed=1, widths=(1, 2))
    assert not result.exists()


def test_a_model_of_unknown_origin_is_not_replaced(tmp_path):
    (tmp_path / "generator.json").touch()
    with pytest.raises(InputError, match="--overwrite"):
        claim(tmp_path)


def test_two_runs_cannot_share_a_folder(tmp_path):
    with runs.claim(tmp_path, "generator", {}, False), pytest.raises(InputError, match="at work"):
        claim(tmp_path)


@pytest.mark.parametrize(
    ("cuda", "mps", "processes", "chosen"),
    [(True, True, 1, "cuda"), (False, True, 1, "mps"), (False, True, 2, "cpu"), (False, False, 1, "cpu")],
)
def test_the_best_device_is_chosen(monkeypatch, cuda, mps, processes, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    monkeypatch.setattr(devices, "processes", lambda: processes)
    assert devices.best_device().type == chosen
