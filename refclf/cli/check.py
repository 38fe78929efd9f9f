"""Say whether another implementation is right, and if it is not, why.

verdicts (the exit status is 0 for agrees and for those in --accept, and 1 for the others):
  agrees        every case passes
  convention    right under other options, which are given for --set
  unconverged   the right model, stopped short of its optimum
  wrong         ordinary cases fail, under a call that is known
  fragile       ordinary cases pass, and a hard case or a secondary method fails
  inconclusive  nothing could be compared with confidence

examples:
  refclf check lda --impl homework.py --fix
  refclf check lda --impl submissions --reports feedback
  refclf check gnb --impl sklearn.naive_bayes:GaussianNB
  refclf check logistic --impl mine.py:Logistic --with max_iter=1000 --set l2=1
  refclf check qda --impl mylib:QDA --accept convention --skip qda/far-queries
  refclf check lda --cmd 'Rscript lda.R'
  refclf check --formula softmax --impl mine.py:softmax
"""

import io
import os
import re
import shlex
import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from functools import partial

from ..check import check, gate, many
from ..check.execution.candidates import TIMEOUT, Saved
from ..check.formula_check import check_formula
from ..data.source import read_text
from ..errors import InputError
from ..estimators.text import to_json
from . import arguments as common
from .cases import add_case_flags, read_table_cases
from .models import blaming
from .reports import Folder, overview


def configure(parser: ArgumentParser) -> None:
    add, add_source = (
        parser.add_argument,
        parser.add_mutually_exclusive_group(required=True).add_argument,
    )
    add("model", metavar="MODEL", nargs="?", help="the reference: a name from `refclf list`")
    add("--formula", metavar="ID", help="check one formula, in place of a model")
    help = "a script or notebook, FILE:OBJECT, MODULE:OBJECT or a directory; or several of them"
    add_source("--impl", nargs="+", action="extend", metavar="FILE", help=help)
    add_source(
        "--cmd", metavar="COMMAND", help="a program that speaks JSON Lines; no shell is used"
    )
    add_source("--answers", metavar="FILE", help="saved replies to `refclf cases`")
    help = "an option of --impl"
    add("--with", dest="with_options", action="append", default=[], metavar="KEY=VALUE", help=help)
    add("--fix", action="store_true", help="look for a patch and print it; no file is changed")
    help = "further verdicts that exit with 0"
    add("--accept", action="append", default=[], metavar="VERDICT,...", help=help)
    help = "cases to leave out, by the ids that --json shows"
    add("--skip", action="append", default=[], metavar="CASE,...", help=help)
    help = "the digits that are enough on a case, where more would be due"
    add("--require", type=float, metavar="DIGITS", help=help)
    add("--reports", metavar="FOLDER", help="write a report for each --impl, and summary.csv")
    help = "for one case (default: 20)"
    add("--timeout", type=float, default=TIMEOUT, metavar="SECONDS", help=help)
    common.add_json(parser)
    add_case_flags(parser)


def run(arguments: Namespace) -> tuple[str, int]:
    given = arguments.impl or []
    if len(given) > 1 and not (
        arguments.model or arguments.formula or _is_implementation_name(given[-1])
    ):
        arguments.model = given.pop()  # it was written after --impl
    _validate_flags(arguments)
    passing, impls = gate.parse_passing_verdicts(arguments.accept), many.find_programs(given)
    is_batch = len(given) > 1 or impls != given
    options = common.model_options(arguments)
    with blaming(arguments.model, options) if arguments.model else nullcontext():
        checker = _build_checker(arguments)
        output_directory = None if arguments.reports is None else Folder(arguments.reports, impls)
        if is_batch:
            checker(
                Saved("")
            )  # this computes the expected values for all, or refuses the options for all
            reports = many.check_all(checker, arguments.model or arguments.formula, impls)
        elif impls:
            reports = [checker(impls[0])._replace(impl=impls[0])]
        elif arguments.cmd is not None:
            reports = [checker(split_command(arguments.cmd))._replace(impl=arguments.cmd)]
        else:
            saved = Saved(read_text(arguments.answers, arguments.encoding))
            reports = [checker(saved)._replace(impl=arguments.answers)]
    if output_directory:
        output_directory.write(reports)
    if arguments.json:
        text = to_json(
            [report.as_json() for report in reports] if is_batch else reports[0].as_json()
        )
    else:
        text = overview(reports) if is_batch else str(reports[0])
        if any(report.patch for report in reports) and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(newline="\n")  # a patch must reach `patch` byte for byte
            if re.search("[\udc80-\udcff]", text):
                sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    return text, int(any(report.verdict not in passing for report in reports))


def _is_implementation_name(word: str) -> bool:
    return any(mark in word for mark in ":./\\")


def _validate_flags(arguments: Namespace) -> None:
    if bool(arguments.model) == bool(arguments.formula):
        raise InputError("Name a model or a --formula, as in: refclf check lda --impl mine.py")
    with_impl = (
        arguments.with_options,
        arguments.formula,
        arguments.fix,
        arguments.reports is not None,
    )
    if any(with_impl) and not arguments.impl:
        raise InputError("--with, --formula, --fix and --reports go with --impl.")
    with_model = arguments.set, arguments.data, arguments.fix, arguments.skip, arguments.require
    if any(with_model) and arguments.formula:
        raise InputError(
            "--set, --data, --fix, --skip and --require go with a model, and not with --formula."
        )
    if not 0 < arguments.timeout < 1e6:
        raise InputError("--timeout must be a number of seconds above 0.")


def _build_checker(arguments: Namespace) -> many.Checker:
    with_options, timeout = common.key_values(arguments.with_options), arguments.timeout
    if arguments.formula:
        return partial(check_formula, arguments.formula, with_options=with_options, timeout=timeout)
    options, cases = common.model_options(arguments), read_table_cases(arguments)
    return partial(
        check,
        arguments.model,
        options=options,
        with_options=with_options,
        cases=cases,
        timeout=timeout,
        skip=gate.split_names(arguments.skip),
        require=arguments.require,
        fix=arguments.fix,
    )


def split_command(command: str, windows: bool = os.name == "nt") -> list[str]:
    r"""As a shell would split it. On Windows a backslash is part of a path, and escapes nothing.

    >>> print(*split_command(r'"C:\My R\Rscript.exe" src\lda.R', windows=True), sep=" | ")
    C:\My R\Rscript.exe | src\lda.R
    >>> split_command(r"./my\ lda 'a b' #1", windows=False)
    ['./my lda', 'a b', '#1']
    """
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", "" if windows else "\\"
    try:
        return list(lexer)
    except ValueError as error:
        raise InputError(f"Cannot split --cmd into words: {error}.") from None
