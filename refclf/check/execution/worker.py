"""Serves a Python candidate in a process of its own, where a crash or a hang harms nothing else."""

import json
import os
import pickle
import sys
from base64 import b64decode
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any

from ...errors import InputError
from .failures import build_failure
from .interpreter import Interpreter
from .isolation import isolate_process
from .loading import add_to_search_path
from .process import kill_process_group
from .protocol import Message
from .targets import Options, Shape, Specification, Target, classify_shape, load_target


def serve() -> None:
    """The first line of standard input names the candidate. Every line gets one reply."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    null_device = os.open(os.devnull, os.O_RDWR)
    os.dup2(null_device, 0)  # whatever the candidate reads or prints stays out of the protocol
    os.dup2(null_device, 1)
    sys.stdout = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115 (until the process exits)
    specification, options, search_path, scratch_directory = _decode(incoming.readline())
    lines: SimpleQueue[bytes] = SimpleQueue()
    listener = Thread(target=_listen, args=[incoming, lines], daemon=True)
    if sys.platform != "win32":  # there, loading a DLL can wait for a pipe that is being read
        listener.start()

    def send(message: Message) -> None:
        print(json.dumps(message | {"id": ""}), file=outgoing, flush=True)

    for variable in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS":
        os.environ.setdefault(variable, "1")  # cases are small, and rounding then repeats exactly
    os.environ["MPLBACKEND"] = "Agg"  # no window waits to be closed
    sys.path += map(os.path.abspath, filter(None, search_path))
    program = specification.program
    directories = [os.path.dirname(program.filename)] if program else []
    directories.append(os.getcwd())
    for directory in reversed(directories):
        add_to_search_path(directory)
    sys.argv, sys.dont_write_bytecode = [program.path if program else ""], True
    isolate_process(scratch_directory, directories)
    target, description = _load(specification, options)
    send(description)
    interpreter = Interpreter(target, options)
    while True:
        request, timeout = _decode(lines.get() if listener.ident else incoming.readline())
        send(interpreter.execute(request, timeout)._asdict())


def _load(specification: Specification, options: Options) -> tuple[Target, Message]:
    """Return the target, and the reply that describes it or says why it cannot be loaded."""
    program, module_name, object_path = specification
    target = Target(None, None, program, object_path, is_file=program is not None)
    try:
        target = load_target(specification)
        shape = classify_shape(target.value, options) if object_path else Shape.OTHER
    except (Exception, SystemExit) as error:
        failure = build_failure(error, program)
        is_misnamed = isinstance(error, InputError) or (
            isinstance(error, AttributeError | ModuleNotFoundError)
            and error.name in {*object_path.split("."), module_name, module_name.partition(".")[0]}
        )
        if is_misnamed and not (program and program.problems):
            name = f"{program.path if program else module_name}:{object_path}"
            return target, {"refusal": f"Cannot load {name}: {failure.message}."}
        return target, {"failure": failure}
    description: Message = {"shape": shape, "name": target.object_path or object_path}
    if target.program and not program:
        description["source"] = {"text": target.program.text, "filename": target.program.filename}
    return target, description


def _decode(line: bytes) -> Any:
    return pickle.loads(b64decode(json.loads(line)["pickle"]))


def _listen(incoming: IO[bytes], lines: SimpleQueue[bytes]) -> None:
    """The pipe closes when the checker exits, however it exits."""
    try:
        for line in incoming:
            lines.put(line)
    finally:
        kill_process_group(os.getpid())
