"""The menu in a real FontForge window."""

import json
import re
import sys

import pytest

import stub_characters as stub
from cid_font import write_cid_font
from driver import SHIPPED_MODEL, Machine, wait_for
from hanfill.charsets import charset
from hanfill.licence import NOTICE
from hanfill_plugin.home import Settings
from homes import User, require
from sample_fonts import DRAWN, STYLE
from window import fontforge_window

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs X11")

DUMP = """
import json, sys
font = fontforge.open(sys.argv[1])
print(json.dumps({
    chr(glyph.unicode): dict(
        ink=len(glyph.foreground), background=len(glyph.background), width=glyph.width, colour=glyph.color,
        comment=glyph.comment, exported=glyph.isWorthOutputting(), faults=glyph.validate(True) & ~1,
    )
    for glyph in (font[name] for name in font) if glyph.unicode > 0
}))
"""
GREEN, RED = 0xC8F0C8, 0xFF8080
NO_GRACE = "from hanfill_plugin import engine\nengine._GRACE_SECONDS = 0.2\n"  # a hung engine would use all of it


@pytest.fixture(autouse=True)
def programs():
    require("fontforge", "Xvfb", "xdotool")


@pytest.fixture
def user(tmp_path):
    user = User(tmp_path).with_stub_engine()
    user.home.save(Settings(agreed=[stub.LICENCE]))
    return user


def glyphs(user, font):
    return json.loads(user.fontforge("-c", DUMP, font).stdout)


def sources(font):
    """The text of each glyph in an SFD file."""
    return dict(re.findall(r"^StartChar: (\S+)\n(.*?)^EndChar", font.read_text(), re.MULTILINE | re.DOTALL))


def test_a_fresh_installation_fills_from_the_menu(installed_user, half_drawn):
    font = installed_user.sfd(half_drawn)
    with fontforge_window(installed_user, font) as window:
        window.save()
        before = sources(font)
        window.fill_missing("江清沐拍注")
        window.answer()  # the licence
        report = window.outcome()
        window.answer()  # the summary
        window.type(window.main, "泊")
        window.choose("fill_selected")  # would wait for ever if the licence were asked again
        second = window.outcome()
        if second["flagged"]:
            window.answer()
        window.save()
    assert len(before) > len(DRAWN) and before.items() <= sources(font).items()
    passed, flagged = report["done"] + second["done"], report["flagged"] | second["flagged"]
    assert {*passed, *flagged} == set("清沐拍注泊")  # which of them pass is up to the weights
    found = glyphs(installed_user, font)
    for char in "清沐拍注泊":
        glyph, passes = found[char], char in passed
        assert (bool(glyph["ink"]), bool(glyph["exported"]), bool(glyph["background"])) == (passes, passes, not passes)
        assert (glyph["width"], glyph["colour"]) == (STYLE.advance, GREEN if passes else RED)
        assert re.search(f"from [{DRAWN}]", glyph["comment"]) and '"version":1' in glyph["comment"]
    assert sum(found[char]["faults"] != 0 for char in passed) <= 1  # the benchmark measures the rate


def test_every_other_command_and_undo(user, half_drawn):
    font = user.sfd(half_drawn)
    with fontforge_window(user, font) as window:

        def run(command, dialogs=1):
            window.choose(command)
            for _ in range(dialogs):
                window.answer()
            return window.outcome()

        window.fill_missing("清沐")
        assert window.outcome()["done"] == ["清", "沐"]
        window.answer()
        window.press(window.main, "ctrl+z")
        window.save()
        assert [glyphs(user, font)[char]["exported"] for char in "清沐"] == [False, False]

        window.fill_missing("清" + stub.FLAGGED + stub.FAULTY[0])
        assert window.outcome()["flagged"] == {stub.FLAGGED: stub.FLAG_REASON}
        window.answer()  # which shows a reason with % in it
        assert run("select_flagged")["done"] == run("accept")["done"] == [stub.FLAGGED]
        assert run("check_selected")["done"] == [stub.FLAGGED]
        assert list(run("check_all")["flagged"]) == [stub.FAULTY[0]]

        window.type(window.main, "清")
        window.press(window.main, "ctrl+h")
        window.choose("try_another", window.find("^uni6E05"))  # in the glyph's own window
        assert window.outcome()["done"] == ["清"]
        assert run("remove_unreviewed", dialogs=2)["done"] == ["清", stub.FAULTY[0]]
        window.save()
    assert {char for char, glyph in glyphs(user, font).items() if glyph["exported"]} - {"\r"} == {*DRAWN, stub.FLAGGED}


