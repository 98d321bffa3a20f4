"""Glyphs 3: what the entries of the Script menu call."""

from __future__ import annotations

from GlyphsApp import Glyphs

from hanfill_plugin import text
from hanfill_plugin.errors import PluginError
from hanfill_plugin.glyphs.font import GlyphsFont
from hanfill_plugin.glyphs.interface import Alerts
from hanfill_plugin.runner import runner


def run_from_menu(command: str) -> None:
    text.use_language(Glyphs.localize({"en": "en", "zh": "zh"}))
    runner().run_from_menu(command, _current_font, Alerts())


def _current_font() -> GlyphsFont:
    if Glyphs.font is None:
        raise PluginError(text.tr("Open a font first."))
    return GlyphsFont(Glyphs.font)
