import shutil
import sys
from pathlib import Path

import pytest

from hanfill.tracing import tracer_name
from hanfill_plugin.commands import COMMANDS
from hanfill_plugin.errors import PluginError
from homes import INSTALL_PY, User, install

Places = install.Places


def test_the_places_of_each_system(tmp_path):
    home, other = tmp_path / "home", tmp_path / "other"
    xdg = {"XDG_DATA_HOME": str(other / "data"), "XDG_CONFIG_HOME": str(other / "config")}
    support = home / "Library/Application Support"
    (support / "Glyphs 3").mkdir(parents=True)
    assert Places.of("linux", {"XDG_DATA_HOME": ""}, home) == Places(
        home / ".local/share/hanfill", home / ".config/fontforge", None
    )
    assert Places.of("linux", xdg, home) == Places(other / "data/hanfill", other / "config/fontforge", None)
    assert Places.of("darwin", {}, home) == Places(
        support / "hanfill", home / ".config/fontforge", support / "Glyphs 3"
    )
    assert Places.of("win32", xdg | {"APPDATA": str(other)}, home) == Places(
        home / "AppData/Local/hanfill", other / "FontForge", None
    )


def test_the_first_run_says_what_it_did_and_records_its_source(installed_user):
    said = installed_user.first_install.stdout
    assert str(installed_user.places.fontforge_loader) in said and "Self-test: " in said
    assert f"Tracer: {'libpotrace' if tracer_name() == 'libpotrace' else 'potracer'}" in said
    assert Path(installed_user.home.installation().source) == INSTALL_PY.parent.resolve()


def test_running_it_again_upgrades_and_repairs_without_an_editor(installed_user, tmp_path):
    user = installed_user
    server = next(user.home.environment.rglob("hanfill/server.py"))
    server.write_text("raise ImportError('an old engine')")
    stale = user.home.plugin / "hanfill_plugin" / "old.py"
    stale.touch()
    diagnosis = user.install("--check")
    assert diagnosis.returncode == 1 and "an old engine" in diagnosis.stderr and "install.py" in diagnosis.stderr

    again = user.run(sys.executable, INSTALL_PY, PATH=str(tmp_path))
    assert again.returncode == 0, again.stderr
    assert "Self-test: " in again.stdout and not stale.exists()
    if sys.platform == "linux":
        assert "FontForge: not found" in again.stdout and "the engine filled" in again.stdout


def test_uninstall_removes_all_that_a_real_installation_added(installed_user, tmp_path):
    folder, backup = installed_user.folder, tmp_path / "backup"
    shutil.copytree(folder, backup, symlinks=True, copy_function=lambda old, new: Path(new).hardlink_to(old))
    try:
        assert installed_user.install("--uninstall").returncode == 0
        left = installed_user.files()
    finally:
        shutil.rmtree(folder)
        backup.rename(folder)
    # FontForge's own files are there if it has been run.
    assert [name for name in left if "hanfill" in name or name.startswith((".local", ".cache/pip"))] == []


def test_uninstall_leaves_an_empty_home_empty_and_other_files_alone(tmp_path):
    user = User(tmp_path).with_menus("python")
    assert user.install("--uninstall").returncode == 0 and user.files() == set()

    user.with_menus("python")
    theirs = [user.places.fontforge_loader.with_name("mine.py"), user.home.path / "notes.txt"]
    for path in theirs:
        path.touch()
    user.install("--uninstall")
    assert [path for path in tmp_path.rglob("*") if path.is_file() and path not in theirs] == []
    assert all(path.exists() for path in theirs)
    assert "nothing was removed" in user.install("--uninstall").stdout


def test_the_menu_goes_where_fontforge_will_look(tmp_path):
    user = User(tmp_path, XDG_CONFIG_HOME=str(tmp_path / "config"), XDG_DATA_HOME=str(tmp_path / "data"))
    first = user.with_menus("python").places.fontforge_loader
    (tmp_path / "config/fontforge/python3").mkdir()  # from now on, FontForge ignores `python`
    assert "python3/hanfill_menu.py is missing" in user.install("--check").stderr
    user.with_menus("python")
    assert not first.exists()
    assert "portable/python/hanfill_menu.py" in user.install("--check", "--fontforge-config", "portable").stderr
    loaded = user.fontforge("-c", "import hanfill_plugin; print(hanfill_plugin.__file__)")
    assert loaded.stdout.startswith(str(tmp_path / "data/hanfill"))


@pytest.mark.parametrize("name", [".config/fontforge/python/hanfill_menu.py", ".local/share/hanfill/plugin/mine.py"])
def test_files_that_are_not_its_own_are_never_replaced(tmp_path, name):
    theirs = tmp_path / name
    theirs.parent.mkdir(parents=True)
    theirs.write_text("mine")
    places = Places.of("linux", {}, tmp_path)
    with pytest.raises(PluginError, match=r"not made by install\.py"):
        install.install(places)
    install.uninstall(places)
    assert theirs.read_text() == "mine"


def test_check_without_an_installation_changes_nothing(tmp_path):
    user = User(tmp_path)
    result = user.install("--check")
    assert (result.returncode, user.files()) == (1, set()) and "not installed" in result.stderr


def test_glyphs_gets_a_script_for_each_command_and_loses_them_again(tmp_path):
    theirs = tmp_path / "Library/Application Support/Glyphs 3"
    theirs.mkdir(parents=True)
    places = Places.of("darwin", {}, tmp_path)
    install.install_menus(places, install.claim(places))
    titles = {path.read_text(encoding="utf-8").splitlines()[0] for path in theirs.glob("Scripts/hanfill/*.py")}
    assert len(titles) == len(COMMANDS) and "#MenuTitle: Fill Selected / 补全所选" in titles
    install.uninstall(places)
    assert list(theirs.iterdir()) == [] and not places.home.exists()
