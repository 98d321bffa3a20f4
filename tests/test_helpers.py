"""Large fills are shared with helper processes. Here, small ones are made to count as large."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from hanfill import filler, wire
from hanfill.draft import donor
from hanfill.fonts import open_font
from hanfill.helper import Helper
from hanfill.options import Options
from hanfill.outline import EMPTY
from hanfill.results import Finding, NewGlyph, Origin, Skipped

CHARS = "清沐泊注\U0003134a请村林"


def plain(result):
    if isinstance(result, Skipped):
        return result
    return vars(result) | {"outline": [(points.tolist(), on.tolist()) for points, on in result.outline.contours()]}


@pytest.fixture(scope="module")
def font(half_drawn):
    opened = open_font(half_drawn)
    return opened.drawn, opened.units_per_em


@pytest.fixture(scope="module")
def alone(font):
    return [plain(result) for result in filler.Filler(*font, Options(jobs=1)).fill(CHARS)]


@pytest.fixture
def helpers(monkeypatch):
    """Each helper that starts, with the answers that it gave."""
    started = []

    class Watched(Helper):
        def __init__(self, studies):
            super().__init__(studies)
            self.answers = []
            started.append(self)

        def fill(self, chars, variant):
            self.answers.append(super().fill(chars, variant))
            return self.answers[-1]

    for name, value in {"Helper": Watched, "_WORTH_A_HELPER": 1, "_BATCH": 2}.items():
        monkeypatch.setattr(filler, name, value)
    return started


def test_helpers_make_the_same_glyphs_to_the_last_bit(font, alone, helpers):
    assert [plain(result) for result in filler.Filler(*font, Options(jobs=3)).fill(CHARS)] == alone
    assert [all(helper.answers) and bool(helper.answers) for helper in helpers] == [True, True]


def test_a_donor_that_a_helper_has_studied_is_not_studied_again(font, alone, helpers, monkeypatch):
    shared = filler.Filler(*font, Options(jobs=2))
    list(shared.fill(CHARS))
    monkeypatch.setattr(donor, "register", lambda *_: pytest.fail("a donor was studied twice"))
    monkeypatch.setattr(filler, "_WORTH_A_HELPER", 100)
    assert [plain(result) for result in shared.fill(CHARS)] == alone


def test_a_fill_outlives_its_helper(font, alone, helpers, monkeypatch):
    monkeypatch.setattr(wire, "font_line", lambda *_: b"not a font\n")
    assert [plain(result) for result in filler.Filler(*font, Options(jobs=2)).fill(CHARS)] == alone
    assert set(helpers[0].answers) == {None}


def test_a_stopped_fill_leaves_no_process(font, helpers):
    results = filler.Filler(*font, Options(jobs=2)).fill(CHARS * 20)
    next(results)
    results.close()
    assert helpers[0]._process.returncode is not None


def test_a_helper_ends_when_its_parent_is_gone(font):
    command = [sys.executable, "-m", "hanfill.helper"]
    assert subprocess.run(command, input=wire.font_line(*font, Options()), timeout=60).returncode == os.EX_OK


def test_options_and_findings_cross_the_wire(font):
    options = Options("JP", (Path("a b/字.ttf"),), Path("model"), True, 1, (("氵", "江"),), (("木", "村"),), True)
    assert wire.read_font(wire.font_line({}, 1000, options)) == ({}, 1000, options)
    findings = Finding("lost-stroke", "one\ntwo", 0.25, (0.1, 2.0, 3.0, 4.0)), Finding("no-ink", "has no ink")
    results = [
        NewGlyph("清", EMPTY, (Origin("氵", "江"), Origin("青", None)), findings, frozenset("江")),
        Skipped("沐", ""),
    ]
    assert list(map(plain, wire.read_results(wire.results_line(results)))) == list(map(plain, results))
