import pytest

import contract
import fontforge_cases
from driver import cases
from glyphs_stand_in import GlyphsDriver


@pytest.mark.parametrize("case", cases(contract))
def test_contract_in_fontforge(run_in_fontforge, case):
    run_in_fontforge(contract, case)


@pytest.mark.parametrize("case", cases(contract))
def test_contract_in_glyphslib(glyphs_app, case):
    cases(contract)[case](GlyphsDriver())


@pytest.mark.parametrize("case", cases(fontforge_cases))
def test_fontforge(run_in_fontforge, case):
    run_in_fontforge(fontforge_cases, case)
