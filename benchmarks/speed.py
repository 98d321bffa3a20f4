"""Time a whole fill and a whole check against the paper's bare network: python benchmarks/speed.py FONT

FONT is half drawn. Each command runs in a process of its own, from the font on disk to the result on disk.
Needs the `train` extra, to build the baseline, and Linux or macOS, to read the peak memory.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import onnxruntime

from hanfill.fonts import open_font
from hanfill.tracing import tracer_name

# In another process: on Linux a child starts with its parent's peak memory, and torch would inflate that.
_EXPORT_BASELINE = """
import pathlib, sys
from hanfill_training import export, transfer, transfer_config
export.export(transfer.TransferNet(transfer_config.PAPER), "baseline", (1, 64, 64), {}, pathlib.Path(sys.argv[1]))
"""


def baseline(folder: Path) -> float:
    """Glyphs a second of the paper's Table I generator: 64 px, float32, batches of 16, all cores."""
    subprocess.run([sys.executable, "-c", _EXPORT_BASELINE, folder], check=True)
    session = onnxruntime.InferenceSession(folder / "baseline.onnx")
    batch = {"images": np.random.default_rng(0).random((16, 1, 64, 64), np.float32)}
    session.run(None, batch)
    started = time.perf_counter()
    for _ in range(20):
        session.run(None, batch)
    return 20 * 16 / (time.perf_counter() - started)


def timed(*args: object) -> tuple[float, float]:
    """The seconds and the peak megabytes of one `hanfill` command."""
    started = time.perf_counter()
    child = subprocess.Popen([sys.executable, "-m", "hanfill", *map(str, args), "-q"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"hanfill {args[0]} failed")
    return time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("font", type=Path)
    parser.add_argument("--charset", default="gb2312")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        filled, report = Path(scratch, "filled" + args.font.suffix), Path(scratch, "check.json")
        fill = timed("fill", args.font, "--charset", args.charset, "--keep-flagged", "-o", filled)
        check = timed("check", filled, "--json", report)
        checked = len(json.loads(report.read_bytes())["glyphs"])
        bare = baseline(Path(scratch))
    print(f"{os.cpu_count()} cores, {tracer_name()}; the paper's bare network makes {bare:.0f} glyphs a second")
    print(
        "| Command | Glyphs | Seconds | Glyphs a second | Times the bare network | Peak memory |\n" + "|---" * 6 + "|"
    )
    for name, count, (seconds, memory) in (
        ("fill", checked - len(open_font(args.font).drawn), fill),
        ("check", checked, check),
    ):
        rate = count / seconds
        print(f"| {name} | {count} | {seconds:.0f} | {rate:.0f} | {rate / bare:.2f} | {memory:.0f} MB |")


if __name__ == "__main__":
    main()
