"""A child process that exchanges JSON Lines. Every wait has a timeout, and no child outlives us."""

import atexit
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread, current_thread, main_thread
from time import monotonic
from typing import IO, Any

from ...errors import InputError
from ...estimators.text import to_json
from .protocol import Message, parse_message

CHUNK_SIZE = 2**16  # bytes
MAX_REPLY_SIZE = 2**26  # bytes: three million probabilities
MAX_STDERR_SIZE = 4000  # bytes kept from standard error

_running_processes: set["Process"] = set()


class Process:
    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        _install_signal_handlers()
        try:
            self._child: Any = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            raise InputError(f"Cannot run {command[0]!r}: {error.strerror}.") from None
        self.directory = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)  # for the child
        self._parent_pid = os.getpid()
        _running_processes.add(self)
        self._replies: SimpleQueue[Message | None] = SimpleQueue()
        self._parse_error, self._stderr_tail, self.timed_out = "", b"", False
        self._stderr_reader = Thread(target=self._read_stderr, daemon=True)
        self._stderr_reader.start()
        Thread(target=self._read_stdout, daemon=True).start()

    def _read_stdout(self) -> None:
        with self._child.stdout as output:
            for line in _read_lines(output):
                try:
                    self._replies.put(parse_message(line.decode("utf-8-sig", "replace")))
                except InputError as error:  # other output, unless a reply turns out to be missing
                    self._parse_error = str(error) if line.strip() else self._parse_error
        self._replies.put(None)

    def _read_stderr(self) -> None:
        with self._child.stderr as errors:
            while chunk := errors.read1(CHUNK_SIZE):
                self._stderr_tail = (self._stderr_tail + chunk)[-MAX_STDERR_SIZE:]

    def send(self, messages: Iterable[Message], is_last: bool = False) -> None:
        """Write from a thread, since the child may answer, or hang, before it has read all."""
        text = "".join(to_json(message) + "\n" for message in messages).encode()

        def write() -> None:
            with suppress(OSError, ValueError):
                self._child.stdin.write(text)
                self._child.stdin.close() if is_last else self._child.stdin.flush()

        Thread(target=write, daemon=True).start()

    def receive(self, ids: Iterable[str], timeout: float) -> Message | None:
        """Return the next reply with one of these ids, or None if the child exits or times out."""
        deadline = monotonic() + timeout
        try:
            while reply := self._replies.get(timeout=max(0, deadline - monotonic())):
                if reply["id"] in ids:
                    return reply
        except Empty:
            self.timed_out = True
        return None

    def describe_exit(self) -> str:
        """Return why a child that has exited left a request unanswered."""
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(1)
        self._stderr_reader.join(1)
        lines = self._stderr_tail.decode(errors="replace").strip().splitlines()
        error_text = " ".join(
            [line for line in lines if "error" in line.lower()][-1:] or lines[-2:]
        )
        if self._child.returncode:
            return f"crashed with exit status {self._child.returncode}" + (
                error_text and f": {error_text[-160:].strip()}"
            )
        return f"garbled reply, {self._parse_error}" if self._parse_error else "no reply"

    def kill(self) -> None:
        if self._parent_pid == os.getpid():  # a fork of the checker does not own its children
            kill_process_group(self._child.pid)
            self.directory.cleanup()

    def close(self) -> None:
        self.kill()
        _running_processes.discard(self)
        self._child.kill()
        self._child.wait()
        with suppress(OSError):
            self._child.stdin.close()


def kill_process_group(pid: int) -> None:
    """Kill a child, and any process that it started."""
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
        else:
            os.killpg(pid, signal.SIGKILL)


def _read_lines(output: IO[bytes]) -> Iterator[bytes]:
    """Of a line that cannot be a reply, or is too long for one, only the start is kept."""
    while chunk := output.readline(CHUNK_SIZE):
        line = bytearray(chunk)
        limit = MAX_REPLY_SIZE if chunk.lstrip(b"\xef\xbb\xbf \t").startswith(b"{") else 0
        while not chunk.endswith(b"\n") and (chunk := output.readline(CHUNK_SIZE)):
            line += chunk if len(line) < limit else b""
        yield bytes(line if len(line) < limit else line[:CHUNK_SIZE])


@atexit.register
def _kill_all() -> None:
    for process in list(_running_processes):
        process.kill()


def _install_signal_handlers() -> None:
    """A child has a session of its own, so a signal that ends the checker would not reach it."""

    def terminate(signal_number: int, _: object) -> None:
        _kill_all()
        signal.signal(signal_number, signal.SIG_DFL)
        signal.raise_signal(signal_number)

    for signal_number in {signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)}:
        if current_thread() is main_thread() and signal.getsignal(signal_number) == signal.SIG_DFL:
            signal.signal(signal_number, terminate)
