"""Check that the hanfill installed beside this Python fills the example font, without torch or the checkout."""

import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import hanfill
from hanfill.fonts import open_font

EXAMPLES = Path(__file__).parent.parent / "examples"

assert find_spec("torch") is None, "torch is installed"
for package in "hanfill", "hanfill_models", "hanfill_plugin", "hanfill_training":
    spec = find_spec(package)
    assert spec and spec.origin and Path(spec.origin).is_relative_to(sys.prefix), f"{package} is not installed here"

with tempfile.TemporaryDirectory() as folder:
    poem, output = EXAMPLES / "poem.txt", Path(folder, "filled.ttf")
    command = Path(sys.executable).with_name("hanfill")
    arguments = [EXAMPLES / "HalfKai.ttf", "--text-file", poem, "--keep-flagged", "-o", output]
    subprocess.run([command, "fill", *arguments], check=True)
    lacking = set(hanfill.select(text_files=[poem])) - set(open_font(output).inked)
    assert not lacking, f"the filled font lacks {lacking}"
