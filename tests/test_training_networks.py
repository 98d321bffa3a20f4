import training_extra  # noqa: F401, I001

import json
from contextlib import nullcontext
from dataclasses import asdict, replace

import numpy as np
import pytest
import torch
from fontTools.misc.transform import Transform
from torch import nn
from torch.nn import functional as F

import sample_fonts
from hanfill.checker.inputs import SIZE, reference_image
from hanfill.filler import Filler
from hanfill.options import Options
from hanfill_training.checker_task import load_checker
from hanfill_training.near_misses import near_misses
from hanfill.errors import InputError
from hanfill.face import Face
from hanfill.model import SHIPPED, Manifest, Network
from hanfill.raster import render
from hanfill.skeleton.font import shipped_skeleton
from hanfill_training import corpus
from hanfill_training.alignment import align
from hanfill_training.checker import CheckerNet
from hanfill_training.export import copy_network, export
from hanfill_training.own_font import on_device
from hanfill_training.scratch import PRESETS, weight_for_ink
from hanfill_training.transfer import Discriminator, TransferNet
from hanfill_training.transfer_config import PAPER, TransferConfig
from hanfill_training.transfer_task import TransferTask, load_generator


def assert_agree(network, name, folder):
    exported = Network(Manifest.read(name, folder))
    skeleton = shipped_skeleton("SC")
    images = np.stack([render(skeleton.outline(char), exported.size) for char in "清情请晴青精"[: exported.channels]])
    with torch.no_grad():
        outputs = network.eval()(torch.from_numpy(images)[None] / 255)
    for ours, theirs in zip(outputs, exported(images), strict=True):
        # Each file rounds its weights to half precision, and ONNX does so after folding the batch statistics in.
        assert np.abs(ours[0].numpy() - theirs).max() < 0.02 * np.ptp(theirs)


def unsettled(network):
    """With no layer left at zero and no batch statistic at its default, since those would hide a fault."""
    for name, tensor in network.state_dict().items():
        if tensor.is_floating_point() and (not tensor.any() or "running" in name):
            tensor += 0.2 * torch.rand_like(tensor)
    return network


@pytest.mark.parametrize(
    "config", [TransferConfig(64, widths=(8, 8), lean=True), replace(PAPER, widths=(4, 4), skips=False)]
)
def test_onnx_and_torch_agree_on_a_generator(tmp_path, config):
    torch.manual_seed(0)
    network = unsettled(TransferNet(config))
    export(network, "generator", (len(config.inputs), 64, 64), {}, tmp_path, TransferNet.for_onnx)
    assert_agree(network, "generator", tmp_path)


def test_onnx_and_torch_agree_on_a_checker(tmp_path):
    torch.manual_seed(0)
    network = unsettled(CheckerNet(9, 2))
    export(network, "checker", (2, SIZE, SIZE), {}, tmp_path)
    assert_agree(network, "checker", tmp_path)


def test_the_shipped_files_agree():
    assert_agree(load_generator(SHIPPED), "generator", SHIPPED)
    assert_agree(load_checker(SHIPPED)[0], "checker", SHIPPED)


def test_models_of_the_first_release_load(tmp_path):
    """Its generator saw no alternatives and was not lean, and its checker's manifest gave no number of features."""
    torch.manual_seed(0)
    config = TransferConfig(64, ("skeleton", "guide", "analogue", "intact", "rough"), (4, 4))
    fields = {"inputs": config.inputs, "third_party": True, "config": asdict(config)}
    del fields["config"]["lean"]
    export(TransferNet(config), "generator", (5, 64, 64), fields, tmp_path)
    export(CheckerNet(1, 2), "checker", (2, SIZE, SIZE), {"width": 2, "labels": ["口 left"]}, tmp_path)
    assert load_generator(tmp_path).config == config
    assert load_checker(tmp_path)[1] == [("口", "left")]
    (made,) = Filler(sample_fonts.outlines(), 1000, Options(model=tmp_path)).fill("沐")
    assert (
        sample_fonts.gap(made.outline, sample_fonts.outline("沐")).mean() < 0.05
    )  # an untrained checker may pick any version


def test_a_near_miss_differs_from_the_skeleton_as_its_fault_says():
    skeleton, chars = shipped_skeleton("SC"), sample_fonts.DRAWN
    true = np.array([reference_image(skeleton, char) for char in chars], int)
    versions = near_misses(skeleton, chars).swapaxes(0, 1)
    changes = [(images - true)[images.any(axis=(1, 2))] / 255 for images in versions]
    assert all(len(change) > len(chars) / 2 for change in changes)
    sound, wrong, _, shortened = changes
    assert np.abs(sound).sum(axis=(1, 2)).mean() < 0.8 * np.abs(wrong).sum(axis=(1, 2)).mean()
    assert np.abs(wrong).sum(axis=(1, 2)).min() > 14
    assert shortened.sum(axis=(1, 2)).max() < -14 and shortened.max() < 0.5


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 99}, "format 99"),
        ({"sha256": {}}, "checksum"),
        ({"config": {"size": 50}}, "describes no network"),
        ({"config": {"widths": [3, 3]}}, "do not fit"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(tmp_path, change, cause):
    copy_network("generator", SHIPPED, tmp_path)
    path = tmp_path / "generator.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(InputError, match=cause):
        load_generator(tmp_path)


def layer_shapes(network, *inputs):
    """For each convolution as it runs: the side and channels that it takes, then those that it gives."""
    shapes = []
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d | nn.ConvTranspose2d):
            layer.register_forward_hook(lambda _, x, y: shapes.append((*x[0].shape[2:0:-1], *y.shape[2:0:-1])))
    network.eval()(*inputs)
    return shapes


