"""What only FontForge can get wrong. Each case gets an `in_fontforge.FontForgeDriver`."""

import stub_characters as stub
from driver import ADVANCE, DRAWN, SKETCH, SQUARE, Machine, refused


def run(command, font, **arguments):
    from hanfill_plugin import fontforge  # pytest imports this module too, outside FontForge

    return fontforge.run(command, font, **arguments)


def case_scripts_call_the_commands_without_dialogs(editor):
    assert run("fill_missing", editor.font, text="清沐").done == ["清", "沐"]
    assert run("remove_unreviewed", editor.font).done == ["沐", "清"]
    assert sorted(run("plan", editor.font, text="江清沐", count=2).done) == ["沐", "清"]
    assert "default model" in str(run("choose_model", editor.font, folder=""))
    with refused("Choose a character set"):
        run("fill_missing", editor.font)
    with refused("fill_selected"):
        run("fill", editor.font)


def case_every_mix_of_cubic_and_quadratic_layers(editor):
    for fore, back in (True, True), (True, False), (False, True):
        editor.new_font()
        editor.font.layers["Fore"].is_quadratic, editor.font.layers["Back"].is_quadratic = fore, back
        editor.add(stub.FLAGGED, background=SKETCH)
        editor.fill("清" + stub.FLAGGED)
        editor.reopen()
        assert editor.donors() == set(DRAWN)
        editor.run("accept", stub.FLAGGED)
        for char in "清", stub.FLAGGED:
            assert editor.glyph(char).validate(True) & ~1 == 0
            assert 820 < editor.glyph(char).boundingBox()[2] < 840  # the ring's bulge
        assert editor.background(stub.FLAGGED) == [SKETCH]


def case_tiny_loops_and_whiskers_are_mended(editor):
    on, off = 1, 3
    loop = [(500, 0, on), (500, 100, off), (500, 304, off), (500, 300, on), (503, 303, off), (300, 400, off)]
    whisker = [(100, 400, on), (80, 401, on), (50, 403, on), (70, 402, on), (100, 400, on)]
    for is_quadratic in False, True:
        editor.new_font()
        editor.font.is_quadratic = is_quadratic
        slot = editor.adapter().slot("清")
        with slot.editing():
            slot.draw([[(100, 0, on), *loop, *whisker]])
        assert editor.glyph("清").validate(True) & ~1 == 0
        assert editor.glyph("清").boundingBox() == (100, 0, 500, 400) and len(editor.contours("清")[0]) < 20


def case_a_sketch_is_saved_exactly_as_it_was(editor):
    glyph, fontforge = editor.add(stub.FLAGGED), editor.fontforge
    curve, spiro, sketch = fontforge.contour(), fontforge.contour(), fontforge.layer()
    curve.moveTo(0.25, 0).lineTo(100, 0).cubicTo((150, 0), (200, 50.5), (200, 100))
    curve.name = "mine"
    spiro.spiros = ((0, 0, fontforge.spiroG4, 0), (90, 200, fontforge.spiroG4, 0), (300, 0, fontforge.spiroG4, 0))
    sketch += curve
    sketch += spiro
    glyph.setLayer(sketch, 0, ("select_none",))  # which leaves a corner where FontForge would see a tangent
    glyph.layerrefs[0] = (("uni6C5F", (1, 0, 0, 1, 5, 5)),)

    def saved():
        editor.font.save(str(editor.folder / "sketch.sfd"))
        return (editor.folder / "sketch.sfd").read_text().partition("\nBack\n")[2].partition("EndChar")[0]

    before = saved().partition("\nFore")[0].strip()
    editor.fill(stub.FLAGGED)
    editor.run("remove_unreviewed")
    assert "Spiro" in before and "Refer" in before and saved().startswith(before)


