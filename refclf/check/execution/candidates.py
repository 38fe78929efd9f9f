"""The transports that reach a candidate: this process, a worker, a command, or a file."""

import os
import pickle
import sys
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...errors import Error, InputError
from ...guard import progress
from ..source.program import Program, Segment
from .failures import build_failure
from .interpreter import Interpreter
from .messages import Failure, FailureKind, Request, Response
from .process import Process
from .protocol import Message, format_request, parse_message, parse_reply
from .targets import Options, Shape, classify_shape, parse_specification, wrap_object

TIMEOUT = 20.0  # seconds for one response
LOAD_TIMEOUT = 60.0  # seconds to load a candidate, whose libraries may be large and the disk cold
GRACE_PERIOD = 2.0  # seconds for a worker to report its own timeout
MAX_CONSECUTIVE_TIMEOUTS = 3  # after which no further request is sent
# The working directory is left out of the search path, where a random.py would replace Python's.
WORKER_CODE = (
    "import sys; sys.path = [sys.argv[1], *filter(None, sys.path)]; import refclf;"
    "del sys.path[0]; from refclf.check.execution.worker import serve; serve()"
)
TIMED_OUT = Response(failure=Failure(FailureKind.TIMEOUT, "timed out (--timeout allows more)"))
NOT_SENT = Response(failure=Failure(FailureKind.TIMEOUT, "not run, after repeated timeouts"))


class TargetInfo(NamedTuple):
    """What loading a Python candidate showed."""

    shape: Shape = Shape.OTHER
    name: str = ""  # of the object that the user named; "" for a whole file
    is_file: bool = False
    load_failure: Failure | None = None


class Candidate:
    is_live = True  # it can answer new requests
    is_python = False  # it obeys `Request.plan` and `Request.settings`
    program: Program | None = None
    info = TargetInfo()
    options: Options = {}  # noqa: RUF012 (never modified)

    def __init__(self, timeout: float = TIMEOUT) -> None:
        self.timeout, self._timeout_count = timeout, 0

    def send(self, requests: Sequence[Request]) -> list[Response]:
        """Return one response for each request."""
        responses = []
        for request in requests:
            progress.note(request.id)
            is_abandoned = self._timeout_count >= MAX_CONSECUTIVE_TIMEOUTS
            responses.append(NOT_SENT if is_abandoned else self.send_one(request))
            if request.settings.program_text is None and not request.settings.iteration_factor:
                self._timeout_count = self._timeout_count + 1 if responses[-1].timed_out else 0
        return responses

    def send_one(self, request: Request) -> Response:
        raise NotImplementedError

    def close(self) -> None:
        pass


class InProcess(Candidate):
    """Any Python object. Its timeout works only in the main thread."""

    is_python = True

    def __init__(self, value: object, options: Options, timeout: float) -> None:
        super().__init__(timeout)
        target = wrap_object(value)
        self.options, self.program = options, target.program
        self._interpreter = Interpreter(target, options)
        name = target.object_path or getattr(value, "__name__", "")
        try:
            self.info = TargetInfo(classify_shape(value, options), name)
        except Exception as error:
            self.info = TargetInfo(name=name, load_failure=build_failure(error, self.program))

    def send_one(self, request: Request) -> Response:
        return self._interpreter.execute(request, self.timeout)


