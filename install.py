#!/usr/bin/env python3
"""Installs hanfill's engine, and its menus for FontForge and Glyphs 3. Run it again to upgrade."""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parent

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"hanfill needs Python 3.11 or later, and this is {sys.version.split()[0]}. See python.org/downloads.")
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(SOURCE / "plugin"))

from hanfill_plugin.chinese import CHINESE  # noqa: E402
from hanfill_plugin.commands import COMMANDS  # noqa: E402
from hanfill_plugin.engine import Engine  # noqa: E402
from hanfill_plugin.errors import PluginError  # noqa: E402
from hanfill_plugin.home import Home, Installation, write_text  # noqa: E402
from hanfill_plugin.training import Training  # noqa: E402

_SIGNATURE = "# Written by hanfill's install.py, which also upgrades and removes this file."
_LOADER = f"""{_SIGNATURE}
import sys

if {{plugin!a}} not in sys.path:
    sys.path.insert(0, {{plugin!a}})
import hanfill_plugin.{{editor}}

hanfill_plugin.{{editor}}.{{call}}
"""
_EXAMPLE, _EXAMPLE_LACKS = SOURCE / "examples" / "HalfKai.ttf", "沐"
_FONTFORGE_TEST = """
import fontforge, runpy, sys
loader, example, code = sys.argv[1:]
plugin = runpy.run_path(loader)["hanfill_plugin"]
report = plugin.fontforge.run("fill_missing", fontforge.open(example), text=chr(int(code)))
sys.exit(0 if report.done or report.flagged else str(report))
"""
_SELF_TEST_SECONDS = 300


@dataclass(frozen=True)
class Places:
    home: Path
    fontforge: Path  # its configuration
    glyphs: Path | None  # its Application Support folder, if Glyphs 3 is there

    @staticmethod
    def of(platform: str, environment: Mapping[str, str], user: Path) -> Places:
        def folder(variable: str, default: Path) -> Path:
            value = Path(environment.get(variable, ""))
            return value if value.is_absolute() else default  # as the XDG specification asks

        if platform == "win32":
            local, roaming = folder("LOCALAPPDATA", user / "AppData/Local"), folder("APPDATA", user / "AppData/Roaming")
            return Places(local / "hanfill", roaming / "FontForge", None)
        fontforge = folder("XDG_CONFIG_HOME", user / ".config") / "fontforge"
        if platform != "darwin":
            return Places(folder("XDG_DATA_HOME", user / ".local/share") / "hanfill", fontforge, None)
        support = user / "Library/Application Support"
        signs = support / "Glyphs 3", Path("/Applications/Glyphs 3.app"), user / "Applications/Glyphs 3.app"
        glyphs = signs[0] if any(sign.exists() for sign in signs) else None
        return Places(folder("XDG_DATA_HOME", support) / "hanfill", fontforge, glyphs)

    @property
    def fontforge_loader(self) -> Path:
        # FontForge ignores `python` when `python3` exists, so making the latter would switch off the user's scripts.
        return self.fontforge / ("python3" if (self.fontforge / "python3").is_dir() else "python") / "hanfill_menu.py"

    def menu_files(self) -> dict[Path, str]:
        plugin = str(Home(self.home).plugin)
        files = {self.fontforge_loader: _LOADER.format(plugin=plugin, editor="fontforge", call="add_menu()")}
        if self.glyphs:
            for command in COMMANDS.values():
                title = f"#MenuTitle: {command.label.rstrip('.')} / {CHINESE[command.label]}\n"
                script = _LOADER.format(plugin=plugin, editor="glyphs", call=f"run_from_menu({command.name!r})")
                files[self.glyphs / "Scripts" / "hanfill" / f"hanfill_{command.name}.py"] = title + script
        return files


def install(places: Places) -> None:
    home = Home(places.home)
    record = claim(places)
    print(f"Installing the engine in {home.environment}. It takes a minute, and about 600 MB.", flush=True)
    _install_engine(home, record)
    install_menus(places, record)
    print(f"Installed the menu for FontForge (Tools > hanfill) as {places.fontforge_loader}")
    if places.glyphs:
        print(f"Installed the menu for Glyphs (Script > hanfill) in {places.glyphs / 'Scripts' / 'hanfill'}")
    check(places)
    print("Done. Restart the editor if it is running.")


