"""Writing a network into a model folder, and reading its weights back to train on."""

import copy
import hashlib
import io
import json
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import nn

from hanfill.files import write_atomically
from hanfill.model import FORMAT, Manifest

Net = TypeVar("Net", bound=nn.Module)


def export(
    network: Net,
    name: str,
    shape: tuple[int, int, int],
    fields: dict[str, Any],
    folder: Path,
    to_run: Callable[[Net], nn.Module] = lambda network: network,
) -> None:
    """`shape` is that of one input. Weights are stored in half precision, and computed with in single."""
    network = copy.deepcopy(network).to("cpu", memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]
    weights = {key: value.half() if value.ndim > 1 else value for key, value in network.state_dict().items()}
    files = {f"{name}.onnx": _to_onnx(to_run(network).eval(), shape), f"{name}.safetensors": save(weights)}
    hashes = {file: hashlib.sha256(data).hexdigest() for file, data in files.items()}
    manifest = json.dumps({"format": FORMAT, "sha256": hashes, **fields}, indent=1, ensure_ascii=False) + "\n"
    folder.mkdir(parents=True, exist_ok=True)
    for file, data in (files | {f"{name}.json": manifest.encode()}).items():
        write_atomically(folder / file, data)


def copy_network(name: str, source: Path, folder: Path) -> None:
    for suffix in (".onnx", ".safetensors", ".json"):
        write_atomically(folder / (name + suffix), (source / (name + suffix)).read_bytes())


def load_weights(network: nn.Module, manifest: Manifest) -> None:
    try:
        network.load_state_dict(load(manifest.file(".safetensors")))
    except (RuntimeError, SafetensorError) as error:
        raise manifest.damaged("its weights do not fit the network that it describes") from error


def _to_onnx(network: nn.Module, shape: tuple[int, int, int]) -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # the tracing exporter is deprecated, but needs no further package
        torch.onnx.export(
            network,
            (torch.zeros(1, *shape),),
            buffer,  # type: ignore[arg-type]
            input_names=["images"],
            dynamic_axes={"images": {0: "batch"}},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    for weight in model.graph.initializer:
        if weight.data_type == onnx.TensorProto.FLOAT and len(weight.dims) > 1:
            name = weight.name
            weight.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weight).astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    return model.SerializeToString()
