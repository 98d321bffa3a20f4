"""Undoes the tiny loops and spikes that converting and rounding leave, which `validate` calls crossings."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import fontforge

if TYPE_CHECKING:
    from collections.abc import Iterator

    Segment = list[complex]  # its first point, and its handles

_SPAN = 3  # segments; a crossing that spans more is no accident of rounding
_MOST_MENDS = 12


def mended(contour: Any, reach: float) -> Any:
    """`contour` without such crossings, as far as moving points by `reach` can do that."""
    segments = _without_whiskers(_segments(contour), reach / 4)
    is_quadratic = contour.is_quadratic

    def crosses(segments: list[Segment], first: int, count: int) -> bool:
        run = [segments[(first + step) % len(segments)] for step in range(min(count, len(segments) - 1) + 1)]
        return _contour([*run[:-1], run[-1][:1]], is_quadratic, closed=False).selfIntersects()

    for _ in range(_MOST_MENDS):
        at = next((index for index in range(len(segments)) if crosses(segments, index, _SPAN)), None)
        if at is None or len(segments) <= _SPAN:
            break
        segments = segments[at - 1 :] + segments[: at - 1]  # the crossing now lies in segments 1 to _SPAN
        changes = [change for cost, change in sorted(_changes(segments), key=lambda pair: pair[0]) if cost <= reach]
        if not changes:
            break
        # If no change is enough by itself, the smallest is a step on the way.
        segments = next((change for change in changes if not crosses(change, 0, _SPAN + 1)), changes[0])
    return _contour(segments, is_quadratic, closed=True)


def pull_in_handles(contour: Any, reach: float) -> None:
    """A handle just past its segment's ends makes an extreme too close to them for FontForge to add a point at, and
    on a straight segment it makes the conversion to quadratic curves give hundreds of points."""
    points = list(contour)
    knots = [index for index, point in enumerate(points) if point.on_curve]
    if not knots or not contour.closed:
        return
    for first, last in zip([knots[-1] - len(points), *knots], knots):
        start, end = points[first], points[last]
        for index in range(first + 1, last):
            handle = points[index]
            x, y = sorted((start.x, handle.x, end.x))[1], sorted((start.y, handle.y, end.y))[1]
            if 0 < abs(x - handle.x) + abs(y - handle.y) <= reach:
                handle.x, handle.y = x, y


def _without_whiskers(segments: list[Segment], thickness: float) -> list[Segment]:
    """A whisker leaves a point and comes back to it with next to no ink in between."""
    seen: dict[complex, int] = {}
    for end, segment in enumerate(segments):
        start = seen.setdefault(segment[0], end)
        if start < end:
            inner, outer = segments[start:end], segments[end:] + segments[:start]
            for loop, rest in (inner, outer), (outer, inner):
                if len(rest) > 2 and _thickness(loop) < thickness:
                    return _without_whiskers(rest, thickness)
    return segments


def _thickness(loop: list[Segment]) -> float:
    points = [point for segment in loop for point in segment]
    edges = list(zip(points, points[1:] + points[:1]))
    return abs(sum((a.conjugate() * b).imag for a, b in edges)) / (sum(abs(b - a) for a, b in edges) or 1)


def _changes(segments: list[Segment]) -> Iterator[tuple[float, list[Segment]]]:
    """Each way to simplify one segment at the crossing, with about how far that moves the outline."""
    for index in range(1, _SPAN + 1):
        before, (start, *handles), after = segments[:index], segments[index], segments[index + 1 :]
        end = segments[(index + 1) % len(segments)][0]
        yield max(abs(point - start) for point in (*handles, end)), before + after
        if handles:
            bulge = max(abs(((handle - start) / (end - start or 1)).imag) * abs(end - start) for handle in handles)
            yield bulge * 0.75, [*before, [start], *after]
        if len(handles) == 2:
            for pulled_in, moved in ([start, handles[1]], handles[0] - start), ([handles[0], end], handles[1] - end):
                if moved:
                    yield abs(moved) * 0.45, [*before, [start, *pulled_in], *after]


def _segments(contour: Any) -> list[Segment]:
    points = list(contour)
    first = next(index for index, point in enumerate(points) if point.on_curve)
    segments: list[Segment] = []
    for point in points[first:] + points[:first]:
        if point.on_curve:
            segments.append([])
        segments[-1].append(complex(point.x, point.y))
    return segments


def _contour(segments: list[Segment], is_quadratic: bool, closed: bool) -> Any:
    contour = fontforge.contour(is_quadratic)
    for segment in segments:
        for index, point in enumerate(segment):
            contour += fontforge.point(point.real, point.imag, index == 0)
    contour.closed = closed
    return contour
