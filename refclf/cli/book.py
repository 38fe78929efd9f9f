"""Write the book, and open it: both lectures slide by slide, beside the code that runs.

The book is a folder of plain files. It needs no server and fetches nothing, so it can be handed
out or hosted as it is.

example:
  refclf book handout --no-open
"""

import webbrowser
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

from ..errors import InputError

LIBRARIES = ("jinja2", "matplotlib", "pygments")


def configure(parser: ArgumentParser) -> None:
    help = "where to write it (default: refclf-book)"
    parser.add_argument("folder", metavar="FOLDER", nargs="?", default="refclf-book", help=help)
    parser.add_argument("--no-open", action="store_true", help="do not start a browser")


def run(arguments: Namespace) -> tuple[str, int]:
    if missing := [name for name in LIBRARIES if find_spec(name) is None]:
        raise InputError(f"The book needs the `book` extra: pip install {' '.join(missing)}")
    from ..lecture import book

    page = book.write(Path(arguments.folder))
    if not arguments.no_open:
        webbrowser.open(page.resolve().as_uri())
    return f"The book is {page}", 0
