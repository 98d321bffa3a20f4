"""Model folders. Each network is NAME.onnx with a versioned manifest, NAME.json."""

import hashlib
import json
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

from hanfill.errors import InputError
from hanfill.outline import Array

FORMAT = 1
NETWORKS = ("generator", "checker")
SHIPPED = Path(str(resources.files("hanfill_models")))


def locate(name: str, folder: Path | None) -> Path:
    """The folder that supplies a network: the user's if it has that one, otherwise the shipped one."""
    if folder is None:
        return SHIPPED
    if not folder.is_dir():
        raise InputError(f"the model folder {folder} does not exist")
    present = [
        other for other in NETWORKS if any((folder / other).with_suffix(end).exists() for end in (".json", ".onnx"))
    ]
    if not present:
        raise InputError(f"{folder} is not a model folder: it has no generator.json or checker.json")
    return folder if name in present else SHIPPED


@dataclass(frozen=True)
class Manifest:
    path: Path
    fields: dict[str, Any]

    @staticmethod
    def read(name: str, folder: Path) -> "Manifest":
        path = folder / f"{name}.json"
        try:
            fields = json.loads(path.read_bytes())
        except (OSError, ValueError) as error:
            raise InputError(f"the model manifest {path} cannot be read: {error}") from error
        manifest = Manifest(path, fields if isinstance(fields, dict) else {})
        if (version := manifest.get("format", int)) > FORMAT:
            raise InputError(f"{path} is of model format {version}, and this hanfill reads up to {FORMAT}; upgrade it")
        return manifest

    def get(self, key: str, kind: type) -> Any:
        if not isinstance(self.fields.get(key), kind):
            raise self.damaged(f'"{key}" is missing or is not a {kind.__name__}')
        return self.fields[key]

    def damaged(self, cause: str) -> InputError:
        return InputError(f"the model {self.path} is damaged: {cause}")

    def file(self, suffix: str) -> bytes:
        """The contents of one of the network's files, checked against the manifest."""
        path = self.path.with_suffix(suffix)
        try:
            data = path.read_bytes()
        except OSError as error:
            raise self.damaged(f"{path.name}: {error.strerror}") from error
        if hashlib.sha256(data).hexdigest() != self.get("sha256", dict).get(path.name):
            raise self.damaged(f"{path.name} does not match its checksum")
        return data


class Network:
    """An ONNX network from images to arrays. Each call uses one core, so that callers can run one per thread."""

    def __init__(self, manifest: Manifest) -> None:
        import onnxruntime  # slow to import, and a draft-only fill can do without

        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = 1
        settings.log_severity_level = 4
        data = manifest.file(".onnx")
        try:
            self._session = onnxruntime.InferenceSession(data, settings, providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise manifest.damaged(" ".join(str(error).split())) from error
        image = self._session.get_inputs()[0]
        self._input, (_, self.channels, self.size, _) = image.name, image.shape

    def __call__(self, images: Array) -> list[Array]:
        """`images` is uint8, shape (channels, size, size). One at a time stays within the cache."""
        return [output[0] for output in self._session.run(None, {self._input: images[None].astype("float32") / 255})]
