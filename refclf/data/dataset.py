"""Makes a training set from a table, and reads a test table in the same way."""

import os
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..errors import InputError, counted, listing, within
from ..estimators.inputs import MOST_PARAMETERS, Named
from ..estimators.text import abridged
from ..estimators.text import table as aligned
from ..guard.rows import MOST_FEATURES
from .cells import folded
from .choosing import Choice, find, find_all, label_column, without_ids
from .columns import Column
from .formats import START, refuse_other_formats
from .header import Known
from .source import BUNDLED, decoded, is_bundled, read_bytes
from .table import Table, parse


class Reading(NamedTuple):
    """The options that apply to a training table and its test table alike."""

    drop_missing: bool = False
    encoding: str = "utf-8"
    header: bool | None = None
    keep_case: bool = False


class Feature(NamedTuple):
    d: int  # the column in the training table
    kind: str  # "number", "category" or "text"
    levels: Sequence[str] = ()


class Plan(NamedTuple):
    """How the training table's columns were used."""

    names: list[str] | None
    width: int
    label: int
    features: list[Feature]
    reading: Reading
    mark: tuple[str, str | None]  # the separator and the decimal mark


class Dataset(NamedTuple):
    X: Any  # rows of floats with named columns, or mappings from word to count
    y: Any  # None for a test table without labels
    features: list[str]
    label: str
    lines: list[int]  # where each row is in the file
    notes: list[str]  # how the file was read
    plan: Plan

    def load_test(self, source: str | os.PathLike[str]) -> "Dataset":
        """Another table, its columns matched to this one's by name. It may lack the labels."""
        return _load_test(self, os.fspath(source))

    def dense(self) -> "Dataset":
        """Word counts as rows with a column for each training word."""
        if isinstance(self.X, Named):
            return self
        size = len(self.X) * len(self.features)
        within(size, MOST_PARAMETERS // 4, "word counts to spell out", "Use multinomial-nb.")
        rows = ([float(z.get(word, 0)) for word in self.features] for z in self.X)
        return self._replace(X=Named(rows, self.features))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """In a notebook: how the table was read, and its first and last rows."""
        named = isinstance(self.X, Named)
        rows: list[Any] = [[*abridged(self.features if named else ["words"], "…"), self.label]]
        for n in abridged(range(len(self.X)), None, most=8):
            cells = ["…"] if n is None else abridged(self.X[n] if named else [self.X[n]], "…")
            rows.append(cells if n is None or self.y is None else [*cells, self.y[n]])
        printer.text("\n".join([*self.notes, "", aligned(rows, left=int(not named))]))


def load(
    source: str | os.PathLike[str],
    label: Choice | None = None,
    features: Sequence[Choice] | None = None,
    text: Choice | None = None,
    *,
    ignore: Sequence[Choice] = (),
    **reading: Any,
) -> Dataset:
    """Read a file, "-" for standard input, or a bundled set. `reading` takes Reading's fields."""
    how = Reading(**reading)
    table, notes = _table(os.fspath(source), how, Known()), list[str]()
    columns = [Column(table, d, notes, how.keep_case) for d in range(len(table.columns))]
    spare = [c for c in columns if any(c.cells) or (table.names and table.names[c.d])]
    ignored = find_all(columns, ignore)
    spare = [column for column in spare if column not in ignored]
    if len(spare) < 2:
        left = counted(len(spare), "column") + " left" * bool(ignored)
        raise InputError(f"{table.source} has {left}. It needs a label and a feature.")
    message = None if text is None else find(columns, text)
    if message and features:
        raise InputError("--text makes the words the features. Leave out --features.")
    spill = [c for c in spare if message and c.is_spill()]
    if spill:  # a message with separators in it, saved without quotes
        notes.append(f"stray cells in {listing(c.title for c in spill)} are not read")
    target = label_column([c for c in spare if c not in (message, *spill)] or spare, columns, label)
    if message or features:
        chosen = [message] if message else find_all(columns, features or ())
        if not (chosen := [column for column in chosen if column not in ignored]):
            raise InputError("--ignore leaves none of the chosen features.")
        if len({target, *chosen}) <= len(chosen):
            raise InputError(f"A column is chosen twice. The label is {target.title}.")
    else:
        chosen = without_ids([c for c in spare if c is not target], notes)
    kinds = ["text" if message else "number" if c.is_numeric else "category" for c in chosen]
    values = [_read(column, kind) for column, kind in zip(chosen, kinds)] + [target.labels()]
    lines, (*values, y) = _complete(table, [*chosen, target], values, how, notes)
    plan = Plan(table.names, len(columns), target.d, [], how, (table.separator, table.mark))
    names: list[str] = []
    for column, kind, cells in zip(chosen, kinds, values):
        levels = sorted(set(cells), key=folded) if kind == "category" else []
        plan.features.append(Feature(column.d, kind, levels))
        names += [f"{column.name}={level}" for level in levels[1:]] if levels else [column.name]
        if levels:
            notes.append(f"{column.title} is 1-of-K encoded, less its first level {levels[0]!r}")
    if message:
        names = sorted({word for z in values[0] for word in z})
    else:
        within(len(names), MOST_FEATURES, "features", "Choose some with --features.")
    summary = (
        f"{counted(len(y), 'row')}, {counted(len(names), 'word' if message else 'feature')}, "
        f"{counted(len(set(y)), 'class')} in {target.title}"
    )
    if lone := [f"{c!r} (line {lines[y.index(c)]})" for c, n in Counter(y).items() if n == 1]:
        notes.append(f"only one row has the label {listing(lone, 'or', most=4)}")
    X = _rows(plan, values, names)
    return Dataset(X, y, names, target.name, lines, [_heading(table), summary, *notes], plan)


def _table(source: str, how: Reading, known: Known) -> Table:
    refuse_other_formats(content := read_bytes(source), source)
    text = decoded(content, source, how.encoding)
    refuse_other_formats(text[:START].encode(errors="replace"), source)  # in any encoding
    return parse(text, source, how.header, known)


def _heading(table: Table) -> str:
    return f"{table.source}: {BUNDLED[table.source] if is_bundled(table.source) else table.layout}"


def _read(column: Column, kind: str) -> Sequence[Any]:
    return {"number": column.numbers, "category": column.categories, "text": column.word_counts}[
        kind
    ]()


def _complete(
    table: Table, columns: list[Column], values: list[Any], how: Reading, notes: list[str]
) -> tuple[list[int], list[Any]]:
    """The lines and values of the rows in which nothing is missing."""
    gaps = {
        c.title: [n for n, v in enumerate(vs) if v is None]
        for c, vs in zip(columns, values)
        if None in vs
    }
    dropped = {n for rows in gaps.values() for n in rows}
    if not dropped:
        return list(table.lines), values
    which = listing((table.lines[n] for n in sorted(dropped)), most=6)
    where = listing(f"{len(rows)} in {title}" for title, rows in gaps.items())
    which = ("lines " if len(dropped) > 1 else "line ") + which
    what = f"{counted(len(dropped), 'row')} with missing values ({where}; {which})"
    if len(dropped) == len(table.lines):
        raise InputError(f"{table.source} has only {what}. Leave columns out with --ignore.")
    if not how.drop_missing:
        raise InputError(f"{table.source} has {what}. Fill them in, or pass --drop-missing.")
    notes.append(f"dropped {what}")
    lines, *kept = (
        [v for n, v in enumerate(vs) if n not in dropped] for vs in [table.lines, *values]
    )
    return lines, kept


def _rows(plan: Plan, values: list[Any], names: list[str]) -> Any:
    if plan.features[0].kind == "text":
        return values[0]
    if not names:
        raise InputError("No feature varies. Choose others with --features.")
    within(len(names) * len(values[0]), 5 * MOST_PARAMETERS, "cells", "Use fewer rows or features.")
    columns: list[Any] = []
    for feature, cells in zip(plan.features, values):
        encoded = [[float(cell == level) for cell in cells] for level in feature.levels[1:]]
        columns += encoded if feature.levels else [cells]
    return Named(map(list, zip(*columns)), names)


def _load_test(train: Dataset, source: str) -> Dataset:
    plan, notes = train.plan, list[str]()
    names = {folded(plan.names[f.d]) for f in plan.features if plan.names} - {""}
    words = {*map(str, train.y), *(level for feature in plan.features for level in feature.levels)}
    table = _table(source, plan.reading, Known(names, set(map(folded, words)), plan.mark))
    columns = [Column(table, d, notes, plan.reading.keep_case) for d in range(len(table.columns))]
    match = _match(plan, table, columns)
    chosen = [match[feature.d] for feature in plan.features]
    known = [feature.levels for feature in plan.features]
    values = [c.words() if f.levels else _read(c, f.kind) for c, f in zip(chosen, plan.features)]
    target = match.get(plan.label)
    if target and target.present:
        chosen.append(target)
        known.append(list(set(train.y)))
        values.append(target.words() if isinstance(train.y[0], str) else target.labels())
    lines, values = _complete(table, chosen, values, plan.reading, notes)
    values = [_among(c, lines, vs, k) if k else vs for c, vs, k in zip(chosen, values, known)]
    y = values.pop() if len(values) > len(plan.features) else None
    summary = counted(len(lines), "row") + (", no labels" if y is None else "")
    X = _rows(plan, values, train.features)
    return train._replace(X=X, y=y, lines=lines, notes=[_heading(table), summary, *notes])


def _match(plan: Plan, table: Table, columns: list[Column]) -> dict[int, Column]:
    """Training column → test column: by name, or by position if either table has no header."""
    needed = [feature.d for feature in plan.features]
    if plan.names and table.names and all(plan.names[d] for d in needed):
        present = set(map(folded, table.names))
        if absent := [repr(plan.names[d]) for d in needed if folded(plan.names[d]) not in present]:
            raise InputError(
                f"{table.source} lacks the training table's {listing(absent)}. "
                f"Its columns are {listing(map(repr, table.names))}."
            )
        needed += [plan.label] if folded(plan.names[plan.label]) in present - {""} else []
        return {d: find(columns, plan.names[d]) for d in needed}
    everything = tuple(range(plan.width))
    without_label = tuple(d for d in everything if d != plan.label)
    layouts = {
        everything,
        without_label,
        tuple(sorted(needed)),
        tuple(sorted([*needed, plan.label])),
    }
    fitting = [layout for layout in layouts if len(layout) == len(columns)]
    if len(fitting) != 1:
        raise InputError(
            f"{table.source} has {counted(len(columns), 'column')} and the training table has "
            f"{plan.width}. Give both a header, so that columns can be matched by name."
        )
    columns[0].notes.append("columns matched to the training table by position")
    return dict(zip(fitting[0], columns))


def _among(
    column: Column, lines: list[int], values: Sequence[Any], known: Sequence[Any]
) -> list[Any]:
    """Test values in the training table's spelling."""

    def key(value: Any) -> Any:
        return column.key(value) if isinstance(value, str) else value

    spelling = {key(value): value for value in known}
    for line, value in zip(lines, values):
        if key(value) not in spelling:
            trouble = f"is not in the training table, which has {listing(sorted(known))}."
            raise column.refusal(str(value), trouble, line)
    return [spelling[key(value)] for value in values]
