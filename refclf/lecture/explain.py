"""A topic as data and as text, and the page docs/formulas.md.

python -m refclf.lecture.explain > docs/formulas.md
"""

import ast
import doctest
import inspect
import os
import re
from functools import partial
from io import StringIO
from itertools import groupby
from typing import Any

from .. import registry
from ..estimators.text import indented, paragraph, show, table
from ..formula import Formula
from . import index
from .errata import ERRATA, Erratum
from .index import Topic, errata_of, in_slide_order
from .lessons import LESSONS
from .slides import SLIDES

ADDED = "refclf adds this formula: the slide needs it and does not print it."
COURTESY = "These come from text extracted from the slides, so a slip may be the extraction's."


def about_formula(formula: Formula) -> dict[str, Any]:
    statement, prompt, example = (inspect.getdoc(formula.function) or "").partition(">>>")
    lines, start = inspect.getsourcelines(formula.function)
    skipped = next(n for n, line in enumerate(lines) if line.startswith("def "))
    return {
        "id": formula.id,
        "lecturer": formula.lecture.lecturer or None,
        "lecture": formula.lecture.title if formula.heading else None,
        "slide": formula.heading or None,
        "added": formula.added,
        "formula": statement.strip(),
        "function": f"{formula.function.__module__}.{formula.function.__name__}",
        "file": formula.function.__module__.replace(".", "/") + ".py",
        "line": start + skipped,
        "source": re.sub(r'    """.*?"""\n', "", "".join(lines[skipped:]), count=1, flags=re.S),
        "example": "".join(f">>> {line}\n" for line in _imports(formula)) + prompt + example,
        "errata": [erratum.id for erratum in errata_of([formula])],
    }


def _examples(formula: Formula) -> list[doctest.Example]:
    return doctest.DocTestParser().get_examples(formula.function.__doc__ or "")


def _imports(formula: Formula) -> list[str]:
    """What the example takes from the formula's file, each name from where it is defined."""
    scope = formula.function.__globals__
    tree = ast.parse("".join(e.source for e in _examples(formula)))
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} & scope.keys()
    homes = groupby(sorted((scope[name].__module__, name) for name in names), lambda pair: pair[0])
    return [f"from {home} import {', '.join(name for _, name in pairs)}" for home, pairs in homes]


def script(formula: Formula) -> str:
    """The example as a program to paste anywhere, with what it printed just now as comments."""
    lines, scope = [], dict[str, Any]()
    for line in [*_imports(formula), *(example.source for example in _examples(formula))]:
        (statement,) = ast.parse(line).body
        if isinstance(statement, ast.Expr):
            code = ast.get_source_segment(line, statement) or ""
            line = line.replace(code, f"print({code})")
        scope["print"] = partial(print, file=(printed := StringIO()))
        exec(line, scope)
        lines += [line.rstrip(), *(f"# → {text}" for text in printed.getvalue().splitlines())]
    return "\n".join(lines)


def about_erratum(erratum: Erratum) -> dict[str, Any]:
    return {
        "id": erratum.id,
        "lecturer": erratum.lecture.lecturer,
        "slide": erratum.heading,
        "formulas": erratum.formulas,
        "text": erratum.text,
        "counterexample": erratum.counterexample(),
    }


def about_model(name: str) -> dict[str, Any]:
    """The model's file, which is the algorithm in order, less its imports and examples."""
    module = registry.load(name).model
    source = re.sub(
        r"^from \S+ import (\(.*?\).*?|.*?)\n+", "", inspect.getsource(module), flags=re.M | re.S
    )
    source = re.sub(r'\n+    >>> .*?(\n    """)', r"\1", source, flags=re.S)
    source = re.sub(r'("""[^\n]+)\n    """', r'\1"""', source).replace(
        '"""\n\nclass', '"""\n\n\nclass'
    )
    return {"name": name, "file": module.__name__.replace(".", "/") + ".py", "source": source}


def about(topic: Topic) -> dict[str, Any]:
    return {
        "slides": [
            {
                "lecturer": s.lecture.lecturer or None,
                "slide": s.heading or None,
                "point": _line(s.point),
            }
            for s in topic.slides
        ],
        "models": list(map(about_model, topic.models)),
        "formulas": list(map(about_formula, topic.formulas)),
        "steps": [
            {"id": s.id, "slide": s.heading, "title": s.title, "text": s.text, "check": s.check()}
            for s in topic.steps
        ],
        "errata": list(map(about_erratum, topic.errata)),
        "lessons": topic.lessons,
    }


class Text(str):
    """Shows as it prints, so that it is readable as the value of a notebook's cell."""

    __repr__ = str.__str__


