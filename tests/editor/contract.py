"""What every editor's adapter must do. Each case gets a `driver.Driver`, and the stub engine answers."""

from pathlib import Path

import stub_characters as stub
from driver import (
    ADVANCE,
    DRAWN,
    SHIPPED_MODEL,
    SKETCH,
    SQUARE,
    Designer,
    Machine,
    area,
    progress_at_once,
    refused,
    settings,
)
from hanfill_plugin.marks import Mark


def case_fill_inserts_marked_glyphs_and_leaves_drawn_ones_alone(editor):
    before = [editor.state(char) for char in DRAWN]
    report = editor.fill("江清, abc 𠀀清" + stub.SKIPPED + stub.INKLESS)
    editor.reopen()
    assert report.done == ["清", "𠀀"]
    assert report.skipped == {stub.SKIPPED: "it has no skeleton", stub.INKLESS: "it came out without ink"}
    assert [editor.state(char) for char in DRAWN] == before
    assert editor.exported() == set(DRAWN + "清𠀀")
    for char in "清𠀀":
        outer, inner = sorted(map(area, editor.contours(char)), key=abs, reverse=True)
        assert outer * editor.outer_direction > 0 > inner * editor.outer_direction
        assert (editor.width(char), editor.colour(char)) == (ADVANCE, editor.green)
        assert "口 from 江, 口 from 河, 口 from 湖, U+20087 invented" in editor.comment(char)
        assert editor.mark(char).origins == (("口", "江"), ("口", "河"), ("口", "湖"), ("𠂇", None))


def case_fill_selected_fills_the_missing_and_selects_only_them(editor):
    editor.add("清")
    assert editor.run("fill_selected", "江清").done == ["清"]
    assert editor.selected() == {"清"}
    assert str(editor.run("fill_selected", "江清")) == "None of these characters is missing."


def case_fill_missing_takes_a_character_set_and_a_text(editor):
    with progress_at_once():
        report = editor.run("fill_missing", designer=Designer(stop_after=3), charset="gb2312", text="𠀀")
    assert report.done[:3] == list("𠀀啊阿")


def case_bad_requests_are_refused(editor):
    editor.add("A")
    with refused("Select some Han"):
        editor.run("fill_selected", "A")
    with refused("text with Han characters"):
        editor.fill("abc")
    with refused("unknown character set"):
        editor.run("fill_missing", charset="gb9")
    with refused("generated glyph"):
        editor.run("try_another", "江")
    with refused("generated or flagged"):
        editor.run("accept", "江")
    editor.delete("江")
    editor.delete("河")
    with refused("too few drawn"):
        editor.fill("清")
    assert editor.exported() - {"A"} == {"湖"}


def case_a_flagged_glyph_waits_in_the_background_until_accepted(editor):
    report = editor.fill(stub.FLAGGED + "清")
    editor.reopen()
    assert report.flagged == {stub.FLAGGED: stub.FLAG_REASON}
    assert (editor.contours(stub.FLAGGED), len(editor.background(stub.FLAGGED))) == ([], 2)
    assert editor.colour(stub.FLAGGED) == editor.red
    assert "100% wrong %s: U+20087 looks like 丷" in editor.comment(stub.FLAGGED)
    assert stub.FLAGGED not in editor.exported()
    editor.run("select_flagged", "江")
    assert editor.selected() == {stub.FLAGGED}

    assert editor.run("accept").done == [stub.FLAGGED]
    editor.reopen()
    assert editor.contours(stub.FLAGGED) == editor.contours("清")
    assert editor.state(stub.FLAGGED)[1:4] == ([], ADVANCE, None)
    assert "wrong" not in editor.comment(stub.FLAGGED)
    assert stub.FLAGGED in editor.exported() & editor.donors()
    assert editor.run("select_flagged").done == []