def case_any_encoding(editor):
    for encoding in "UnicodeBmp", "gb2312", "big5", "sjis", "ISO8859-1", "Original", "compacted":
        editor.new_font()
        editor.font.encoding = encoding
        assert editor.fill("清𠀀龘江").done == list("清𠀀龘"), encoding
        assert editor.selected() == set("清𠀀龘"), encoding
        editor.reopen()
        assert editor.exported() == set(DRAWN + "清𠀀龘"), encoding
        assert [editor.glyph(char).glyphname for char in "清𠀀"] == ["uni6E05", "u20000"]


def case_new_glyphs_take_their_slots_in_any_encoding(editor):
    for encoding, qing, he in [
        ("UnicodeFull", 0x6E05, 0x548C),
        ("UnicodeBmp", 0x6E05, 0x548C),
        ("gb2312", 0x4765, 0x3A4D),
        ("big5", 0xB24D, 0xA94D),
        ("sjis", 0x90B4, 0x9861),
        ("gbk", 0xC7E5, 0xBACD),
    ]:
        editor.new_font()
        editor.font.encoding = encoding
        editor.font.selection.select(qing)
        assert editor.run("fill_selected").done + editor.fill("和").done == ["清", "和"], encoding
        assert (editor.glyph("清").encoding, editor.glyph("和").encoding) == (qing, he), encoding
        assert len(list(editor.font)) == len(DRAWN) + 2, encoding


def case_a_cid_font_gets_free_cids_in_its_han_subfont(editor):
    editor.open("cid.otf")
    before = editor.glyphs_by_cid()
    assert {subfont for subfont, _, _ in before.values()} == {0, 1, 2}
    assert editor.fill("清𠀀江" + stub.FLAGGED).done == ["清", "𠀀"]
    assert editor.selected() == set("清𠀀" + stub.FLAGGED)
    editor.reopen()
    assert editor.donors() == set(DRAWN + "海")  # the last one is in another subfont
    after = editor.glyphs_by_cid()
    assert before.items() <= after.items()
    assert {after[cid][0] for cid in after.keys() - before.keys()} == {1}
    editor.run("select_flagged")
    assert editor.run("accept").done == [stub.FLAGGED]
    assert editor.exported("otf") >= set(DRAWN + "海A清𠀀" + stub.FLAGGED)
    editor.run("remove_unreviewed")
    assert editor.exported("otf") == set(DRAWN + "海A" + stub.FLAGGED)


def case_a_cid_font_is_left_with_a_view_that_fits_its_subfont(editor):
    editor.open("cid.otf")
    for shown, expected in (0, (1, 4)), (2, (2, 6)):  # nothing can give the view the length of the shortest again
        editor.font.cidsubfont = shown
        assert set(editor.run("check_all").done) == set(DRAWN + "海")
        assert (editor.font.cidsubfont, len(editor.font)) == expected
    editor.font.selection.select(4)
    assert editor.run("check_selected").done == ["海"]
    editor.font.encoding = "compacted"
    with refused("Compact"):
        editor.fill("清")


def case_a_registered_cid_ordering_is_followed(editor):
    editor.open("cid.otf")
    editor.font.cidordering = "Sample"
    # Nine CIDs, of which 8 is 清 and 5 is 沐. The font's CID 5 is another glyph.
    cidmap = editor.folder / "Adobe-Sample-0.cidmap"
    cidmap.write_text("9 9\n0 /.notdef\n1 6c5f\n2 6cb3\n3 6e56\n5 6c90\n8 6e05\n")
    editor.fontforge.preloadCidmap(str(cidmap), "Adobe", "Sample", 0)
    report = editor.fill("清沐泊")
    assert (report.done, list(report.skipped)) == (["清"], ["沐", "泊"])
    assert editor.glyphs_by_cid()[8][:2] == (1, ord("清"))


def case_marks_survive_in_a_truetype_font_with_fontforges_own_table(editor):
    editor.font.is_quadratic = True
    editor.fill("清")
    editor.font.generate(str(editor.folder / "kept.ttf"), flags=("PfEd-comments", "PfEd-colors"))
    editor.open("kept.ttf")
    assert editor.donors() == set(DRAWN)


