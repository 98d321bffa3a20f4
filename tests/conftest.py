from functools import cache, partial

import pytest

import sample_fonts
import sample_formats
from hanfill.cli import main


@pytest.fixture(scope="session")
def half_drawn(tmp_path_factory):
    """The path of a TrueType font in which `sample_fonts.DRAWN` are drawn. Shared, so never write to it."""
    return sample_fonts.save(sample_fonts.truetype(), tmp_path_factory.mktemp("fonts") / "Sample.ttf")


@pytest.fixture
def run_main(capsys):
    """Runs a command's `main` in this process, and gives its exit status, output and error output."""

    def run(command, *args):
        try:
            status = command([str(arg) for arg in args])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def run_hanfill(run_main):
    return partial(run_main, main)


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """Gives the path of one of `sample_formats.FORMATS`. Shared, so never write to it."""
    return cache(lambda name: sample_formats.build(name, tmp_path_factory.mktemp("format")))
