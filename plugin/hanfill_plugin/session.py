"""One run of a command: the font, the interface and the engine, and the steps that commands share."""

from __future__ import annotations

import time
from contextlib import contextmanager
from statistics import median_low
from typing import TYPE_CHECKING

from hanfill_plugin import messages
from hanfill_plugin.editor import Field, Metrics
from hanfill_plugin.errors import PluginError, Stopped
from hanfill_plugin.report import Report
from hanfill_plugin.review import Review
from hanfill_plugin.steering import Steering
from hanfill_plugin.text import charset_label, tr

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from hanfill_plugin.editor import Font, Interface, Progress
    from hanfill_plugin.engine import Engine
    from hanfill_plugin.home import Home
    from hanfill_plugin.messages import Contours

_QUIET_SECONDS = 0.7  # quicker work shows no progress
_UPDATE_SECONDS = 0.1


class Session:
    def __init__(self, font: Font, interface: Interface, engine: Engine, home: Home) -> None:
        self.font = font
        self.interface = interface
        self.engine = engine
        self.home = home
        self.report = Report()
        self.donors: dict[str, Metrics] = {}  # as last shared with the engine
        self._digests: dict[str, str] = {}

    @contextmanager
    def task(self, label: str, total: int = 0) -> Iterator[Task]:
        task = Task(self, label, total)
        try:
            yield task
        finally:
            task.close()

    def start_engine(self) -> messages.Ready:
        with self.task(tr("Starting the engine")) as task:
            return self.engine.start(task.tick)

    def han(self, chars: Iterable[str], charset: str | None = None) -> str:
        """The Han among `chars` and in `charset`, each once."""
        self.start_engine()
        with self.task(tr("Reading the font")) as task:
            return self.engine.ask(messages.Pick("".join(chars), charset), task.tick).chars

    def selected_han(self) -> str:
        if chars := self.han(self.font.selection()):
            return chars
        raise PluginError(tr("Select some Han characters first."))

    def character_fields(self) -> list[Field]:
        charsets = {"": tr("None"), **{name: charset_label(name) for name in self.start_engine().charsets}}
        return [Field("text", tr("Text:")), Field("charset", tr("Character set:"), "", charsets)]

    def wanted_han(self, text: str, charset: str | None) -> str:
        if chars := self.han(text, charset or None):
            return chars
        raise PluginError(tr("Choose a character set, or give a text with Han characters in it."))

    def steering(self) -> Steering:
        try:
            return Steering.loads(self.font.steering)
        except ValueError as error:
            raise PluginError(tr("The font's pins and bans are damaged. Set them again with Choose Donors.")) from error

    def share_donors(self, steering: Steering) -> None:
        """Bring the engine, and `donors`, up to date with the drawn glyphs."""
        chars, settings = self.han(self.font.chars()), self.home.settings()
        model = settings.models.get(self.font.name) or settings.options.get("model")
        setup = messages.Configure(self.font.units_per_em, {**settings.options, "model": model}, **vars(steering))

        def donors(task: Task) -> Iterator[tuple[str, Contours]]:
            for char in task.over(chars):
                review = Review(self.font, char)
                if review.ink and review.is_donor():
                    self.donors[char] = review.slot.metrics()
                    yield char, review.ink.contours

        self.donors = {}
        with self.task(tr("Reading the font"), len(chars)) as task:
            self.engine.share(setup, donors(task))

    def digest(self, donor: str) -> str:
        """Empty if it is not a donor. Worked out on demand, since one glyph uses few of them."""
        if donor not in self._digests:
            ink = self.font.slot(donor).ink() if donor in self.donors else None
            self._digests[donor] = ink.digest() if ink else ""
        return self._digests[donor]

    def fit(self) -> str:
        """Fit the engine to the shared donors. Returns its licence notice."""
        with self.task(tr("Studying the drawn glyphs")) as task:
            return self.engine.ask(messages.Prepare(), task.tick).licence_notice

    def prepare_to_fill(self) -> Metrics:
        """Fit the engine to the shared donors and get the designer's consent. Returns the metrics for new glyphs."""
        notice, drawn = self.fit(), self.donors.values()
        settings = self.home.settings()
        if not self.interface.has_user:
            self.interface.notify(tr(notice))
        elif notice not in settings.agreed:
            self.confirm(tr(notice) + "\n" + tr("You will not be asked again."), tr("Agree and Fill"))
            settings.agreed.append(notice)
            self.home.save(settings)
        if self.font.caution:
            self.confirm(self.font.caution, tr("Fill"))
        heights = [height for _, height in drawn if height is not None]
        return Metrics(
            median_low(width for width, _ in drawn), median_low(heights) if 2 * len(heights) > len(drawn) else None
        )

    def ask(self, label: str, fields: Sequence[Field], action: str, hint: str = "") -> dict[str, str]:
        """`label` is that of the command."""
        answers = self.interface.ask(label.rstrip("."), fields, action, hint)
        if answers is None or not self.font.is_open():
            raise Stopped
        return answers

    def confirm(self, question: str, action: str, is_default: bool = True) -> None:
        if not self.interface.confirm(question, action, is_default):
            raise Stopped


class Task:
    """Work that shows its progress once it has lasted a while. `tick` raises Stopped when the designer stops it."""

    def __init__(self, session: Session, label: str, total: int) -> None:
        self._session, self._label, self._total = session, label, total
        self._progress: Progress | None = None
        self._due = time.monotonic() + _QUIET_SECONDS
        self.done = 0

    def tick(self) -> None:
        if time.monotonic() < self._due:
            return
        if self._progress is None:
            self._progress = self._session.interface.progress(self._label, self._total)
        if not self._progress.update(self.done) or not self._session.font.is_open():
            raise Stopped
        self._due = time.monotonic() + _UPDATE_SECONDS

    def over(self, chars: Sequence[str]) -> Iterator[str]:
        for char in chars:
            self.tick()
            yield char
            self.done += 1

    def close(self) -> None:
        if self._progress:
            self._progress.close()
