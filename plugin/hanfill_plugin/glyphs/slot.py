"""One character's layer in one master of a Glyphs font."""

from __future__ import annotations

import json
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from GlyphsApp import CURVE, LINE, OFFCURVE, GSNode, GSPath

from hanfill_plugin.drawing import NAME, Drawing, is_ours, seal
from hanfill_plugin.editor import Metrics, Palette
from hanfill_plugin.marks import Mark, with_our_lines
from hanfill_plugin.messages import CUBIC, ON_CURVE, QUADRATIC

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from hanfill_plugin.glyphs.font import GlyphsFont
    from hanfill_plugin.messages import Contours, Point

# Keys of user data. The number is the version of the value's format.
_MARK = "org.hanfill.mark"  # of a layer; has its version inside
_NOTES = "org.hanfill.notes1"  # of a layer: its lines in the glyph's note
_EXPORT = "org.hanfill.export1"  # of a glyph that is held back: its own export setting
_CREATED = "org.hanfill.created1"  # of a glyph that hanfill added to the font

_SMOOTH_SINE = 0.02


def chars_of(glyph: Any) -> list[str]:
    return [chr(int(code, 16)) for code in glyph.unicodes or ()]


class GlyphsSlot:
    palette = Palette(generated=4, flagged=0)  # light green and red

    def __init__(self, font: GlyphsFont, char: str) -> None:
        self._font, self._char = font, char
        self._glyph: Any = font.glyphs.get(char)
        self._layer: Any = None if self._glyph is None else self._glyph.layers[font.master.id]

    @property
    def colour(self) -> Any:
        return None if self._layer is None else self._layer.color

    @colour.setter
    def colour(self, colour: Any) -> None:
        has_custom_colour = self._layer.color is None and self._layer.colorObject is not None
        if not has_custom_colour:  # which could not be put back
            self._layer.color = colour

    def ink(self) -> Drawing | None:
        return _ink(self._layer)

    def proposal(self) -> Drawing | None:
        paths = [] if self._layer is None else self._proposed_paths()
        return _drawing(self._glyph, paths) if paths else None

    def mark(self) -> Mark | None:
        return _mark(self._layer)

    def notes(self) -> Sequence[str]:
        return _notes(self._layer)

    def metrics(self) -> Metrics:
        return Metrics(self._layer.width, self._layer.vertWidth)

    def obstacle(self) -> str:
        return self._font.obstacle(self._char)

    @contextmanager
    def editing(self) -> Iterator[None]:
        if self._glyph is None:
            self._glyph = self._font.create(self._char)
            self._glyph.userData[_CREATED] = 1
            self._layer = self._glyph.layers[self._font.master.id]
        glyph = self._glyph
        if not any(map(_ink, self._master_layers())):
            self._hold_back()  # outside the undo group, so that Undo does not bring back a blank that exports
        glyph.beginUndo()
        try:
            yield
            self._update_export()
        finally:
            glyph.endUndo()
        # Left behind, it would be a glyph that does not export when the designer comes to draw it.
        if glyph.userData[_CREATED] and self._is_bare():
            self._font.delete(self._char)

    def set_mark(self, mark: Mark | None, notes: Sequence[str]) -> None:
        data = self._layer.userData
        if mark:
            data[_MARK], data[_NOTES] = mark.dumps(), json.dumps(list(notes), ensure_ascii=False)
        else:
            del data[_MARK], data[_NOTES]
        masters, lines = self._font.native.masters, []
        for master in masters:
            if (layer := self._glyph.layers[master.id]) is not None:
                prefix = f"({master.name}) " if len(masters) > 1 else ""
                lines += [prefix + line for line in _notes(layer)]
        self._glyph.note = with_our_lines(self._glyph.note or "", lines) or None

    def set_metrics(self, metrics: Metrics) -> None:
        self._layer.width, self._layer.vertWidth = metrics

    def draw(self, contours: Contours) -> str:
        self.erase()
        paths = [_path(contour) for contour in contours]
        for path in paths:
            self._layer.shapes.append(path)
        ink = self.ink()
        assert ink
        paths[0].nodes[-1].name = seal(digest := ink.digest())
        return digest

    def propose(self, contours: Contours) -> str:
        return self._add_proposal([_path(contour) for contour in contours])

    def erase(self) -> None:
        self._layer.shapes = []

    def withdraw(self) -> None:
        for path in self._proposed_paths():
            self._layer.background.shapes.remove(path)

    def promote(self) -> None:
        paths = self._proposed_paths()
        self.withdraw()
        for path in paths:
            self._layer.shapes.append(path)
        self.unseal()

    def demote(self) -> str:
        paths = list(self._layer.paths)
        self.unseal()
        self.erase()
        return self._add_proposal(paths)

    def unseal(self) -> None:
        for path in self._layer.paths:
            for node in path.nodes:
                if is_ours(node.name):
                    node.name = None

    def _add_proposal(self, paths: list[Any]) -> str:
        for path in paths:
            self._layer.background.shapes.append(path)
        digest = _drawing(self._glyph, paths).digest()
        for index, path in enumerate(paths):
            path.nodes[-1].name = NAME if index else seal(digest)
        return digest

    def _proposed_paths(self) -> list[Any]:
        return [path for path in self._layer.background.paths or () if any(is_ours(node.name) for node in path.nodes)]

    def _master_layers(self) -> list[Any]:
        return [self._glyph.layers[master.id] for master in self._font.native.masters]

    def _update_export(self) -> None:
        """A glyph that the designer has drawn in some master keeps its setting, since that master's export needs it.
        Any other exports only when every master has ink and all are compatible."""
        layers = self._master_layers()
        inks = [_ink(layer) for layer in layers]
        shapes = {repr([[kind for _, _, kind in contour] for contour in ink.contours]) if ink else "" for ink in inks}
        if all(inks) and len(shapes) == 1:
            if (own := self._glyph.userData[_EXPORT]) is not None:
                self._glyph.export = bool(own)
                del self._glyph.userData[_EXPORT]
        elif all(ink.is_untouched((_mark(layer) or Mark()).digest) for layer, ink in zip(layers, inks) if ink):
            self._hold_back()

    def _hold_back(self) -> None:
        if self._glyph.export or self._glyph.userData[_EXPORT] is None:
            self._glyph.userData[_EXPORT] = int(self._glyph.export)
            self._glyph.export = False

    def _is_bare(self) -> bool:
        if self._glyph.note or self._glyph.color is not None or len(self._glyph.tags):
            return False
        return all(
            layer.color is None
            and layer.colorObject is None
            and layer.backgroundImage is None
            and not any(
                map(len, (layer.shapes, layer.background.shapes, layer.anchors, layer.guides, layer.annotations))
            )
            for layer in self._glyph.layers
        )


