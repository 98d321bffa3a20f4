"""Whose work a slot holds, and how that changes. Every rule that protects the designer's work is here."""

from __future__ import annotations

import unicodedata
from dataclasses import replace
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from hanfill_plugin.drawing import Drawing
from hanfill_plugin.marks import Mark, donors_in, donors_note
from hanfill_plugin.text import tr

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from hanfill_plugin.editor import Font, Metrics, Slot
    from hanfill_plugin.messages import Findings, Made


class State(Enum):
    MISSING = auto()
    DRAWN = auto()  # by the designer, or generated and then edited or accepted
    GENERATED = auto()  # in the foreground, untouched
    PROPOSED = auto()  # flagged: in the background, untouched
    REWORKED = auto()  # flagged, and edited in the background


UNREVIEWED = (State.GENERATED, State.PROPOSED)


class Review:
    """One slot as it is now. It is good for one change."""

    def __init__(self, font: Font, char: str) -> None:
        self._font = font
        self.slot: Slot = font.slot(char)
        self.mark = self.slot.mark() or Mark()
        self.ink = self.slot.ink()
        if self.ink:
            self.state = State.GENERATED if self.ink.is_untouched(self.mark.digest) else State.DRAWN
        elif proposal := self.slot.proposal():
            self.state = State.PROPOSED if proposal.is_untouched(self.mark.digest) else State.REWORKED
        else:
            self.state = State.MISSING

    def is_donor(self) -> bool:
        return (
            self.state is State.DRAWN
            and self.ink is not None
            and bool(self.ink.contours)
            and not any(Review(self._font, char).state is State.GENERATED for char in self.ink.uses)
        )

    def is_flagged(self) -> bool:
        return self.state in (State.PROPOSED, State.REWORKED) or (bool(self.mark.flags) and self.ink is not None)

    def donors(self) -> dict[str, str]:
        """The glyphs that gave ink, with their digests at the time. Empty if their line is lost."""
        return donors_in(self.slot.notes())

    def insert(self, made: Made, variant: int, metrics: Metrics, donors: Mapping[str, str] = {}) -> None:
        assert self.state is State.MISSING or self.state in UNREVIEWED
        slot = self.slot
        with slot.editing():
            self._withdraw_if_untouched()
            if not self.ink:
                slot.set_metrics(metrics)
            elif made.findings:
                slot.erase()
            digest = slot.propose(made.contours) if made.findings else slot.draw(made.contours)
            self._set_mark(Mark(digest, made.origins, variant, shape_of(made)), made.findings, donors)

    def judge(self, findings: Findings) -> None:
        """Record a check. A drawn glyph only gets the mark; an unreviewed one that fails leaves the foreground."""
        if not findings and not self.mark.flags:
            return
        mark = self.mark
        with self.slot.editing():
            if findings and self.ink and self.state is State.GENERATED and not self.slot.obstacle():
                self._withdraw_if_untouched()
                mark = replace(mark, digest=self.slot.demote())
            self._set_mark(mark, findings, self.donors())

    def accept(self) -> bool:
        """False if there was nothing to accept."""
        if self.state is State.MISSING or (self.state is State.DRAWN and not (self.mark.digest or self.mark.flags)):
            return False
        with self.slot.editing():
            if self.ink:
                self._withdraw_if_untouched()
            else:
                self.slot.promote()
            if self.state is State.GENERATED:
                self.slot.unseal()
            self._set_mark(Mark(origins=self.mark.origins))
        return True

    def remove(self) -> None:
        """Take away what is unreviewed, or the mark that Undo left on an empty slot."""
        assert self.state is State.MISSING or self.state in UNREVIEWED
        with self.slot.editing():
            self._withdraw_if_untouched()
            if self.ink:
                self.slot.erase()
            self._set_mark(Mark())

    def _withdraw_if_untouched(self) -> None:
        proposal = self.slot.proposal()
        if proposal and proposal.is_untouched(self.mark.digest):
            self.slot.withdraw()

    def _set_mark(self, mark: Mark, findings: Findings = (), donors: Mapping[str, str] = {}) -> None:
        slot = self.slot
        # A colour other than the one we gave is the designer's newer choice.
        hidden = self._colour_of(self.mark) is not None and slot.colour == self._colour_of(self.mark)
        own = self.mark.colour if hidden else slot.colour
        mark = replace(mark, flags=tuple(code for code, _, _ in findings))
        colour = self._colour_of(mark)
        mark = replace(mark, colour=None if colour is None else own)
        slot.colour = own if colour is None else colour
        notes = mark.notes(message for _, message, _ in findings) + ([donors_note(donors)] if donors else [])
        slot.set_mark(None if mark == Mark() else mark, notes)

    def _colour_of(self, mark: Mark) -> Any:
        return self.slot.palette.flagged if mark.flags else self.slot.palette.generated if mark.digest else None


def shape_of(made: Made) -> str:
    return Drawing(made.contours).digest()


def conflict(char: str, chars_of_glyph: Iterable[str], is_referred_to: bool) -> str:
    """Why changing the glyph of `char` would change some other character, if it would."""
    if is_referred_to:
        return tr("another glyph refers to it")
    # A Kangxi radical or a compatibility ideograph may share the glyph of its unified ideograph.
    if len({unicodedata.normalize("NFKC", other) for other in (char, *chars_of_glyph)}) > 1:
        return tr("it shares its glyph with other characters")
    return ""
