"""Choosing characters: by standard, from text, or by code point."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from hanfill.charsets import charset, is_han
from hanfill.errors import InputError

_PREFIX = r"(?:uni|u\s?\+\s?|\\?u\{?|0x|\\x\{?|&\#x)"
_NUMBER = rf"(?:&\#[0-9]{{1,7}}|{_PREFIX}?[0-9a-f]{{1,8}}\}}?)"
_GAP = r"\s.,;:/|<>()\[\]'\"\ufeff\u200b，、；：。“”（）"
_ITEM = re.compile(
    rf"""(?P<first>{_NUMBER})(?:;?\s*(?:[-–—~～]|\.\.\.?|…)\s*(?P<last>{_NUMBER}))?(?=[{_GAP}\\]|$|u\+)
    | (?P<wildcard>u\+[0-9a-f]{{1,5}}\?{{1,4}})(?=[{_GAP}]|$)
    | (?P<other>[^{_GAP}]+)""",
    re.IGNORECASE | re.VERBOSE,
)
_COMMENT_OR_BULLET = re.compile(r"(?<!&)#.*|^\W*[-*•]\s")
_LIKE_A_CODE_POINT = re.compile(r"\W*(?:u\+|0x|\\u|(?:uni|u)?[0-9])", re.IGNORECASE)
_SELECTOR = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_SEQUENCE = re.compile(f".{_SELECTOR.pattern}")
MAX_LIST_BYTES = 64 * 2**20
_DECIMAL_LIST = 4  # this many five-digit numbers with no letter among them are hardly hexadecimal


def select(
    *,
    charsets: Iterable[str] = (),
    texts: Iterable[str] = (),
    text_files: Iterable[str | Path] = (),
    unicodes: Iterable[str] = (),
    unicodes_files: Iterable[str | Path] = (),
    encoding: str = "utf-8",
) -> str:
    """The Han characters that all the selectors name together, in code point order. Raises InputError.

    Any variation sequences follow them, each a character and its selector.
    """
    chosen = [charset(name) for name in charsets]
    for text in texts:
        if re.search("[\ud800-\udfff]", text):
            raise InputError("--text is not in this terminal's encoding; use --text-file with --encoding")
        chosen.append(text)
    chosen += (read_text(Path(path), encoding) for path in text_files)
    chosen += (parse_code_points(listed, "--unicodes") for listed in unicodes)
    chosen += (parse_code_points(read_text(Path(path), encoding), str(path)) for path in unicodes_files)
    text = "\n".join(chosen)
    return han_of(text) + "".join(sequences_of(text))


def han_of(chars: Iterable[str]) -> str:
    """The Han among `chars`, each once, in code point order. Raises InputError if there are none."""
    han = "".join(sorted(filter(is_han, set("".join(chars)))))
    if not han:
        raise InputError("the selection has no Han characters")
    return han


def sequences_of(text: str) -> list[str]:
    """The variation sequences of Han in `text`, each once, in code point order."""
    return sorted(sequence for sequence in set(_SEQUENCE.findall(text)) if is_han(sequence[0]))


def parse_code_points(text: str, origin: str) -> str:
    """The characters that a list of code points and ranges stands for. `origin` names the list in errors."""
    lines = [_COMMENT_OR_BULLET.sub("", line) for line in text.splitlines()]
    ranges: set[range] = set()
    sequences = []
    for number, line in enumerate(lines, 1):
        if not ranges and len(lines) > 1 and _is_heading(line):
            continue
        try:
            listed = _ranges(line)
        except ValueError as error:
            raise InputError(f"{origin}{f', line {number}' if len(lines) > 1 else ''}: {error}") from None
        ranges.update(listed)
        sequences += sequences_of("".join(chr(codes[0]) if len(codes) == 1 else " " for codes in listed))
    words = [word for line in lines for word in re.findall(r"[\w+#]*[0-9][\w+]*", line)]
    if len(words) >= _DECIMAL_LIST and all(_is_decimal_han(word) for word in words):
        raise InputError(
            f"{origin}: these numbers could be decimal or hexadecimal; write &#{words[0]}; or U+{words[0]} to say which"
        )
    chosen = bytearray(sys.maxunicode + 1)
    for codes in ranges:
        chosen[codes.start : codes.stop] = b"\1" * len(codes)
    chars = "".join(chr(found.start()) for found in re.finditer(b"\1", chosen))
    return _SELECTOR.sub("", chars) + "".join(sequences)


def read_text(path: Path, encoding: str) -> str:
    """Raises InputError."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_LIST_BYTES + 1)
        if len(data) > MAX_LIST_BYTES:
            raise InputError(f"{path} is too large: the limit is {MAX_LIST_BYTES >> 20} MB")
        return data.decode(encoding)  # a byte order mark is passed over like any other character that is not Han
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except LookupError as error:
        raise InputError(f"--encoding {encoding} is not a known text encoding") from error
    except UnicodeError as error:
        raise InputError(
            f"{path} is not {encoding.upper()} text; name its encoding with --encoding, such as gb18030, big5 or utf-16"
        ) from error


def _ranges(line: str) -> list[range]:
    items = list(_ITEM.finditer(line))
    ranges = [_range(item) for item in items if not item["other"]]
    for word in filter(None, (item["other"] for item in items)):
        # Lists often show the character beside its code point.
        if not (len(_SELECTOR.sub("", word)) == 1 and any(ord(word[0]) in codes for codes in ranges)):
            hint = "for characters, use --text or --text-file" if any(map(is_han, word)) else "write it like U+6C38"
            raise ValueError(f"{word[:30]!r} is not a code point; {hint}")
    return ranges


def _range(item: re.Match[str]) -> range:
    if wildcard := item["wildcard"]:
        first, last = (_value(wildcard.replace("?", digit)) for digit in "0f")
    else:
        first, last = _value(item["first"]), _value(item["last"] or item["first"])
    if last < first:
        raise ValueError(f"the range {item[0]} runs backwards")
    if last > sys.maxunicode:
        raise ValueError(f"{item[0]} is beyond Unicode, which ends at U+10FFFF")
    if 0xD800 <= first == last <= 0xDFFF:
        raise ValueError(f"{item[0]} is half of a surrogate pair; write the whole code point, like U+20BB7")
    return range(first, last + 1)


def _value(number: str) -> int:
    digits = re.sub(rf"^{_PREFIX}|\}}$", "", number, flags=re.IGNORECASE)
    return int(digits[2:]) if digits.startswith("&#") else int(digits, 16)


def _is_heading(line: str) -> bool:
    """Whether a line above the first code point is words, and no mistyped entry."""
    if _LIKE_A_CODE_POINT.match(line):
        return False
    numbers = [_value(item["first"]) for item in _ITEM.finditer(line) if item["first"]]
    return not any(code <= sys.maxunicode and is_han(chr(code)) for code in numbers)


def _is_decimal_han(word: str) -> bool:
    return len(word) == 5 and word.isdecimal() and is_han(chr(int(word)))
