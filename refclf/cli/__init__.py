"""The command line. Each command is a module with `configure(parser)` and `run(arguments)`,
which gives the text to print and the exit status.
"""

import argparse
import errno
import io
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module

from .. import __version__
from ..errors import Error, unknown
from .status import showing_progress

COMMANDS = {
    "list": ("catalog", "list the models and the bundled data sets"),
    "fit": ("fit", "fit one model; print its parameters and errors"),
    "compare": ("compare", "compare every model that suits the data, on held-out rows"),
    "check": ("check", "say whether another implementation is right, and if not, why"),
    "adapter": ("adapter", "print an adapter through which check can call your code"),
    "cases": ("cases", "print the checker's test cases as JSON Lines"),
    "explain": ("explain", "go from a slide to its formula, source code and errata"),
    "lesson": ("lesson", "rerun a demonstration from the lectures"),
    "book": ("book", "write both lectures as a web page, with the code beside each slide"),
}


def main(argv: Sequence[str] | None = None) -> int:
    """The exit status: 0 for success, 1 for a verdict other than `agrees`, 2 for a refusal."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # Windows would write files in cp1252, with no σ
            chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if chosen else "utf-8", errors="backslashreplace")
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except Error as refusal:
        hint = f"\nOn the command line, add --set {refusal.remedy}" if refusal.remedy else ""
        print(f"refclf: {refusal}{hint}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except MemoryError:
        print("refclf: There is not enough memory. Use fewer rows or features.", file=sys.stderr)
        return 2
    except OSError as trouble:
        # To Windows, writing to a closed pipe is an invalid argument.
        closed = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)
        if trouble.errno in closed and trouble.filename is None:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit
            return 141
        print(f"refclf: {trouble}", file=sys.stderr)
        return 2
    return status


def _run(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="refclf",
        description="Reference classifiers: read them beside the lecture, or check others by them.",
        epilog="Start with: refclf compare. Each command has its own --help.",
    )
    parser.add_argument("--version", action="version", version=f"refclf {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    argv = ["--help"] if argv in ([], ["help"]) else argv
    if argv[0] not in (*COMMANDS, "-h", "--help", "--version"):
        raise unknown("command", argv[0], COMMANDS)
    for name, (module, summary) in COMMANDS.items():
        subparser = commands.add_parser(
            name,
            help=summary,
            allow_abbrev=False,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        if argv[:1] == [name]:  # only the command that runs is imported
            command, chosen = import_module(f"{__name__}.{module}"), subparser
            chosen.description = command.__doc__
            command.configure(chosen)
    arguments, extra = parser.parse_known_args(argv)
    if extra and extra[0].startswith("--"):
        flags = re.findall(r"--[\w-]+", chosen.format_usage())
        hint = f"A model's option is written --set {extra[0][2:]}=VALUE." * ("--set" in flags)
        raise unknown("flag", extra[0], flags, hint)
    if extra:
        chosen.error(f"unexpected {extra[0]!r}; lists are written A,B and options KEY=VALUE")
    with showing_progress():
        output, status = command.run(arguments)
    print(output)
    return int(status)
