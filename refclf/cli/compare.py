"""Compare every model that suits the data: error and cross-entropy on held-out rows.

Rows are held out by a seeded stratified cross-validation, unless --test gives them.

examples:
  refclf compare
  refclf compare train.csv --test test.csv --set priors=uniform
"""

from argparse import ArgumentParser, Namespace
from time import perf_counter
from typing import Any

from .. import registry
from ..data import Dataset
from ..errors import Error, InputError, SingularError, listing, unknown
from ..estimators.counts import takes_counts
from ..estimators.labels import read_classes
from ..estimators.text import paragraph, table, to_json
from ..guard import progress
from . import arguments as common
from .evaluate import stratified_folds, take, total_cross_entropy
from .models import blaming, in_form_for, option_names

Split = tuple[Dataset, Dataset]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    help = f"{common.DATA_HELP} (default: penguin-sex)"
    add("data", metavar="DATA", nargs="?", default="penguin-sex", help=help)
    add("--test", metavar="DATA", help="held-out rows, in place of cross-validation")
    add("--models", metavar="A,B", help="compare only these")
    add("--folds", type=int, default=5, help="of the cross-validation (default: 5)")
    add("--seed", type=int, default=0, help="of the cross-validation (default: 0)")
    common.add_set(parser, "an option, for every model that has it")
    common.add_digits(parser)
    common.add_json(parser)
    common.add_table_flags(parser)


def run(arguments: Namespace) -> tuple[str, int]:
    data, options = common.read_table(arguments), common.model_options(arguments)
    with common.naming_the_label(data):
        read_classes(data.y)
    if arguments.test:
        splits = [(data, data.load_test(arguments.test))]
        if splits[0][1].y is None:
            raise InputError(f"{arguments.test} has no labels to compare with. Use refclf fit.")
    elif arguments.folds < 2:
        raise InputError("--folds must be 2 or more.")
    else:
        folds = stratified_folds(data.y, arguments.folds, arguments.seed)
        splits = [(_part(data, fitted), _part(data, held_out)) for fitted, held_out in folds]
    names = arguments.models.split(",") if arguments.models else registry.available()
    models, rows = {}, {}
    for name in names:
        try:
            models[name] = registry.create(name)
        except Error as trouble:
            if arguments.models:
                raise
            rows[name] = {"model": name, "refused": str(trouble), "cause": trouble.cause}
    own = {name: _options_for(name, options) for name in models}
    if stray := [key for key in options if not any(key in mine for mine in own.values())]:
        raise unknown(
            "option", stray[0], (key for n in models for key in option_names(registry.load(n)))
        )
    models = {name: registry.create(name, **own[name]) for name in models}  # refuses a bad value
    suited = [name for name, model in models.items() if arguments.models or _suits(model, data)]
    results = [_row(name, own[name], splits) for name in suited] + list(rows.values())
    tables = splits[0] if arguments.test else [data]
    if arguments.json:
        return to_json({"models": results, "notes": [n for t in tables for n in t.notes]}), 0
    how = "the test table" if arguments.test else f"{len(splits)}-fold stratified cross-validation"
    sections = [common.describe_reading(tables), f"Held out: {how}", _table(results)]
    if left_out := [name for name in models if name not in suited]:
        sections.append(paragraph(f"Not suited to this data: {listing(left_out, most=99)}."))
    return "\n\n".join(sections), 0


def _options_for(name: str, options: dict[str, Any]) -> dict[str, Any]:
    names = option_names(registry.load(name))
    return {key: value for key, value in options.items() if key.partition("__")[0] in names}


def _part(data: Dataset, rows: list[int]) -> Dataset:
    return data._replace(X=take(data.X, rows), y=take(data.y, rows))


def _suits(model: Any, data: Dataset) -> bool:
    if isinstance(data.X[0], dict):
        return takes_counts(model) or len(data.features) <= 100
    if takes_counts(model):
        return bool(min(map(min, data.X)) >= 0)
    return not getattr(model, "binary", False) or len(set(data.y)) == 2


def _row(name: str, options: dict[str, Any], splits: list[Split]) -> dict[str, Any]:
    """The figures, or the refusal. Where that names a standard remedy, the figures with it too."""
    row: dict[str, Any] = {"model": name, "options": options, "refused": None}
    try:
        return row | _measure(name, options, splits)
    except Error as refusal:
        row["refused"], row["cause"] = str(refusal), refusal.cause
        if not refusal.remedy or isinstance(refusal, SingularError):
            return row
        remedy = refusal.remedy
    try:
        options = options | common.key_values([remedy])
        return row | _measure(name, options, splits) | {"options": options, "remedy": remedy}
    except Error:
        return row


def _measure(name: str, options: dict[str, Any], splits: list[Split]) -> dict[str, Any]:
    started, rows, errors, losses = perf_counter(), 0, 0, []
    for fold, split in enumerate(splits, 1):
        progress.begin(f"{name}, fit {fold} of {len(splits)}")
        model = registry.create(name, **options)
        train, test = (in_form_for(model, part) for part in split)
        with blaming(name, options):
            model.fit(train.X, train.y)
            errors += sum(bool(guess != y) for guess, y in zip(model.predict(test.X), test.y))
            losses.append(total_cross_entropy(model, test.X, test.y, sorted(set(train.y))))
        rows += len(test.y)
    return {
        "rows": rows,
        "errors": errors,
        "cross_entropy": None if None in losses else sum(filter(None, losses)) / rows,
        "parameters": model.parameter_count() if hasattr(model, "parameter_count") else None,
        "seconds": (perf_counter() - started) / len(splits),
    }


def _table(results: list[dict[str, Any]]) -> str:
    lines: list[list[Any]] = [["model", "wrong", "error", "cross-entropy", "parameters", "time"]]
    remarks, reasons = [""], dict[str, int]()
    for row in results:
        remark = ""
        if reason := row["refused"]:
            cause = "refused" if row["cause"] == "input" else row["cause"]
            shown = f", shown with {row['remedy']}" if "remedy" in row else ""
            remark = f"  {cause}{shown} [{reasons.setdefault(reason, len(reasons) + 1)}]"
        remarks.append(remark)
        lines.append([row["model"], *(_figures(row) if "errors" in row else ["-"] * 5)])
    text = "\n".join(line + remark for line, remark in zip(table(lines).split("\n"), remarks))
    notes = [paragraph(reason, f"[{n}] ", "    ") for reason, n in reasons.items()]
    return "\n\n".join([text, "\n".join(notes)]) if notes else text


def _figures(row: dict[str, Any]) -> list[Any]:
    return [
        f"{row['errors']}/{row['rows']}",
        f"{row['errors'] / row['rows']:.1%}",
        "-" if row["cross_entropy"] is None else f"{row['cross_entropy']:.4f}",
        row["parameters"] or "-",
        f"{row['seconds'] * 1000:.1f} ms",
    ]
