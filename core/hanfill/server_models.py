"""The engine's side of Choose Model and Train on This Font. It must work without the `train` extra."""

import importlib
import subprocess
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from hanfill.errors import InputError
from hanfill.files import write_atomically
from hanfill.model import Manifest, Network, locate
from hanfill.options import Options
from hanfill.outline import Outline
from hanfill_plugin import messages
from hanfill_plugin.editor import glyph_name

# What `hanfill-train adapt` needs. It cannot be asked before the extra is installed, so a test keeps these in step.
TRAIN_EXTRA = ("filelock", "onnx", "safetensors", "torch")
LEAST_TO_TRAIN = 30
_GPU_SECONDS = 20


def sound_folder(typed: str) -> Path:
    """The model folder that the designer means, once its networks have loaded. Raises InputError."""
    from hanfill.generator import Generator  # here, so that the editor's first dialog need not wait for it

    try:
        path = Path(typed).expanduser().resolve()
        folder = path.parent if path.is_file() else path  # FontForge's chooser picks only files
        Generator(folder)
        Network(Manifest.read("checker", locate("checker", folder)))
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"cannot read the model folder {typed}: {error}") from error
    return folder


def survey(drawn_count: int, options: Options) -> messages.Surveyed:
    """Refuses too small a font now, and not after a large download."""
    if drawn_count < LEAST_TO_TRAIN:
        raise InputError(f"the font has {drawn_count} drawn Han glyphs; training needs {LEAST_TO_TRAIN}")
    arguments = [f"--source={path}" for path in options.sources]
    arguments += [f"--{name}={value}" for name in ("region", "jobs") if (value := getattr(options, name))]
    return messages.Surveyed(_can_train(), _has_gpu(), arguments)


def write_snapshot(drawn: Mapping[str, Outline], units_per_em: int, path: Path) -> None:
    """The drawn glyphs as a .ufoz file, since the open font may be unsaved."""
    import ufoLib2

    font = ufoLib2.Font()
    font.info.unitsPerEm = units_per_em
    for char, outline in sorted(drawn.items()):
        glyph = font.newGlyph(glyph_name(char))
        glyph.unicode, glyph.width = ord(char), units_per_em
        outline.draw(glyph.getPen())
    try:
        path.parent.mkdir(exist_ok=True)
        with TemporaryDirectory() as scratch:
            font.save(staged := Path(scratch, path.name), structure="zip")
            write_atomically(path, staged.read_bytes())
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def _can_train() -> bool:
    importlib.invalidate_caches()  # the extra may have come since this process started
    return all(map(find_spec, TRAIN_EXTRA))


def _has_gpu() -> bool:
    """One that needs a build of PyTorch of its own; Apple's does not."""
    try:
        gpus = subprocess.run(["nvidia-smi", "-L"], stdin=subprocess.DEVNULL, capture_output=True, timeout=_GPU_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return gpus.stdout.startswith(b"GPU")
