"""What the commands need from an editor. The adapters supply these hooks and make no decisions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Callable, NamedTuple, Protocol

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from contextlib import AbstractContextManager

    from hanfill_plugin.drawing import Drawing
    from hanfill_plugin.marks import Mark
    from hanfill_plugin.messages import Contours

MOST_GLYPHS = 65535  # in an OpenType font


class Metrics(NamedTuple):
    width: float
    height: float | None


class Palette(NamedTuple):
    generated: Any
    flagged: Any


class Field(NamedTuple):
    """One row of a dialog."""

    tag: str
    label: str
    value: str = ""
    choices: Mapping[str, str] = {}  # the label of each value; without any, it takes a text
    is_path: bool = False


class Slot(Protocol):
    """The place of one character. It can be read while it has no glyph, and is changed inside `editing` only."""

    palette: Palette
    colour: Any  # None if it has none

    def ink(self) -> Drawing | None:
        """The foreground, unless there is nothing in it at all."""

    def proposal(self) -> Drawing | None:
        """hanfill's contours in the background, without the designer's sketch."""

    def mark(self) -> Mark | None: ...

    def notes(self) -> Sequence[str]:
        """The lines that were set with the mark."""

    def metrics(self) -> Metrics: ...

    def obstacle(self) -> str:
        """Why the foreground must not be changed, if there is such a reason."""

    def editing(self) -> AbstractContextManager[None]:
        """Makes the glyph if need be, and groups the changes for Undo."""

    def set_mark(self, mark: Mark | None, notes: Sequence[str]) -> None: ...

    def set_metrics(self, metrics: Metrics) -> None:
        """For an empty slot, which must not come to be exported by this."""

    def draw(self, contours: Contours) -> str:
        """Replace the foreground, and seal it. Returns the digest."""

    def propose(self, contours: Contours) -> str:
        """Add sealed contours to the background. Returns their digest."""

    def erase(self) -> None:
        """Empty the foreground, so that the glyph is not exported."""

    def withdraw(self) -> None:
        """Take the proposal out of the background."""

    def promote(self) -> None:
        """Move the proposal to the empty foreground, as the designer's own."""

    def demote(self) -> str:
        """Move the foreground to the background, as a sealed proposal. Returns its digest."""

    def unseal(self) -> None: ...


class Font(Protocol):
    """An open font, for the length of one command."""

    name: str
    units_per_em: int
    steering: str  # one line that is saved with the font; empty if there is none
    caution: str  # what the designer must know before each fill of this font, if anything

    def chars(self) -> Iterable[str]:
        """Every character that has a glyph, be it empty."""

    def slot(self, char: str) -> Slot: ...

    def glyph_count(self) -> int: ...

    def selection(self) -> Sequence[str]: ...

    def select(self, chars: Sequence[str], proof: bool = False) -> None:
        """With `proof`, the designer has asked to see these glyphs."""

    def is_open(self) -> bool: ...

    def working(self) -> AbstractContextManager[None]:
        """Surrounds the command."""


class Progress(Protocol):
    def update(self, done: int) -> bool:
        """Lets the editor handle its events. False once the designer wants to stop."""

    def close(self) -> None: ...


class Interface(Protocol):
    has_user: bool  # without one, every question counts as answered with yes

    def progress(self, label: str, total: int) -> Progress: ...

    def confirm(self, question: str, action: str, is_default: bool = True) -> bool:
        """Return chooses `action` only if it `is_default`."""

    def ask(self, title: str, fields: Sequence[Field], action: str, hint: str = "") -> dict[str, str] | None:
        """The value of each field by its tag. None if the designer cancels."""

    def repeat(self, seconds: int, callback: Callable[[], bool]) -> None:
        """Call back between the editor's events until it returns False, if this editor can."""

    def notify(self, text: str) -> None: ...

    def alert(self, text: str) -> None: ...


def glyph_name(char: str) -> str:
    return f"uni{ord(char):04X}" if ord(char) <= 0xFFFF else f"u{ord(char):X}"
