"""The menu commands, the same in every editor. To add one, write a function and put `@command` on it."""

from __future__ import annotations

from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Callable

from hanfill_plugin import messages
from hanfill_plugin.editor import MOST_GLYPHS
from hanfill_plugin.errors import PluginError, Stopped
from hanfill_plugin.marks import Mark
from hanfill_plugin.review import UNREVIEWED, Review, State, shape_of
from hanfill_plugin.text import tr

if TYPE_CHECKING:
    from collections.abc import Iterator

    from hanfill_plugin.editor import Metrics
    from hanfill_plugin.messages import Contours, Findings
    from hanfill_plugin.session import Session, Task

_MOST_TRIES = 4  # for a version that differs


@dataclass(frozen=True)
class Command:
    name: str  # for scripts
    label: str  # in English
    group: str  # a menu has a divider between groups
    run: Callable[..., None]  # takes a Session, and fills in its report


COMMANDS: dict[str, Command] = {}  # in the menu's order


def command(label: str, group: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    def register(function: Callable[..., None]) -> Callable[..., None]:
        COMMANDS[function.__name__] = Command(function.__name__, label, group, function)
        return function

    return register


@command("Fill Selected", "fill")
def fill_selected(session: Session) -> None:
    _fill(session, session.selected_han())


@command("Fill Missing...", "fill")
def fill_missing(session: Session, charset: str | None = None, text: str = "") -> None:
    if not charset and not text:
        answer = session.interface.ask_characters(session.start_engine().charsets)
        if answer is None:
            raise Stopped
        charset, text = answer
    chars = session.han(text, charset)
    if not chars:
        raise PluginError(tr("Choose a character set, or give a text with Han characters in it."))
    _fill(session, chars)


@command("Try Another Version", "fill")
def try_another(session: Session) -> None:
    chars = _writable(session, session.selected_han(), UNREVIEWED)
    if not chars and not session.report.skipped:
        raise PluginError(tr("Select a generated glyph that you have not edited or accepted."))
    with _inserting(session):
        if chars:
            metrics = session.prepare_to_fill()
            with session.task(tr("Drawing glyphs"), len(chars)) as task:
                for char in task.over(chars):
                    _replace(session, char, metrics, task)


@command("Check Selected", "check")
def check_selected(session: Session) -> None:
    _check(session, session.selected_han())


@command("Check All", "check")
def check_all(session: Session) -> None:
    _check(session, session.han(session.font.chars()))


@command("Select Flagged", "review")
def select_flagged(session: Session) -> None:
    font, report = session.font, session.report
    chars = sorted(font.chars())
    with session.task(tr("Reading the font"), len(chars)) as task:
        report.done = [char for char in task.over(chars) if Review(font, char).is_flagged()]
    font.select(report.done, proof=True)
    report.summary = tr("Flagged glyphs: {count}.", count=len(report.done))


@command("Accept Selected", "review")
def accept(session: Session) -> None:
    font, report = session.font, session.report
    chars = sorted(set(font.chars()).intersection(font.selection()))
    try:
        with session.task(tr("Accepting glyphs"), len(chars)) as task:
            for char in task.over(chars):
                if Review(font, char).accept():
                    report.done.append(char)
    finally:
        report.summary = tr("Accepted: {count}.", count=len(report.done))
    if not report.done:
        raise PluginError(tr("Select some generated or flagged glyphs first."))


@command("Remove Unreviewed Glyphs...", "review")
def remove_unreviewed(session: Session) -> None:
    font, report = session.font, session.report
    everything = sorted(font.chars())
    chars = _writable(session, everything, UNREVIEWED)
    if chars:
        question = tr(
            "Remove all unreviewed generated glyphs ({count}) from the font? Those you have edited or accepted stay.",
            count=len(chars),
        )
        session.confirm(question, tr("Remove"))
    undone = [char for char in everything if font.slot(char).mark() and not font.slot(char).ink()]
    try:
        with session.task(tr("Removing glyphs"), len(chars)) as task:
            for char in task.over(chars):
                if (review := Review(font, char)).state in UNREVIEWED:
                    review.remove()
                    report.done.append(char)
        for char in undone:
            if (review := Review(font, char)).state is State.MISSING and review.mark != Mark():
                review.remove()
    finally:
        report.summary = tr("Removed: {count}.", count=len(report.done))
        _select_for_undo(session, report.done)


def _writable(session: Session, chars: str | list[str], states: tuple[State, ...]) -> list[str]:
    """Those of `chars` that are in one of `states`. The ones that must not be changed are reported as skipped."""
    writable = []
    with session.task(tr("Reading the font"), len(chars)) as task:
        for char in task.over(chars):
            review = Review(session.font, char)
            if review.state in states:
                if obstacle := review.slot.obstacle():
                    session.report.skipped[char] = obstacle
                else:
                    writable.append(char)
    return writable


def _fill(session: Session, wanted: str) -> None:
    font, report = session.font, session.report
    chars = _writable(session, wanted, (State.MISSING,))
    if not chars:
        report.summary = tr("Nothing to fill.") if report.skipped else tr("None of these characters is missing.")
        return
    count = font.glyph_count() + len(set(chars).difference(font.chars()))
    if count > MOST_GLYPHS:
        raise PluginError(
            tr("The font would have {count} glyphs, and cannot be exported with over 65,535. Fill fewer.", count=count)
        )
    metrics = session.prepare_to_fill()
    with _inserting(session), session.task(tr("Drawing glyphs"), len(chars)) as task:
        request = messages.Fill("".join(chars))
        with session.engine.replies(request, task.tick) as replies:
            for reply in replies:
                task.done += 1
                if isinstance(reply, messages.Skipped):
                    report.skipped[reply.char] = reply.reason
                elif (review := Review(font, reply.char)).state is State.MISSING:  # the editor has been running
                    _insert(session, review, reply, request.variant, metrics)


def _replace(session: Session, char: str, metrics: Metrics, task: Task) -> None:
    """A glyph that passed is never traded for one that is flagged."""
    mark = session.font.slot(char).mark() or Mark()
    for variant in range(mark.variant + 1, mark.variant + 1 + _MOST_TRIES):
        reply = session.engine.ask(messages.Fill(char, variant), task.tick)
        review = Review(session.font, char)
        if isinstance(reply, messages.Skipped) or review.state not in UNREVIEWED:
            break
        if shape_of(reply) != mark.shape and (review.state is State.PROPOSED or not reply.findings):
            _insert(session, review, reply, variant, metrics)
            return
    session.report.skipped[char] = tr("no other good version was found")


def _insert(session: Session, review: Review, made: messages.Made, variant: int, metrics: Metrics) -> None:
    review.insert(made, variant, metrics)
    if made.findings:
        session.report.flagged[made.char] = _reasons(made.findings)
    else:
        session.report.done.append(made.char)


@contextmanager
def _inserting(session: Session) -> Iterator[None]:
    """Sums up and selects the new glyphs, however the work ends."""
    report = session.report
    try:
        yield
    finally:
        # One new glyph speaks for itself.
        if report.flagged or len(report.done) > 1:
            report.summary = tr("Inserted: {count}.", count=len(report.done))
        if report.flagged:
            report.summary += " " + tr(
                "Flagged, and waiting in the background until you accept them: {count}.", count=len(report.flagged)
            )
        _select_for_undo(session, [*report.done, *report.flagged])


def _select_for_undo(session: Session, chars: list[str]) -> None:
    """Undo acts on the selection, which must not hold drawn glyphs whose last edit it would take back."""
    if chars and session.font.is_open():
        session.font.select(chars)


def _check(session: Session, chars: str) -> None:
    font, report = session.font, session.report
    donors = session.share_donors()
    glyphs: list[tuple[str, Contours | None]] = []
    with session.task(tr("Reading the font"), len(chars)) as task:
        for char in task.over(chars):
            if char in donors:
                glyphs.append((char, None))
            elif (review := Review(font, char)).ink and review.ink.contours:
                glyphs.append((char, review.ink.contours))
            elif review.state is not State.MISSING:
                report.skipped[char] = tr("it has no closed contours in the foreground")
    if not glyphs and not report.skipped:
        raise PluginError(tr("There is no Han glyph to check."))
    label, request = tr("Checking glyphs"), messages.Check(glyphs)
    worst: dict[str, float] = {}
    try:
        with session.task(label, len(glyphs)) as task, session.engine.replies(request, task.tick) as replies:
            for reply in replies:
                task.done += 1
                if isinstance(reply, messages.Skipped):
                    report.skipped[reply.char] = reply.reason
                    continue
                Review(font, reply.char).judge(reply.findings)
                if reply.findings:
                    report.flagged[reply.char] = _reasons(reply.findings)
                    worst[reply.char] = max(severity for _, _, severity in reply.findings)
                else:
                    report.done.append(reply.char)
    finally:
        report.flagged = {char: report.flagged[char] for char in sorted(worst, key=lambda char: -worst[char])}
        report.summary = tr("Passed: {passed}. Flagged: {flagged}.", passed=len(report.done), flagged=len(worst))
        if worst and font.is_open():
            font.select(list(report.flagged), proof=True)


def _reasons(findings: Findings) -> str:
    return "; ".join(message for _, message, _ in findings)
