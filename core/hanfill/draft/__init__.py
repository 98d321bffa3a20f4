"""Assembling a missing glyph from parts of the drawn ones."""
