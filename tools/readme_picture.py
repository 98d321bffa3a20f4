"""Draw the README's picture: the example poem before and after a fill. Run it from the repository's root."""

import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

import hanfill
from hanfill.charsets import is_han
from hanfill.fonts import open_font

FONT, POEM = Path("examples/HalfKai.ttf"), Path("examples/poem.txt")
SIZE, STEP, COLUMNS, ROWS, MARGIN = 64, 72, 7, 4, 28


def main() -> None:
    lines = ["".join(filter(is_han, line)) for line in POEM.read_text("utf-8").splitlines()]
    chars = "".join(line for line in lines if line and len(line) % COLUMNS == 0)[: COLUMNS * ROWS]
    drawn, panel = open_font(FONT).drawn, COLUMNS * STEP + 2 * MARGIN
    picture = Image.new("RGB", (2 * panel, ROWS * STEP + 3 * MARGIN), "white")
    draw = ImageDraw.Draw(picture)
    with tempfile.TemporaryDirectory() as folder:
        report = hanfill.fill(FONT, chars, Path(folder, "filled.ttf"))
        font, made = ImageFont.truetype(report.output, SIZE), {glyph.char for glyph in report.written}
        for side, title in enumerate(("Before", "After: the blue glyphs are hanfill's")):
            draw.text((side * panel + MARGIN, MARGIN / 2), title, "#555", font_size=22)
            for n, char in enumerate(chars):
                x, y = side * panel + MARGIN + (n % COLUMNS + 0.5) * STEP, 2 * MARGIN + (n // COLUMNS + 0.5) * STEP
                if char in drawn or (side and char in made):
                    draw.text((x, y), char, "black" if char in drawn else "#1558c0", font, "mm")
                else:
                    draw.rectangle((x - 26, y - 26, x + 26, y + 26), outline="#bbb")
    picture.quantize(64).save("docs/images/before-after.png", optimize=True)


if __name__ == "__main__":
    main()
