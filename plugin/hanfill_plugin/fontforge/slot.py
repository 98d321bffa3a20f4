"""One character's glyph in FontForge."""

from __future__ import annotations

from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import fontforge

from hanfill_plugin.drawing import NAME, Drawing, is_ours, seal
from hanfill_plugin.editor import Metrics, Palette
from hanfill_plugin.fontforge import layers
from hanfill_plugin.marks import Mark, our_lines, with_our_lines

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from hanfill_plugin.fontforge.font import FontForgeFont
    from hanfill_plugin.messages import Contours

_BACK, _FORE = 0, 1
_NO_COLOUR = -1
_AS_IT_IS = ("select_none",)  # by default, FontForge would work out the type of every point again


def chars_of(glyph: Any) -> list[str]:
    alternates = [code for code, selector, _ in glyph.altuni or () if selector == -1]
    return [chr(code) for code in (glyph.unicode, *alternates) if code >= 0]


class FontForgeSlot:
    palette = Palette(generated=0xC8F0C8, flagged=0xFF8080)

    def __init__(self, font: FontForgeFont, char: str) -> None:
        self._font, self._char = font, char
        self._glyph: Any = font.glyphs.get(char)

    @property
    def colour(self) -> int | None:
        return self._glyph.color if self._glyph and self._glyph.color >= 0 else None

    @colour.setter
    def colour(self, colour: int | None) -> None:
        self._glyph.color = _NO_COLOUR if colour is None else colour

    def ink(self) -> Drawing | None:
        glyph = self._glyph
        if not glyph:
            return None
        layer, references = glyph.foreground, glyph.references
        if not len(layer) and not references:
            return None
        anchors = sorted(anchor[:4] for anchor in glyph.anchorPoints)
        drawing = self._drawing(layer, glyph.width, anchors, len(references))
        if references:
            drawing.contours, drawing.uses = self._resolved(glyph)
        return drawing

    def proposal(self) -> Drawing | None:
        ours = self._background()[0] if self._glyph else ()
        return self._drawing(ours) if len(ours) else None

    def mark(self) -> Mark | None:
        records = [line for line in self.notes() if line.startswith("{")]
        return Mark.loads(records[0]) if records else None

    def notes(self) -> Sequence[str]:
        return our_lines(self._glyph.comment) if self._glyph else []

    def metrics(self) -> Metrics:
        return Metrics(self._glyph.width, self._glyph.vwidth)

    def obstacle(self) -> str:
        return self._font.obstacle(self._char)

    @contextmanager
    def editing(self) -> Iterator[None]:
        glyph = self._glyph = self._font.glyph_to_edit(self._char)
        changed, active_layer = glyph.changed, glyph.activeLayer
        glyph.activeLayer = _FORE
        try:
            with self._font.layout.at(glyph):
                yield
        finally:
            # The label of a changed glyph hides its colour. But crash recovery saves changed glyphs only, so
            # the designer's own unsaved work stays marked, and so does what they have accepted.
            mark = self.mark()
            glyph.changed = changed or (mark is not None and not mark.digest and not mark.flags)
            glyph.activeLayer = active_layer

    def set_mark(self, mark: Mark | None, notes: Sequence[str]) -> None:
        self._glyph.comment = with_our_lines(self._glyph.comment, [*notes, mark.dumps()] if mark else [])

    def set_metrics(self, metrics: Metrics) -> None:
        """FontForge exports an empty glyph whose width was ever set, by Undo too. `clear` takes that back and makes
        the glyph one em wide, so for that moment the em is made the width we want."""
        glyph, font = self._glyph, self._font.native
        others = range(_FORE + 1, glyph.layer_cnt)
        if any(len(glyph.layers[layer]) and not font.layers[layer].is_background for layer in others):
            return  # the metrics belong to that drawing as well
        glyph.width = round(metrics.width)
        if not glyph.anchorPoints:  # which `clear` would delete
            ascent = font.ascent
            font.ascent = glyph.width - font.descent
            try:
                glyph.clear()
            finally:
                font.ascent = ascent
        glyph.vwidth = round(metrics.height or self._font.units_per_em)

    def draw(self, contours: Contours) -> str:
        self._glyph.preserveLayerAsUndo(_FORE)
        layer = self._glyph.foreground = self._fitted(layers.layer_of(contours), _FORE)
        ink = self.ink()  # as FontForge has stored it
        assert ink
        layer[0].name = seal(digest := ink.digest())
        self._glyph.foreground = layer
        return digest

    def propose(self, contours: Contours) -> str:
        return self._add_proposal(layers.layer_of(contours))

    def erase(self) -> None:
        self._glyph.preserveLayerAsUndo(_FORE)
        self._glyph.foreground = fontforge.layer()
        self.set_metrics(self.metrics())

    def withdraw(self) -> None:
        self._glyph.preserveLayerAsUndo(_BACK)
        self._glyph.setLayer(self._background()[1], _BACK, _AS_IT_IS)

    def promote(self) -> None:
        layer = _unnamed(self._background()[0])
        if layer.is_quadratic != self._glyph.foreground.is_quadratic:
            layer = self._fitted(layer, _FORE)
        self._glyph.preserveLayerAsUndo(_FORE)
        self._glyph.foreground = layer
        self.withdraw()

    def demote(self) -> str:
        digest = self._add_proposal(self._glyph.foreground)
        self.erase()
        return digest

    def unseal(self) -> None:
        self._glyph.preserveLayerAsUndo(_FORE)
        self._glyph.setLayer(_unnamed(self._glyph.foreground), _FORE, _AS_IT_IS)

    def _add_proposal(self, layer: Any) -> str:
        glyph, background, layer = self._glyph, self._glyph.background, self._fitted(layer, _BACK)
        first = len(background)
        for contour in layer:
            contour.name = NAME
            background += contour
        glyph.preserveLayerAsUndo(_BACK)
        glyph.setLayer(background, _BACK, _AS_IT_IS)
        digest = self._drawing(self._background()[0]).digest()  # as FontForge has stored it
        background[first].name = seal(digest)
        glyph.setLayer(background, _BACK, _AS_IT_IS)
        return digest

    def _fitted(self, layer: Any, index: int) -> Any:
        return layers.fitted(layer, self._glyph.layers[index].is_quadratic, self._font.units_per_em)

    def _background(self) -> tuple[Any, Any]:
        """hanfill's contours, and the designer's."""
        background = self._glyph.background
        ours, theirs = fontforge.layer(), fontforge.layer()
        ours.is_quadratic = theirs.is_quadratic = background.is_quadratic
        for contour in background:
            if is_ours(contour.name):
                ours += contour
            else:
                theirs += contour
        return ours, theirs

    def _drawing(self, layer: Iterable[Any], *details: object) -> Drawing:
        # The code point counts, since a generated glyph copied into another slot is the designer's doing.
        open_contours = layers.points_of(contour for contour in layer if not contour.closed)
        return Drawing(
            layers.points_of(contour for contour in layer if contour.closed),
            repr((self._glyph.unicode, open_contours, *details)),
            [contour.name for contour in layer],
        )

    def _resolved(self, glyph: Any) -> tuple[Contours, list[str]]:
        """The closed contours of `glyph` and of its references, and the characters of those."""
        contours = layers.points_of(contour for contour in glyph.foreground if contour.closed)
        uses = []
        for name, (xx, xy, yx, yy, dx, dy), *_ in glyph.references:
            part = self._font.native[name]
            part_contours, part_uses = self._resolved(part)
            uses += chars_of(part) + part_uses
            step = -1 if xx * yy < xy * yx else 1  # a mirror would turn ink into a hole
            contours += [
                [(x * xx + y * yx + dx, x * xy + y * yy + dy, kind) for x, y, kind in contour[::step]]
                for contour in part_contours
            ]
        return contours, uses


def _unnamed(layer: Any) -> Any:
    for contour in layer:
        if is_ours(contour.name):
            contour.name = None
    return layer