def test_the_paper_preset_is_table_one():
    config, image = PRESETS["paper"].config, torch.zeros(1, 1, 64, 64)
    assert layer_shapes(TransferNet(config), image) == [
        (64, 1, 64, 64), (64, 64, 32, 64), (32, 64, 32, 128), (32, 128, 16, 128),
        (16, 128, 16, 256), (16, 256, 8, 256), (8, 256, 8, 512), (8, 512, 4, 512),
        (4, 512, 8, 512), (8, 1024, 8, 512), (8, 512, 8, 256),
        (8, 256, 16, 256), (16, 512, 16, 256), (16, 256, 16, 128),
        (16, 128, 32, 128), (32, 256, 32, 128), (32, 128, 32, 64),
        (32, 64, 64, 64), (64, 128, 64, 64), (64, 64, 64, 1),
    ]  # fmt: skip
    critic = layer_shapes(Discriminator(config, 0), image, None)
    assert [shape[2:] for shape in critic] == [(32, 64), (16, 128), (8, 256), (4, 512), (1, 256), (1, 1)]


def test_the_paper_preset_descends_the_papers_joint_loss(monkeypatch):
    monkeypatch.setattr("hanfill_training.transfer_task.mixed_precision", lambda _: nullcontext())
    torch.manual_seed(0)
    config = replace(PAPER, widths=(4, 4), critic_widths=(4, 4, 4, 4))
    settings = replace(PRESETS["paper"].settings, batch=2, rate=0, positive_weight=0.6, adversarial=0.5)
    samples = on_device(np.random.default_rng(0).integers(0, 256, (1, 3, 64, 64), np.uint8))
    task = TransferTask(network := TransferNet(config), samples, samples, settings)
    task.step(0)
    source, _, real = (samples["images"].repeat(2, 1, 1, 1) / 255).split(1, 1)
    made = network(source)[0].sigmoid()
    believed = task.networks["critic"](torch.cat([real, made]), None)[2:].sigmoid()
    target = samples["images"][:, 1:2] / 255
    loss = (-0.6 * target * made.log() - (1 - target) * (1 - made).log()).mean() + 0.5 * (1 - believed).log().mean()
    wanted = torch.cat([part.flatten() for part in torch.autograd.grad(loss, list(network.parameters()))])
    taken = torch.cat([parameter.grad.flatten() for parameter in network.parameters()])
    assert F.cosine_similarity(wanted, taken, dim=0) > 0.9999


def test_the_large_preset_is_a_network():
    config = PRESETS["large"].config
    with torch.device("meta"):
        (logits,) = TransferNet(config)(torch.zeros(2, 1, config.size, config.size))
        verdicts = Discriminator(config, 1)(logits, torch.zeros(2, dtype=torch.long))
    assert (logits.shape, verdicts.shape) == ((2, 1, 256, 256), (2, 1, 16, 16))


def test_the_positive_weight_follows_the_ink():
    glyphs = ([shipped_skeleton("SC").outline(char, weight) for char in "江海语林"] for weight in (100, 300, 900))
    thin, light, black = (weight_for_ink(np.array([[render(ink, 64)] for ink in inks])) for inks in glyphs)
    assert thin == pytest.approx(0.6, abs=0.05) and thin < light < black == 1.1


def test_alignment_finds_a_shift_and_takes_it_out():
    draft = shipped_skeleton("SC").outline("林", 500)
    real = draft.merged().transformed(Transform().translate(0.03, -0.02))
    aligned, ink = align(real, draft, 96), render(draft, 96).astype(float)
    assert np.median(aligned.flow[:, 4:-4, 4:-4], axis=(1, 2)) == pytest.approx((0.03, 0.02), abs=0.004)
    assert np.abs(aligned.image - ink).mean() < 0.25 * np.abs(render(real, 96) - ink).mean()
    assert aligned.apart < 0.02 < 0.1 < align(shipped_skeleton("SC").outline("想", 500), draft, 96).apart


@pytest.mark.parametrize("build", [sample_fonts.truetype, sample_fonts.cff])
def test_a_packed_font_gives_its_glyphs_back_on_the_corpus_em(tmp_path, build):
    font = sample_fonts.save(build("江河湖", sample_fonts.Style(units_per_em=2048)), tmp_path / "font")
    corpus.pack(Face(font), list("清河江湖"), 2, tmp_path / "packed")
    glyphs = corpus.load(tmp_path / "packed")
    assert list(glyphs) == ["河", "江"]
    for char, outline in glyphs.items():
        assert sample_fonts.gap(outline, sample_fonts.outline(char)).max() < 0.2
