"""What the checker is asked about a character: which components it holds, and where."""

from functools import cache

from hanfill.skeleton.decomposition import ABOVE, BESIDE, OVERLAID, split

Label = tuple[str, str]  # a component and its position
ANYWHERE = "anywhere"
_POSITIONS = {BESIDE: ("left", "right"), ABOVE: ("top", "bottom")}
_WHOLE = frozenset("疒")  # not read as 冫 and 广, though it can be described so


@cache
def components(name: str, region: str) -> frozenset[str]:
    """`name` and all that it holds. Strokes that cross are not taken apart: there is no 冂 in 巾."""
    halves = split(name, region)
    own = frozenset([name] if len(name) == 1 else [])
    if not halves or halves.operator == OVERLAID or name in _WHOLE:
        return own
    return own | components(halves.first, region) | components(halves.second, region)


def halves(char: str, region: str) -> list[Label]:
    """The character's two halves with their positions; none if it is indivisible."""
    found = split(char, region)
    if not found or found.operator == OVERLAID:
        return []
    return list(zip((found.first, found.second), _POSITIONS.get(found.operator, ("outside", "inside"))))


def labels(char: str, region: str) -> set[Label]:
    """Every component, and each one again with the half in which it lies."""
    placed = {(name, position) for half, position in halves(char, region) for name in components(half, region)}
    return placed | {(name, ANYWHERE) for name in components(char, region)}
