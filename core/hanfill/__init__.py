"""Draws the missing Han glyphs of a font in its designer's style."""
