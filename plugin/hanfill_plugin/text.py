"""The interface's language. Texts are written in English, and looked up in `chinese.py`."""

from __future__ import annotations

import ctypes
import os
import sys

from hanfill_plugin.chinese import CHINESE

TITLE = "hanfill"
_CHARSET_LABELS = {
    "gb2312": "GB 2312",
    "gbk": "GBK",
    "big5": "Big5",
    "jisx0208": "JIS X 0208",
    "ksx1001": "KS X 1001",
    "tgh": "通用规范汉字表",
    "joyo": "常用漢字表 (Jōyō)",
    "iicore": "IICore",
}
_WINDOWS_CHINESE = 4


def _system_language() -> str:
    """In gettext's order, as FontForge chooses its own."""
    for variable in "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG":
        if language := os.environ.get(variable):
            return language
    if sys.platform == "win32" and ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0x3FF == _WINDOWS_CHINESE:
        return "zh"
    return "en"


_language = _system_language()


def use_language(language: str) -> None:
    global _language
    _language = language


def tr(text: str, **values: object) -> str:
    template = CHINESE.get(text, text) if _language.startswith("zh") else text
    return template.format(**values) if values else template


def charset_label(name: str) -> str:
    return _CHARSET_LABELS.get(name, name)
