"""The designer's rules for donors, which are kept with the font."""

from __future__ import annotations

import json
import re
import unicodedata
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hanfill_plugin.errors import PluginError
from hanfill_plugin.marks import check_version, dump_record
from hanfill_plugin.text import tr

if TYPE_CHECKING:
    from collections.abc import Iterable

    from hanfill_plugin.messages import Origins

    Rules = tuple[tuple[str, str], ...]  # each a component and a drawn character

VERSION = 1


@dataclass(frozen=True)
class Steering:
    pins: Rules = ()
    bans: Rules = ()
    donors_only: bool = False

    def dumps(self) -> str:
        """Empty if there is nothing to keep."""
        return "" if self == Steering() else dump_record(VERSION, vars(self))

    @staticmethod
    def loads(record: str) -> Steering:
        """Raises ValueError for a damaged record, which must not pass for one without bans."""
        if not record:
            return Steering()
        try:
            fields = json.loads(record)
            check_version(fields["version"], VERSION)
            pins, bans = (tuple((str(part), str(donor)) for part, donor in fields[key]) for key in ("pins", "bans"))
            return Steering(pins, bans, bool(fields["donors_only"]))
        except (KeyError, TypeError) as error:
            raise ValueError(record) from error

    def objects_to(self, origins: Origins) -> bool:
        pinned = {component for component, _ in self.pins}
        return any(origin in self.bans or (origin[0] in pinned and origin not in self.pins) for origin in origins)


def parse_rules(text: str) -> Rules:
    """From `氵=江 木=林`, also in the full-width punctuation that a Chinese keyboard gives."""
    text = "".join(unicodedata.normalize("NFKC", char) if char in "＝，；" else char for char in text)
    rules = []
    for word in filter(None, re.split(r"[\s,;、]+", re.sub(r"\s*=\s*", "=", text))):
        component, _, donor = word.partition("=")
        if not component or len(donor) != 1:
            raise PluginError(tr("Write a component, =, and one drawn character, as in 氵=江, not {word}", word=word))
        rules.append((component, donor))
    return tuple(dict.fromkeys(rules))


def format_rules(rules: Iterable[tuple[str, str]]) -> str:
    return " ".join(map("=".join, rules))
