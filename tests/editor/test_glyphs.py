"""What only Glyphs can get wrong, through glyphsLib."""

import runpy
import sys

import glyphsLib
import pytest

import stub_characters as stub
from driver import DRAWN, SQUARE, Designer, settings
from glyphs_stand_in import Glyphs, GlyphsDriver
from hanfill_plugin.commands import COMMANDS
from homes import install

pytestmark = pytest.mark.usefixtures("glyphs_app")


@pytest.fixture
def family():
    return GlyphsDriver(masters=("Light", "Bold"))


def use_master(editor, index):
    editor.font.selectedFontMaster = editor.font.masters[index]


def exports_compatible_masters(editor):
    ufos = glyphsLib.to_ufos(editor.font, write_skipexportglyphs=True, minimal=True)
    skipped = ufos[0].lib.get("public.skipExportGlyphs", [])
    shapes = [{glyph.name: list(map(len, glyph)) for glyph in ufo if glyph.name not in skipped} for ufo in ufos]
    return shapes[0] == shapes[1]


def test_only_the_selected_master_is_filled_and_the_dialog_says_so(family):
    use_master(family, 1)
    designer = Designer()
    family.fill("清", designer)
    family.reopen()
    assert "master Bold" in designer.questions[-1] and "do not interpolate" in designer.questions[-1]
    assert [len(layer.paths) for layer in family.glyph("清").layers] == [0, 2]
    assert "(Bold) Generated" in family.comment("清")


def test_a_glyph_exports_only_once_its_masters_are_compatible(family):
    family.add(stub.ECHOED, contours=[SQUARE])
    use_master(family, 1)
    family.add(stub.ECHOED, contours=[SQUARE[:3]])
    family.glyph(stub.ECHOED).export = False
    for master in 0, 1:
        use_master(family, master)
        family.fill("清" + stub.ECHO)
        family.run("accept", "清" + stub.ECHO)
        family.reopen()
        assert exports_compatible_masters(family)
    assert family.exported() == set(DRAWN + "清")  # the stub's rings are alike, its echoes are not
    assert family.comment("清").count("Accepted") == 2


def test_a_glyph_drawn_in_another_master_keeps_exporting(family):
    family.add("清", contours=[SQUARE])
    use_master(family, 1)
    for command in lambda: family.fill("清"), lambda: family.run("remove_unreviewed"):
        assert command().done == ["清"] and "清" in family.exported()
    use_master(family, 0)
    assert family.contours("清") == [SQUARE]


def test_the_designers_own_export_setting_is_kept():
    editor = GlyphsDriver()
    editor.add("清")
    editor.glyph("清").export = False
    editor.fill("清沐")
    editor.run("accept", "清沐")
    assert editor.exported() == set(DRAWN + "沐")


def test_remove_deletes_only_the_glyphs_that_it_added_and_that_hold_nothing():
    editor = GlyphsDriver()
    editor.add("清")
    editor.fill("清沐泊")
    editor.glyph("泊").note += "\nmine"
    editor.run("remove_unreviewed")
    assert [glyph.string for glyph in editor.font.glyphs] == list(DRAWN + "清泊")


def test_curves_are_well_formed_and_flagged_glyphs_open_in_a_tab():
    editor = GlyphsDriver()
    editor.fill("清" + stub.FLAGGED)
    nodes = editor.layer("清").paths[0].nodes
    assert [node.type for node in nodes] == ["line", "offcurve", "offcurve", "curve", "line", "line"]
    assert tuple(nodes[-1].position) == (100, 0)
    editor.run("select_flagged")
    assert editor.font.tabs == [[editor.layer(stub.FLAGGED)]]


def test_the_script_menu_runs_each_command_through_its_dialogs(stub_user, monkeypatch):
    from hanfill_plugin.glyphs import interface

    monkeypatch.setattr(sys, "path", list(sys.path))
    appkit = interface.AppKit
    alert = appkit.NSAlert.alloc().init()
    alert.runModal.return_value = appkit.NSAlertFirstButtonReturn
    appkit.NSApplication.sharedApplication().runModalSession_.return_value = appkit.NSModalResponseContinue
    appkit.NSPopUpButton.alloc().initWithFrame_pullsDown_().indexOfSelectedItem.return_value = 0
    appkit.NSTextField.alloc().initWithFrame_().stringValue.return_value = "沐" + stub.FLAGGED
    places = install.Places(stub_user.places.home, stub_user.places.fontforge, stub_user.folder / "Glyphs 3")
    install.install_menus(places, stub_user.home.installation())

    def choose(command):
        alert.setInformativeText_.reset_mock()
        runpy.run_path(places.glyphs / "Scripts" / "hanfill" / f"hanfill_{command}.py")
        return "|".join(call.args[0] for call in alert.setInformativeText_.call_args_list)

    editor = GlyphsDriver()
    editor.add("清")
    editor.select("清")
    with settings(editor, agreed=[]):
        shown = {command: choose(command) for command in COMMANDS}
    assert "not “沐" in shown["plan"] and "not “沐" in shown["train"] and "does not exist" in shown["choose_model"]
    assert "as in 氵=江, not 沐" in shown["choose_donors"]
    assert stub.LICENCE in shown["fill_selected"] and "Inserted: 1" in shown["fill_missing"]
    assert "Passed: 5" in shown["check_all"] and "Removed: 2" in shown["remove_unreviewed"]
    assert editor.exported() == set(DRAWN + stub.FLAGGED)

    monkeypatch.setattr(Glyphs, "font", None)
    monkeypatch.setattr(Glyphs, "localize", lambda texts: texts["zh"])
    assert choose("check_all") == "请先打开一个字体。"
