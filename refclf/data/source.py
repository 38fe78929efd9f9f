"""Gets the text of a file, of standard input, or of a bundled data set."""

import io
import os
import sys
from contextlib import nullcontext

from ..errors import InputError, unknown

BUNDLED = {
    "penguin-sex": "Palmer penguins: sex from four body measurements (Gorman, Palmer LTER; CC0)",
    "penguins": "Palmer penguins: species from the same measurements (Gorman, Palmer LTER; CC0)",
    "iris": "three species of iris from four measurements (Fisher, 1936)",
    "wine": "three cultivars of wine from 13 chemical measurements (Forina et al.)",
}
MOST_BYTES = 500_000_000


def is_bundled(source: str) -> bool:
    """A file of the same name comes first."""
    return source in BUNDLED and not os.path.isfile(source)


def read_bytes(source: str) -> bytes:
    if is_bundled(source):
        source = os.path.join(os.path.dirname(__file__), f"{source}.csv")
    content = io.BytesIO()
    try:
        stdin = sys.stdin.buffer if source == "-" and sys.stdin else io.BytesIO()
        with nullcontext(stdin) if source == "-" else open(source, "rb") as file:
            while content.write(file.read(2**20)):  # in pieces, since a pipe may have no end
                if content.tell() > MOST_BYTES:
                    raise InputError(
                        f"{source} is past the limit of {MOST_BYTES:,} bytes. Take a sample."
                    )
    except FileNotFoundError:
        raise unknown("file or bundled data set", source, BUNDLED) from None
    except OSError as trouble:
        raise InputError(f"Cannot read {source}: {trouble.strerror}.") from None
    return content.getvalue()


def read_text(source: str, encoding: str = "utf-8") -> str:
    return decoded(read_bytes(source), source, encoding)


def decoded(content: bytes, source: str, encoding: str) -> str:
    try:
        text = content.decode("utf-8" if is_bundled(source) else encoding)
    except LookupError:
        raise InputError(f"--encoding {encoding} is not a text encoding. Try cp1252.") from None
    except UnicodeError:
        raise InputError(
            f"{source} is not {encoding} text. Save it in UTF-8, or name its encoding, as in "
            "--encoding cp1252 or --encoding utf-16."
        ) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        hint = ", or if the file is UTF-16, pass --encoding utf-16" * (line == 1)
        raise InputError(f"Line {line} of {source} has a NUL character. Remove it{hint}.")
    return text.removeprefix("\ufeff")
