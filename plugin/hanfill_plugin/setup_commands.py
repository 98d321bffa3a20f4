"""The menu commands that change no glyph: what to draw next, which donors to use, and which model."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hanfill_plugin import messages
from hanfill_plugin.editor import Field
from hanfill_plugin.errors import PluginError
from hanfill_plugin.steering import Steering, format_rules, parse_rules
from hanfill_plugin.text import tr
from hanfill_plugin.training import Training, torch_build

if TYPE_CHECKING:
    from hanfill_plugin.session import Session

_PLANNED, _MINUTES = 100, 5
_MOST_PLANNED, _MOST_MINUTES = 100_000, 10_000
_ROW, _ROWS = 25, 4  # of a plan, in its dialog


def plan(session: Session, charset: str | None = None, text: str = "", count: int | str = _PLANNED) -> None:
    if not charset and not text:
        fields = [Field("count", tr("How many to plan:"), str(count)), *session.character_fields()]
        answers = session.ask(tr("Plan What to Draw..."), fields, tr("Plan"))
        charset, text, count = answers["charset"], answers["text"], answers["count"]
    request = messages.Plan(session.wanted_han(text, charset), _number(count, int, _MOST_PLANNED))
    session.share_donors(session.steering())
    with session.task(tr("Planning")) as task:
        planned = session.engine.ask(request, task.tick)
    session.report.done = list(planned.chars)
    lines = [
        tr(
            "With this plan, {after:.0%} of the rest have a donor for every part; now {before:.0%}.",
            before=planned.share_before,
            after=planned.share_after,
        ),
        tr("Draw these next, best first ({count}):", count=len(planned.chars)),
        *(planned.chars[start : start + _ROW] for start in range(0, min(len(planned.chars), _ROW * _ROWS), _ROW)),
    ]
    if session.interface.has_user:  # a field, so that it can be copied
        field = Field("plan", tr("The whole plan, to copy:"), planned.chars)
        session.interface.ask(tr("Plan"), [field], tr("OK"), "\n".join(lines))
    else:
        session.report.summary = "\n".join(lines)


def choose_donors(
    session: Session, pins: str | None = None, bans: str | None = None, donors_only: bool | None = None
) -> None:
    """In a script, what is not given stays as it is."""
    try:
        stored = Steering.loads(session.font.steering)
    except ValueError:  # this is where a damaged record is replaced
        stored = Steering()
    asks = pins is bans is donors_only is None
    pins = format_rules(stored.pins) if pins is None else pins
    bans = format_rules(stored.bans) if bans is None else bans
    donors_only = stored.donors_only if donors_only is None else donors_only
    if asks:
        choices = {"": tr("Invent it"), "skip": tr("Skip the glyph (donors only)")}
        fields = [
            Field("pins", tr("Always take (pin):"), pins),
            Field("bans", tr("Never take (ban):"), bans),
            Field("lacking", tr("If a part has no donor:"), "skip" if donors_only else "", choices),
        ]
        hint = tr("Write component=donor, as in 氵=江 木=林.\nDelete a rule to remove it.")
        answers = session.ask(tr("Choose Donors..."), fields, tr("OK"), hint)
        pins, bans, donors_only = answers["pins"], answers["bans"], bool(answers["lacking"])
    steering = Steering(parse_rules(pins), parse_rules(bans), donors_only)
    if steering.pins or steering.bans:
        session.share_donors(steering)
        session.fit()  # which refuses a rule that it cannot follow
    if steering.dumps() != session.font.steering:
        session.font.steering = steering.dumps()
    if {*steering.pins, *steering.bans} - {*stored.pins, *stored.bans}:
        session.report.summary = tr("New glyphs will follow these rules. Refresh applies them to the unreviewed ones.")


def train(session: Session, minutes: float | str | None = None, install: bool = False) -> None:
    """A script has nobody to ask, and so installs PyTorch only with `install`."""
    home, font, training = session.home, session.font, Training(session.home)
    if training.is_running() and (job := home.job()):
        running = tr("The training on {font} is still running.", font=job.font)
        if not session.interface.has_user:
            raise PluginError(running)
        session.confirm(f"{running}\n{training.last_words()}", tr("Stop the Training"), is_default=False)
        training.stop_request.touch()
        return
    if minutes is None:
        hint = tr("Learns from the drawn and accepted glyphs, in the background.")
        field = Field("minutes", tr("Minutes:"), str(_MINUTES))
        minutes = session.ask(tr("Train on This Font..."), [field], tr("Train"), hint)["minutes"]
    length = _number(minutes, float, _MOST_MINUTES)
    session.share_donors(session.steering())
    with session.task(tr("Reading the font")) as task:
        machine = session.engine.ask(messages.Survey(), task.tick)
    installation, installs = home.installation(), []
    assert installation
    if not machine.can_train:
        source = Path(installation.source)
        if not (source.is_absolute() and (source / "pyproject.toml").is_file()):
            raise PluginError(
                tr("Training must be installed from {source}, which is gone. Run install.py again.", source=source)
            )
        index, size = torch_build(sys.platform, machine.has_gpu)
        need = tr("Training needs PyTorch, which is downloaded once and takes about {size} of disk.", size=size)
        if not install and not session.interface.has_user:
            raise PluginError(need + "\n" + tr("Pass install=True to install it."))
        session.confirm(need, tr("Install and Train"))
        if index := home.settings().torch_index or index:
            installs.append(["--index-url", index, "torch"])
        installs.append([f"{source}[train]"])
    with session.task(tr("Reading the font")) as task:
        session.engine.ask(messages.Export(str(training.snapshot)), task.tick)
    training.start(installation.python, font.name, ["--minutes", str(length), *machine.options], installs)
    session.report.summary = tr(
        "The training has started, and goes on if you close the editor. You will be told how it ends.\n"
        "To see how far it is, or to stop it, choose this command again."
    )


def choose_model(session: Session, folder: str | None = None) -> None:
    """An empty `folder` goes back to the default."""
    name = session.font.name
    if folder is None:
        hint = tr("The model for {font}: a folder, or a file in it.\nLeave it empty for the default.", font=name)
        field = Field("folder", tr("Model:"), session.home.settings().models.get(name, ""), is_path=True)
        folder = session.ask(tr("Choose Model..."), [field], tr("OK"), hint)["folder"]
    if folder := str(folder).strip().strip('"'):  # Windows copies a path with quotes
        session.start_engine()
        with session.task(tr("Reading the model")) as task:
            folder = session.engine.ask(messages.TryModel(folder), task.tick).path
    session.home.choose_model(name, folder)
    session.report.summary = (
        tr("{font} now uses the model in {folder}", font=name, folder=folder)
        if folder
        else tr("{font} now uses the default model.", font=name)
    )


def _number(given: object, kind: type, most: int) -> Any:
    try:
        number = kind(str(given))
    except ValueError:
        number = 0
    if not 0 < number <= most:
        raise PluginError(tr("Give a number above 0 and up to {most}, not “{given}”.", most=most, given=given))
    return number
