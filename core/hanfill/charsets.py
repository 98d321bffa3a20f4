"""Which characters are Han, and the Han of the national standards."""

from collections import Counter
from functools import cache
from pathlib import Path

from hanfill.errors import InputError

_HAN_RANGES = (
    (0x4E00, 0x9FFF),  # unified ideographs
    (0x3400, 0x4DBF),  # extension A
    (0xF900, 0xFA6D),  # compatibility ideographs: characters of their own, so Han text is never normalised
    (0xFA70, 0xFAD9),
    (0x20000, 0x2A6DF),  # extension B
    (0x2A700, 0x2EE5F),  # extensions C to F, and I
    (0x2F800, 0x2FA1D),  # compatibility supplement
    (0x30000, 0x3347F),  # extensions G, H and J
)
_CODECS = {"gb2312": "gb2312", "gbk": "gbk", "big5": "big5", "jisx0208": "euc_jp", "ksx1001": "euc_kr"}
_LISTED = ("tgh", "joyo", "iicore")  # 通用规范汉字表, 常用漢字表 and the International Ideographs Core
CHARSETS = (*_CODECS, *_LISTED)
TABLE = Path(__file__).with_name("charsets.txt")  # the credit, then a line for each listed set: name and characters
# The first and last character of the level that each standard keeps for everyday use.
_EVERYDAY = {"gb2312": "啊座", "big5": "一籲", "jisx0208": "亜腕", "tgh": "一矗"}


def is_han(char: str) -> bool:
    """Whether `char` is one Han ideograph. Radicals, strokes and marks such as 々 are not."""
    if len(char) == 1:
        code = ord(char)
        for first, last in _HAN_RANGES:
            if first <= code <= last:
                return True
    return False


@cache
def charset(name: str) -> str:
    """The Han characters of one of `CHARSETS`, in the standard's own order; Jōyō and IICore by code point."""
    if name in _LISTED:
        return dict(line.split() for line in TABLE.read_text("utf-8").splitlines()[1:])[name]
    if name not in _CODECS:
        raise InputError(f"unknown character set {name!r}; choose from {', '.join(CHARSETS)}")
    pairs = (bytes((lead, trail)) for lead in range(0x81, 0xFF) for trail in range(0x40, 0xFF))
    return "".join(dict.fromkeys(filter(is_han, (pair.decode(_CODECS[name], "ignore") for pair in pairs))))


def commonness(char: str) -> int:
    """How many of six lists of everyday characters hold `char`."""
    return _everyday_counts()[char]


@cache
def _everyday_counts() -> Counter[str]:
    counts = Counter(charset("joyo") + charset("iicore"))
    for name, ends in _EVERYDAY.items():
        first, last = map(charset(name).index, ends)
        counts.update(charset(name)[first : last + 1])
    return counts
