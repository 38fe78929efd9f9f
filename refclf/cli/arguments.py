"""Arguments that several commands take."""

import json
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from ..data import BUNDLED, Dataset, load
from ..errors import InputError, SeparableError, SingularError

DATA_HELP = f"a file, - for standard input, or a bundled set: {', '.join(BUNDLED)}"


def add_table_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(
        "reading the table; a column is a name or a position from 1, and 2-10 is a range"
    ).add_argument
    add("--label", metavar="COLUMN", help="the classes (default: the last column)")
    add(
        "--features",
        metavar="A,B",
        help="the columns to use (default: all others)",
    )
    add("--ignore", metavar="A,B", help="the columns to leave out")
    add("--text", metavar="COLUMN", help="use this column's word counts as the features")
    add("--drop-missing", action="store_true", help="leave out rows with missing values")
    add("--header", action=BooleanOptionalAction, help="the first row names the columns, or not")
    add("--keep-case", action="store_true", help="keep labels such as a and A apart")
    add("--encoding", default="utf-8", help="the file's encoding (default: utf-8)")


def add_set(parser: ArgumentParser, help: str) -> None:
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help=help)


def add_digits(parser: ArgumentParser) -> None:
    help = "work in Decimal to at least N correct digits (default: floats, 12 digits)"
    parser.add_argument("--digits", type=int, metavar="N", help=help)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def read_table(arguments: Namespace) -> Dataset:
    return load(
        arguments.data,
        arguments.label,
        None if arguments.features is None else arguments.features.split(","),
        arguments.text,
        ignore=arguments.ignore.split(",") if arguments.ignore else (),
        drop_missing=arguments.drop_missing,
        encoding=arguments.encoding,
        header=arguments.header,
        keep_case=arguments.keep_case,
    )


@contextmanager
def naming_the_label(data: Dataset) -> Iterator[None]:
    """When a model refuses a table, the cause may be that its classes are in another column."""
    try:
        yield
    except (InputError, SeparableError, SingularError) as refusal:
        hint = f"The classes were taken from column {data.label!r}; --label chooses the column."
        raise InputError(f"{refusal}\n{hint}", refusal.remedy) from None


def model_options(arguments: Namespace) -> dict[str, Any]:
    digits = getattr(arguments, "digits", None)
    return key_values(arguments.set) | ({} if digits is None else {"digits": digits})


def key_values(pairs: list[str]) -> dict[str, Any]:
    """KEY=VALUE pairs. A value is JSON, a Python literal such as None or 0.2,0.8, or else text.

    >>> key_values(["l2=1e-3", "intercept=false", "priors=0.2,0.8", "solver=gd"])
    {'l2': 0.001, 'intercept': False, 'priors': [0.2, 0.8], 'solver': 'gd'}
    """
    options = {}
    for pair in pairs:
        key, equals, text = map(str.strip, pair.partition("="))
        if not (key and equals):
            raise InputError(f"An option is written KEY=VALUE, as in l2=1. This is {pair!r}.")
        options[key] = _value(text)
    return options


def _value(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        from ast import literal_eval
    try:
        value = literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return text
    return list(value) if isinstance(value, tuple) else value


def describe_reading(datasets: Iterable[Dataset]) -> str:
    """The first lines of a report: how each table was read."""
    return "\n".join("\n  ".join(data.notes) for data in datasets)
