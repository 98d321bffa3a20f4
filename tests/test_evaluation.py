import pytest
from fontTools.misc.transform import Transform

from hanfill.errors import InputError
from hanfill.evaluation import compare, evaluate, hide
from hanfill.filler import Filler
from hanfill.options import Options
from hanfill.outline import Outline
from sample_fonts import DRAWN, MISSING, Style, outline, outlines

OPTIONS = Options(region="SC", draft_only=True, jobs=1)
SMALL = DRAWN[:24]


def test_a_glyph_does_not_differ_from_itself_whatever_its_winding():
    glyph = outline("清")
    assert compare(Outline.join([glyph, glyph]).reversed(), glyph, 1000) == pytest.approx((0, 0, 0), abs=0.6)
    assert compare(glyph, glyph, 1000) == (0, 0, 0)


def test_each_figure_measures_its_own_fault():
    bar = outline("一")
    moved = compare(bar.transformed(Transform().translate(0, 10)), bar, 1000)
    assert 8 < moved.distance < 10
    assert (moved.weight, moved.size) == pytest.approx((0, 0), abs=1e-3)
    assert compare(bar.transformed(Transform().scale(1.1)), bar, 1000).size == pytest.approx(0.1, abs=0.005)
    assert compare(outline("清", Style(weight=800)), outline("清"), 1000).weight > 0.1


def test_hidden_glyphs_are_made_without_sight_of_themselves():
    twin = "凊"  # mapped to the glyph of 清
    drawn = outlines(SMALL + "清沐") | {twin: outline("清")}
    steps = []
    result = evaluate(drawn, 1000, "清沐永", OPTIONS, lambda *step: steps.append(step))
    assert result.drawn_count == len(SMALL)
    assert steps == [(0, 2), (1, 2), (2, 2)]
    assert [(skip.char, skip.reason) for skip in result.skipped] == [("永", "it is not drawn")]
    filled = {glyph.char: glyph for glyph in Filler(outlines(SMALL), 1000, OPTIONS).fill("清沐")}
    for trial in result.trials:
        assert trial.real is drawn[trial.made.char]
        assert trial.made.outline.points.tolist() == filled[trial.made.char].outline.points.tolist()
        assert 0 < trial.difference.distance < 25
        assert 0 < trial.fallback.distance < 25
    worse, better = (trial.difference.distance for trial in result.trials)
    assert worse >= better
    figures = {figure.name: figure.value for figure in result.figures()}
    assert figures["From your parts"] == "2 of 3"
    assert figures["Distance"] == f"{(worse + better) / 2:.1f} units"


def test_the_sample_is_steady_and_leaves_enough():
    drawn = outlines(DRAWN + MISSING)
    assert len(hide(drawn)) == len(drawn) // 10
    assert hide(drawn) == hide(dict(reversed(drawn.items())))
    assert len(set(hide(drawn, 30)) & set(drawn)) == 30
    assert len(hide(outlines(DRAWN[:21]))) == 1


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: hide(outlines(DRAWN[:20])), "needs over 20"),
        (lambda: hide(outlines(SMALL), 5), "choose 1 to 4"),
        (lambda: hide(outlines(SMALL), 0), "choose 1 to 4"),
        (lambda: evaluate(outlines(SMALL), 1000, "永", OPTIONS), "none of the selected"),
        (lambda: evaluate(outlines(SMALL), 1000, SMALL[:5], OPTIONS), "leaves 19"),
    ],
)
def test_an_impossible_trial_is_refused(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()
