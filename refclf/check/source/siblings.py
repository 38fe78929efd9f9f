"""Resolves a program's imports to the user's own modules."""

import ast
import os
import re
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

MAX_PARENT_DIRECTORIES = 2


@cache
def is_user_file(filename: str) -> bool:
    """Return whether the file is part neither of Python, nor of a library, nor of refclf."""
    prefixes = (sysconfig.get_path("stdlib"), str(Path(__file__).parents[2]) + os.sep, "<")
    is_library = filename.startswith(prefixes) or re.search(
        r"(site|dist)-packages|\.pyx$", filename
    )
    return filename.startswith("<ipython") or not is_library


def resolve_import(importer_path: str, module: str, level: int) -> str | None:
    """Return the absolute path of the user's .py file that an import names, or None.

    `level` is the number of leading dots. An absolute import is looked up beside the importer, and
    then, unless a library of that name is installed, in its two parent directories.
    """
    directories = list(Path(os.path.abspath(importer_path)).parents)
    package = module.partition(".")[0]
    if level:
        directories = directories[level - 1 : level]
    elif package in sys.stdlib_module_names or package == "refclf":
        return None
    else:
        library_path = [entry for entry in sys.path if not is_user_file(entry)]
        is_installed = PathFinder.find_spec(package, library_path) is not None
        directories = directories[: 1 if is_installed else 1 + MAX_PARENT_DIRECTORIES]
    for directory in directories:
        stem = os.path.join(directory, *module.split("."))  # ends in a separator if module is ""
        for path in (os.path.join(stem, "__init__.py"), f"{stem}.py"):
            if os.path.isfile(path):
                return path
    return None


def find_imported_files(importer_path: str, text: str) -> Iterator[str]:
    """Yield the absolute path of each user's module or package that `text` imports anywhere."""
    for node in ast.walk(ast.parse(text)):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        package, level = getattr(node, "module", None) or "", getattr(node, "level", 0)
        for alias in node.names:
            parts = f"{package}.{alias.name}".lstrip(".").split(".")
            for length in range(0 if level else 1, len(parts) + 1):
                if path := resolve_import(importer_path, ".".join(parts[:length]), level):
                    yield path
