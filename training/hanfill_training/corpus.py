"""The open fonts that the shipped models learn from: downloaded once, then kept as compact samples of outlines."""

import csv
import io
import lzma
import random
import shutil
import subprocess
import tarfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from hanfill.charsets import charset
from hanfill.errors import InputError
from hanfill.face import Face, from_tagged
from hanfill.files import write_atomically
from hanfill.outline import Outline

UNITS_PER_EM = 1000
SUFFIX = ".npz.xz"
# No shipped model trains on these design groups, so that methods can be compared on them.
HELD_OUT_GROUPS = frozenset({"dejima", "zen-kurenaido", "rocknroll"})
# Few open fonts are Chinese, so those give more glyphs, and the traditional ones give their simplified glyphs too.
_CHARSETS = {"SC": ["gb2312"], "TC": ["big5", "gb2312"], "JP": ["jisx0208"], "KR": ["ksx1001"]}
_SHARES = {"SC": 2.5, "TC": 3.0, "JP": 1.0, "KR": 1.0}
_POINTS_PER_FONT = 2_000_000  # brush fonts have ten times the points of the others


@dataclass(frozen=True)
class Entry:
    """One row of fonts.tsv."""

    name: str
    use: str
    group: str
    style: str
    region: str
    licence: str
    package: str
    file: str
    face: str


def entries() -> list[Entry]:
    with Path(__file__).with_name("fonts.tsv").open(encoding="utf-8") as table:
        return [Entry(**row) for row in csv.DictReader(table, delimiter="\t") if row["use"] == "train"]


def available(folder: Path) -> list[Entry]:
    """The fonts that are packed in `folder`."""
    return [entry for entry in entries() if (folder / (entry.name + SUFFIX)).exists()]


def download(entry: Entry, folder: Path) -> Path:
    """The entry's font file, unpacked from its Debian or npm package."""
    kind, package = entry.package.split(":", 1)
    unpacked = folder / package.replace("/", "_")
    if not unpacked.exists():
        partial = unpacked.with_name(unpacked.name + ".partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        if kind == "deb":
            _run(["apt-get", "-qq", "download", package], partial)
            _run(["dpkg", "-x", next(partial.glob("*.deb")).name, "package"], partial)
        else:
            _run(["npm", "pack", "--silent", package], partial)
            with tarfile.open(next(partial.glob("*.tgz"))) as archive:
                archive.extractall(partial, filter="data")
        (partial / "package").rename(unpacked)
        shutil.rmtree(partial)
    return unpacked / entry.file


def _run(command: list[str], folder: Path) -> None:
    if not shutil.which(command[0]):
        raise InputError(f"downloading the training fonts needs `{command[0]}`; install it, or copy a corpus here")
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise InputError(f"`{' '.join(command)}` failed: {done.stderr.strip()}")


def prepare(folder: Path, glyphs: int = 3000) -> None:
    """Download and pack each training font that `folder` does not hold yet."""
    family_size = Counter((entry.group, entry.style) for entry in entries())
    for entry in tqdm(entries(), "corpus", unit="font", disable=None):
        path = folder / (entry.name + SUFFIX)
        if not path.exists():
            face = Face(download(entry, folder / "downloads"), int(entry.face))
            chars = list(dict.fromkeys(char for name in _CHARSETS[entry.region] for char in charset(name)))
            random.Random(entry.name).shuffle(chars)
            # A family's weights say much the same, so each gives fewer glyphs.
            share = _SHARES[entry.region] * family_size[entry.group, entry.style] ** -0.5
            pack(face, chars, round(glyphs * share), path)


def pack(face: Face, chars: list[str], count: int, path: Path) -> None:
    """Store the first `count` of `chars` that have ink. Steps between points compress far better than points."""
    kept: list[int] = []
    contours, points = [], 0
    for char in chars:
        if len(kept) < count and points < _POINTS_PER_FONT and (glyph := face.contours(char)):
            kept.append(ord(char))
            contours.append(glyph)
            points += len(glyph[0])
    scaled = np.rint(np.concatenate([glyph[0] for glyph in contours]) * (UNITS_PER_EM / face.units_per_em))
    buffer = io.BytesIO()
    np.savez(
        buffer,
        chars=np.array(kept, np.int32),
        contours=np.array([len(glyph[2]) for glyph in contours], np.int16),
        ends=np.concatenate([glyph[2] for glyph in contours]).astype(np.int16),
        tags=np.concatenate([glyph[1] for glyph in contours]),
        steps=np.diff(scaled, axis=0, prepend=0).astype(np.int16),
    )
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 4, "lc": 2, "lp": 2, "pb": 2}]
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, lzma.compress(buffer.getvalue(), filters=filters))


def load(path: Path) -> dict[str, Outline]:
    """The glyphs of one packed font, on an em of `UNITS_PER_EM`."""
    stored = np.load(io.BytesIO(lzma.decompress(path.read_bytes())), allow_pickle=False)
    ends = np.split(stored["ends"].astype(int), np.cumsum(stored["contours"])[:-1])
    bounds = np.cumsum([glyph[-1] for glyph in ends])[:-1]
    points, tags = np.split(np.cumsum(stored["steps"], axis=0), bounds), np.split(stored["tags"], bounds)
    glyphs = {chr(code): from_tagged(*glyph) for code, *glyph in zip(stored["chars"], points, tags, ends)}
    return {char: outline for char, outline in glyphs.items() if outline}
