"""Describes an exception that a candidate raised."""

from opcode import opmap
from traceback import walk_tb

from ..source.program import Location, Program
from ..source.siblings import is_user_file
from .limits import BudgetExceeded, CandidateTimeout
from .loading import LOAD_ERRORS
from .messages import Failure, FailureKind

MAX_MESSAGE_LENGTH = 150


def build_failure(error: BaseException, program: Program | None = None) -> Failure:
    """Return the failure, with the last line of the user's own code that `error` passed through."""
    if isinstance(error, CandidateTimeout):
        return Failure(FailureKind.TIMEOUT, "timed out (--timeout allows more)")
    if isinstance(error, BudgetExceeded):
        return Failure(FailureKind.BUDGET, "stopped, since it ran far longer than on other cases")
    frames = list(walk_tb(error.__traceback__))
    if isinstance(error, NameError) and frames:  # the name's import or assignment may have failed
        cause = frames[-1][0].f_globals.get(LOAD_ERRORS, {}).get(error.name)
        if cause and cause is not error:
            return build_failure(cause, program)
    kind = FailureKind.REFUSED if _is_refusal(error) else FailureKind.ERROR
    message = f"{type(error).__name__}: {_get_text(error)}".rstrip(": .")
    for frame, line in reversed(frames):
        filename = frame.f_code.co_filename
        if program and filename == program.filename:
            return Failure(kind, f"{message} ({program.locate(line)})", line)
        if is_user_file(filename):
            return Failure(kind, f"{message} ({Location(filename, line)})")
    return Failure(kind, message)


def _get_text(error: BaseException) -> str:
    try:
        return " ".join(str(error).split())[:MAX_MESSAGE_LENGTH]
    except Exception:  # the candidate's own __str__
        return ""


def _is_refusal(error: BaseException) -> bool:
    """Return whether a `raise` statement made this ValueError, unlike that of log(0)."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if not (last and isinstance(error, ValueError)):
        return False
    return last.tb_frame.f_code.co_code[last.tb_lasti] == opmap["RAISE_VARARGS"]