def case_a_slot_keeps_its_sketch_colour_and_comment(editor):
    for char in "清", stub.FLAGGED:
        for ending in "remove_unreviewed", "accept":
            if ending != "accept":
                editor.add(char, background=SKETCH, colour=editor.blue, comment="wider?\n\n宽一点")
            editor.fill(char)
            editor.run("try_another", char)
            editor.reopen()
            assert editor.background(char)[0] == SKETCH and editor.comment(char).endswith("\nwider?\n\n宽一点")
            editor.run(ending, char)
            assert (editor.background(char), editor.colour(char)) == ([SKETCH], editor.blue)
            if ending == "accept":
                assert len(editor.contours(char)) == 2 and editor.comment(char).endswith("\nwider?\n\n宽一点")
            else:
                assert editor.comment(char) == "wider?\n\n宽一点" and char not in editor.exported()


def case_a_colour_given_after_the_fill_is_kept(editor):
    editor.fill("清")
    editor.set_colour("清", editor.blue)
    editor.run("accept", "清")
    assert editor.colour("清") == editor.blue


def case_only_reviewed_glyphs_are_donors(editor):
    editor.fill("清沐泊注" + stub.FLAGGED)
    editor.nudge("沐")
    editor.run("accept", "泊")
    editor.set_width("注", 950)
    assert editor.donors() == set(DRAWN + "沐泊注")
    editor.reopen()
    editor.delete("江")
    assert editor.donors() == set("河湖沐泊注")


def case_remove_takes_only_the_unreviewed(editor):
    editor.fill("清沐泊" + stub.FLAGGED)
    editor.nudge("沐")
    editor.run("accept", "泊")
    editor.reopen()
    kept = [editor.state(char) for char in DRAWN + "沐泊"]
    assert editor.run("remove_unreviewed", designer=Designer(agrees=False)).done == []
    assert "清" in editor.exported()
    assert set(editor.run("remove_unreviewed").done) == {"清", stub.FLAGGED}
    editor.reopen()
    assert [editor.state(char) for char in DRAWN + "沐泊"] == kept
    assert editor.exported() == set(DRAWN + "沐泊")
    assert editor.mark("清") is editor.mark(stub.FLAGGED) is None


def case_a_flagged_glyph_edited_in_the_background_is_the_designers(editor):
    editor.fill(stub.FLAGGED)
    editor.nudge(stub.FLAGGED, background=True)
    reworked = editor.background(stub.FLAGGED)
    editor.run("remove_unreviewed")
    editor.fill(stub.FLAGGED)
    assert editor.background(stub.FLAGGED) == reworked
    editor.run("accept", stub.FLAGGED)
    assert editor.contours(stub.FLAGGED) == reworked


def case_an_unfinished_drawing_is_never_filled(editor):
    editor.add("清", contours=[SQUARE], closed=False)
    assert editor.fill("清").done == []
    assert editor.contours("清") == [SQUARE] and "清" not in editor.donors()


def case_try_another_replaces_the_glyph_with_a_different_one(editor):
    editor.fill("清" + stub.UNVARIED + stub.FLAGGED_LATER)
    versions = [editor.contours("清")]
    for _ in range(2):
        assert editor.run("try_another", "清").done == ["清"]
        assert editor.contours("清") not in versions
        versions.append(editor.contours("清"))
    report = editor.run("try_another", stub.UNVARIED + stub.FLAGGED_LATER)
    assert set(report.skipped) == {stub.UNVARIED, stub.FLAGGED_LATER}
    assert editor.contours(stub.FLAGGED_LATER) == versions[0]


def case_undo_leaves_no_blank(editor):
    editor.add("沐")  # as many fonts map characters to empty glyphs
    editor.fill("清沐")
    for char in "清沐":
        editor.undo(char)
        assert editor.contours(char) == []
    editor.reopen()
    assert editor.exported() == set(DRAWN)
    assert editor.fill("清沐").done == ["清", "沐"]
    assert editor.exported() == set(DRAWN + "清沐")


def case_what_undo_brings_back_is_still_unreviewed(editor):
    editor.add("沐", comment="mine")
    editor.fill("清沐")
    first = editor.contours("清")
    editor.run("try_another", "清")
    editor.undo("清")
    assert editor.contours("清") == first and "清" not in editor.donors()
    editor.run("remove_unreviewed")
    editor.undo("沐")
    editor.reopen()
    assert editor.contours("沐") == first and "沐" not in editor.donors()


