"""Finished fonts to measure on, and half-drawn copies of them. Downloading needs `apt-get` and `npm`."""

import logging
import random
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

from hanfill.charsets import charset
from hanfill.face import Face
from hanfill.style import REGION_CHARSETS
from hanfill_training import corpus

DOWNLOADS = Path("runs/corpus/downloads").absolute()
_DEBIAN, _SUBSET = "usr/share/fonts/truetype/", "-chinese-simplified-400-normal.woff"
# No network is trained on these six. The first four are printed faces; then come a brush and a pen.
TEST_FONTS = {
    name: corpus.Entry(name, "test", name, "", region, "", package, file, "0")
    for name, region, package, file in (
        ("AR PL SungtiL GB", "SC", "deb:fonts-arphic-gbsn00lp", _DEBIAN + "arphic-gbsn00lp/gbsn00lp.ttf"),
        ("AR PL KaitiM GB", "SC", "deb:fonts-arphic-gkai00mp", _DEBIAN + "arphic-gkai00mp/gkai00mp.ttf"),
        ("Smiley Sans", "SC", "deb:fonts-smiley-sans", _DEBIAN + "smiley-sans/SmileySans-Oblique.ttf"),
        ("MotoyaLMaru", "JP", "deb:fonts-motoya-l-maruberi", _DEBIAN + "motoya-l-maruberi/MTLmr3m.ttf"),
        ("Ma Shan Zheng", "SC", "npm:@fontsource/ma-shan-zheng@5.3.1", "files/ma-shan-zheng" + _SUBSET),
        ("Long Cang", "SC", "npm:@fontsource/long-cang@5.3.0", "files/long-cang" + _SUBSET),
    )
}
PRINTED = list(TEST_FONTS)[:4]


def entry(name: str) -> corpus.Entry:
    """One of the test fonts, or of the corpus."""
    return (TEST_FONTS | {entry.name: entry for entry in corpus.entries()})[name]


def finished(name: str) -> Path:
    return corpus.download(entry(name), DOWNLOADS)


def characters(name: str, seed: int, charset_name: str | None = None) -> list[str]:
    """Those of the font's national set that have ink, shuffled."""
    face = Face(finished(name), int(entry(name).face))
    chars = [char for char in charset(charset_name or REGION_CHARSETS[entry(name).region]) if face.contours(char)]
    return random.Random(seed).sample(chars, len(chars))


def half_drawn(name: str, chars: list[str], path: Path) -> Path:
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    font = TTFont(finished(name), fontNumber=int(entry(name).face))
    subsetter = subset.Subsetter(subset.Options(layout_features=[]))
    subsetter.populate(text="".join(chars))
    subsetter.subset(font)
    font.flavor = None
    font.save(path)
    return path
