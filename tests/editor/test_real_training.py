"""Train on This Font over the real engine and the real `hanfill-train`."""

import sys

import training_extra  # noqa: F401
from driver import wait_for
from hanfill import server_models
from hanfill.filler import MIN_DRAWN
from hanfill_plugin.home import Settings
from hanfill_plugin.training import UNIMPROVED, Training
from hanfill_training import cli
from homes import User

# Too short to train in, so that the command does all else and then keeps the shipped weights.
TRAIN = """
import sys
from hanfill_plugin.fontforge import run
run("train", fontforge.open(sys.argv[1]), minutes=1e-6)
"""


def test_the_engine_knows_what_training_needs():
    from hanfill_training import own_font

    assert set(server_models.TRAIN_EXTRA) == set(cli._EXTRA)
    assert server_models.LEAST_TO_TRAIN == MIN_DRAWN + own_font._LEAST_HELD


def test_adapt_takes_the_snapshot_and_options_that_fontforge_gives_it(tmp_path, half_drawn):
    user = User(tmp_path).with_menus(sys.executable)
    user.home.save(Settings({"region": "SC", "jobs": 1}))
    result, training = user.fontforge("-c", TRAIN, half_drawn), Training(user.home)
    assert result.returncode == 0, result.stderr
    wait_for(lambda: not training.is_running(), "the training to end")
    log = training.log.read_text()
    assert user.home.job().outcome == UNIMPROVED and "no time left" in log, log
    assert list(user.home.models.iterdir()) == [] and not training.snapshot.exists()