def case_references_and_unsaved_edits_reach_the_engine(editor):
    editor.add(stub.ECHOED, contours=editor.contours("江"))
    editor.refer(stub.ECHOED, "河", (-1, 0, 0, 1, 900, 0))  # mirrored, and overlapping from x = 300 to 600
    editor.fill(stub.ECHO)
    assert [abs(area(contour)) for contour in editor.contours(stub.ECHO)] == [700 * 500]
    editor.run("remove_unreviewed")
    editor.nudge("河")
    editor.fill(stub.ECHO)
    assert [abs(area(contour)) for contour in editor.contours(stub.ECHO)] != [700 * 500]


def case_a_glyph_that_others_refer_to_is_never_changed(editor):
    editor.fill("清")
    editor.add("沐")
    editor.add("森", contours=[SQUARE])
    editor.refer("森", "清", (1, 0, 0, 1, 0, 0))
    editor.refer("森", "沐", (1, 0, 0, 1, 0, 0))
    assert editor.fill("沐").skipped == {"沐": "another glyph refers to it"}
    assert editor.run("remove_unreviewed").skipped == {"清": "another glyph refers to it"}
    assert editor.contours("清") and editor.donors() == set(DRAWN)


def case_a_glyph_shared_by_characters_is_not_filled(editor):
    editor.add("清")
    editor.alias("清", "沐")
    editor.add("一")
    editor.alias("一", "⼀")
    editor.alias("江", "泊")
    report = editor.fill("清沐一泊")
    assert (report.done, set(report.skipped)) == (["一"], {"清", "沐"})


def case_a_glyph_with_the_name_but_no_code_point_is_not_touched(editor):
    editor.add("清", contours=[SQUARE])
    editor.unencode("清")
    assert "lacks its code point" in editor.fill("清").skipped["清"]


def case_check_marks_faults_and_changes_no_outline(editor):
    mild, grave = stub.FAULTY
    editor.add(mild, contours=[SQUARE], colour=editor.blue, comment="mine")
    editor.add(grave, contours=[SQUARE])
    editor.add(stub.UNCHECKABLE, contours=[SQUARE])
    before = editor.state(mild)
    assert list(editor.run("check_selected", "江" + mild).flagged) == [mild]
    report = editor.run("check_all")
    editor.reopen()
    assert (set(report.done), list(report.flagged)) == (set(DRAWN), [grave, mild])
    assert report.skipped == {stub.UNCHECKABLE: "it has no decomposition"}
    assert (editor.contours(mild), editor.colour(mild)) == ([SQUARE], editor.red)
    assert "a stroke is lost" in editor.comment(mild) and mild in editor.exported()
    assert editor.run("remove_unreviewed").done == []
    assert editor.run("select_flagged").done == sorted(stub.FAULTY)

    editor.run("accept", mild)
    assert editor.state(mild) == before
    editor.nudge(grave, by=-100)
    assert editor.run("check_selected", grave).done == [grave]
    assert (editor.colour(grave), editor.comment(grave)) == (None, "")


def case_an_unreviewed_glyph_that_fails_a_check_leaves_the_export(editor):
    char = stub.FAULTY[0]
    editor.fill(char)
    ink = editor.contours(char)
    editor.run("check_all")
    assert (editor.contours(char), editor.background(char), editor.colour(char)) == ([], ink, editor.red)
    assert char not in editor.exported()
    assert editor.run("remove_unreviewed").done == [char]


def case_the_licence_is_asked_once(editor):
    with settings(editor, agreed=[]):
        refusing, agreeing = Designer(agrees=False), Designer()
        assert editor.fill("清", refusing).stopped and editor.exported() == set(DRAWN)
        editor.fill("清", agreeing)
        editor.fill("沐", agreeing)
    assert [stub.LICENCE in question for question in refusing.questions + agreeing.questions] == [True, True]


def case_stop_keeps_what_is_finished(editor):
    designer = Designer(stop_after=3)
    with progress_at_once():
        report = editor.fill(stub.SLOW, designer)
    assert report.stopped and 3 <= len(report.done) < len(stub.SLOW)
    assert designer.progress_seen == sorted(designer.progress_seen)
    assert editor.exported() == {*DRAWN, *report.done}
    assert editor.fill("清").done == ["清"]  # with no late reply to the stopped request