def case_undo_and_redo_never_set_a_width(editor):
    editor.fill("清")
    editor.run("remove_unreviewed")
    for redo in False, False, False, True, True:
        editor.glyph("清").doUndoLayer(1, redo)
        assert editor.glyph("清").isWorthOutputting() == bool(editor.contours("清"))
        assert editor.width("清") == ADVANCE


def case_remove_clears_the_marks_that_undo_left(editor):
    editor.add("清", colour=editor.blue, comment="mine")
    editor.fill("清")
    editor.undo("清")
    editor.run("remove_unreviewed")
    assert (editor.colour("清"), editor.comment("清")) == (editor.blue, "mine")


def case_anchors_other_layers_and_font_metrics_are_kept(editor):
    font = editor.font
    font.addLookup("marks", "gpos_mark2base", (), ())
    font.addLookupSubtable("marks", "marks 1")
    font.addAnchorClass("marks 1", "top")
    font.layers.add("Bold", False)
    editor.add("清").addAnchorPoint("top", "base", 1, 2)
    editor.add("沐").layers["Bold"] = editor.glyph("江").foreground
    editor.set_width("沐", 777)
    for char in DRAWN:
        editor.glyph(char).vwidth = 1100
    editor.fill("清沐泊")
    assert editor.glyph("泊").vwidth == 1100
    editor.run("remove_unreviewed")
    assert len(editor.glyph("清").anchorPoints) == len(editor.glyph("沐").layers["Bold"]) == 1
    assert (editor.width("沐"), font.ascent, font.descent) == (777, 800, 200)


def case_a_generated_glyph_copied_to_another_slot_is_the_designers(editor):
    editor.fill("清")
    editor.add("淸").foreground = editor.glyph("清").foreground
    assert editor.run("remove_unreviewed").done == ["清"]


def case_unsaved_work_stays_marked_for_crash_recovery(editor):
    editor.add(stub.FAULTY[0], contours=[SQUARE]).changed = True
    editor.run("check_all")
    editor.fill("清")
    assert editor.glyph(stub.FAULTY[0]).changed and not editor.glyph("清").changed


def case_a_damaged_mark_is_ignored_and_a_newer_one_refused(editor):
    editor.fill("清")
    glyph = editor.glyph("清")
    comment, glyph.comment = glyph.comment, glyph.comment[:-9]
    assert editor.donors() == set(DRAWN)
    glyph.comment = comment.replace('"version":1', '"version":2')
    with refused("newer hanfill"):
        editor.run("remove_unreviewed")


def case_a_fill_past_the_glyph_limit_is_refused(editor):
    for index in range(65535 - len(DRAWN) - 1):
        editor.font.createChar(0xF0000 + index).width = 1
    with refused("65536 glyphs"):
        editor.fill("清沐")


def case_a_stroked_font_is_refused(editor):
    editor.font.strokedfont = True
    with refused("outline fonts"):
        editor.fill("清")


def case_pins_share_the_fonts_comment_and_count_as_a_change(editor):
    editor.font.comment = "mine\n\n宽一点"
    editor.reopen()
    run("choose_donors", editor.font, pins="氵=江")
    assert editor.font.changed
    editor.reopen()
    run("choose_donors", editor.font, pins="")
    assert editor.font.comment == "mine\n\n宽一点"


def case_a_cid_fonts_pins_hold_whichever_subfont_is_shown(editor):
    editor.open("cid.otf")
    editor.font.cidsubfont = 2
    run("choose_donors", editor.font, pins="氵=江")
    editor.reopen()
    editor.font.cidsubfont = 1
    assert editor.options()["pins"] == [["氵", "江"]]


def case_a_script_installs_nothing_unasked(editor):
    machine = Machine(editor.home)
    with refused("900 MB", "install=True"):
        run("train", editor.font)
    assert machine.calls() == [] and editor.home.job() is None
