"""Recognizes source whose only syntax errors are constructs of Python 2."""

import ast
import re

# Each replacement parses in Python 3. It does not keep the meaning, and is never run.
REPLACEMENTS = {
    r"\b(?:print|exec)\b(?![ \t]*(?:[=.,()]|$))[ \t]*(?:>>)?": "_ = ",
    r"\b(except [^:\n]+), *(\w+ *:)": r"\1 as \2",
    r"\braise ([\w.]+ *,)": r"_ = \1",
    r"\blambda *\([\w, ()]+\) *:": "lambda _:",
    r"<>": "!=",
    r"`[^`\n]+`": "_",
    r"\b(?:\d+L|0[0-7]+)\b": "0",
    r"\bur(?=['\"])": "r",
}


def is_python2(source: str) -> bool:
    """Return whether `source`, which Python 3 cannot compile, parses without these constructs."""
    replaced = source
    for pattern, replacement in REPLACEMENTS.items():
        replaced = re.sub(pattern, replacement, replaced, flags=re.MULTILINE)
    return not _can_parse(source) and _can_parse(replaced.expandtabs())


def _can_parse(source: str) -> bool:
    try:
        ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
