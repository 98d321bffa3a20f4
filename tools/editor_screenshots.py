"""Take the pictures of docs/editor.md and README.zh.md in a real FontForge: python tools/editor_screenshots.py

Needs FontForge, Xvfb, xdotool, a system font with Han, and the `test` extra.
"""

import argparse
import re
import sys
import tempfile
import time
from pathlib import Path

from PIL import ImageGrab

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests" / "editor"))

from hanfill.charsets import is_han  # noqa: E402
from hanfill_plugin.home import Settings  # noqa: E402
from homes import User  # noqa: E402
from window import Window, fontforge_window  # noqa: E402

IMAGES = ROOT / "docs" / "images"
SCREEN = "1000x700"


def photograph(editor: Window, name: str) -> None:
    time.sleep(1)  # for the repaint
    screen = ImageGrab.grab(xdisplay=editor.environment["DISPLAY"])
    screen.crop(screen.getbbox()).quantize(64).save(IMAGES / f"editor-{name}.png", optimize=True)


def example(user: User) -> Path:
    font = user.sfd(ROOT / "examples" / "HalfKai.ttf", "HalfKai.sfd", "font.encoding = 'compacted'")
    view = "DisplaySize: -48\nWinInfo: 32 16 6\nBeginChars"  # first slot, columns, rows
    font.write_text(re.sub(r"(DisplaySize|WinInfo):.*\n", "", font.read_text()).replace("BeginChars", view))
    return font


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draft-only", action="store_true")
    options = {"draft_only": parser.parse_args().draft_only}
    poem = "".join(dict.fromkeys(filter(is_han, (ROOT / "examples" / "poem.txt").read_text(encoding="utf-8"))))
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        user = User(Path(folder)).with_menus(sys.executable)
        user.home.save(Settings(options))
        with fontforge_window(user, example(user), SCREEN) as editor:
            editor.open_menu()
            photograph(editor, "menu")
            editor.xdotool("key", "Escape", "Escape")
            editor.fill_missing(poem)
            editor.answer()  # the licence
            editor.outcome()
            editor.answer()  # the summary
            editor.press(editor.main, "Escape")  # deselects
            photograph(editor, "filled")
        user.environment["LANGUAGE"] = "zh_CN"
        with fontforge_window(user, example(user), SCREEN) as editor:
            editor.open_menu()
            photograph(editor, "menu-zh")


if __name__ == "__main__":
    main()
