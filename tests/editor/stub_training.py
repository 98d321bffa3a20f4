"""Stands in for pip and for `hanfill-train adapt`. It fetches nothing; files in the user's folder say what it does."""

import json
import os
import re
import shutil
import sys
import time
import zipfile
from pathlib import Path

from driver import SHIPPED_MODEL

folder, arguments = Path(sys.argv[1]), sys.argv[sys.argv.index("-m") + 1 :]


def record(**details):
    with (folder / "calls").open("a") as calls:
        print(json.dumps({"arguments": arguments, **details}), file=calls)


if arguments[0] == "pip":
    record()
    sys.exit("ERROR: no route to the index" if (folder / "pip-fails").exists() else 0)

with zipfile.ZipFile(arguments[2]) as font:
    glifs = [font.read(name).decode() for name in font.namelist() if name.endswith(".glif")]
lefts = {chr(int(re.search('hex="(.+?)"', glif)[1], 16)): re.findall(' x="(.+?)"', glif) for glif in glifs}
model = Path(arguments[arguments.index("-o") + 1])
(model / "generator-run").mkdir(parents=True)
print("step 1 of 100%", flush=True)
record(left_edges={char: min(map(float, xs)) for char, xs in lefts.items()}, pid=os.getpid(), parent=os.getppid())
while (folder / "paused").exists():
    time.sleep(0.05)
if (folder / "training-fails").exists():
    sys.exit("hanfill-train: the training diverged")
(model / "generator.json").touch()
if (folder / "no-gain").exists():
    shutil.copy(SHIPPED_MODEL / "generator.onnx", model)
else:
    (model / "generator.onnx").write_text("better weights")
