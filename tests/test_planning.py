import random

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from hanfill import planning
from hanfill.charsets import charset
from hanfill.coverage import Coverage, coverage
from hanfill.errors import InputError
from hanfill.planning import plan
from hanfill.skeleton.font import shipped_skeleton

GB2312 = charset("gb2312")


@pytest.fixture(scope="module")
def planned():
    return plan("", GB2312, 300)


@pytest.mark.parametrize(
    ("drawn", "wanted", "by_name", "in_position"),
    [
        ("江晴", "清", 1, 1),
        ("江", "清", 0, 0),  # half is not enough
        ("煲江丁", "灯", 1, 0),  # 火 below is not 火 on the left
        ("江村古明", "湖", 1, 0),  # 胡 from 古 and 月
        ("江十口明", "湖", 0, 0),  # 十 and 口 lie three levels down
        ("晴", "青", 1, 1),
        ("木", "林", 1, 0),
        ("口", "水", 0, 0),
    ],
)
def test_coverage_needs_every_part(drawn, wanted, by_name, in_position):
    assert coverage(drawn, wanted + drawn, "SC") == Coverage(1, by_name, in_position)


def test_300_characters_cover_most_of_gb2312(planned):
    assert len(set(planned.chars) & set(GB2312)) == len(planned.chars) == 300
    covered = planned.coverage[300]
    assert covered == coverage(planned.chars, GB2312, "SC")
    assert covered.remaining == len(GB2312) - 300
    assert covered.share(covered.by_name) >= 0.85
    assert covered.share(covered.in_position) >= 0.65
    assert list(planned.coverage) == [0, 20, 50, 100, 200, 300]


def test_a_plan_prefers_everyday_characters(planned):
    assert len(set(planned.chars) & set(GB2312[:3755])) > 0.8 * 300


def test_a_shorter_plan_is_the_start_of_a_longer_one_in_any_order_of_input(planned):
    assert plan([], reversed(GB2312), 30).chars == planned.chars[:30]


def test_the_first_50_are_chosen_for_their_strokes_too(planned, monkeypatch):
    def strokes(chars):
        return np.concatenate([shipped_skeleton("SC").glyph(char).glyph.signatures for char in chars])

    needed = strokes(random.Random(1).sample(GB2312, 300))
    monkeypatch.setattr(planning, "_STROKE_WORTH", 0)
    heedful, heedless = (cdist(needed, strokes(p.chars[:50])).min(axis=1) for p in (planned, plan("", GB2312, 50)))
    assert heedful.mean() < heedless.mean()
    assert (heedful < 1.5 / 4).mean() > 0.99  # near enough for the drafter to use


def test_what_is_drawn_is_not_bought_again():
    wanted = "江河湖海洋村林松柏杜"
    assert plan("汁可胡每羊工", wanted, 1).chars in set("村林松柏杜")
    assert plan("朴寸公白土", wanted, 1).chars in set("江河湖海洋")


def test_a_component_is_planned_where_it_is_needed():
    assert plan("丁户少包考山然", "灯炉炒炮烤灿燃灭灾", 1).chars in set("灯炉炒炮烤灿燃")
    # Drawn only below, 火 is still worth having on the left; 木 is there already.
    assert plan("灭朴丁户少包", "灯炉炒炮朾枦杪枹", 1).chars in set("灯炉炒炮")


def test_a_plan_may_be_the_whole_set():
    joyo = charset("joyo")
    whole = plan(joyo[:100], joyo + "A、", len(joyo) - 100)
    assert sorted(whole.chars) == sorted(joyo[100:])
    assert whole.region == "JP"
    assert whole.coverage[len(whole.chars)].share(0) == 1


def test_characters_that_the_skeleton_lacks_are_planned_but_never_covered():
    rare = "\U0003134a\U00020001"
    assert sorted(plan("", rare, 2).chars) == sorted(rare)
    assert coverage(GB2312, rare, "SC") == Coverage(2, 0, 0)


@pytest.mark.parametrize(
    ("count", "region", "message"), [(0, None, "at least 1"), (3, None, "2 of the selection"), (1, "XX", "region")]
)
def test_an_impossible_plan_is_refused(count, region, message):
    with pytest.raises(InputError, match=message):
        plan("江", "江河湖", count, region)
