"""The engine process, seen from the editor. Whatever happens to it, the editor is never blocked."""

from __future__ import annotations

import marshal
import subprocess
import zlib
from contextlib import closing, suppress
from queue import Empty, Queue
from threading import Thread
from typing import IO, TYPE_CHECKING, Any, Callable, cast

from hanfill_plugin import messages
from hanfill_plugin.errors import PluginError
from hanfill_plugin.text import tr

if TYPE_CHECKING:
    from collections.abc import Generator, Iterable

    from hanfill_plugin.home import Home
    from hanfill_plugin.messages import Contours, Message

    Tick = Callable[[], None]  # called while waiting, to keep the editor alive; may raise Stopped

_TICK_SECONDS = 0.05
_GRACE_SECONDS = 2  # to finish the glyph in hand after Stop


class Engine:
    """Starts when it is first needed, and again after a failure."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._process: _Process | None = None
        self._ready: messages.Ready | None = None
        self._sent: dict[str, int] = {}  # a checksum of each drawn glyph that the process holds

    def start(self, tick: Tick) -> messages.Ready:
        if self._process and self._ready and self._process.is_alive():
            return self._ready
        self.close()
        installation = self._home.installation()
        if installation is None:
            raise PluginError(tr("The engine is not installed. Run install.py, then try again."))
        try:
            # -I: some editors set PYTHONHOME and PYTHONPATH for their own Python.
            self._process = _Process([installation.python, "-I", "-m", "hanfill.server"], self._home)
        except OSError as error:
            raise self._failure(tr("The engine cannot be started: {cause}.", cause=error)) from error
        ready = self._receive(tick, self._home.settings().patience)
        assert isinstance(ready, messages.Ready)
        self._ready = ready
        return ready

    def share(self, setup: messages.Configure, drawn: Iterable[tuple[str, Contours]]) -> None:
        """Give the running engine these drawn glyphs and no others. Only what has changed is sent."""
        self._send(setup)
        gone = set(self._sent)
        for char, contours in drawn:
            gone.discard(char)
            checksum = zlib.crc32(marshal.dumps(cast(Any, contours), 2))  # format 2 depends on the values alone
            if self._sent.get(char) != checksum:
                self._send(messages.Drawn(char, contours))
                self._sent[char] = checksum
        for char in gone:
            self._send(messages.Drawn(char, ()))
            del self._sent[char]

    def replies(self, request: Message, tick: Tick) -> closing[Generator[Any, None, None]]:
        """The running engine's replies as they come. Leaving the `with` block stops its work."""
        return closing(self._replies(request, tick))

    def ask(self, request: Message, tick: Tick) -> Any:
        """The one reply to `request`."""
        (reply,) = self._replies(request, tick)
        return reply

    def close(self) -> None:
        if self._process:
            self._process.kill()
        self._process, self._ready, self._sent = None, None, {}

    def _replies(self, request: Message, tick: Tick) -> Generator[Message, None, None]:
        patience = self._home.settings().patience
        self._send(request)
        try:
            while not isinstance(reply := self._receive(tick, patience), (messages.Done, messages.Failed)):
                yield reply
        except BaseException:
            self._interrupt()
            raise
        if isinstance(reply, messages.Failed):
            raise PluginError(reply.reason)

    def _interrupt(self) -> None:
        if self._process:
            self._send(messages.Stop())
            with suppress(PluginError):  # it was killed, and the next command starts another
                while not isinstance(self._receive(lambda: None, _GRACE_SECONDS), (messages.Done, messages.Failed)):
                    pass

    def _send(self, request: Message) -> None:
        assert self._process
        self._process.outbox.put(request.encode())

    def _receive(self, tick: Tick, patience: float) -> Message:
        assert self._process
        waited = 0.0  # not by the clock, since a tick may show a dialog and a laptop may sleep
        while waited < patience:
            tick()
            try:
                line = self._process.inbox.get(timeout=_TICK_SECONDS)
            except Empty:
                waited += _TICK_SECONDS
                continue
            if not line.endswith(b"\n"):
                raise self._failure(tr("The engine has crashed: {cause}", cause=self._process.last_words()))
            try:
                return messages.decode(line)
            except ValueError as error:
                raise self._failure(tr("The engine does not match the menus: {cause}.", cause=error)) from error
        raise self._failure(tr("The engine did not answer for {seconds:g} seconds, and was ended.", seconds=patience))

    def _failure(self, what: str) -> PluginError:
        self.close()
        advice = tr(
            "Try again. If it keeps happening, run install.py again and restart the editor. Details are in {log}",
            log=self._home.log,
        )
        return PluginError(f"{what}\n{advice}")


class _Process:
    """A child process whose pipes are served by threads, since a hung child would block reading and writing alike."""

    def __init__(self, command: list[str], home: Home) -> None:
        self._log = home.log
        # A file, not a pipe: between commands the editor's threads stand still, and a full pipe would stop the child.
        with self._log.open("wb") as log:
            self._child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,  # a terminal's Ctrl+C is meant for the editor
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        self.outbox: Queue[bytes] = Queue()
        self.inbox: Queue[bytes] = Queue()  # ends with an incomplete line
        Thread(target=self._write, args=[self._child.stdin], daemon=True).start()
        Thread(target=self._read, args=[self._child.stdout], daemon=True).start()

    def is_alive(self) -> bool:
        return self._child.poll() is None

    def kill(self) -> None:
        self._child.kill()
        self._child.wait()
        self.outbox.put(b"")

    def last_words(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(_GRACE_SECONDS)
        lines = self._log.read_text(encoding="utf-8", errors="replace").strip().splitlines()
        if lines and self._child.returncode == 1:  # a Python exception
            return lines[-1][:200]
        return tr("exit status {status}", status=self._child.returncode)

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:  # the reader reports a dead child
            for line in iter(self.outbox.get, b""):
                pipe.write(line)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            for line in pipe:
                self.inbox.put(line)
        self.inbox.put(b"")
