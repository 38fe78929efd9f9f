"""Fit one model. Print its parameters under the lectures' symbols, and its errors.

examples:
  refclf fit lda iris
  refclf fit softmax train.csv --label species --set l2=1 --test new.csv --predictions out.csv
  refclf fit multinomial-nb messages.tsv --text message --set alpha=1
"""

from argparse import ArgumentParser, Namespace
from typing import Any

from .. import registry
from ..data import Dataset
from ..errors import InputError
from ..estimators.text import abridged, indented, show, table, to_json
from ..guard import progress
from ..guard.rows import sequence
from . import arguments as common
from . import files
from .evaluate import outcome
from .models import blaming, in_form_for, options_of
from .parameters import describe_parameters, parameters_of


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help="a name from `refclf list`")
    add("data", metavar="DATA", help=common.DATA_HELP)
    add("--test", metavar="DATA", help="rows to predict; labels are optional")
    common.add_set(parser, "an option of the model, such as l2=1")
    common.add_digits(parser)
    add("--predictions", metavar="FILE", help="write a CSV row for each test row, or training row")
    add("--show-work", action="store_true", help="print each intermediate quantity (small data)")
    add("--plot", metavar="FILE", help="draw the decision regions: .png, .svg or .pdf")
    common.add_json(parser)
    common.add_table_flags(parser)


def run(arguments: Namespace) -> tuple[str, int]:
    for path in arguments.predictions, arguments.plot:
        files.require_writable(path, [arguments.data, arguments.test])
    if arguments.plot and arguments.plot == arguments.predictions:
        raise InputError("--plot and --predictions name the same file.")
    options = common.model_options(arguments)
    model = registry.create(arguments.model, **options)
    read = common.read_table(arguments)
    sets = {"train": read} | ({"test": read.load_test(arguments.test)} if arguments.test else {})
    sets = {name: in_form_for(model, data) for name, data in sets.items()}
    train, last = sets["train"], sets.get("test", sets["train"])
    if arguments.plot:
        from ..lecture import plot

        plot.require_drawable(arguments.plot, len(train.features))
    progress.begin(f"fitting {arguments.model}")
    with blaming(arguments.model, options):
        with common.naming_the_label(train):
            model.fit(train.X, train.y)
        if arguments.show_work:
            from ..lecture.work import show_work

            work = show_work(model, train, last.X)
        progress.begin("predicting")
        shown_options, parameters = options_of(model) or options, parameters_of(model)
        predicted = {
            name: sequence(model.predict(data.X), "The result") for name, data in sets.items()
        }
        classes = sorted(set(train.y))
        results = {name: outcome(classes, data.y, predicted[name]) for name, data in sets.items()}
        if arguments.predictions:
            rows = _predictions(model, classes, last, predicted.get("test", predicted["train"]))
            files.write_csv(arguments.predictions, rows)
        if arguments.plot:
            with files.replacing(arguments.plot) as scratch:
                plot.decision_regions(model, train.X, train.y, scratch)
    report = {
        "model": arguments.model,
        "options": shown_options,
        "classes": classes,
        "features": train.features,
        "parameters": parameters,
        "train": results["train"],
        "test": results.get("test"),
        "working_digits": getattr(model, "working_digits_", None),
        "notes": [note for data in sets.values() for note in data.notes],
    }
    if arguments.json:
        return to_json(report | ({"work": work} if arguments.show_work else {})), 0
    sections = [common.describe_reading(sets.values())]
    sections += [work] if arguments.show_work else []
    sections += [
        _title(report, options),
        *describe_parameters(model, report, options.get("digits")),
    ]
    sections += [_errors(name, classes, results[name], predicted[name]) for name in sets]
    return "\n\n".join(sections), 0


def _title(report: dict[str, Any], options: dict[str, Any]) -> str:
    digits = report["working_digits"]
    given = "".join(f" {key}={show(value)}" for key, value in options.items())
    return f"{report['model']}{given}" + (f", worked in {digits}-digit Decimal" if digits else "")


def _errors(name: str, classes: list[Any], result: dict[str, Any], predicted: list[Any]) -> str:
    rows, errors = result["rows"], result["errors"]
    if errors is None:
        return f"{name}: predicted {show(predicted)} (--predictions writes them all)"
    matrix = [
        ["true \\ predicted", *classes],
        *([c, *row] for c, row in zip(classes, result["confusion"])),
    ]
    shown = abridged([abridged(row, "…", 27) for row in matrix], ["…"], 27)
    return f"{name}: {errors} of {rows} rows wrong ({errors / rows:.1%})\n{indented(table(shown))}"


def _predictions(model: Any, classes: list[Any], data: Dataset, predicted: list[Any]) -> list[Any]:
    columns: dict[str, Any] = {"line": data.lines, "predicted": predicted}
    if data.y is not None:
        columns["true"] = data.y
    if hasattr(model, "predict_proba"):
        columns |= {f"p({c})": p for c, p in zip(classes, zip(*model.predict_proba(data.X)))}
    return [list(columns), *zip(*columns.values())]