class Worker(Candidate):
    """FILE, FILE:OBJECT or MODULE:OBJECT, in an isolated process that restarts after a crash."""

    is_python = True

    def __init__(self, text: str, options: Options, timeout: float) -> None:
        super().__init__(timeout)
        self.options, self._specification = options, parse_specification(text)
        self.program = self._specification.program
        self.process: Process | None = None
        self._start()

    def _start(self) -> None:
        package_directory = str(Path(__file__).resolve().parents[3])
        self.process = Process([sys.executable, "-c", WORKER_CODE, package_directory])
        setup = self._specification, self.options, sys.path, self.process.directory.name
        try:
            reply = self._exchange(setup, max(self.timeout, LOAD_TIMEOUT))
        except BaseException:  # Ctrl-C too
            self.close()
            raise
        if "refusal" in reply:
            self.close()
            raise InputError(reply["refusal"])
        if source := reply.get("source"):
            self.program = Program(
                source["text"], source["filename"], (Segment(source["filename"]),)
            )
        name = reply.get("name", self._specification.object_path)
        is_file = self._specification.program is not None
        failure = _parse_response(reply).failure
        self.info = TargetInfo(Shape(reply.get("shape", Shape.OTHER)), name, is_file, failure)

    def send_one(self, request: Request) -> Response:
        if not self.process:
            self._start()
        if not self.process:
            return Response(failure=self.info.load_failure)
        return _parse_response(self._exchange((request, self.timeout), self.timeout + GRACE_PERIOD))

    def _exchange(self, value: object, timeout: float) -> Message:
        """Send a pickle, and receive JSON: nothing that a candidate could write is unpickled."""
        assert self.process
        self.process.send([{"pickle": b64encode(pickle.dumps(value)).decode()}])
        reply = self.process.receive([""], timeout)
        if reply is None:
            reply = {"failure": _describe_silence(self.process).failure}
            self.close()
        return reply

    def close(self) -> None:
        if self.process:
            self.process.close()
        self.process = None


def _parse_response(reply: Message) -> Response:
    response = Response(**{name: reply[name] for name in Response._fields if name in reply})
    if response.failure is None:
        return response
    kind, message, line = response.failure
    return response._replace(failure=Failure(FailureKind(kind), message, line))


def _describe_silence(process: Process) -> Response:
    if process.timed_out:
        return TIMED_OUT
    return Response(failure=Failure(FailureKind.ERROR, process.describe_exit()))


class Command(Candidate):
    """Any program that speaks the protocol. It gets a whole batch at once."""

    def __init__(self, command: Sequence[str], timeout: float = TIMEOUT) -> None:
        super().__init__(timeout)
        if not command:
            raise InputError("--cmd is empty.")
        self.command = command

    def send(self, requests: Sequence[Request]) -> list[Response]:
        """A request fails only if it fails alone: a crash can take others' replies with it."""
        responses: dict[str, Response] = {}
        while pending := [request for request in requests if request.id not in responses]:
            answered, _ = self._run(pending) if len(pending) > 1 else ({}, None)
            responses |= answered
            pending = [request for request in pending if request.id not in responses]
            retried = pending[:1] if answered else pending
            responses |= zip((request.id for request in retried), super().send(retried))
        return [responses[request.id] for request in requests]

    def send_one(self, request: Request) -> Response:
        answered, silence = self._run([request])
        return silence or answered[request.id]

    def _run(self, requests: Sequence[Request]) -> tuple[dict[str, Response], Response | None]:
        """Return the responses that came, by id, and the failure if some did not."""
        process, responses = Process(self.command), {}
        try:
            process.send(map(format_request, requests), is_last=True)
            pending_ids = {request.id for request in requests}
            while pending_ids and (reply := process.receive(pending_ids, self.timeout)):
                responses[reply["id"]] = parse_reply(reply)
                pending_ids.remove(reply["id"])
                progress.note(reply["id"])
            return responses, _describe_silence(process) if pending_ids else None
        finally:
            process.close()


class Saved(Candidate):
    """Replies to the requests that `refclf cases` printed."""

    is_live = False

    def __init__(self, text: str) -> None:
        super().__init__()
        self._responses: dict[str, Response] = {}
        self._garbled_lines: list[int] = []
        for number, line in enumerate(text.split("\n"), 1):
            try:
                reply = parse_message(line)
                self._responses[reply["id"]] = parse_reply(reply)
            except Error:
                self._garbled_lines += [number] if line.strip() else []

    def send_one(self, request: Request) -> Response:
        hint = f" (line {self._garbled_lines[0]} is garbled)" if self._garbled_lines else ""
        missing = Response(failure=Failure(FailureKind.ERROR, f"no reply in the file{hint}"))
        return self._responses.get(request.id, missing)


def open_candidate(implementation: object, options: Options, timeout: float = TIMEOUT) -> Candidate:
    """Text names Python code, a list is a command, and anything else is the object itself."""
    if isinstance(implementation, Candidate):
        return implementation
    if isinstance(implementation, list):
        return Command(implementation, timeout)
    if isinstance(implementation, str | os.PathLike):
        return Worker(os.fspath(implementation), options, timeout)
    return InProcess(implementation, options, timeout)
