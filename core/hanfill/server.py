"""The engine process behind the editor menus. `hanfill_plugin.messages` defines what it reads and writes."""

from __future__ import annotations

import os
import sys
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Thread
from typing import IO, TYPE_CHECKING, Any

from fontTools.pens.pointPen import PointToSegmentPen

from hanfill import server_models
from hanfill.charsets import CHARSETS, charset, is_han
from hanfill.errors import InputError
from hanfill.options import REGIONS, Options
from hanfill.outline import Outline, OutlinePen
from hanfill.results import Finding, Skipped
from hanfill.tracing import tracer_advice, tracer_name
from hanfill_plugin import messages
from hanfill_plugin.messages import CUBIC, ON_CURVE, QUADRATIC, Message

if TYPE_CHECKING:
    from hanfill.checker import Checker
    from hanfill.filler import Filler
    from hanfill_plugin.messages import Contours, Findings

_SEGMENT_AFTER = {ON_CURVE: "line", QUADRATIC: "qcurve", CUBIC: "curve"}
_OPTION_TYPES = {"region": str, "source": str, "model": str, "draft_only": bool, "jobs": int}


class Server:
    """Holds the drawn glyphs, and keeps what it has learnt from them until they change."""

    def __init__(self) -> None:
        self._drawn: dict[str, Outline] = {}
        self._setup = messages.Configure(0, {})
        self._filler: Filler | None = None
        self._checker: Checker | None = None

    def answer(self, request: Message) -> Iterator[Message]:
        """The replies to a request that needs an answer, without the closing one. Raises InputError."""
        match request:
            case messages.Pick(text, name):
                chars = "".join(filter(is_han, dict.fromkeys(text))) + (charset(name) if name else "")
                yield messages.Picked("".join(dict.fromkeys(chars)))
            case messages.Prepare():
                yield messages.Prepared(self._fitted_filler().licence_notice)
            case messages.Fill(chars, variant):
                for glyph in self._fitted_filler().fill(chars, variant):
                    if isinstance(glyph, Skipped):
                        yield messages.Skipped(glyph.char, glyph.reason)
                    elif not glyph.outline:
                        yield messages.Skipped(glyph.char, "it came out without ink")
                    else:
                        origins = [(origin.component, origin.donor) for origin in glyph.origins]
                        contours, donors = contours_of(glyph.outline), "".join(sorted(glyph.donors))
                        yield messages.Made(glyph.char, contours, origins, _plain(glyph.findings), donors)
            case messages.Check(glyphs):
                outlines = ((char, self._outline(char, contours)) for char, contours in glyphs)
                for verdict in self._fitted_checker().check(outlines):
                    if verdict.status == "skip":
                        yield messages.Skipped(verdict.char, verdict.reason)
                    else:
                        yield messages.Checked(verdict.char, _plain(verdict.findings))
            case messages.Plan(wanted, count):
                from hanfill.planning import plan

                made = plan(self._drawn, wanted, count, _options(self._setup.options).region)
                before, after = made.coverage[0], made.coverage[count]
                yield messages.Planned(made.chars, before.share(before.by_name), after.share(after.by_name))
            case messages.TryModel(path):
                yield messages.Located(str(server_models.sound_folder(path)))
            case messages.Survey():
                yield server_models.survey(len(self._drawn), _options(self._setup.options))
            case messages.Export(path):
                server_models.write_snapshot(self._drawn, self._setup.units_per_em, Path(path))
                yield messages.Located(path)
            case _:
                raise InputError(f"{type(request).__name__} is not a request")

    def update(self, change: messages.Configure | messages.Drawn) -> None:
        if isinstance(change, messages.Configure):
            if change == self._setup:
                return
            self._setup = change
        elif outline := outline_of(change.contours):
            self._drawn[change.char] = outline
        else:
            self._drawn.pop(change.char, None)
        self._filler = self._checker = None

    def _outline(self, char: str, contours: Contours | None) -> Outline:
        return self._drawn.get(char) or outline_of(contours or ())

    def _fitted_filler(self) -> Filler:
        from hanfill.filler import Filler  # here, so that the editor's first dialog need not wait for it

        self._filler = self._filler or Filler(*self._font())
        return self._filler

    def _fitted_checker(self) -> Checker:
        from hanfill.checker import Checker

        self._checker = self._checker or Checker(*self._font())
        return self._checker

    def _font(self) -> tuple[dict[str, Outline], int, Options]:
        setup = self._setup
        pins, bans = (tuple((component, donor) for component, donor in rules) for rules in (setup.pins, setup.bans))
        options = replace(_options(setup.options), pins=pins, bans=bans, donors_only=setup.donors_only)
        # Sorted, so that a result does not depend on the order in which the glyphs were edited.
        return dict(sorted(self._drawn.items())), setup.units_per_em, options


