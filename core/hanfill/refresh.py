"""Which unreviewed glyphs are out of date."""

from collections.abc import Collection

from hanfill.fonts.base import Font
from hanfill.fonts.record import Record
from hanfill.options import Options


def stale(font: Font, options: Options, redrawn: Collection[str] = ()) -> list[str]:
    """Those that took ink from a glyph that is redrawn or gone, or a part that goes against a pin or a ban.

    The editor's marks cannot tell that a donor has changed; `redrawn` says so.
    """
    pinned = {component for component, _ in options.pins}

    def has_changed(donor: str, record: Record) -> bool:
        if donor in redrawn or donor not in font.drawn:
            return True
        return donor in record.donors and record.donors[donor] != font.digest(donor)

    def is_unwanted(origin: tuple[str, str | None]) -> bool:
        return origin in options.bans or (origin[0] in pinned and origin not in options.pins)

    return [
        char
        for char, record in font.unreviewed.items()
        if any(has_changed(donor, record) for donor in record.used()) or any(map(is_unwanted, record.mark.origins))
    ]
