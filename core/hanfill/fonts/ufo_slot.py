"""One character's glyph in a UFO, with the hooks that the editor's rules need."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from fontTools.pens.cu2quPen import Cu2QuPointPen
from fontTools.pens.filterPen import DecomposingFilterPointPen
from fontTools.pens.pointPen import GuessSmoothPointPen
from ufoLib2.objects import Contour, Glyph

from hanfill_plugin.drawing import NAME, Drawing, is_ours
from hanfill_plugin.editor import Metrics, Palette
from hanfill_plugin.marks import Mark, our_lines, with_our_lines
from hanfill_plugin.messages import CUBIC, ON_CURVE, QUADRATIC

if TYPE_CHECKING:
    from hanfill.fonts.ufo import UfoFont
    from hanfill_plugin.messages import Contours, Point

BACKGROUND = "public.background"
_COLOUR, _NOT_EXPORTED = "public.markColor", "public.skipExportGlyphs"
_MARK = "org.hanfill.mark"  # has its version inside
_HELD_BACK = "org.hanfill.heldBack1"  # hanfill has put the glyph among those that are not exported
_CURVE_TYPE = "com.github.googlei18n.cu2qu.curve_type"  # tells fontmake that there is nothing to convert


class UfoSlot:
    palette = Palette(generated="0.784,0.941,0.784,1", flagged="1,0.502,0.502,1")

    def __init__(self, font: UfoFont, char: str) -> None:
        self._font, self._char = font, char
        self._glyph: Any = font.glyphs.get(char)

    @property
    def colour(self) -> str | None:
        return None if self._glyph is None else self._glyph.lib.get(_COLOUR)

    @colour.setter
    def colour(self, colour: str | None) -> None:
        self._glyph.markColor = colour

    def ink(self) -> Drawing | None:
        glyph = self._glyph
        if glyph is None or not (glyph.contours or glyph.components):
            return None
        anchors = sorted((anchor.name or "", anchor.x, anchor.y) for anchor in glyph.anchors)
        drawing = self._drawing(glyph.contours, round(glyph.width), anchors, len(glyph.components))
        if glyph.components:
            flat, layer = Glyph(), self._font.native
            glyph.drawPoints(DecomposingFilterPointPen(flat.getPointPen(), layer, True, reverseFlipped=True))
            drawing.contours = [_points(contour) for contour in flat if not contour.open]
            drawing.uses = list(self._used_chars(glyph))
        return drawing

    def proposal(self) -> Drawing | None:
        ours = self._proposed()
        return self._drawing(ours) if ours else None

    def mark(self) -> Mark | None:
        """The note's comes first, since that is the one that the plugin changes when FontForge has the UFO open."""
        if self._glyph is None:
            return None
        records = [line for line in self.notes() if line.startswith("{")]
        return Mark.loads(records[0] if records else self._glyph.lib.get(_MARK))

    def notes(self) -> list[str]:
        return our_lines(self._glyph.note or "")

    def metrics(self) -> Metrics:
        return Metrics(self._glyph.width, self._glyph.height)

    def obstacle(self) -> str:
        return self._font.obstacle(self._char)

    @contextmanager
    def editing(self) -> Iterator[None]:
        glyph = self._glyph = self._font.glyph_to_edit(self._char)
        yield
        lib = self._font.native.lib
        if glyph.contours or glyph.components:
            if glyph.lib.pop(_HELD_BACK, False) and glyph.name in lib.get(_NOT_EXPORTED, ()):
                lib[_NOT_EXPORTED].remove(glyph.name)
        elif glyph.name not in lib.setdefault(_NOT_EXPORTED, []):
            lib[_NOT_EXPORTED].append(glyph.name)
            glyph.lib[_HELD_BACK] = True

    def set_mark(self, mark: Mark | None, notes: Sequence[str]) -> None:
        glyph = self._glyph
        glyph.note = with_our_lines(glyph.note or "", [*notes, mark.dumps()] if mark else []) or None
        glyph.lib.pop(_MARK, None)
        if mark:
            glyph.lib[_MARK] = mark.dumps()

    def set_metrics(self, metrics: Metrics) -> None:
        self._glyph.width, self._glyph.height = metrics.width, metrics.height or 0
        if self._glyph.verticalOrigin is None:
            self._glyph.verticalOrigin = self._font.vertical_origin

    def draw(self, contours: Contours) -> str:
        self._glyph.contours = self._contours(contours)
        ink = self.ink()
        assert ink
        return ink.digest()

    def propose(self, contours: Contours) -> str:
        layers, glyph, ours = self._font.native.layers, self._glyph, self._contours(contours)
        layer = layers[BACKGROUND] if BACKGROUND in layers else layers.newLayer(BACKGROUND)
        if glyph.name not in layer:
            layer.newGlyph(glyph.name).width = glyph.width
        for contour in ours:
            contour[0].name = NAME
        layer[glyph.name].contours += ours
        return self._drawing(ours).digest()

    def erase(self) -> None:
        self._glyph.clearContours()

    def withdraw(self) -> None:
        background = self._font.native.layers[BACKGROUND][self._glyph.name]
        background.contours = [contour for contour in background if not _is_ours(contour)]

    def promote(self) -> None:
        self._glyph.contours = self._proposed()
        self.withdraw()
        self.unseal()

    def unseal(self) -> None:
        for point in (point for contour in self._glyph for point in contour if is_ours(point.name)):
            point.name = None

    def _proposed(self) -> list[Contour]:
        layers = self._font.native.layers
        if self._glyph is None or BACKGROUND not in layers or self._glyph.name not in layers[BACKGROUND]:
            return []
        return list(filter(_is_ours, layers[BACKGROUND][self._glyph.name]))

    def _contours(self, contours: Contours) -> list[Contour]:
        glyph = Glyph()
        pen = glyph.getPointPen()
        if self._font.native.lib.get(_CURVE_TYPE) == "quadratic":
            pen = Cu2QuPointPen(pen, self._font.units_per_em / 1000, reverse_direction=True)
        pen = GuessSmoothPointPen(pen)
        for contour in contours:
            pen.beginPath()
            for (_, _, before), (x, y, kind) in zip([contour[-1], *contour], contour):
                pen.addPoint((round(x), round(y)), None if kind == CUBIC else "curve" if before == CUBIC else "line")
            pen.endPath()
        return glyph.contours

    def _drawing(self, contours: Sequence[Contour], *details: object) -> Drawing:
        """With the same details as in FontForge, so that the plugin knows an unreviewed glyph of a UFO."""
        open_contours = [_points(contour) for contour in contours if contour.open]
        return Drawing(
            [_points(contour) for contour in contours if not contour.open],
            repr((self._glyph.unicode, open_contours, *details)),
        )

    def _used_chars(self, glyph: Any) -> Iterator[str]:
        for component in glyph.components:
            if (part := self._font.native.get(component.baseGlyph)) is not None:
                yield from map(chr, part.unicodes)
                yield from self._used_chars(part)


def _is_ours(contour: Contour) -> bool:
    return any(is_ours(point.name) for point in contour)


def _points(contour: Iterable[Any]) -> list[Point]:
    """Read backwards, since a handle's kind is that of the point it leads to."""
    following = next((point.type for point in contour if point.type), None)
    points = []
    for point in reversed(list(contour)):
        following = point.type or following
        points.append((point.x, point.y, ON_CURVE if point.type else CUBIC if following == "curve" else QUADRATIC))
    return points[::-1]
