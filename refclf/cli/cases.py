"""Print the checker's requests, one JSON object on each line.

examples:
  refclf cases lda | ./my-lda > replies.jsonl; refclf check lda --answers replies.jsonl
  refclf cases lda --with-answers > golden.jsonl
"""

import sys
from argparse import ArgumentParser, Namespace

from .. import registry
from ..check import Case
from ..check.cases.building import build_table_cases, get_designed_cases
from ..check.comparison.golden import build_golden_vector, format_request
from ..check.comparison.oracle import compute_expected
from ..check.reference import Reference
from ..estimators.text import to_json
from . import arguments as common
from .models import blaming


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a name from `refclf list`")
    help = "add the true answers to 25 digits, the tolerance, and what each case probes"
    parser.add_argument("--with-answers", action="store_true", help=help)
    add_case_flags(parser)


def add_case_flags(parser: ArgumentParser) -> None:
    common.add_set(parser, "an option of the reference, such as divisor=unbiased")
    help = f"your own table in place of the designed cases: {common.DATA_HELP}"
    parser.add_argument("--data", metavar="DATA", help=help)
    common.add_table_flags(parser)


def read_table_cases(arguments: Namespace) -> list[Case] | None:
    if arguments.data is None:
        return None
    data = common.read_table(arguments).dense()
    print(common.describe_reading([data]), file=sys.stderr)
    reference = Reference(arguments.model, common.model_options(arguments))
    model = registry.create(arguments.model, **common.model_options(arguments))
    with common.naming_the_label(data):
        if getattr(model, "binary", False) and len(set(data.y)) > 2:
            model.fit(data.X, data.y)  # it refuses, with the classes by name and not yet numbered
        return build_table_cases(reference, data.X, data.y)


def run(arguments: Namespace) -> tuple[str, int]:
    reference = Reference(arguments.model, common.model_options(arguments))
    with blaming(arguments.model, reference.options):
        cases = read_table_cases(arguments) or get_designed_cases(reference)
        if arguments.with_answers:
            return "\n".join(
                to_json(build_golden_vector(c, compute_expected(reference, c))) for c in cases
            ), 0
    return "\n".join(to_json(format_request(case)) for case in cases), 0