def claim(places: Places) -> Installation:
    """Makes sure that nobody else's file is in the way, and writes the record before anything that it accounts for."""
    home = Home(places.home)
    _refuse_during_training(home)
    earlier = home.installation()
    in_the_way = [path for path in places.menu_files() if path.exists() and not _is_ours(path)]
    if earlier is None:
        in_the_way += [path for path in (home.environment, home.plugin) if path.exists()]
    if in_the_way:
        raise PluginError(f"{in_the_way[0]} was not made by install.py. Move it away, then run this again.")
    record = earlier or Installation("", "")
    record.source = str(SOURCE)
    record.python = str(home.environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
    _make_folder(home.path, record)
    home.save(record)
    return record


def install_menus(places: Places, record: Installation) -> None:
    home, files = Home(places.home), places.menu_files()
    _remove_folder(home.plugin)
    package = SOURCE / "plugin" / "hanfill_plugin"
    shutil.copytree(package, home.plugin / package.name, ignore=shutil.ignore_patterns("__pycache__"))
    _remove_files([path for path in record.files if Path(path) not in files])
    record.files = [str(path) for path in files]
    try:
        for path, text in files.items():
            _make_folder(path.parent, record)
            write_text(path, text)
    finally:
        home.save(record)


def check(places: Places) -> None:
    """Raises PluginError at the first thing that does not work."""
    home = Home(places.home)
    record = home.installation()
    if record is None:
        raise PluginError(f"hanfill is not installed in {home.path}. Run install.py.")
    for path, text in places.menu_files().items():
        if not path.is_file() or path.read_text(encoding="utf-8", errors="replace") != text:
            raise PluginError(f"The menu's file {path} is missing or out of date. Run install.py.")
    if not (home.plugin / "hanfill_plugin").is_dir():
        raise PluginError(f"The menu's code is missing from {home.plugin}. Run install.py.")
    with closing(Engine(home)) as engine:
        ready = engine.start(lambda: None)
    print(f"Engine: {record.python}, from {record.source}")
    print(f"Tracer: {ready.tracer}. {ready.tracer_advice or ''}".strip())
    fontforge = _find_fontforge()
    print(f"FontForge: {fontforge or 'not found. Its menu will be there once you install it.'}")
    absent = "not found. Run this again once you install it." if sys.platform == "darwin" else "runs on macOS only."
    print(f"Glyphs 3: {places.glyphs or absent}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        # On Windows, FontForge starts only through its launcher, which opens a window.
        if fontforge and sys.platform != "win32":
            arguments = [str(places.fontforge_loader), str(_EXAMPLE), str(ord(_EXAMPLE_LACKS))]
            command, where = [fontforge, "-quiet", "-lang=py", "-c", _FONTFORGE_TEST, *arguments], "FontForge"
        else:
            arguments = [str(_EXAMPLE), "--text", _EXAMPLE_LACKS, "--keep-flagged", "-o", f"{scratch}/filled.ttf"]
            command, where = [record.python, "-I", "-m", "hanfill", "fill", *arguments], "the engine"
        # FontForge makes its folders when it starts; these are not the user's.
        _run(command, f"The self-test failed in {where}", _SELF_TEST_SECONDS, {"XDG_CONFIG_HOME": scratch})
    print(f"Self-test: {where} filled a glyph of the example font.")


def uninstall(places: Places) -> None:
    home = Home(places.home)
    record = home.installation()
    if record is None:
        print(f"hanfill is not installed in {home.path}; nothing was removed.")
        return
    _refuse_during_training(home)
    _remove_files(record.files)
    _remove_folder(home.training)
    _remove_folder(home.plugin)
    _remove_folder(home.environment)
    for path in home.log, home.settings_file, home.installation_file:
        path.unlink(missing_ok=True)
    for folder in sorted(record.folders, key=len, reverse=True):
        with suppress(OSError):  # it has come to hold something else
            Path(folder).rmdir()
    print(f"Removed the menus, and the engine from {home.path}. No font was touched.")
    if home.models.exists():
        print(f"The models that you trained are still in {home.models}")


def _refuse_during_training(home: Home) -> None:
    if Training(home).is_running():
        raise PluginError("A training is using the engine. Wait for it, or stop it with Train on This Font.")


def _install_engine(home: Home, record: Installation) -> None:
    pip = [record.python, "-I", "-m", "pip", "--disable-pip-version-check", "--no-input"]
    try:
        _run([*pip, "--version"], "")
    except PluginError:  # not there yet, or the Python it was made from has gone
        failure = "Cannot make the engine's environment (Debian and Ubuntu need `sudo apt install python3-venv`)"
        _run([sys.executable, "-I", "-m", "venv", "--clear", str(home.environment)], failure)
    # Without a cache, all that is added lies in the environment.
    _run([*pip, "install", "--no-cache-dir", "--no-user", record.source], "pip could not install the engine")


def _run(command: list[str], failure: str, timeout: float | None = None, variables: Mapping[str, str] = {}) -> None:
    try:
        subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, **variables},
            errors="replace",
            timeout=timeout,
            check=True,
        )
    except subprocess.CalledProcessError as error:
        raise PluginError("\n".join([f"{failure}:", *error.output.splitlines()[-12:]])) from error
    except (OSError, subprocess.TimeoutExpired) as error:
        raise PluginError(f"{failure}: {error}") from error


def _find_fontforge() -> str | None:
    usual = [Path("/Applications/FontForge.app/Contents/Resources/opt/local/bin/fontforge")]
    for variable in "PROGRAMFILES", "PROGRAMFILES(X86)":
        if variable in os.environ:
            usual.append(Path(os.environ[variable], "FontForgeBuilds/bin/fontforge.exe"))
    return shutil.which("fontforge") or next((str(path) for path in usual if path.is_file()), None)


def _is_ours(path: Path) -> bool:
    return path.is_file() and _SIGNATURE.encode() in path.read_bytes()


def _make_folder(folder: Path, record: Installation) -> None:
    missing = [str(path) for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    record.folders = sorted({*record.folders, *missing})


def _remove_files(paths: Sequence[str]) -> None:
    for path in filter(_is_ours, map(Path, paths)):
        path.unlink()


def _remove_folder(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)


def main(args: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    actions = parser.add_mutually_exclusive_group()
    actions.add_argument("--check", action="store_true", help="test the installation, and say what is wrong with it")
    actions.add_argument("--uninstall", action="store_true", help="remove all that was installed, and nothing else")
    parser.add_argument(
        "--fontforge-config",
        type=Path,
        metavar="DIR",
        help="FontForge's configuration folder if it is not the usual one, such as `preferences` in portable mode",
    )
    options = parser.parse_args(args)
    places = Places.of(sys.platform, os.environ, Path.home())
    if options.fontforge_config:
        places = Places(places.home, options.fontforge_config.resolve(), places.glyphs)
    try:
        (check if options.check else uninstall if options.uninstall else install)(places)
    except (PluginError, OSError) as error:
        print(f"install.py: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("install.py: interrupted. Run it again to finish.", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
