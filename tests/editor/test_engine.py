"""The plugin's client and the engine's server, over their pipes."""

import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sample_fonts
import stub_characters as stub
from hanfill.server import contours_of, outline_of
from hanfill_plugin import messages
from hanfill_plugin.engine import Engine
from hanfill_plugin.errors import PluginError
from hanfill_plugin.home import Home, Settings
from hanfill_plugin.messages import ON_CURVE, QUADRATIC
from homes import User


def wait():
    pass


def triangle(size):
    return [[(0.0, 0.0, ON_CURVE), (size, 0.0, ON_CURVE), (0.0, size, ON_CURVE)]]


DRAWN = {"江": triangle(100.0), "河": triangle(200.0)}


@pytest.fixture
def user(tmp_path):
    return User(tmp_path).with_stub_engine()


@pytest.fixture
def engine(user):
    with closing(Engine(user.home)) as engine:
        yield engine


def fill(engine, char, drawn=DRAWN):
    engine.start(wait)
    engine.share(messages.Configure(1000, engine._home.settings().options), drawn.items())
    return engine.ask(messages.Fill(char), wait)


def test_only_changed_glyphs_are_sent_and_only_a_change_refits(user, engine, monkeypatch):
    sent, encode = [], messages.Drawn.encode
    monkeypatch.setattr(messages.Drawn, "encode", lambda message: sent.append(message.char) or encode(message))
    fill(engine, "清")
    fill(engine, "沐")
    assert (sent, user.home.log.read_text()) == (["江", "河"], "fitted None\n")
    made = fill(engine, "清", {"河": triangle(201.0), "湖": triangle(1.0)})
    assert (sent[2:], [donor for _, donor in made.origins]) == (["河", "湖", "江"], ["河", "湖", None])
    user.home.save(Settings(options={"region": "JP"}))
    fill(engine, "清", {"河": triangle(201.0), "湖": triangle(1.0)})
    assert (len(sent), user.home.log.read_text().splitlines()) == (5, ["fitted None", "fitted None", "fitted JP"])


def test_a_hung_engine_is_ended_and_the_next_one_works(user, engine):
    engine.start(wait)
    user.home.save(Settings(patience=0.5))
    with pytest.raises(PluginError, match=r"(?s)did not answer for 0.5 seconds.*install.py"):
        fill(engine, stub.HANGS)
    user.home.save(Settings())
    assert fill(engine, "清").char == "清"


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("exit 3", "crashed: exit status 3"),
        ("echo Welcome; exec sleep 60", "not a message: b'Welcome"),
        ("""echo '{"version": 1, "type": "Ready"}'; exec sleep 60""", "version 1, not 2"),
        (None, "cannot be started"),
    ],
)
def test_a_broken_engine_gets_a_message_with_advice(user, engine, script, message):
    launcher = user.folder / "stub-python"
    launcher.write_text(f"#!/bin/sh\n{script}\n") if script else launcher.unlink()
    with pytest.raises(PluginError, match=rf"(?s){message}.*run install.py"):
        engine.start(wait)


def test_an_engine_that_never_reads_does_not_block_the_editor(user, engine):
    ready = messages.Ready([], "none", None).encode().decode().strip()
    (user.folder / "stub-python").write_text(f"#!/bin/sh\necho '{ready}'; exec sleep 60\n")
    engine.start(wait)
    user.home.save(Settings(patience=0.2))
    with pytest.raises(PluginError, match="did not answer"):
        fill(engine, "清", {char: triangle(1.0) * 100 for char in stub.SLOW})  # more than a pipe holds


def test_without_an_installation_the_message_names_install_py(tmp_path):
    with pytest.raises(PluginError, match=r"not installed. Run install.py"):
        Engine(Home(tmp_path)).start(wait)


def test_bad_settings_are_named(user, engine):
    for text, cause in [
        ('{"options": {"region": "US"}}', "unknown region 'US'"),
        ('{"options": {"draft_only": "no"}}', "no value for the option 'draft_only'"),
        ('{"options": {"regoin": "JP"}}', "unknown option 'regoin'"),
        ('{"patience": "long"}', "patience has the wrong type"),
        ('{"version": 2}', "another version"),
        ("{", "settings.json"),
    ]:
        user.home.settings_file.write_text(text)
        with pytest.raises(PluginError, match=cause):
            fill(engine, "清")
    user.home.settings_file.write_text('{"options": {"region": "JP"}}', encoding="utf-8-sig")
    assert fill(engine, "清").char == "清"


def test_the_engine_ends_with_the_editor_even_when_busy(user):
    requests = [messages.Configure(1000, {}), *(messages.Drawn(*item) for item in DRAWN.items())]
    requests.append(messages.Fill("清" + stub.HANGS))
    with subprocess.Popen([user.folder / "stub-python"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"".join(request.encode() for request in requests))
        process.stdin.flush()
        assert [type(messages.decode(process.stdout.readline())) for _ in range(2)] == [messages.Ready, messages.Made]
        process.stdin.close()
        assert process.wait(60) == 0


def test_the_real_engine_fills_and_checks(tmp_path):
    home = User(tmp_path).with_menus(sys.executable).home
    home.save(Settings({"draft_only": True, "region": "SC"}))
    drawn = {char: contours_of(outline) for char, outline in sample_fonts.outlines().items()}
    with closing(Engine(home)) as engine:
        made = fill(engine, "清", drawn)
        with engine.replies(messages.Check([("江", None), ("清", made.contours)]), wait) as replies:
            checked = [(type(reply), reply.char) for reply in replies]  # the verdicts are up to the weights
    assert {donor for _, donor in made.origins} & set(drawn)
    assert outline_of(made.contours).box == pytest.approx(sample_fonts.outline("清").box, abs=80)
    assert checked == [(messages.Checked, "江"), (messages.Checked, "清")]


def test_outlines_cross_the_pipe_unchanged():
    outline = sample_fonts.outline("清")
    crossed = outline_of(messages.decode(messages.Drawn("清", contours_of(outline)).encode()).contours)
    assert crossed.points == pytest.approx(outline.points, abs=0.006)
    assert crossed.on_curve.tolist() == outline.on_curve.tolist()


def test_quadratic_contours_may_start_off_the_curve_or_never_touch_it():
    corners = [(0, 0, QUADRATIC), (90, 0, QUADRATIC), (90, 90, QUADRATIC), (0, 90, QUADRATIC)]
    for contour in corners, [*corners, (0, 45, ON_CURVE)]:
        assert abs(outline_of([contour]).path().area) == pytest.approx(90 * 90 * 5 / 6, rel=1e-3)


@settings(derandomize=True, deadline=None)
@given(st.binary(max_size=20) | st.sampled_from([b"[]", b"1", b'{"version":2}', b'{"version":2,"type":"Fill"}']))
def test_anything_else_is_no_message(line):
    with pytest.raises(ValueError, match="message"):
        messages.decode(line)
