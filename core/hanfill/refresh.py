"""Which unreviewed glyphs are out of date."""

from collections.abc import Collection

from hanfill.fonts.base import Font
from hanfill.fonts.record import Record
from hanfill.options import Options
from hanfill_plugin.steering import Steering


def stale(font: Font, options: Options, redrawn: Collection[str] = ()) -> list[str]:
    """Those that took ink from a glyph that is redrawn or gone, or a part that goes against a pin or a ban.

    The donors in `redrawn` count as changed, whatever their digests say.
    """
    steering = Steering(options.pins, options.bans)

    def has_changed(donor: str, record: Record) -> bool:
        if donor in redrawn or donor not in font.drawn:
            return True
        return donor in record.donors and record.donors[donor] != font.digest(donor)

    return [
        char
        for char, record in font.unreviewed.items()
        if any(has_changed(donor, record) for donor in record.used()) or steering.objects_to(record.mark.origins)
    ]