def outline_of(contours: Contours) -> Outline:
    pen = OutlinePen()
    point_pen = PointToSegmentPen(pen)
    for contour in contours:
        if len(contour) > 2:
            point_pen.beginPath()
            before = contour[-1][2]
            for x, y, kind in contour:
                point_pen.addPoint((x, y), _SEGMENT_AFTER[before] if kind == ON_CURVE else None)
                before = kind
            point_pen.endPath()
    return pen.outline()


def contours_of(outline: Outline) -> Contours:
    return [
        [(x, y, ON_CURVE if on else CUBIC) for (x, y), on in zip(points.round(2).tolist(), on_curve.tolist())]
        for points, on_curve in outline.contours()
    ]


def _plain(findings: Iterable[Finding]) -> Findings:
    return [(finding.code, finding.message, float(finding.severity)) for finding in findings]


def _options(given: dict[str, Any]) -> Options:
    chosen = {name: value for name, value in given.items() if value is not None}
    for name, value in chosen.items():
        if name not in _OPTION_TYPES:
            raise InputError(f"settings.json: unknown option {name!r}; choose from {', '.join(_OPTION_TYPES)}")
        if not isinstance(value, _OPTION_TYPES[name]) or (name == "jobs" and chosen[name] < 1):
            raise InputError(f"settings.json: {value!r} is no value for the option {name!r}")
    if "region" in chosen and chosen["region"] not in REGIONS:
        raise InputError(f"settings.json: unknown region {chosen['region']!r}; choose from {', '.join(REGIONS)}")
    for name in chosen.keys() & {"source", "model"}:
        chosen[name] = Path(chosen[name]).expanduser()
    if "source" in chosen:
        chosen["sources"] = (chosen.pop("source"),)
    return Options(**chosen)


def _listen(pipe: IO[bytes], requests: SimpleQueue[Message], stop: Event) -> None:
    """Reads ahead, so that a Stop arrives during the work, and the process ends with the editor however busy it is."""
    try:
        for line in pipe:
            request = messages.decode(line)
            if isinstance(request, messages.Stop):
                stop.set()
            else:
                stop.clear()  # a Stop that came too late was meant for the last request
                requests.put(request)
    except Exception:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def main() -> None:
    # Whatever a library prints goes to the log, not among the messages.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def send(reply: Message) -> None:
        replies.write(reply.encode())
        replies.flush()

    send(messages.Ready(CHARSETS, tracer_name(), tracer_advice()))
    requests: SimpleQueue[Message] = SimpleQueue()
    server, stop = Server(), Event()
    # Not sys.stdin, whose lock would abort the interpreter's shutdown after a crash.
    Thread(target=_listen, args=[os.fdopen(os.dup(sys.stdin.fileno()), "rb"), requests, stop], daemon=True).start()
    while True:
        request = requests.get()
        if isinstance(request, messages.Configure | messages.Drawn):
            server.update(request)
            continue
        try:
            for reply in server.answer(request):
                send(reply)
                if stop.is_set():
                    break
            send(messages.Done())
        except InputError as error:
            send(messages.Failed(str(error)))


if __name__ == "__main__":
    main()
