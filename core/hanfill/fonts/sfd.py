"""FontForge's own format, through FontForge itself and the plugin's adapter."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import hanfill_plugin
from hanfill.charsets import is_han
from hanfill.errors import InputError
from hanfill.files import source_date, write_atomically
from hanfill.fonts import limits
from hanfill.fonts.container import check_font_number
from hanfill.fonts.supplement import SUFFIX

_SCRIPT = Path(__file__).with_name("sfd_script.py")
_GLYPH = re.compile(rb"^Encoding: -?\d+ (-?\d+) (\d+)\s*$", re.MULTILINE)
_FOREGROUND = re.compile(rb"^Fore\b.*?^(?:Layer:|Back\b|EndChar)", re.MULTILINE | re.DOTALL)
_REFERENCE = re.compile(rb"^Refer: (\d+)", re.MULTILINE)
_MODIFIED = re.compile(rb"^ModificationTime: (\d{1,11})\b", re.MULTILINE)
_PICKLE = re.compile(rb"PickledData", re.IGNORECASE)
_SECONDS, _SECONDS_PER_MB = 30, 30  # after which FontForge counts as hung


class Sfd:
    caution = ""

    def __init__(self, path: Path, font_number: int) -> None:
        self._path, self._data = path, limits.read_bytes(path)
        check_font_number(path, font_number, 1)
        self._check_text()
        with self._fontforge("survey") as (result, folder):
            self._slots = (folder / "slots").read_text("ascii")
        self.units_per_em, self.glyph_count = result["units_per_em"], result["glyph_count"]
        self._sequences = set(result["sequences"])

    def survey(self) -> Iterator[dict[str, Any]]:
        lines, self._slots = self._slots.splitlines(), ""
        return (slot for slot in map(json.loads, lines) if is_han(slot["char"]))

    def sequences(self) -> Collection[str]:
        return self._sequences

    def save(self, path: Path, changes: Iterable[dict[str, Any]], supplement: bool) -> Mapping[str, str]:
        lines = "".join(json.dumps(change) + "\n" for change in changes)
        if not lines and not supplement:
            write_atomically(path, self._data)
            return {}
        with self._fontforge("supplement" if supplement else "change", lines) as (result, folder):
            data = (folder / "out.sfd").read_bytes()
        if not _is_whole(data):
            raise InputError(f"cannot write {path}: FontForge saved only a part of it; is the temporary folder full?")
        write_atomically(path, data)
        return result["refused"]

    def _check_text(self) -> None:
        """What FontForge must not be given: it opens a font that is cut short, runs pickles and follows loops."""
        path, data = self._path, self._data
        if not data.startswith(b"SplineFontDB:"):
            raise InputError(f"{path} is {'not a FontForge font' if data else 'empty'}")
        if not _is_whole(data):
            raise InputError(f"{path} is cut short: it ends before the font does")
        if _PICKLE.search(data):
            raise InputError(
                f"{path} holds pickled Python data, which FontForge would run on opening it; "
                "if you trust the file, open it in FontForge and use the hanfill menu"
            )
        contents: dict[str, tuple[int, list[str]]] = {}
        han = []
        with limits.parsing(path, "its glyphs"):
            for block in data.split(b"\nStartChar:")[1:]:
                if (glyph := _GLYPH.search(block)) and (layer := _FOREGROUND.search(block)):
                    code, name, ink = int(glyph[1]), glyph[2].decode(), layer[0]
                    points = ink.count(b" m ") + ink.count(b" l ") + 3 * ink.count(b" c ")
                    contents[name] = points, [number.decode() for number in _REFERENCE.findall(ink)]
                    if code > 0 and is_han(chr(code)):
                        han.append((chr(code), name))
            limits.check_references(path, han, lambda name: contents.get(name, (0, [])))

    @contextmanager
    def _fontforge(self, task: str, changes: str = "") -> Iterator[tuple[dict[str, Any], Path]]:
        """FontForge gets a copy, so that it can neither touch the input nor misread its name."""
        if not (program := shutil.which("fontforge")):
            raise InputError(f"reading {self._path} needs FontForge; install it, and put `fontforge` on the PATH")
        date, own_date = source_date(), _MODIFIED.search(self._data)
        environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONHOME", "PYTHONPATH")}
        environment["SOURCE_DATE_EPOCH"] = str(date if date is not None else int(own_date[1]) if own_date else 0)
        environment["LANGUAGE"] = "en"
        folders = str(_SCRIPT.parent), str(Path(hanfill_plugin.__file__).parents[1])
        command = [program, "-quiet", "-skippyfile", "-skippyplug", "-lang=py", "-script", str(_SCRIPT), task, SUFFIX]
        try:
            with tempfile.TemporaryDirectory(prefix="hanfill-") as name:
                folder = Path(name)
                (folder / "font.sfd").write_bytes(self._data)
                (folder / "changes").write_text(changes, "ascii")
                done = subprocess.run(
                    [*command, *folders],
                    cwd=folder,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=_SECONDS + _SECONDS_PER_MB * (len(self._data) + len(changes)) / 2**20,
                )
                if done.returncode or not (folder / "result").exists():
                    said = done.stderr.decode(errors="replace").strip().splitlines()
                    cause = "it crashed" if done.returncode < 0 or not said else said[-1][:200]
                    raise InputError(f"FontForge failed on {self._path}, which may be damaged ({cause})")
                result = json.loads((folder / "result").read_text("ascii"))
                if "error" in result:
                    raise InputError(f"{self._path}: {result['error']}")
                yield result, folder
        except subprocess.TimeoutExpired as error:
            raise InputError(f"FontForge hangs on {self._path}, which may be damaged") from error
        except OSError as error:
            raise InputError(f"cannot run FontForge on {self._path}: {error.strerror}") from error


def _is_whole(data: bytes) -> bool:
    return data.rstrip().endswith((b"EndSplineFont", b"EndMMFonts"))
