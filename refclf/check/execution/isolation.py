"""Keeps a candidate from writing outside a temporary directory, using the network, or starting
any program but a Python interpreter that is isolated too.

This guards against accidents, such as a script that saves its results. Hostile code can undo it.
The module imports only the standard library, because child interpreters load a copy of it as
their `sitecustomize`. For the same reason it raises the built-in PermissionError, which a child
can pickle and send to its parent.
"""

import os
import re
import shutil
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import cache
from pathlib import Path
from typing import Any

MAX_COPIED_ENTRIES = 1000  # files and directories beside a candidate that relative paths reach
MAX_COPIED_BYTES = 2**26
STARTUP_DIRECTORY = "startup"  # in the scratch directory; it holds the children's sitecustomize
WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

# Audit events that modify files: the index of each path argument, and of its dir_fd if any.
FILE_EVENTS: dict[str, dict[int, int | None]] = {
    "open": {0: None},
    "os.chmod": {0: 2},
    "os.chown": {0: 3},
    "os.link": {0: 2, 1: 3},
    "os.mkdir": {0: 2},
    "os.remove": {0: 1},
    "os.rename": {0: 2, 1: 3},
    "os.rmdir": {0: 1},
    "os.symlink": {0: None, 1: 2},
    "os.truncate": {0: None},
    "os.utime": {0: 3},
    "shutil.rmtree": {0: 1},
    "sqlite3.connect": {0: None},
    "_winapi.CopyFile2": {1: None},
}
# Audit events that start a program: the indices of its argument list and of its environment.
PROCESS_EVENTS: dict[str, tuple[int, int | None]] = {
    "subprocess.Popen": (1, 3),
    "os.exec": (1, 2),
    "os.posix_spawn": (1, 2),
    "os.spawn": (2, 3),
    "_posixsubprocess.fork_exec": (1, None),
}
SHELL_EVENTS = ("os.system", "os.startfile")
SOCKET_EVENTS = tuple(
    f"socket.{verb}" for verb in ("connect", "bind", "send", "getaddr", "gethostby")
)

_scratch_directories: list[str] = []  # the last one is in force


def isolate_process(scratch_directory: str, readable_directories: Iterable[str]) -> None:
    """Isolate this process and its Python children until they exit.

    The working directory becomes one under `scratch_directory` that holds copies of the files in
    `readable_directories`, so a relative path reads the user's data and writes to a copy.
    """
    scratch = Path(scratch_directory).resolve()
    working_directory, startup_directory = scratch / "work", scratch / STARTUP_DIRECTORY
    working_directory.mkdir()
    startup_directory.mkdir()
    shutil.copyfile(__file__, startup_directory / "sitecustomize.py")
    for directory in dict.fromkeys(readable_directories):
        _copy_nearest_files(Path(directory), working_directory, scratch)
    search_path = [str(startup_directory), os.environ.get("PYTHONPATH", "")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, search_path))
    for variable in "TMPDIR", "JOBLIB_TEMP_FOLDER", "MPLCONFIGDIR", "NUMBA_CACHE_DIR":
        os.environ[variable] = str(scratch)
    tempfile.tempdir = str(scratch)
    os.chdir(working_directory)
    _restrict_to(str(scratch))


@contextmanager
def isolate_block() -> Iterator[None]:
    """Isolate a `with` block, and discard its output and its sleeps."""
    with (
        open(os.devnull, "w", encoding="utf-8") as null_device,
        redirect_stdout(null_device),
        redirect_stderr(null_device),
        _use_scratch_directory(),
    ):
        real_sleep = time.sleep
        time.sleep = lambda seconds: real_sleep(0)
        try:
            yield
        finally:
            time.sleep = real_sleep


@contextmanager
def _use_scratch_directory() -> Iterator[None]:
    if _scratch_directories:  # the whole process is isolated already
        yield
        return
    original_directory = os.getcwd()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch_directory:
        try:
            _restrict_to(os.path.realpath(scratch_directory))
            os.chdir(scratch_directory)
            yield
        finally:
            _scratch_directories.pop()
            os.chdir(original_directory)


