"""Converts a notebook's cells from IPython's syntax to Python. Every line keeps its number."""

import ast
import json
import re
import tokenize
from contextlib import suppress

PYTHON_CELL_MAGICS = ("time", "capture", "prun", "add_to")  # these run their body in the notebook
CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*%%(?P<name>\w+|!)(?P<arguments>.*)")
FIRST_INDENT = re.compile(r"(?:[ \t]*(?:#.*)?\n)*([ \t]*)")
PROMPT = re.compile(r"^(?:>>>|\.\.\.(?!:)|In \[\d+\]:| *\.{3,}:)(?: |$)", re.MULTILINE)
ESCAPE = re.compile(r"\s*(?=[%!?,;/])")
TIME_MAGIC = re.compile(r"%time +(?![-%!#\s])")
# IPython takes these without their %, in a cell of one line.
AUTOMAGIC = re.compile(
    r"(?:pip|conda|mamba|uv|cd|ls|pwd|cat|cp|mv|rm|mkdir|env|run|load|load_ext|autoreload"
    r"|matplotlib|pylab|time|timeit|who|whos|reset|history)(?: +[^=(,\s].*)?\s*"
)


def read_code_cells(notebook_json: bytes) -> list[tuple[int, str]]:
    """Return the number, counted from 1 over all cells, and the source of each code cell."""
    notebook = json.loads(notebook_json)
    sheets = notebook.get("worksheets", [notebook])  # format 3 has worksheets, and "input"
    cells = [cell for sheet in sheets for cell in sheet["cells"]]
    return [
        (number, re.sub(r"\r\n?", "\n", "".join(cell.get("source", cell.get("input")))))
        for number, cell in enumerate(cells, 1)
        if cell["cell_type"] == "code"
    ]


def convert_cell(source: str) -> str:
    """Return the Python that the cell runs in the notebook's namespace. It may not parse.

    >>> convert_cell("%time x = 1  # why?\\nif x:\\n    !echo it's done").split("\\n")
    ['x = 1  # why?', 'if x:', '    pass']
    """
    if source.lstrip().startswith((">>>", "In [")):
        source = PROMPT.sub("", source)
    indent = FIRST_INDENT.findall(source)[0]
    source = re.sub(f"(?m)^{indent}", "", source)
    if magic := CELL_MAGIC.match(source):
        if magic["name"] not in PYTHON_CELL_MAGICS:
            return ""
        body = "\n" * magic[0].count("\n") + convert_cell(source[magic.end() :])
        return _attach_methods(body, magic["arguments"]) if magic["name"] == "add_to" else body
    if AUTOMAGIC.fullmatch(source.lstrip("\n")):
        source = re.sub(r"(?=\S)", "%", source, count=1)
    lines, index = source.split("\n"), 0
    while index < len(lines):
        index += _convert_statement(lines, index)
    return "\n".join(lines)


def _attach_methods(body: str, class_name: str) -> str:
    """Append the assignments by which jdc's `%%add_to CLASS` makes functions into methods."""
    with suppress(SyntaxError, ValueError):
        for node in ast.parse(body).body:
            if isinstance(node, ast.FunctionDef):
                body += f"\n{class_name.strip()}.{node.name} = {node.name}"
    return body


def _convert_statement(lines: list[str], start: int) -> int:
    """Convert in place the logical line at index `start`. Return the number of lines to advance."""
    column, line_count = _find_magic(lines, start)
    if column is None:
        return line_count
    prefix, magic = lines[start][:column], lines[start][column:]
    if timed := TIME_MAGIC.match(magic):
        lines[start] = prefix + magic[timed.end() :]
        return 0  # the timed statement is scanned next
    end = start
    while lines[end].endswith("\\") and end + 1 < len(lines):
        end += 1
    replacement = "None" if prefix.strip() else "pass"
    lines[start : end + 1] = [prefix + replacement] + [""] * (end - start)
    return 1


def _find_magic(lines: list[str], start: int) -> tuple[int | None, int]:
    """Return the column at which IPython's syntax starts, or None; and the logical line's length.

    That syntax is an escape at the start, `TARGET = !command`, `TARGET = %magic`, or a final `?`.
    """
    if escape := ESCAPE.match(lines[start]):
        return escape.end(), 1
    remaining_lines = (line + "\n" for line in lines[start:])
    depth, previous = 0, ""
    with suppress(tokenize.TokenError, SyntaxError, ValueError):
        for token in tokenize.generate_tokens(remaining_lines.__next__):
            row, column = token.start
            if token.type == tokenize.OP:
                depth += (token.string in "([{") - (token.string in ")]}")
            if depth == 0 and row == 1 and previous == "=" and token.string in ("!", "%"):
                return column, 1
            if depth == 0 and token.type in (tokenize.NEWLINE, tokenize.NL):
                is_help = previous == "?" and row == 1
                return (len(lines[start]) - len(lines[start].lstrip()) if is_help else None), row
            previous = token.string
    return None, len(lines) - start  # a syntax error, which the parser will report
