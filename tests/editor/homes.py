"""Empty home folders for the tests, and the programs that are run in them."""

import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hanfill_plugin.home import Home

HERE = Path(__file__).parent
INSTALL_PY = HERE.parents[1] / "install.py"

_spec = importlib.util.spec_from_file_location("install", INSTALL_PY)
install = sys.modules["install"] = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(install)


def require(*programs):
    """A designer's machine may lack them. CI may not."""
    missing = [program for program in programs if not shutil.which(program)]
    if missing:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {', '.join(missing)}")


class User:
    def __init__(self, folder, **variables):
        self.folder = folder
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "LC_", "LANG"))}
        self.environment = kept | {"HOME": str(folder), "LANG": "C.UTF-8"} | variables
        self.places = install.Places.of(sys.platform, self.environment, folder)
        self.home = Home(self.places.home)

    def with_menus(self, python):
        """The menus as install.py leaves them, over an engine that is already there."""
        record = install.claim(self.places)
        record.python = str(python)
        install.install_menus(self.places, record)
        return self

    def with_stub_engine(self):
        require("sh")
        launcher = self.folder / "stub-python"

        def stub(name):
            return shlex.join([sys.executable, str(HERE / name), str(self.folder)])

        launcher.write_text(f"""#!/bin/sh
case "$*" in
*"-m hanfill_plugin.trainer"*) exec {shlex.quote(sys.executable)} "$@" ;;
*"-m pip"* | *"-m hanfill_training"*) exec {stub("stub_training.py")} "$@" ;;
*) exec {stub("stub_engine.py")} ;;
esac
""")
        launcher.chmod(0o755)
        return self.with_menus(launcher)

    def run(self, *command, **variables):
        return subprocess.run(
            list(map(str, command)),
            env=self.environment | variables,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=900,
        )

    def install(self, *options):
        return self.run(sys.executable, INSTALL_PY, *options)

    def fontforge(self, *arguments):
        require("fontforge")
        return self.run("fontforge", "-quiet", "-lang=py", *arguments)

    def sfd(self, font, name="Sample.sfd", change="font.encoding = 'UnicodeFull'"):
        """`font` as a FontForge source, after the line of Python `change`."""
        script = f"import sys\nfont = fontforge.open(sys.argv[1])\n{change}\nfont.save(sys.argv[2])"
        result = self.fontforge("-c", script, font, self.folder / name)
        assert result.returncode == 0, result.stderr
        return self.folder / name

    def files(self):
        return {str(path.relative_to(self.folder)) for path in self.folder.rglob("*")}
