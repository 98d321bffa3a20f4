"""The designer's pins and bans: which drawn glyph must, or must not, give a component."""

from collections.abc import Container

import numpy as np

from hanfill.draft.donor import Cutting
from hanfill.draft.stock import Reluctance, Stock, form, same_shape
from hanfill.errors import InputError
from hanfill.options import Options
from hanfill.outline import Array
from hanfill.skeleton.decomposition import descendants, label
from hanfill.skeleton.glyph import Part


class Steering:
    def __init__(self, stock: Stock, drawn: Container[str], region: str, options: Options) -> None:
        self._stock, self._drawn, self._region = stock, drawn, region
        self._pins: dict[str, list[Cutting]] = {}
        self._banned_strokes: dict[str, Array] = {}
        if both := set(options.pins) & set(options.bans):
            raise InputError("{1} is both pinned and banned for {0}".format(*min(both)))
        for component, char in options.pins:
            cuttings = self._cuttings(component, char)
            self._pins.setdefault(form(cuttings[0].part.name), []).extend(cuttings)
        for component, char in options.bans:
            for cutting in self._cuttings(component, char):
                self._banned_strokes[char] = self._banned_strokes.get(char, False) | cutting.part.strokes

    def _cuttings(self, component: str, char: str) -> list[Cutting]:
        if char not in self._drawn:
            raise InputError(f"{char} is not drawn, so it cannot be pinned or banned for {component}")
        places = list(descendants(char, self._region))
        paths = [path for name, path in places if form(component) in (form(name), label(name))]
        if not paths:
            held = " ".join(dict.fromkeys(label(name) for name, _ in places[1:] if len(name) == 1))
            raise InputError(f"{char} has no component {component}" + (f"; it has {held}" if held else ""))
        donor = self._stock.donor(char)
        found = [
            cut for path in paths if donor and (part := donor.root.descendant(path)) and (cut := donor.cutting(part))
        ]
        if not found:
            raise InputError(f"{component} cannot be told apart from the rest of {char}")
        return found

    def with_bans(self, reluctance: Reluctance) -> Reluctance:
        """A ban also covers the component's single strokes, and every larger part that holds it."""
        banned = self._banned_strokes
        return lambda char, part: (
            np.inf if char in banned and banned[char][part.strokes].any() else reluctance(char, part)
        )

    def pinned(self, part: Part) -> Cutting | None:
        """The first pin of this name that has the right form: a pinned 火 from the left is not used below."""
        return next(
            (cutting for cutting in self._pins.get(form(part.name), ()) if same_shape(cutting.part, part)), None
        )

    def holds_pin(self, part: Part) -> bool:
        """Whether a pin applies somewhere within `part`, so that it must not be taken whole from another glyph."""
        if not self._pins or not part.halves:
            return False
        return any(self.pinned(half) or self.holds_pin(half) for half in part.halves[1:])
