"""A layer's ink, and the seal by which untouched generated ink is known."""

from __future__ import annotations

from array import array
from dataclasses import dataclass
from hashlib import blake2b
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable

    from hanfill_plugin.messages import Contours

# Generated contours are named, and one name is a seal that holds the ink's digest. Undo brings back an outline but not
# its comment, so without the seal an undone "Remove" or "Try Another Version" would pass for the designer's work.
NAME = "hanfill"
_SEAL = NAME + "1:"  # the number is the version of the digest


@dataclass
class Drawing:
    contours: Contours  # the closed ones, with references resolved
    details: str = ""  # whatever else the designer may have changed: advance, anchors, references, open contours
    names: Iterable[str | None] = ()  # of the contours
    uses: Iterable[str] = ()  # the characters whose glyphs it refers to

    def digest(self) -> str:
        """Changes with any point. Direction, start points and contour order, which editors rearrange, do not count."""
        places = sorted({x * 65536.0 + y + 0.0 for contour in self.contours for x, y, _ in contour})
        return blake2b(array("d", places).tobytes() + self.details.encode(), digest_size=5).hexdigest()

    def is_untouched(self, recorded_digest: str) -> bool:
        """Whether this is generated ink as it was inserted. The mark's digest serves formats that drop names."""
        digests = {name[len(_SEAL) :] for name in self.names if name and name.startswith(_SEAL)}
        return bool(digests or recorded_digest) and self.digest() in {*digests, recorded_digest}


def seal(digest: str) -> str:
    return _SEAL + digest


def is_ours(name: str | None) -> bool:
    return name is not None and (name == NAME or name.startswith(_SEAL))
