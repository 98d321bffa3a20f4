"""A component that is odd throughout a font is excused, but only that component, and only so far."""

import numpy as np
import pytest

from hanfill.checker.habits import Habits
from hanfill.checker.reading import Reading
from hanfill.skeleton.font import shipped_skeleton
from sample_fonts import DRAWN

LEFT, RIGHT = 1, 8  # columns of the maps
WATERY = "江河湖海洋"


def reading(char, suspicion, column=LEFT):
    maps = np.full((4, 12, 12), -30.0)
    maps[1, 5, column] = suspicion
    return Reading.of(char, shipped_skeleton("SC"), {}, np.zeros(0), maps)


@pytest.mark.parametrize(
    ("odd", "suspicion", "column", "left_over"),
    [
        (WATERY, 3, LEFT, -0.5),
        (WATERY, 9, LEFT, 5.5),
        (WATERY, 3, RIGHT, 3),
        ("江河", 3, LEFT, 3),
    ],
)
def test_only_a_habit_is_excused(odd, suspicion, column, left_over):
    habits = Habits(DRAWN, "SC", lambda char: reading(char, 3 if char in odd else -4))
    assert habits.excuse(reading("沐", suspicion, column)).suspicion == pytest.approx(left_over)


def test_a_glyph_is_no_witness_for_itself():
    habits = Habits(
        [char for char in DRAWN if char not in "海洋"], "SC", lambda c: reading(c, 3 if c in WATERY else -4)
    )
    assert habits.excuse(reading("江", 3)).suspicion == pytest.approx(3)
