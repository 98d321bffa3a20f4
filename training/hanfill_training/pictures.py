"""Pictures of how training goes."""

import io
from pathlib import Path

from PIL import Image
from torch import Tensor

from hanfill.files import write_atomically
from hanfill.outline import Array


def sheet(images: Tensor) -> Array:
    """Ink coverage of shape (samples, views, size, size) as one picture: a column per sample, black on white."""
    _, views, size, _ = images.shape
    return (255 - 255 * images.float().clamp(0, 1)).byte().permute(1, 2, 0, 3).reshape(views * size, -1).cpu().numpy()


def write_image(path: Path, image: Array) -> None:
    buffer = io.BytesIO()
    Image.fromarray(image).save(buffer, "PNG")
    write_atomically(path, buffer.getvalue())
