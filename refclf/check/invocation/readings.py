"""Works out what a result means from its own form: labels, probabilities or scores."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..execution.messages import Plain
from ..execution.outputs import decode_output, to_rows
from ..execution.plans import Meaning

SUM_TOLERANCE = 1e-5  # of probabilities; it allows for single precision


MAX_ROUNDED_DECIMALS = 6


class Reading(NamedTuple):
    meaning: Meaning
    part: int | str | None
    is_transposed: bool
    rows: list[list[float]]  # for each query: its class, one number, or K of them


def list_readings(
    parts: Sequence[tuple[int | str | None, Plain]], labels: Sequence[int | str], query_count: int
) -> Iterator[Reading]:
    """Yield a reading of each part that has one label, one number or K numbers for each query."""
    dummy_classes = [index % len(labels) for index in range(query_count)]
    for part, value in parts:
        for is_transposed in False, True:
            rows = to_rows(value, is_transposed)
            if len(rows) != query_count or {len(row) for row in rows} not in ({1}, {len(labels)}):
                continue
            classes = decode_output(value, Meaning.LABELS, is_transposed, labels)["labels"]
            if isinstance(classes, list) and all(type(k) is int for k in classes):
                if classes != dummy_classes:
                    yield Reading(Meaning.LABELS, part, is_transposed, [[k] for k in classes])
            elif meaning := _classify_numbers(rows, len(labels)):
                yield Reading(meaning, part, is_transposed, rows)


def _classify_numbers(rows: list[list[float]], class_count: int) -> Meaning | None:
    numbers = [x for row in rows for x in row]
    if not all(isinstance(x, float) and not math.isnan(x) for x in numbers):
        return None
    are_whole = all(x.is_integer() for x in numbers)
    if len(rows[0]) == 1 and (class_count > 2 or are_whole):  # they are no labels of ours
        return None
    if len(rows[0]) > 1 and is_rounded(rows):  # only their order can be compared
        return Meaning.SCORES
    if _are_probabilities(rows) and not are_whole:
        return Meaning.PROBA
    if (
        max(numbers) <= 0
        and len(rows[0]) > 1
        and _are_probabilities([list(map(math.exp, row)) for row in rows])
    ):
        return Meaning.LOG_PROBA
    return Meaning.SCORES


def is_rounded(rows: list[list[float]]) -> bool:
    return all(round(x, MAX_ROUNDED_DECIMALS) == x for row in rows for x in row)


def _are_probabilities(rows: list[list[float]]) -> bool:
    is_in_range = all(0 <= p <= 1 for row in rows for p in row)
    return is_in_range and all(len(row) == 1 or abs(sum(row) - 1) <= SUM_TOLERANCE for row in rows)


def get_scores(reading: Reading, class_count: int) -> list[list[float]]:
    """Return K scores for each query, of which the largest is the predicted class."""
    if reading.meaning == Meaning.LABELS:
        return [[float(k == row[0]) for k in range(class_count)] for row in reading.rows]
    threshold = 0.0 if reading.meaning == Meaning.SCORES else 0.5
    return [[threshold, *row] if len(row) == 1 else row for row in reading.rows]
