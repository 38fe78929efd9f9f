"""List the registered models, plugins included, and the bundled data sets."""

from argparse import ArgumentParser, Namespace
from typing import Any

from .. import registry
from ..data import BUNDLED
from ..errors import Error
from ..estimators.text import indented, table, to_json
from .arguments import add_json
from .models import option_names


def configure(parser: ArgumentParser) -> None:
    add_json(parser)


def run(arguments: Namespace) -> tuple[str, int]:
    models = [_describe(name) for name in registry.available()]
    ignored = [entry for entry in registry.plugins() if entry.name in registry.built_in()]
    if arguments.json:
        return to_json({"models": models, "data": BUNDLED}), 0
    rows = []
    for model in models:
        rows.append([model["name"], model["summary"]])
        if model["options"]:
            rows.append(["", "  options: " + ", ".join(model["options"])])
    rows += [["", f"ignored: {e.package} may not take the name {e.name!r}"] for e in ignored]
    sections: dict[str, Any] = {"Models": rows, "Data": list(BUNDLED.items())}
    return "\n\n".join(f"{k}\n{indented(table(v, left=2))}" for k, v in sections.items()), 0


def _describe(name: str) -> dict[str, Any]:
    try:
        factory, package = registry.load(name), registry.find(name).package
    except Error as trouble:
        return {"name": name, "package": None, "summary": f"broken: {trouble}", "options": []}
    summary = (factory.__doc__ or "").strip().partition("\n")[0]
    return {
        "name": name,
        "package": package,
        "summary": summary if package == "refclf" else f"{summary} (from {package})".strip(),
        "options": option_names(factory),
    }