def _mark(layer: Any) -> Mark | None:
    return None if layer is None else Mark.loads(layer.userData[_MARK])


def _notes(layer: Any) -> list[str]:
    return [] if layer is None else json.loads(layer.userData[_NOTES] or "[]")


def _ink(layer: Any) -> Drawing | None:
    if layer is None or not len(layer.shapes):
        return None
    components = list(layer.components or ())
    anchors = sorted((str(anchor.name), float(anchor.position.x), float(anchor.position.y)) for anchor in layer.anchors)
    drawing = _drawing(layer.parent, layer.paths or (), float(layer.width), anchors, len(components), len(layer.hints))
    if components or len(layer.hints):  # corner and cap components are hints
        drawing.contours = [_points(path) for path in layer.copyDecomposedLayer().paths if path.closed]
        drawing.uses = list(_used_chars(layer))
    return drawing


def _used_chars(layer: Any) -> Iterator[str]:
    for component in layer.components or ():
        if (glyph := component.component) is not None:
            yield from chars_of(glyph)
            yield from _used_chars(glyph.layers[layer.associatedMasterId])


def _drawing(glyph: Any, paths: Iterable[Any], *details: object) -> Drawing:
    # The code point counts, since a generated glyph copied into another slot is the designer's doing.
    return Drawing(
        [_points(path) for path in paths if path.closed],
        repr((str(glyph.unicode), [_points(path) for path in paths if not path.closed], *details)),
        [node.name for path in paths for node in path.nodes],
    )


def _points(path: Any) -> list[Point]:
    """Read backwards, since a handle's kind is that of the node it leads to."""
    nodes = [(node.position, node.type) for node in path.nodes]
    following = next((kind for _, kind in nodes if kind != OFFCURVE), None)
    points = []
    for position, kind in reversed(nodes):
        following = following if kind == OFFCURVE else kind
        handle = CUBIC if following == CURVE else QUADRATIC
        points.append((float(position.x), float(position.y), handle if kind == OFFCURVE else ON_CURVE))
    return points[::-1]


def _path(contour: Sequence[Point]) -> Any:
    """In Glyphs, a closed path starts at its last node."""
    path = GSPath()
    for before, (x, y, kind), after in zip(contour, [*contour[1:], *contour[:1]], [*contour[2:], *contour[:2]]):
        node = GSNode((round(x), round(y)), OFFCURVE if kind != ON_CURVE else LINE if before[2] == ON_CURVE else CURVE)
        if kind == ON_CURVE and CUBIC in (before[2], after[2]):
            turn = complex(after[0] - x, after[1] - y) * complex(x - before[0], before[1] - y)
            node.smooth = abs(turn.imag) < _SMOOTH_SINE * turn.real
        path.nodes.append(node)
    path.closed = True
    return path
