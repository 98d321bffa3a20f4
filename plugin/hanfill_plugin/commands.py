"""The menu commands, the same in every editor. To add one, write a function and put `@command` on it."""

from __future__ import annotations

from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Callable

from hanfill_plugin import messages, setup_commands
from hanfill_plugin.editor import MOST_GLYPHS
from hanfill_plugin.errors import PluginError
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
        answers = session.ask(tr("Fill Missing..."), session.character_fields(), tr("Fill"))
        charset, text = answers["charset"], answers["text"]
    _fill(session, session.wanted_han(text, charset))


@command("Try Another Version", "fill")
def try_another(session: Session) -> None:
    chars = _writable(session, session.selected_han(), UNREVIEWED)
    if not chars and not session.report.skipped:
        raise PluginError(tr("Select a generated glyph that you have not edited or accepted."))
    with _inserting(session):
        if chars:
            session.share_donors(session.steering())
            metrics = session.prepare_to_fill()
            with session.task(tr("Drawing glyphs"), len(chars)) as task:
                for char in task.over(chars):
                    _replace(session, char, metrics, task)


@command("Refresh", "fill")
def refresh(session: Session) -> None:
    font, report, steering = session.font, session.report, session.steering()
    session.share_donors(steering)
    selected, everything = set(font.selection()), sorted(font.chars())
    by_variant: dict[int, str] = {}
    with session.task(tr("Reading the font"), len(everything)) as task:
        for char in task.over(everything):
            if char in session.donors or (review := Review(font, char)).state not in UNREVIEWED:
                continue
            if steering.objects_to(review.mark.origins) or _has_new_donor(session, review, selected):
                if obstacle := review.slot.obstacle():
                    report.skipped[char] = obstacle
                else:
                    by_variant[review.mark.variant] = by_variant.get(review.mark.variant, "") + char
    if by_variant:
        _draw(session, [messages.Fill(chars, variant) for variant, chars in by_variant.items()], UNREVIEWED)
    if not report.flagged:
        is_idle = not report.done and not report.skipped
        report.summary = tr("Nothing to refresh.") if is_idle else tr("Refreshed: {count}.", count=len(report.done))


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


command("Plan What to Draw...", "setup")(setup_commands.plan)
command("Choose Donors...", "setup")(setup_commands.choose_donors)
command("Train on This Font...", "setup")(setup_commands.train)
command("Choose Model...", "setup")(setup_commands.choose_model)


def _has_new_donor(session: Session, review: Review, selected: set[str]) -> bool:
    """Whether a donor is redrawn or gone. For a mark without digests, the designer tells by selecting the donor."""
    if recorded := review.donors():
        return any(session.digest(char) != old for char, old in recorded.items())
    return any(donor and (donor not in session.donors or donor in selected) for _, donor in review.mark.origins)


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
    session.share_donors(session.steering())
    _draw(session, [messages.Fill("".join(chars))], (State.MISSING,))


def _draw(session: Session, requests: list[messages.Fill], states: tuple[State, ...]) -> None:
    """Each slot must still be in one of `states` when its glyph arrives, since the editor has been running."""
    metrics, total = session.prepare_to_fill(), sum(len(request.chars) for request in requests)
    with _inserting(session), session.task(tr("Drawing glyphs"), total) as task:
        for request in requests:
            with session.engine.replies(request, task.tick) as replies:
                for reply in replies:
                    task.done += 1
                    if isinstance(reply, messages.Skipped):
                        session.report.skipped[reply.char] = reply.reason
                        continue
                    review = Review(session.font, reply.char)
                    if review.state not in states or _is_in_place(session, review, reply):
                        continue
                    if _is_worse(review, reply):
                        session.report.skipped[reply.char] = tr("its new version was flagged, so the old one stays")
                    else:
                        _insert(session, review, reply, request.variant, metrics)


def _is_in_place(session: Session, review: Review, made: messages.Made) -> bool:
    """As when a pinned donor has the wrong form for this glyph, which then comes out as before."""
    return (
        review.state in UNREVIEWED
        and (review.mark.shape, review.mark.origins) == (shape_of(made), tuple(map(tuple, made.origins)))
        and review.donors() == _digests(session, made)
    )


def _is_worse(review: Review, made: messages.Made) -> bool:
    """A glyph that passed is never traded for one that is flagged."""
    return review.state is State.GENERATED and bool(made.findings)


def _digests(session: Session, made: messages.Made) -> dict[str, str]:
    return {donor: session.digest(donor) for donor in made.donors}


def _replace(session: Session, char: str, metrics: Metrics, task: Task) -> None:
    mark = session.font.slot(char).mark() or Mark()
    for variant in range(mark.variant + 1, mark.variant + 1 + _MOST_TRIES):
        reply = session.engine.ask(messages.Fill(char, variant), task.tick)
        review = Review(session.font, char)
        if isinstance(reply, messages.Skipped) or review.state not in UNREVIEWED:
            break
        if shape_of(reply) != mark.shape and not _is_worse(review, reply):
            _insert(session, review, reply, variant, metrics)
            return
    session.report.skipped[char] = tr("no other good version was found")


def _insert(session: Session, review: Review, made: messages.Made, variant: int, metrics: Metrics) -> None:
    review.insert(made, variant, metrics, _digests(session, made))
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
    session.share_donors(session.steering())
    glyphs: list[tuple[str, Contours | None]] = []
    with session.task(tr("Reading the font"), len(chars)) as task:
        for char in task.over(chars):
            if char in session.donors:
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
