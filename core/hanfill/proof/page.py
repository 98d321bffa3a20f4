"""Putting the page together: markup, style, script, data and outlines in one file."""

import base64
import hashlib
import json
import zlib
from collections.abc import Mapping, Sequence
from importlib import resources
from string import Template

import numpy as np

from hanfill.outline import Outline

_GRID = 2000  # steps to the em
_REACH = 4 * _GRID  # so that twice any step fits 16 bits


def page(data: Mapping[str, object], outlines: Sequence[Outline], units_per_em: int) -> bytes:
    """`data` refers to `outlines` by their numbers. The script shows its strings as text, never as markup."""
    markup, style, script = (
        resources.files("hanfill.proof").joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    packed = b"".join(_pack(outline, _GRID / units_per_em) for outline in outlines)
    sizes = [len(outline.points) for outline in outlines]
    content = json.dumps({**data, "em": units_per_em, "grid": _GRID, "sizes": sizes}, ensure_ascii=False)
    text = Template(markup).substitute(
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=content.replace("<", r"\u003c"),
        outlines=base64.b64encode(zlib.compress(packed, 1)).decode(),
    )
    return text.encode(errors="backslashreplace")  # a file name may hold lone surrogates; this is JSON's escape too


def _pack(outline: Outline, scale: float) -> bytes:
    """Each point as two 16-bit steps from the last, doubled. Odd x: it is on the curve. Odd y: it ends a contour."""
    points = np.rint(outline.points * scale).clip(-_REACH, _REACH)
    steps = (2 * np.diff(points, axis=0, prepend=0)).astype("<i2")
    steps[:, 0] += outline.on_curve
    steps[outline.ends - 1, 1] += 1
    return steps.tobytes()
