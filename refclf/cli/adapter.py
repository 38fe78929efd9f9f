"""Print an adapter: a function run(X, y, X_test) through which `refclf check` calls your code.

With FILE, it loads that file's definitions, lists them, and has the likeliest call filled in.

examples:
  refclf adapter lda homework.py > adapter.py
  refclf check lda --impl adapter.py:run
"""

from argparse import ArgumentParser, Namespace

from ..check.pipeline import suggest_adapter
from .models import blaming


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a name from `refclf list`")
    parser.add_argument("file", metavar="FILE", nargs="?", help="a script or a notebook")
    parser.add_argument("--language", choices=["python"], default="python")


def run(arguments: Namespace) -> tuple[str, int]:
    with blaming(arguments.model, {}):
        return suggest_adapter(arguments.model, arguments.file).removesuffix("\n"), 0
