"""The reference glyphs: their strokes, and the named parts that these form."""