def explain(words: str = "") -> Text:
    """The text of `refclf explain WORDS`."""
    if not words:
        return Text(contents())
    topic = index.find(words)
    files = {about["file"]: about for about in map(about_model, topic.models)}
    sections = [(s.lecture.cite(s.heading), paragraph(_line(s.point))) for s in topic.slides]
    sections += [(f"{a['name']}  ({file})", a["source"].rstrip()) for file, a in files.items()]
    texts = [f"{title}\n\n{indented(body)}" for title, body in sections]
    texts += [_formula_text(f) for f in topic.formulas if about_formula(f)["file"] not in files]
    for s in topic.steps:
        title = f"{s.title}  ({s.lecture.cite(s.heading)})"
        texts.append(_with_figures(title, f"{s.text}\n\nIn numbers, these agree:", s.check()))
    for e in topic.errata:
        title = f"Erratum {e.id}  ({e.slide})"
        texts.append(_with_figures(title, paragraph(e.text), e.counterexample()))
    texts += [COURTESY] if topic.errata else []
    further = [f"refclf lesson {name}: {LESSONS[name].summary}" for name in topic.lessons]
    models = dict.fromkeys(name for slide in topic.slides for name in slide.models.split())
    further += [f"refclf explain {name}: the whole algorithm." for name in models]
    texts += ["See also\n\n" + indented("\n".join(further))] if further else []
    return Text("\n\n\n".join(texts))


def _line(text: str) -> str:
    return " ".join(text.split())


def _with_figures(title: str, text: str, figures: dict[str, Any]) -> str:
    numbers = indented(table(figures.items(), digits=4, left=2))
    return f"{title}\n\n" + indented(f"{text}\n\n{numbers}")


def _formula_text(formula: Formula) -> str:
    about, path = about_formula(formula), formula.function.__code__.co_filename
    path = path.removeprefix(os.getcwd() + os.sep)
    parts = [
        about["formula"],
        *([ADDED] * formula.added),
        f"{path}:{about['line']}\n{indented(about['source'].rstrip())}",
        "Example, to paste:",
    ]
    body = indented("\n\n".join(parts))
    return f"{formula.id}  ({formula.slide})\n\n{body}\n\n{script(formula)}"


def split_statement(text: str) -> tuple[str, str]:
    """The symbols with which a statement opens, if they can stand alone, and the rest.

    >>> split_statement("pₖ = Nₖ / N, where N is the total."), split_statement("K − 1 priors.")
    (('pₖ = Nₖ / N,', 'where N is the total.'), ('', 'K − 1 priors.'))
    """
    word = re.search(r"(?<!\S)(?!(ln|log|and)\b)[A-Za-z][a-z]+[,.:]?(?!\S)|(?<=: )", text)
    symbols = text[: word.start() if word else None].strip()
    if word and word[0] != "for" and not symbols.endswith((",", ".", ":")):
        return "", text
    return symbols, text[len(symbols) :].strip()


def _headline(formula: Formula) -> str:
    """The first paragraph of its statement, with any display that completes it."""
    first, *rest = about_formula(formula)["formula"].split("\n\n")
    return " ".join(first.split()) + (
        " " + ", ".join(map(str.strip, rest[0].split("\n"))) if first.endswith("with") else ""
    )


def contents() -> str:
    lines = []
    for lecture, slides in groupby(SLIDES, lambda slide: slide.lecture):
        lines += [": ".join(filter(None, lecture))]
        for slide in slides:
            lines += [f"  {slide.heading}"] if slide.heading else []
            for f in filter(partial(index.stands_at, slide), index.at(slide).formulas):
                text = split_statement(_headline(f))[0].rstrip(".,:") or _headline(f)
                lines.append(f"    {f.id + ' +' * f.added:28} {text[:65] + '…' * (len(text) > 65)}")
        lines.append("")
    lines += [f"+ {ADDED}", "", "Errata"]
    lines += [f"  {e.id:4} {e.slide}" for e in ERRATA]
    return "\n".join(
        [*lines, "", "Next: refclf explain ID, or a model, or any words on the subject."]
    )


def page() -> str:
    lines = [
        "# Formulas and errata",
        "",
        "Generated by `python -m refclf.lecture.explain > docs/formulas.md`.",
        "`refclf explain ID` prints the source and a worked example. A formula marked *added* is",
        "one that its slide needs and does not print. A slide without a heading is named by its",
        "first words.",
    ]
    for lecture, formulas in groupby(in_slide_order(), lambda f: f.lecture):
        title = f'{lecture.lecturer}, "{lecture.title}"' if lecture.lecturer else lecture.title
        lines += ["", f"## {title}", ""]
        lines += ["| Slide | Id | Formula |", "|---|---|---|"]
        for f in formulas:
            about = about_formula(f)
            marks = ["*added*"] * f.added + [f"[{id}](#{id.lower()})" for id in about["errata"]]
            link = " ".join([f"[`{f.id}`](../{about['file']}#L{about['line']})", *marks])
            lines.append(f"| {f.heading} | {link} | {_headline(f).replace('|', chr(92) + '|')} |")
    lines += ["", "## Errata", "", f"{COURTESY} `refclf explain errata` runs the counter-examples."]
    for e in ERRATA:
        lines += ["", f"### {e.id}", "", paragraph(f"{e.slide}. {e.text}"), ""]
        lines += [f"- {name}: {show(value, 4)}" for name, value in e.counterexample().items()]
    return "\n".join(lines)


if __name__ == "__main__":
    print(page())
