"""The source as HTML: highlighted, with each name a link to its definition."""

import ast
import inspect
import pkgutil
from collections.abc import Iterator
from functools import cache
from html import escape
from importlib import import_module
from importlib.util import resolve_name
from itertools import accumulate
from typing import Any

from pygments.lexers import PythonLexer
from pygments.token import Token

from ... import models

# The files that the book shows whole. Only their names can be linked to.
MODULES = [f"{models.__name__}.{file.name}" for file in pkgutil.iter_modules(models.__path__)]
MODULES += ["refclf.numeric", "refclf.lists", "refclf.matrix"]
CLASSES = {  # of book.css
    Token.Keyword: "k",
    Token.Operator.Word: "k",
    Token.String.Doc: "c",
    Token.Comment: "c",
    Token.String: "s",
    Token.Number: "n",
    Token.Name.Function: "f",
    Token.Name.Class: "f",
    Token.Name.Decorator: "d",
}


class File:
    def __init__(self, module: str) -> None:
        self.module, self.path = module, module.replace(".", "/") + ".py"
        self.text = inspect.getsource(import_module(module))
        self.tree = ast.parse(self.text)
        self.summary = (ast.get_docstring(self.tree) or "").partition("\n\n")[0]
        self.defined: dict[str, Any] = {}
        self.imported: dict[str, str] = {}
        for node in self.tree.body:
            for name, definition in _definitions(node):
                self.defined.setdefault(name, definition)
            if isinstance(node, ast.ImportFrom):
                home = resolve_name(
                    "." * node.level + (node.module or ""), module.rpartition(".")[0]
                )
                self.imported |= {a.asname or a.name: f"{home}.{a.name}" for a in node.names}

    def target(self, name: str) -> str | None:
        """The anchor of what a global name stands for, if the book shows it."""
        full = f"{self.module}.{name}" if name in self.defined else self.imported.get(name, "")
        home, _, last = full.rpartition(".")
        return full if full in MODULES or (home in MODULES and last in file(home).defined) else None

    def links(self) -> dict[int, str]:
        """From where a name starts in the text to its anchor. A local name hides a global one."""
        lines = self.text.split("\n")
        starts = [0, *accumulate(len(line) + 1 for line in lines)]
        links = {}
        for top in self.tree.body:
            nodes: list[Any] = list(ast.walk(top))
            local = {n.arg for n in nodes if isinstance(n, ast.arg)}
            local |= {n.name for n in nodes if isinstance(n, ast.FunctionDef) and n is not top}
            if isinstance(top, ast.FunctionDef):
                local |= {n.id for n in nodes if isinstance(n, ast.Name) and _stores(n)}
            for node in nodes:
                name, anchor = "", None
                if isinstance(node, ast.alias):
                    name, anchor = node.name, self.target(node.name)
                elif isinstance(node, ast.Name) and node.id not in local and not _stores(node):
                    name, anchor = node.id, self.target(node.id)
                elif isinstance(node, ast.Attribute):
                    owner = self.target(ast.unparse(node.value))
                    name, anchor = (
                        node.attr,
                        file(owner).target(node.attr) if owner in MODULES else None,
                    )
                if anchor:  # the tree counts columns in bytes
                    before = lines[node.end_lineno - 1].encode()[: node.end_col_offset].decode()
                    links[starts[node.end_lineno - 1] + len(before) - len(name)] = anchor
        return links


def _stores(node: ast.Name) -> bool:
    return isinstance(node.ctx, ast.Store)


def _definitions(node: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield node.name, node
    elif isinstance(node, ast.Name) and _stores(node):
        yield node.id, node
    else:
        for child in ast.iter_child_nodes(node):
            yield from _definitions(child)


file = cache(File)


def highlighted(text: str, links: dict[int, str] | None = None) -> list[str]:
    """Each line of a program as HTML."""
    lines = [""]
    for start, kind, token in PythonLexer().get_tokens_unprocessed(text):
        style = next((name for family, name in CLASSES.items() if kind in family), None)
        anchor = (links or {}).get(start)
        for n, piece in enumerate(escape(token, quote=False).split("\n")):
            lines += [""] * (n > 0)
            piece = f'<span class="{style}">{piece}</span>' if style and piece else piece
            lines[-1] += f'<a href="#{anchor}">{piece}</a>' if anchor else piece
    return [  # a line that wraps hangs from its own indent
        f'<span class="line" style="--indent:{len(plain) - len(plain.lstrip())}">{html}\n</span>'
        for plain, html in zip(text.splitlines(), lines)
    ]


@cache
def _lines(module: str) -> list[str]:
    return highlighted(file(module).text, file(module).links())


def whole(module: str) -> str:
    """A file, with an anchor at each definition."""
    lines = list(_lines(module))
    for name, node in file(module).defined.items():
        lines[node.lineno - 1] = f'<span id="{module}.{name}">{lines[node.lineno - 1]}</span>'
    return "".join(lines)


def excerpt(function: Any) -> str:
    """A function without its marker and its docstring, which the other column has."""
    node, lines = file(function.__module__).defined[function.__name__], _lines(function.__module__)
    docstring = node.body[0]
    return "".join(
        lines[node.lineno - 1 : docstring.lineno - 1]
        + lines[docstring.end_lineno : node.end_lineno]
    )