def test_the_editor_outlives_every_failure_of_the_engine(user, half_drawn):
    font = user.sfd(half_drawn)
    with fontforge_window(user, font, start_up=NO_GRACE) as window:
        window.fill_missing("清" + stub.HANGS)
        window.answer("Drawing glyphs", "alt+s")
        report = window.outcome()
        assert (report["stopped"], report["done"]) == (True, ["清"])
        window.answer()

        window.fill_missing("沐" + stub.KILLED)
        window.answer()
        assert "done" not in window.outcome()

        (user.folder / "stub-python").unlink()
        window.choose("check_all")
        window.answer()
        assert "done" not in window.outcome()
        window.save()
    assert [glyphs(user, font)[char]["ink"] for char in "清沐"] == [2, 2]


def test_a_character_set_is_chosen_in_the_dialog(user, half_drawn):
    start_up = """
from hanfill_plugin import commands
commands._fill = lambda session, chars: session.report.done.extend(chars)
"""
    with fontforge_window(user, user.sfd(half_drawn), start_up=start_up) as window:
        window.fill_missing("𠀀", "big5")
        assert "".join(window.outcome()["done"]) == "𠀀" + charset("big5")


def test_a_cid_font_in_the_window(user):
    write_cid_font(user.folder / "cid.otf")
    font = user.sfd(user.folder / "cid.otf", change="")
    with fontforge_window(user, font) as window:
        window.fill_missing(stub.SLOW[:30:3] + "清")
        assert len(window.outcome()["done"]) == 11
        window.answer()
        window.choose("check_all")
        assert len(window.outcome()["done"]) == 15


def test_an_unknown_version_of_fontforge_can_be_stopped_too(user, half_drawn):
    start_up = """
from hanfill_plugin.fontforge import interface, native
from hanfill_plugin.runner import runner
native._KNOWN_VERSIONS, interface._ASK_EVERY_SECONDS = (), 0.3
runner().engine.start(lambda: None)
"""
    with fontforge_window(user, user.sfd(half_drawn), start_up=NO_GRACE + start_up) as window:
        window.fill_missing("清" + stub.HANGS)
        window.answer("Drawing glyphs")  # Continue
        window.answer("Drawing glyphs", "Escape")
        report = window.outcome()
    assert (report["stopped"], report["done"]) == (True, ["清"])


def test_training_outlives_the_editor_and_the_next_one_announces_its_model(user, half_drawn):
    font, machine = user.sfd(half_drawn), Machine(user.home, "paused")
    try:
        with fontforge_window(user, font) as window:
            window.choose("train")
            window.fill_in("Train on This Font", m="7")
            window.answer()  # to install
            assert "has started" in window.outcome()["summary"]
    finally:
        machine.resume()
    with fontforge_window(user, font) as window:
        window.answer()  # which comes unasked
        (model,) = wait_for(lambda: user.home.settings().models, "the model to be chosen").values()
        assert machine.calls()[-1]["arguments"][3:] == ["-o", model, "--minutes", "7.0"]
        window.choose("choose_model")
        window.fill_in("Choose Model", m=str(SHIPPED_MODEL))
        window.outcome()
    assert list(user.home.settings().models.values()) == [str(SHIPPED_MODEL)]


def test_the_real_engine_is_steered_and_plans_from_the_menu(tmp_path, half_drawn):
    user = User(tmp_path).with_menus(sys.executable)
    user.home.save(Settings({"draft_only": True, "region": "SC"}, agreed=[NOTICE]))
    font = user.sfd(half_drawn)
    with fontforge_window(user, font) as window:

        def summed_up():
            report = window.outcome()
            if report["summary"] or report["skipped"]:
                window.answer()
            return report

        window.choose("choose_donors")
        window.fill_in("Choose Donors", "s", a="氵=湖", n="扌=打")  # donors only, a pin and a ban
        summed_up()
        window.fill_missing("沐拍龜")
        assert list(summed_up()["skipped"]) == ["龜"]
        window.save()
        found = glyphs(user, font)
        assert "氵 from 湖" in found["沐"]["comment"] and re.search("扌 from [拉把扣]", found["拍"]["comment"])

        window.type(window.main, "湖")
        window.press(window.main, "ctrl+shift+l")
        window.type(window.find("Set Width"), "9")
        window.answer("Set Width")
        window.choose("refresh")
        report = summed_up()
        assert [*report["done"], *report["flagged"], *report["skipped"]] == ["沐"]

        window.choose("plan")
        window.fill_in("Plan What", h="2", t="江清精")
        window.answer("^Plan$", "alt+o")
        assert sorted(window.outcome()["done"]) == sorted("清精")
