"""Runs inside FontForge, in a scratch folder that holds font.sfd. Results go to files there, one JSON value a line."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Iterable

_HAN_FROM = "\u3400"  # the caller tells exactly which are Han
_LIKE_FIELDS = ("em", "ascent", "descent", "copyright", "version", "weight", "italicangle", "hasvmetrics")


def main(task: str, suffix: str, *folders: str) -> None:
    sys.dont_write_bytecode = True
    sys.path += folders
    import fontforge
    import slots

    from hanfill_plugin.errors import PluginError
    from hanfill_plugin.fontforge.font import FontForgeFont
    from hanfill_plugin.marks import our_lines

    native = fontforge.open("font.sfd")
    if task == "supplement":
        native = _blank_like(native, fontforge.font(), suffix)
    try:
        font = FontForgeFont(native)
        if task == "survey":
            sequences = [
                chr(code) + chr(selector)
                for glyph in font.layout.glyphs
                for code, selector, _ in glyph.altuni or ()
                if selector > 0 and (len(glyph.foreground) or glyph.references)
            ]
            chars = sorted(char for char in font.chars() if char >= _HAN_FROM)
            _write("slots", slots.survey(font, chars, lambda char: our_lines(font.glyphs[char].comment)))
            result = {"units_per_em": font.units_per_em, "glyph_count": font.glyph_count(), "sequences": sequences}
        else:
            with Path("changes").open(encoding="ascii") as changes, font.working():
                result = {"refused": slots.apply(font, map(json.loads, changes))}
            native.save("out.sfd")
    except PluginError as error:
        result = {"error": str(error)}
    _write("result", [result])


def _blank_like(font: Any, blank: Any, suffix: str) -> Any:
    blank.encoding = "UnicodeFull"
    for field in (*_LIKE_FIELDS, *(name for name in dir(font) if name.startswith(("hhea_", "os2_typo", "os2_win")))):
        setattr(blank, field, getattr(font, field))
    blank.layers[1].is_quadratic = font.layers[1].is_quadratic
    blank.familyname = (font.cidfamilyname if font.is_cid else font.familyname or "") + suffix
    blank.fullname = (font.cidfullname if font.is_cid else font.fullname or "") + suffix
    blank.fontname = (font.cidfontname if font.is_cid else font.fontname) + suffix.strip()
    blank.xuid = blank.comment = ""  # which would be random, and hold today's date
    return blank


def _write(name: str, values: Iterable[object]) -> None:
    with Path(name).open("w", encoding="ascii") as file:
        file.writelines(json.dumps(value) + "\n" for value in values)


if __name__ == "__main__":
    main(*sys.argv[1:])
