"""The real server around a Filler and a Checker that answer at once, and misbehave on request.

A new glyph names every drawn glyph as a donor, so that a test can see which ones the engine was given.
"""

import json
import os
import signal
import sys
import time
from pathlib import Path
from types import SimpleNamespace

from fontTools.svgLib.path import parse_path

import stub_characters as stub
from hanfill import server, server_models
from hanfill.errors import InputError
from hanfill.outline import EMPTY, OutlinePen
from hanfill.results import Finding, NewGlyph, Origin, Skipped, Verdict


def ring(variant):
    pen = OutlinePen()
    top = 700.4 + 10 * variant
    parse_path(
        f"M100 0 L700 0 C880 200 870 500 700 {top} L100 {top} Z M300 200 L300 500 C500 560 600 400 500 200 Z", pen
    )
    return pen.outline()


class Filler:
    licence_notice = stub.LICENCE

    def __init__(self, drawn, units_per_em, options):
        if len(drawn) < 2:
            raise InputError("too few drawn glyphs")
        print(f"fitted {options.region}", flush=True)  # must reach the log, not the editor
        for component, donor in options.pins + options.bans:
            if donor not in drawn:
                raise InputError(f"{donor} is not drawn, so it cannot be pinned or banned for {component}")
        self.drawn, self.options = drawn, options

    def fill(self, chars, variant=0):
        donors = frozenset(donor for donor in self.drawn if ("口", donor) not in self.options.bans)
        origins = (*(Origin("口", donor) for donor in sorted(donors - {stub.STROKE_DONOR})), Origin("𠂇", None))
        for char in chars:
            if char == stub.RAISES:
                raise RuntimeError("out of ink")
            if char == stub.KILLED:
                os.kill(os.getpid(), signal.SIGKILL)
            time.sleep(600 if char == stub.HANGS else 0.05 if char in stub.SLOW else 0)
            if char == stub.SKIPPED:
                yield Skipped(char, "it has no skeleton")
            elif char == stub.OPTIONS:
                yield Skipped(char, json.dumps(vars(self.options), default=str))
            elif char == stub.INKLESS:
                yield NewGlyph(char, EMPTY, origins)
            elif char == stub.ECHO:
                yield NewGlyph(char, self.drawn[stub.ECHOED].merged(), origins, (), donors)
            else:
                flagged = char == stub.FLAGGED or (char == stub.FLAGGED_LATER and (variant or self.options.bans))
                findings = (Finding("wrong-component", stub.FLAG_REASON),) if flagged else ()
                yield NewGlyph(char, ring(0 if char == stub.UNVARIED else variant), origins, findings, donors)


class Checker:
    def __init__(self, drawn, units_per_em, options):
        pass

    def check(self, glyphs):
        """A faulty glyph counts as mended once it starts at x = 0."""
        for char, outline in glyphs:
            if char == stub.UNCHECKABLE:
                yield Verdict(char, "skip", reason="it has no decomposition")
            elif char in stub.FAULTY and outline.box[0] > 0:
                yield Verdict(char, "flag", (Finding("lost-stroke", "a stroke is lost", stub.FAULTY.index(char)),))
            else:
                yield Verdict(char, "pass")


sys.modules["hanfill.filler"] = SimpleNamespace(Filler=Filler)
sys.modules["hanfill.checker"] = SimpleNamespace(Checker=Checker)
folder = Path(sys.argv[1])
server_models.LEAST_TO_TRAIN = 3
server_models._can_train, server_models._has_gpu = (folder / "has-torch").exists, (folder / "has-gpu").exists
server.main()
