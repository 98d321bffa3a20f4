"""What a font may ask of hanfill, and how damage is reported."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from hanfill.errors import InputError
from hanfill_plugin.editor import MOST_GLYPHS
from hanfill_plugin.errors import PluginError

MAX_BYTES = 256 * 2**20  # of a font, unpacked
MAX_POINTS = 20_000  # of a glyph, with all that it refers to
MAX_NESTING = 16  # of components or subroutines
MAX_COORDINATE = 32_767
_UNITS_PER_EM = range(16, 16385)  # what OpenType allows


def check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{path} is too large: the limit is {MAX_BYTES >> 20} MB, unpacked")


def check_em(path: Path, units_per_em: float) -> int:
    if units_per_em not in _UNITS_PER_EM:
        raise InputError(f"{path} is damaged: it claims {units_per_em} units per em")
    return int(units_per_em)


def check_room(path: Path, glyphs: int, most: int = MOST_GLYPHS) -> None:
    if glyphs > most:
        raise InputError(
            f"{path} would have {glyphs:,} glyphs, and it can hold at most {most:,}; select {glyphs - most:,} fewer "
            "characters, or write only the new glyphs as a separate font with --supplement"
        )


def check_glyph(path: Path, char: str, points: int, nesting: int = 0) -> None:
    if points > MAX_POINTS:
        raise InputError(f"{path}: {glyph_of(char)} has too many points; the limit is {MAX_POINTS:,}")
    if nesting > MAX_NESTING:
        raise InputError(f"{path}: {glyph_of(char)} is nested too deeply; the limit is {MAX_NESTING} levels")


def check_references(
    path: Path, glyphs: Iterable[tuple[str, str]], content: Callable[[str], tuple[int, Sequence[str]]]
) -> None:
    """Refuse loops, deep nesting and too many points, without unfolding anything.

    `glyphs` are pairs of character and name; `content` gives a named glyph's own points and the names it refers to.
    """
    known: dict[str, tuple[int, int]] = {}

    def measure(char: str, name: str, above: tuple[str, ...]) -> tuple[int, int]:
        if name in above:
            raise InputError(f"{path} is damaged: cannot read {glyph_of(char)} (it refers to itself)")
        if name not in known:
            check_glyph(path, char, 0, len(above))
            points, names = content(name)
            parts = [measure(char, part, (*above, name)) for part in names]
            known[name] = (
                points + sum(max(count, 1) for count, _ in parts),
                max((depth + 1 for _, depth in parts), default=0),
            )
        return known[name]

    for char, name in glyphs:
        check_glyph(path, char, *measure(char, name, ()))


def glyph_of(char: str) -> str:
    return f"the glyph of {char} U+{ord(char):04X}"


def read_bytes(path: Path) -> bytes:
    try:
        check_size(path, path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    check_size(path, len(data))
    return data


@contextmanager
def parsing(path: Path, part: str) -> Iterator[None]:
    """Report a failure as damage to `part`: the libraries raise errors of every kind on bad data."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except PluginError as error:
        raise InputError(f"{path}: {error}") from error
    except Exception as error:
        cause = "it refers to itself" if isinstance(error, RecursionError) else " ".join(str(error).split())
        cause = cause[:200] or type(error).__name__
        raise InputError(f"{path} is damaged: cannot read {part} ({cause})") from error