def _copy_nearest_files(source_root: Path, target_root: Path, scratch: Path) -> None:
    """Copy breadth first, within the limits. Code is imported from its own directory instead."""
    pending, entry_count, byte_count = deque([source_root]), 0, 0
    while pending and entry_count < MAX_COPIED_ENTRIES:
        with suppress(OSError):
            paths = sorted(pending.popleft().iterdir())[: MAX_COPIED_ENTRIES - entry_count]
            entry_count += len(paths)
            for path in paths:
                target = target_root / path.relative_to(source_root)
                if path.name.startswith((".", "__")) or path.suffix in (".py", ".ipynb"):
                    continue
                if path.is_dir() and path != scratch and not (path / "pyvenv.cfg").exists():
                    target.mkdir(exist_ok=True)
                    pending.append(path)
                elif path.is_file() and not target.exists():
                    size = path.stat().st_size
                    if byte_count + size <= MAX_COPIED_BYTES:
                        byte_count += size
                        shutil.copyfile(path, target)


def _restrict_to(scratch_directory: str) -> None:
    _install_audit_hook()
    _scratch_directories.append(scratch_directory)


@cache
def _install_audit_hook() -> None:
    sys.addaudithook(_audit)  # once, since a hook cannot be removed


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if not _scratch_directories:
        return
    if event in FILE_EVENTS and (event != "open" or arguments[2] & WRITE_FLAGS):
        for path_index, descriptor_index in FILE_EVENTS[event].items():
            descriptor = None if descriptor_index is None else arguments[descriptor_index]
            _require_writable(arguments[path_index], descriptor)
    elif event in PROCESS_EVENTS:
        command_index, environment_index = PROCESS_EVENTS[event]
        environment = None if environment_index is None else arguments[environment_index]
        _require_isolated_python(arguments[command_index], environment)
    elif event in SHELL_EVENTS:
        raise PermissionError("cannot run a shell command: candidates may start only Python")
    elif event.startswith(SOCKET_EVENTS):
        if event.startswith("socket.get") or _is_network_socket(arguments[0]):
            raise PermissionError("cannot open a socket: candidates may not use the network")
        if isinstance(arguments[1], str) and not arguments[1].startswith("\0"):
            _require_writable(arguments[1], None)


def _is_network_socket(socket: Any) -> bool:
    """Process pools communicate through Unix sockets."""
    return getattr(socket.family, "name", "") != "AF_UNIX"


def _require_writable(path: Any, directory_descriptor: int | None) -> None:
    if isinstance(path, int) or path == os.devnull:
        return
    full_path = os.fsdecode(path)
    if directory_descriptor not in (None, -1) and sys.platform == "linux":
        full_path = os.path.join(f"/proc/self/fd/{directory_descriptor}", full_path)
    if not Path(os.path.realpath(full_path)).is_relative_to(_scratch_directories[-1]):
        raise PermissionError(
            f"cannot modify {os.fsdecode(path)}: candidates may write only by relative paths, "
            "which lead to a temporary directory"
        )


def _require_isolated_python(
    command: Sequence[Any] | str, environment: Mapping[Any, Any] | None
) -> None:
    """The child must be this interpreter, started so that it imports our `sitecustomize`."""
    words = [command] if isinstance(command, str) else list(map(os.fsdecode, command))
    variables = {os.fsdecode(key): value for key, value in (environment or os.environ).items()}
    first_directory = os.fsdecode(variables.get("PYTHONPATH", "")).partition(os.pathsep)[0]
    if (
        os.path.realpath(shutil.which(words[0]) or words[0]) != os.path.realpath(sys.executable)
        or any(re.fullmatch(r"-[A-Za-z]*[IES][A-Za-z]*", word) for word in words[1:])
        or first_directory != os.path.join(_scratch_directories[-1], STARTUP_DIRECTORY)
        or environment == {}
    ):
        raise PermissionError(
            f"cannot start {os.path.basename(words[0])}: candidates may start only Python, "
            "with its environment unchanged"
        )


if __name__ == "sitecustomize":
    _restrict_to(str(Path(__file__).parents[1]))
