"""Pictures of how training goes."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from torch import Tensor

from hanfill.files import write_atomically
from hanfill.outline import Array

_PANEL, _MARGIN, _COLUMNS = np.array([320, 200]), np.array([56, 26]), 3


def sheet(images: Tensor) -> Array:
    """Ink coverage of shape (samples, views, size, size) as one picture: a column per sample, black on white."""
    _, views, size, _ = images.shape
    return (255 - 255 * images.float().clamp(0, 1)).byte().permute(1, 2, 0, 3).reshape(views * size, -1).cpu().numpy()


def curves(history: list[dict[str, float]]) -> Array:
    """A chart of each figure against the steps."""
    names = [name for name in dict.fromkeys(name for row in history for name in row) if name != "step"]
    picture = Image.new("L", (_PANEL * (min(len(names), _COLUMNS), -(-len(names) // _COLUMNS))).tolist(), 255)
    draw, last = ImageDraw.Draw(picture), history[-1]["step"]
    for number, name in enumerate(names):
        corner = _PANEL * (number % _COLUMNS, number // _COLUMNS)
        (left, top), (right, bottom) = (corner + _MARGIN).tolist(), (corner + _PANEL - (12, _MARGIN[1])).tolist()
        steps, values = np.array([(row["step"], row[name]) for row in history if name in row]).T
        low, high = values.min(), values.max()
        heights = (values - low) / (high - low or 1)
        points = list(zip(left + (right - left) * steps / last, bottom - (bottom - top) * heights))
        draw.rectangle((left, top, right, bottom), outline=200)
        draw.line(points, 0)
        for x, y in points:
            draw.ellipse((x - 1, y - 1, x + 1, y + 1), 0)
        draw.text((left, top - 16), f"{name}: {values[-1]:.4g}", 0)
        draw.text((left - 50, top - 4), f"{high:.3g}", 90)
        draw.text((left - 50, bottom - 8), f"{low:.3g}", 90)
        draw.text((right - 64, bottom + 4), f"step {last}", 90)
    return np.asarray(picture)


def write_image(path: Path, image: Array) -> None:
    buffer = io.BytesIO()
    Image.fromarray(image).save(buffer, "PNG")
    write_atomically(path, buffer.getvalue())
