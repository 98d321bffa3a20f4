import json
import subprocess
import sys

import mutations


def test_a_thousand_damaged_inputs_give_no_traceback_and_no_hang(tmp_path):
    done = subprocess.run([sys.executable, mutations.__file__, tmp_path, "1", "1000"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    outcomes = json.loads(done.stdout)
    assert set(outcomes) == {"used", "refused"}, done.stderr[-3000:]
    assert sum(outcomes.values()) == 1000 and min(outcomes.values()) > 200
