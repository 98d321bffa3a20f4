"""Time FontForge's menu against the command line, and validate what it inserts: python benchmarks/editor.py [FONT]

Needs FontForge, Xvfb, xdotool and the `test` extra. The times run from the menu's callback to its return.
"""

import argparse
import json
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

TESTS = Path(__file__).parent.parent / "tests"
sys.path[:0] = [str(TESTS), str(TESTS / "editor")]

import driver  # noqa: E402
import sample_fonts  # noqa: E402
import window  # noqa: E402
from hanfill.charsets import charset  # noqa: E402
from hanfill.fonts import open_font  # noqa: E402
from hanfill.licence import NOTICE  # noqa: E402
from hanfill_plugin.home import Settings  # noqa: E402
from homes import User  # noqa: E402

WARM_RUNS = 7
VALIDATE = """
import json, sys
font = fontforge.open(sys.argv[1])
print(json.dumps([glyph.validate(True) & ~1 for glyph in font.glyphs() if glyph.comment.startswith("[hanfill]")]))
"""


def time_one_glyph(editor: window.Window, char: str) -> float:
    editor.type(editor.main, char)
    editor.choose("fill_selected")
    outcome = editor.outcome()
    assert char in [*outcome["done"], *outcome["flagged"]], outcome
    if outcome["flagged"]:
        editor.answer()
    return outcome["seconds"]


def time_bulk(editor: window.Window) -> tuple[float, int]:
    editor.fill_missing(charset="gb2312")
    start = time.perf_counter()  # after the dialog
    outcome = editor.outcome()
    seconds = time.perf_counter() - start
    editor.answer()
    return seconds, len(outcome["done"]) + len(outcome["flagged"])


def measure(user: User, font: Path, draft_only: bool, cubic: bool) -> None:
    user.with_menus(sys.executable).home.save(Settings(options={"draft_only": draft_only}, agreed=[NOTICE]))
    drawn = open_font(font).drawn
    singles = random.Random(0).sample([char for char in charset("gb2312") if char not in drawn], WARM_RUNS + 2)
    change = "font.encoding = 'UnicodeFull'" + ("; font.is_quadratic = False" if cubic else "")
    source = user.sfd(font, change=change)
    print(f"{len(drawn)} glyphs drawn")
    with window.fontforge_window(user, source) as editor:
        print(f"one glyph, cold: {time_one_glyph(editor, singles.pop()):.2f} s")
        warm = [time_one_glyph(editor, singles.pop()) for _ in range(WARM_RUNS)]
        print(f"one glyph, warm: median {statistics.median(warm):.2f} s, slowest {max(warm):.2f} s")
        editor.choose("accept")
        editor.answer()
        editor.outcome()
        print(f"one glyph, after a change to the drawn ones: {time_one_glyph(editor, singles.pop()):.2f} s")
    # In a new editor, so that the engine has learnt no more than the command line's will have.
    with window.fontforge_window(user, source) as editor:
        menu, count = time_bulk(editor)
        print(f"the rest of GB2312 ({count} glyphs), menu: {menu:.1f} s", flush=True)
        print(f"one glyph, warm, in the filled font: {time_one_glyph(editor, '喆'):.2f} s")
        editor.save()
    start = time.perf_counter()
    options = ["--draft-only"] if draft_only else []
    command = sys.executable, "-m", "hanfill", "fill", font, "--charset", "gb2312", "-q", "-o", "filled.ttf", *options
    result = user.run(*command)
    command_line = time.perf_counter() - start
    assert result.returncode in (0, 1), result.stderr
    print(f"the same, command line: {command_line:.1f} s; menu / command line = {menu / command_line:.2f}")
    faults = json.loads(user.fontforge("-c", VALIDATE, source).stdout)
    print(f"validate finds nothing in {faults.count(0)} of {len(faults)} inserted: {faults.count(0) / len(faults):.2%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("font", nargs="?", type=Path, help="half-drawn TrueType; by default, 1,000 of a bold Noto")
    parser.add_argument("--draft-only", action="store_true")
    parser.add_argument("--cubic", action="store_true", help="convert the font's layers to cubic curves first")
    options = parser.parse_args()
    driver.PATIENCE_SECONDS = 3600
    with tempfile.TemporaryDirectory() as folder:
        font = options.font
        if font is None:
            chars = "".join(random.Random(0).sample(charset("gb2312"), 1000))
            font = sample_fonts.save(sample_fonts.truetype(chars), Path(folder, "Sample.ttf"))
        measure(User(Path(folder)), font.resolve(), options.draft_only, options.cubic)


if __name__ == "__main__":
    main()
