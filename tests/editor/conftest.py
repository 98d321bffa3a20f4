import json
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from unittest.mock import MagicMock

import pytest

import glyphs_stand_in
from cid_font import write_cid_font
from hanfill_plugin import runner, text
from hanfill_plugin.home import Home
from homes import HERE, User


def pytest_collection_modifyitems(items):
    items.sort(key=needs_installation)  # last, so that it is ready by then


def needs_installation(item):
    return "installed_user" in getattr(item, "fixturenames", ())


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setattr(text, "_language", "en")


@pytest.fixture(scope="session")
def stub_user(tmp_path_factory):
    """Has the menus over the stub engine, and one engine process for the tests that run in this process."""
    user = User(tmp_path_factory.mktemp("stub")).with_stub_engine()
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(Home, "of_this_copy", lambda: user.home)
        yield user
        runner.runner().engine.close()


@pytest.fixture(scope="session", autouse=True)
def installation(request, tmp_path_factory):
    """install.py takes a while, and so runs beside the other tests, which mostly wait for windows and processes."""
    if not any(map(needs_installation, request.session.items)):
        yield None
        return
    # Compiling every library's every module would take longer than all of these tests.
    user = User(tmp_path_factory.mktemp("home") / "设计师 100%", PIP_NO_COMPILE="0")
    user.folder.mkdir()
    # The machine's own pip settings lie in the real home.
    for name in ".config/pip/pip.conf", ".pip/pip.conf":
        if (Path.home() / name).exists():
            user.environment.setdefault("PIP_CONFIG_FILE", str(Path.home() / name))
    with ThreadPoolExecutor() as pool:
        yield user, pool.submit(user.install)


@pytest.fixture(scope="session")
def installed_user(installation):
    """Has run install.py in an empty home. The tests share it, and must leave it working."""
    user, running = installation
    user.first_install = running.result()
    assert user.first_install.returncode == 0, user.first_install.stderr
    return user


@pytest.fixture
def glyphs_app(stub_user, monkeypatch):
    monkeypatch.setitem(sys.modules, "GlyphsApp", glyphs_stand_in.MODULE)
    monkeypatch.setitem(sys.modules, "AppKit", MagicMock())
    glyphs_stand_in.add_calls_of_the_app(monkeypatch)


@pytest.fixture(scope="session")
def run_in_fontforge(tmp_path_factory):
    """Fails if the case failed. A module's cases all run in one FontForge, the first time that one is asked for."""

    @cache
    def results(module):
        user = User(tmp_path_factory.mktemp("fontforge")).with_stub_engine()
        write_cid_font(user.folder / "cid.otf")
        process = user.fontforge("-script", HERE / "in_fontforge.py", module, user.folder)
        assert process.returncode == 0, process.stderr[-3000:]
        return json.loads((user.folder / "failures.json").read_text())

    def run(module, case):
        if failure := results(module.__name__)[case]:
            pytest.fail(failure, pytrace=False)

    return run