def case_a_crash_keeps_what_is_finished_and_the_next_command_works(editor):
    with refused("crashed: RuntimeError: out of ink", "install.py", "Inserted: 2"):
        editor.fill("清沐" + stub.RAISES + "泊")
    assert editor.exported() == set(DRAWN + "清沐")
    assert editor.donors() == set(DRAWN)


def case_refresh_rebuilds_the_unreviewed_glyphs_of_a_redrawn_donor_and_nothing_else(editor):
    editor.fill("清")
    editor.add(stub.ECHOED, contours=[SQUARE])
    editor.fill(stub.ECHO + "沐泊注" + stub.FLAGGED)
    editor.run("try_another", "沐")
    editor.run("accept", "泊")
    editor.nudge("注")
    editor.reopen()
    assert str(editor.run("refresh", DRAWN)) == "Nothing to refresh."

    editor.nudge(stub.ECHOED)
    others = [editor.state(char) for char in DRAWN + stub.ECHOED + "清泊注"]
    second_version = editor.contours("沐")
    report = editor.run("refresh")
    assert (set(report.done), list(report.flagged)) == ({stub.ECHO, "沐"}, [stub.FLAGGED])
    assert min(editor.contours(stub.ECHO)[0]) == (93, 100) and editor.contours("沐") == second_version
    assert len(editor.background(stub.FLAGGED)) == 2
    assert [editor.state(char) for char in DRAWN + stub.ECHOED + "清泊注"] == others
    assert str(editor.run("refresh")) == "Nothing to refresh."


def case_refresh_knows_donors_of_single_strokes_and_deleted_ones_after_a_check(editor):
    char = stub.FAULTY[0]
    editor.add(stub.STROKE_DONOR, contours=[SQUARE])
    editor.fill(char)
    editor.run("check_all")
    for change in editor.nudge, editor.delete:
        change(stub.STROKE_DONOR)
        assert editor.run("refresh").done == [char]


def case_refresh_never_trades_a_glyph_that_passed_for_a_flagged_one(editor):
    editor.fill(stub.FLAGGED_LATER)
    before = editor.state(stub.FLAGGED_LATER)
    editor.run("choose_donors", bans="口=江")
    assert "old one stays" in editor.run("refresh").skipped[stub.FLAGGED_LATER]
    assert editor.state(stub.FLAGGED_LATER) == before


def case_a_mark_without_digests_is_refreshed_by_selecting_its_donor(editor):
    editor.fill("清")
    slot, digest = editor.adapter().slot("清"), editor.mark("清").digest
    with slot.editing():
        slot.set_mark(Mark.loads(f'{{"version":1,"digest":"{digest}","origins":[["氵","江"]]}}'), ["Generated"])
    assert editor.run("refresh", "河").done == []
    assert editor.run("refresh", "江").done == ["清"]


def case_pins_bans_and_donors_only_are_kept_with_the_font_until_removed(editor):
    editor.add("𠀀", contours=[SQUARE])
    editor.fill("清")
    editor.run("choose_donors", designer=Designer(pins="𠂇 ＝ 𠀀，氵=河", bans="口=江", lacking="skip"))
    editor.reopen()
    options = editor.options()
    assert (options["pins"], options["bans"]) == ([["𠂇", "𠀀"], ["氵", "河"]], [["口", "江"]])
    assert options["donors_only"] and '"version":1' in editor.adapter().steering
    assert editor.run("refresh").done == ["清"] and ("口", "江") not in editor.mark("清").origins
    assert editor.run("refresh").done == []  # though the stub goes on inventing the pinned 𠂇

    editor.delete("河")
    with refused("河 is not drawn"):
        editor.fill("沐")
    designer = Designer(pins="", bans=" ", lacking="")
    editor.run("choose_donors", designer=designer)
    editor.reopen()
    assert designer.shown == {"pins": "𠂇=𠀀 氵=河", "bans": "口=江", "lacking": "skip"}
    assert editor.adapter().steering == "" and not editor.options()["donors_only"]


