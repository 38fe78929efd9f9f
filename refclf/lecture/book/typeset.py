"""Sets the docstrings' plain Unicode as mathematics: italic variables, true indices, large sums."""

import re
import unicodedata
from html import escape

from ..explain import split_statement

LOWERED, RAISED = "₀-₎ₐ-ₜᵢⱼ", "⁰¹²³⁴-ⁿᵃᵀᵗ"
LETTER = "A-Za-z"
PARTS = {  # the first that matches counts
    "erratum": r"\bE\d+\b",
    "code": r"\b[a-z]+\d(?:=[\d.]*\d)?",  # such as l2=0.1
    "both": rf"[{LOWERED}]+[{RAISED}]+",
    "sub": rf"[{LOWERED}]+′?|_[{LETTER}]",
    "sup": rf"[{RAISED}]+|\^(?:\S?\([^)]*\)|\w+)",
    # Σₖ is a sum where a term follows it, and a covariance where a sign or a word does.
    "sum": r"[ΣΠ](?=(?:[ₐ-ₜᵢⱼ]′?|_\w) (?![=−+]|(?!log|exp)[a-z]{2}))",
    "article": rf"(?<!\S)[Aa](?= (?!(?:and|is|to|for|have|with|into)\b)[{LETTER}][a-z])",
    "mean": rf"[{LETTER}]\u0304",
    "variable": rf"(?<![{LETTER}'\d])[{LETTER}][xv]?(?![{LETTER}\d])|[α-ω]",  # or a product, as bx
    "glue": r"(?<=[=+−×/|<>~]) | (?=[=+−×/|<>~])",  # no line ends beside a sign
    "other": r".",
}
PART = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in PARTS.items()), re.S)


def inline(text: str) -> str:
    """A run of text as HTML."""
    return PART.sub(_set, " ".join(text.split()))


def _set(part: re.Match[str]) -> str:
    text = part[0]
    match part.lastgroup:
        case "sub" | "sup" as tag:
            symbols = [text[1:]] if text[0] in "^_" else unicodedata.normalize("NFKC", text)
            return f"<{tag}>{''.join(map(inline, symbols))}</{tag}>"
        case "both":
            below, above = re.split(f"(?=[{RAISED}])", text, maxsplit=1)
            return f'<span class="both">{inline(below)}{inline(above)}</span>'
        case "sum":
            return f'<span class="sum">{"∑" if text == "Σ" else "∏"}</span>'
        case "erratum":
            return f'<a href="#{text}">{text}</a>'
        case "code":
            return f"<code>{text}</code>"
        case "mean":
            return f'<i class="mean">{text[0]}</i>'
        case "variable":
            return f"<i>{text}</i>"
        case "glue":
            return "&NoBreak;&nbsp;" if part.string.endswith("|", 0, part.start()) else "&nbsp;"
    return escape(text)


def paragraphs(text: str) -> str:
    """Each line of an indented paragraph is displayed on its own."""
    return "".join(
        "".join(map(_display, block.splitlines())) if block[0] == " " else f"<p>{inline(block)}</p>"
        for block in text.split("\n\n")
        if block
    )


def statement(text: str) -> str:
    """A formula's docstring, with the symbols that open it displayed."""
    first, gap, others = text.partition("\n\n")
    symbols, words = split_statement(first)
    return (_display(symbols) if symbols else "") + paragraphs(words + gap + others)


def _display(line: str) -> str:
    """A line that is too long breaks before a sign that no round or square bracket encloses."""
    terms, depth = [""], 0
    for word in line.split():
        if not depth and word in ("=", "+", "−", "≈", "←", "·", "and"):
            terms.append("")
        terms[-1] += f" {word}"
        depth += sum((c in "([") - (c in ")]") for c in word)
    spans = " ".join(f'<span class="term">{inline(term)}</span>' for term in terms)
    return f'<p class="display">{spans}</p>'
