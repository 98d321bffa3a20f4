"""Training from the menu, over stubs of pip and of the training command. Nothing is downloaded."""

import os
import signal
import sys
from dataclasses import replace

import pytest

from driver import Designer, Machine, refused, settings, wait_for
from glyphs_stand_in import GlyphsDriver
from hanfill_plugin.errors import PluginError
from hanfill_plugin.training import torch_build
from homes import install


@pytest.fixture
def editor(glyphs_app):
    return GlyphsDriver()


def ending(editor, machine):
    """What an editor without a timer says before its next command."""
    machine.wait()
    first, second = Designer(), Designer()
    for designer in first, second:
        editor.choose("select_flagged", designer)
    assert first.told[1:] == second.told and editor.home.settings().models == {}
    return first.told[0]


def test_each_system_gets_cpu_torch_unless_it_has_a_gpu():
    builds = [("linux", False), ("win32", False), ("darwin", False), ("linux", True), ("win32", True)]
    assert [torch_build(*build)[0].rpartition("/")[2] for build in builds] == ["cpu", "cpu", "", "", "cu126"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have other builds")
@pytest.mark.parametrize(
    ("traits", "mirror", "size", "index"),
    [
        ([], "", "900 MB", torch_build("linux", False)[0]),
        ([], "/wheels", "900 MB", "/wheels"),
        (["has-gpu"], "", "7 GB", ""),
    ],
)
def test_a_failed_installation_is_reported_and_nothing_is_trained(editor, traits, mirror, size, index):
    machine, designer = Machine(editor.home, "pip-fails", *traits), Designer()
    with settings(editor, torch_index=mirror):
        editor.run("train", designer=designer, minutes=1)
    assert size in designer.questions[0] and "could not be installed: ERROR: no route" in ending(editor, machine)
    (call,) = machine.calls()
    wanted = ["--index-url", index, "torch"] if index else [editor.home.installation().source + "[train]"]
    assert call["arguments"][call["arguments"].index("--no-user") + 1 :] == wanted


def test_bad_requests_are_refused_before_anything_is_installed(editor):
    machine, record = Machine(editor.home), editor.home.installation()
    for minutes in "soon", "nan", -1:
        with refused("above 0"):
            editor.run("train", minutes=minutes)
    try:
        for source in "hanfill", str(editor.home.path / "moved"):
            editor.home.save(replace(record, source=source))
            with refused(source, "is gone"):
                editor.run("train")
    finally:
        editor.home.save(record)
    editor.delete("江")
    with refused("2 drawn Han glyphs; training needs"):
        editor.run("train")
    assert machine.calls() == [] and editor.home.job() is None


def test_a_failed_training_is_reported_with_its_cause(editor):
    machine = Machine(editor.home, "has-torch", "training-fails")
    editor.run("train")
    assert "failed: hanfill-train: the training diverged" in ending(editor, machine)


def test_a_running_training_shows_its_progress_guards_the_engine_and_can_be_stopped(editor, stub_user):
    machine, watching = Machine(editor.home, "has-torch", "paused"), Designer(agrees=False)
    editor.run("train")
    try:
        wait_for(machine.calls, "the training to begin")
        editor.run("train", designer=watching)
        for change in install.claim, install.uninstall:
            with pytest.raises(PluginError, match="training is using"):
                change(stub_user.places)
    finally:
        editor.run("train")
    assert "still running.\nstep 1" in watching.questions[0] and "You stopped it" in ending(editor, machine)
    assert len(machine.calls()) == 1


def test_a_training_that_was_killed_is_not_waited_for(editor):
    machine = Machine(editor.home, "has-torch", "paused")
    editor.run("train")
    (call,) = wait_for(machine.calls, "the training to begin")
    for process in call["parent"], call["pid"]:
        os.kill(process, signal.SIGKILL)
    assert "cut off" in ending(editor, machine)
