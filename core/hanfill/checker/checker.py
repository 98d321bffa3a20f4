"""The checker's front: outlines in, verdicts out."""

from collections.abc import Iterable, Iterator, Mapping

from hanfill.checker.inspector import Inspector
from hanfill.errors import InputError
from hanfill.options import Options
from hanfill.outline import Outline
from hanfill.parallel import ordered_map
from hanfill.results import Verdict
from hanfill.style import fit_style

_SAMPLE = 1200  # with a quarter of this, chance could add half to the share of a font that is flagged


class Checker:
    """Checks glyphs by the standard of `drawn`, which sets the region, the frame and the threshold."""

    def __init__(self, drawn: Mapping[str, Outline], units_per_em: int, options: Options = Options()) -> None:
        if not drawn:
            raise InputError("the font has no drawn Han glyphs")
        style = fit_style(drawn, options)
        self._inspector, self._jobs = Inspector(drawn, style, options.model, _SAMPLE), options.jobs
        self.region = style.skeleton.region

    def check(self, glyphs: Iterable[tuple[str, Outline]]) -> Iterator[Verdict]:
        """One verdict for each glyph, in order."""
        return ordered_map(lambda glyph: self._verdict(*glyph), glyphs, self._jobs)

    def _verdict(self, char: str, outline: Outline) -> Verdict:
        if not (reading := self._inspector.read(char, outline)):
            return Verdict(char, "skip", reason="the skeleton font lacks it")
        findings = self._inspector.findings(reading)
        return Verdict(char, "flag" if findings else "pass", findings)
