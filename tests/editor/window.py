"""A real FontForge window on a screen of its own, worked with the keyboard."""

import json
import os
import subprocess
from contextlib import contextmanager

from driver import wait_for
from hanfill_plugin.commands import COMMANDS

# A second start-up script, which only tells when a menu command has ended, and how long it took.
_OBSERVER = """
import fontforge, json, time
from hanfill_plugin.runner import Runner

def observed(self, name, *arguments, run=Runner.run):
    start, report = time.perf_counter(), None
    try:
        report = run(self, name, *arguments)
        return report
    finally:
        with open({path!a}, "a") as file:
            print(json.dumps(dict(vars(report) if report else {{}}, seconds=time.perf_counter() - start)), file=file)

if fontforge.hasUserInterface():
    Runner.run = observed
"""


@contextmanager
def _running(*command, **options):
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def fontforge_window(user, font, size="1100x760", start_up=""):
    """`font` is an SFD file, and `start_up` Python that FontForge runs first."""
    outcomes = user.folder / "outcomes.jsonl"
    outcomes.write_text("")
    observer = user.places.fontforge_loader.with_name("observer.py")
    observer.write_text(_OBSERVER.format(path=str(outcomes)) + start_up)
    screen = "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", f"{size}x24"
    try:
        with _running(*screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            display = ":" + server.stdout.readline().decode().strip()
            environment = user.environment | {"DISPLAY": display, "GDK_BACKEND": "x11", "NO_AT_BRIDGE": "1"}
            command = "fontforge", "-quiet", "-nosplash", "-recover", "none", os.fspath(font)
            with (
                (user.folder / "fontforge.log").open("wb") as log,
                _running(*command, env=environment, stdout=log, stderr=log) as process,
            ):
                yield Window(process, environment, font, outcomes)
    finally:
        observer.unlink()


class Window:
    def __init__(self, process, environment, font, outcomes):
        self.process, self.environment, self._font, self._outcomes = process, environment, font, outcomes
        self._seen = 0
        self.main = self.find(font.name)

    def xdotool(self, *arguments):
        assert self.process.poll() is None, "FontForge has ended"
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout.split()

    def visible(self, title=""):
        return self.xdotool("search", "--onlyvisible", "--name", title)

    def find(self, title):
        return wait_for(lambda: self.visible(title), f"the window {title}")[-1]

    def press(self, window, *keys):
        """There is no window manager to give the focus."""
        self.xdotool("windowraise", window, "windowfocus", "--sync", window, "key", *keys)

    def open_menu(self, window=None):
        """Tools > hanfill, with its first entry highlighted."""
        self.press(window or self.main, "shift")
        for keys in ["alt+t"], ["Down", "Return"]:
            before = set(self.visible())
            self.xdotool("key", *keys)
            wait_for(lambda before=before: set(self.visible()) - before, "the menu")

    def type(self, window, text):
        """In the font's window, a typed character is selected."""
        self.press(window, "shift")
        self.xdotool("type", "--delay", 150, text)

    def choose(self, command, window=None):
        self.open_menu(window)
        self.xdotool("key", *["Down"] * list(COMMANDS).index(command), "Return")

    def answer(self, title="^hanfill$", key="Return"):
        dialog = self.find(title)
        self.press(dialog, key)
        wait_for(lambda: dialog not in self.visible(title), "the dialog to close")

    def fill_missing(self, text="", charset=None):
        self.choose("fill_missing")
        self.fill_in("Fill Missing", {None: "", "gb2312": "g", "big5": "i"}[charset], t=text)

    def fill_in(self, title, choice="", **texts):
        """Replaces texts and picks a choice, each by its underlined letter, and presses OK."""
        dialog = self.find(title)
        for key, text in texts.items():
            self.press(dialog, f"alt+{key}", "ctrl+a", "BackSpace")
            self.xdotool("type", "--delay", 10 if text.isascii() else 150, text)
        if choice:
            self.press(dialog, f"alt+{choice}", "space")
        self.answer(title, "alt+o")

    def outcome(self):
        """The report of the next command to end, and its `seconds`."""
        lines = wait_for(lambda: self._outcomes.read_text().split("\n")[self._seen : -1], "the command to end")
        self._seen += 1
        return json.loads(lines[0])

    def save(self):
        before = self._font.stat().st_mtime_ns
        self.press(self.main, "ctrl+s")

        def is_saved():
            try:
                return self._font.stat().st_mtime_ns != before and self._font.read_bytes().endswith(b"EndSplineFont\n")
            except FileNotFoundError:  # moved to its backup just now
                return False

        wait_for(is_saved, "the font to be saved")
