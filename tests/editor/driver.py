"""What the tests' drivers of both editors share. It also runs in FontForge's Python, so it needs no library."""

import json
import time
from contextlib import contextmanager
from pathlib import Path

import stub_characters as stub
from hanfill_plugin import session
from hanfill_plugin.errors import PluginError
from hanfill_plugin.runner import runner
from hanfill_plugin.training import Training

PATIENCE_SECONDS = 120
DRAWN = "江河湖"
ADVANCE = 900  # not the em, which is what an editor gives a new glyph
SQUARE = [(100, 100), (100, 600), (600, 600), (600, 100)]
SHIPPED_MODEL = Path(__file__).resolve().parents[2] / "models" / "hanfill_models"
SKETCH = [(10, 10), (10, 55.5), (60, 60)]


class Designer:
    """Answers the dialogs, and presses Stop once `stop_after` glyphs are done."""

    has_user = True

    def __init__(self, agrees=True, stop_after=None, **answers):
        self.agrees, self.stop_after = agrees, stop_after
        self.answers, self.questions, self.progress_seen, self.told = answers, [], [], []

    def confirm(self, question, action, is_default=True):
        self.questions.append(question)
        return self.agrees

    def ask(self, title, fields, action, hint=""):
        self.shown = {field.tag: field.value for field in fields}
        self.questions.append(hint)
        return {**self.shown, **self.answers} if self.agrees else None

    def repeat(self, seconds, callback):
        self.timer = callback

    def alert(self, text):
        self.told.append(text)

    notify = alert

    def progress(self, label, total):
        self.label = label
        return self

    def update(self, done):
        if self.label != "Drawing glyphs":
            return True
        self.progress_seen.append(done)
        return self.stop_after is None or done < self.stop_after

    def close(self):
        pass


class Driver:
    """A subclass opens a font in which DRAWN are squares, and acts on it as a designer would, without the plugin."""

    @property
    def home(self):
        return runner().home

    def run(self, command, selected=None, designer=None, **arguments):
        if selected is not None:
            self.select(selected)
        return runner().run(command, self.adapter, designer or Designer(), **arguments)

    def fill(self, text, designer=None):
        return self.run("fill_missing", designer=designer, text=text)

    def mark(self, char):
        return self.adapter().slot(char).mark()

    def donors(self):
        """The glyphs that the engine draws from, as a new glyph tells."""
        self.probe = chr(ord(getattr(self, "probe", "龠")) + 1)
        self.fill(self.probe)
        return {donor for _, donor in self.mark(self.probe).origins if donor}

    def choose(self, command, designer):
        runner().run_from_menu(command, self.adapter, designer)

    def options(self):
        """Those that the engine fills with."""
        return json.loads(self.fill(stub.OPTIONS).skipped[stub.OPTIONS])

    def state(self, char):
        return self.contours(char), self.background(char), self.width(char), self.colour(char), self.comment(char)


@contextmanager
def refused(*words):
    try:
        yield
    except PluginError as error:
        assert all(word in str(error) for word in words), str(error)
    else:
        raise AssertionError("the command was not refused")


@contextmanager
def settings(editor, **values):
    before = editor.home.settings()
    editor.home.save(type(before)(**{**vars(before), **values}))
    try:
        yield
    finally:
        editor.home.save(before)


@contextmanager
def progress_at_once():
    quiet, session._QUIET_SECONDS = session._QUIET_SECONDS, 0
    try:
        yield
    finally:
        session._QUIET_SECONDS = quiet


class Machine:
    """Sets up the stubs of pip and of the training command, and tells what they were asked."""

    def __init__(self, home, *traits):
        self.home, self.folder = home, Path(home.installation().python).parent
        for name in "has-torch", "has-gpu", "pip-fails", "training-fails", "no-gain", "paused", "calls":
            (self.folder / name).unlink(missing_ok=True)
        for name in *traits, "calls":
            (self.folder / name).touch()

    def calls(self):
        return [json.loads(line) for line in (self.folder / "calls").read_text().split("\n")[:-1]]

    def resume(self):
        (self.folder / "paused").unlink()

    def wait(self):
        wait_for(lambda: not Training(self.home).is_running(), "the training to end")


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


def area(contour):
    """Positive if it runs counter-clockwise."""
    return sum(a[0] * b[1] - a[1] * b[0] for a, b in zip(contour, contour[1:] + contour[:1])) / 2


def cases(module):
    return {name[len("case_") :]: case for name, case in vars(module).items() if name.startswith("case_")}