def case_bad_rules_change_nothing_and_a_damaged_record_is_not_ignored(editor):
    editor.run("choose_donors", bans="口=江")
    for pins, cause in ("氵江", "not 氵江"), ("氵=江河", "not 氵=江河"), ("木=林", "林 is not drawn"):
        with refused(cause):
            editor.run("choose_donors", pins=pins)
    options = editor.options()
    assert (options["pins"], options["bans"]) == ([], [["口", "江"]])
    for record, cause in ('{"version":2}', "newer hanfill"), ('{"version":1,"bans":[["口"', "damaged"):
        editor.adapter().steering = record
        with refused(cause):
            editor.fill("清")
    editor.run("choose_donors")
    assert editor.fill("清").done == ["清"]


def case_plan_lists_what_is_not_drawn_yet_and_changes_nothing(editor):
    editor.fill("清")
    designer, before = Designer(text="江清晴情精", count=" ４ "), editor.state("清")
    report = editor.run("plan", designer=designer)
    assert sorted(report.done) == sorted("清晴情精") and designer.shown == {"plan": "".join(report.done)}
    assert (editor.state("清"), editor.exported()) == (before, set(DRAWN + "清"))
    for count, cause in ("many", "not “many”"), (0, "above 0"), (2, "1 of the selection"):
        with refused(cause):
            editor.run("plan", text="江晴", count=count)
    for char in DRAWN:
        editor.delete(char)
    assert editor.run("plan", text="江", count=1).done == ["江"]


def case_a_model_is_chosen_for_one_font_and_a_bad_one_changes_nothing(editor):
    broken = editor.home.path / "broken"
    broken.mkdir(exist_ok=True)
    (broken / "generator.json").write_text('{"format": 99}')
    with settings(editor):
        editor.run("choose_model", designer=Designer(folder=f'"{SHIPPED_MODEL / "generator.json"}" '))
        chosen = editor.home.settings_file.read_bytes()
        for path, cause in (broken / "no", "not exist"), (editor.home.path, "not a model"), (broken, "format 99"):
            with refused(cause):
                editor.run("choose_model", folder=path)
        assert editor.home.settings_file.read_bytes() == chosen
        assert editor.options()["model"] == str(SHIPPED_MODEL)
        with editor.renamed():
            assert editor.options()["model"] is None
        editor.run("choose_model", designer=Designer(folder=""))
        assert editor.options()["model"] is None


def case_training_learns_from_the_open_font_in_the_background_and_its_model_is_offered(editor):
    machine, designer = Machine(editor.home, "has-torch", "paused"), Designer(minutes="2.5")
    editor.fill("清沐")
    editor.run("accept", "沐")
    editor.nudge("江")
    with settings(editor, options={"region": "JP", "jobs": 1}):
        editor.choose("train", designer)
        assert "has started" in designer.told[0] and designer.timer()
        assert editor.fill("泊").done == ["泊"] and editor.options()["model"] is None
        machine.resume()
        machine.wait()
        assert not designer.timer() and "does better" in designer.questions[-1]
        model = Path(editor.options()["model"])
    (call,) = machine.calls()
    assert call["left_edges"] == {"江": 93, "河": 100, "湖": 100, "沐": 100}
    assert call["arguments"][3:] == ["-o", str(model), "--minutes", "2.5", "--region=JP", "--jobs=1"]
    assert sorted(path.name for path in model.iterdir()) == ["generator.json", "generator.onnx"]
    assert not Path(call["arguments"][2]).exists()


def case_the_train_extra_is_installed_from_the_recorded_source_once_agreed(editor):
    machine, refusing, designer = Machine(editor.home, "no-gain"), Designer(agrees=False), Designer()
    assert editor.run("train", designer=refusing, minutes=1).stopped and editor.home.job() is None
    assert "900 MB" in refusing.questions[0]
    editor.choose("train", designer)
    machine.wait()
    designer.timer()
    *_, extra, adapt = (call["arguments"] for call in machine.calls())
    assert (extra[0], extra[-1], adapt[1]) == ("pip", editor.home.installation().source + "[train]", "adapt")
    assert "no better" in designer.told[-1] and editor.options()["model"] is None
    assert not Path(adapt[4]).exists()
