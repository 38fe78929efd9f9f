"""The case transforms that designs name. Each takes a well-posed case and an amount."""

from collections.abc import Callable

from .case import Case, Rows


def _round_value(x: float) -> float:
    """Return `x` to 13 digits, so that its decimal text is short."""
    return float(f"{x:.13g}")


def scale_features(case: Case, factor: float) -> Case:
    return case.map_rows(lambda x: [_round_value(x_d * factor) for x_d in x])


def _shift_features(case: Case, offset: float) -> Case:
    return case.map_rows(lambda x: [_round_value(x_d + offset) for x_d in x])


def _mix_units(case: Case, factor: float) -> Case:
    """Divide feature 0 by `factor`, and multiply feature 1 by it."""
    return case.map_rows(
        lambda x: [_round_value(x[0] / factor), _round_value(x[1] * factor), *x[2:]]
    )


def _make_collinear(case: Case, noise: float) -> Case:
    """Make the last feature equal to feature 0, up to a relative difference of `noise`."""
    return case.map_rows(lambda x: [*x[:-1], _round_value(x[0] + noise * x[-1])])


def _convert_to_integers(case: Case, _: float) -> Case:
    case = case.map_rows(lambda x: [x_d * 100 for x_d in x])
    return case._replace(X=[list(map(round, x)) for x in case.X])


def _separate_classes(case: Case, distance: float) -> Case:
    """Add k · `distance` to feature 0 of class k. The queries take the classes in turn."""

    def shift_rows(rows: Rows, labels: list[int]) -> Rows:
        return [[_round_value(x[0] + distance * k), *x[1:]] for x, k in zip(rows, labels)]

    query_labels = [n % case.K for n in range(len(case.X_test))]
    return case._replace(X=shift_rows(case.X, case.y), X_test=shift_rows(case.X_test, query_labels))


def _zero_counts(case: Case, _: float) -> Case:
    """Remove word 0 from class 0, and from every second query."""
    return case._replace(
        X=[[x[0] * (k != 0), *x[1:]] for x, k in zip(case.X, case.y)],
        X_test=[[x[0] * (n % 2), *x[1:]] for n, x in enumerate(case.X_test)],
    )


def _add_unseen_word(case: Case, _: float) -> Case:
    """Append a word that only the queries have, and give every class the same total count.

    With equal totals, the denominators of the smoothed word probabilities cancel. So the posterior
    is the same whether a program drops the word, or counts it in the vocabulary.
    """
    totals = [sum(sum(x) for x, label in zip(case.X, case.y) if label == k) for k in range(case.K)]
    X = [[*x, 0] for x in case.X]
    for k, total in enumerate(totals):
        rows = [x for x, label in zip(X, case.y) if label == k]
        for n in range(max(totals) - total):
            rows[n % len(rows)][n % case.D] += 1
    return case._replace(X=X, X_test=[[*x, n % 3] for n, x in enumerate(case.X_test)])


TRANSFORMS: dict[str, Callable[[Case, float], Case]] = {
    "reversed": lambda case, _: case.select_rows(range(len(case.y))[::-1]),
    "renamed": lambda case, _: case._replace(y=[(k + 1) % case.K for k in case.y]),
    "one-query": lambda case, _: case._replace(X_test=case.X_test[:1]),
    "square": lambda case, _: case._replace(X_test=case.X_test[: case.D]),
    "refitted": lambda case, _: case._replace(refit=True),
    "sorted": lambda case, _: case.select_rows(sorted(range(len(case.y)), key=case.y.__getitem__)),
    "repeated": lambda case, _: case.select_rows([*range(len(case.y)), 0, 0, 0, 3, 3, 4, 7]),
    "integers": _convert_to_integers,
    "offset": _shift_features,
    "units": scale_features,
    "mixed-units": _mix_units,
    "collinear": _make_collinear,
    "duplicate": lambda case, _: case.map_rows(lambda x: [*x, x[0]]),
    "constant": lambda case, _: case.map_rows(lambda x: [*x, 0.1]),
    "separable": _separate_classes,
    "zero-counts": _zero_counts,
    "unseen-word": _add_unseen_word,
}
FEATURE_APPENDING_TRANSFORMS = ("duplicate", "constant", "unseen-word")
TWO_FEATURE_TRANSFORMS = ("mixed-units", "collinear")
