import pytest

import sample_fonts


@pytest.fixture(scope="session")
def half_drawn(tmp_path_factory):
    """The path of a TrueType font in which `sample_fonts.DRAWN` are drawn. Shared, so never write to it."""
    return sample_fonts.save(sample_fonts.truetype(), tmp_path_factory.mktemp("fonts") / "Sample.ttf")
