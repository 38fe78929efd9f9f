"""The book: both lectures as one static web page. This needs the `book` extra.

book.html lays out what the index holds for each slide. `code` highlights and links the source,
`typeset` sets the docstrings' formulas, and `frames` runs the lessons.
"""

from itertools import groupby
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ... import __version__, registry
from ...errors import InputError
from ...estimators.text import show
from ...guard import progress
from .. import explain, index, plot
from ..lessons import LESSONS
from ..slides import SLIDES
from . import code, typeset
from .frames import Gallery

FILES = "book-files"  # the folder beside the page, for its pictures and fonts
MARK = b'<meta name="generator" content="refclf'  # by which an earlier book is known
# matplotlib ships these, and they have all the symbols, which a reader's own fonts may not.
FONTS = ("STIXGeneral.ttf", "STIXGeneralItalic.ttf", "DejaVuSansMono.ttf", "LICENSE_*")


def write(folder: Path) -> Path:
    """Writes the book, and gives its page. It replaces an earlier book, and nothing else."""
    page = folder / "index.html"
    if page.exists() and MARK not in page.read_bytes():
        raise InputError(f"{page} exists, and is not a book of refclf's. Name another folder.")
    try:
        (folder / FILES).mkdir(parents=True, exist_ok=True)
    except OSError as trouble:
        raise InputError(f"Cannot write in {folder}: {trouble.strerror}.") from None
    gallery = Gallery()
    for n, name in enumerate(LESSONS, 1):
        progress.begin(f"lesson {n} of {len(LESSONS)}, {name}")
        gallery.add(name)
    progress.begin("the page")
    html = render(gallery)
    fonts = {path.name: path.read_bytes() for name in FONTS for path in plot.fonts().glob(name)}
    for name, content in (gallery.files | fonts).items():
        (folder / FILES / name).write_bytes(content)
    page.write_bytes(html.encode())
    return page


def render(gallery: Gallery) -> str:
    templates = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["show"] = show
    page: str = templates.get_template("book.html").render(
        version=__version__,
        files=FILES,
        lectures=[(key, list(group)) for key, group in groupby(SLIDES, lambda s: s.lecture)],
        lessons=LESSONS,
        frames=gallery.frames,
        models={name: registry.load(name).model for name in registry.built_in()},
        search=[entry[:-1] for entry in index.entries()],
        index=index,
        explain=explain,
        code=code,
        typeset=typeset,
    )
    return page
