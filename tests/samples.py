"""Simulated data for tests, and the ways in which it is made hard."""

from random import Random

import refclf

MODELS = list(refclf.registry.built_in())


def classes_for(name):
    return 2 if "logistic" in name else 3


def overlapping(K=3, D=2, each=14, seed=0):
    """Rows, labels and queries. Classes overlap enough for every model to have an estimate."""
    random = Random(seed)
    y = [n % K for n in range(K * each)] + [K - 1] * 3
    rows = [[random.gauss(0.5 * (k == d % K), 1 + k / 5) for d in range(D)] for k in y + y[:8]]
    return rows[: len(y)], y, rows[len(y) :]


def data_for(name, D=2, seed=0):
    X, y, queries = overlapping(classes_for(name), D, seed=seed)
    if name == "multinomial-nb":
        X, queries = ([[abs(v) * 3 for v in x] for x in rows] for rows in (X, queries))
    return X, y, queries


def results(model, X):
    """What the promise of correct digits is about."""
    return getattr(model, "predict_log_proba", model.discriminants)(X)


def close(a, b, tolerance=1e-11):
    if isinstance(a, list | tuple):
        return len(a) == len(b) and all(close(u, v, tolerance) for u, v in zip(a, b))
    return a == b or abs(float(a) - float(b)) <= tolerance * max(1, abs(float(b)))


def differences(f, w, h=1e-5):
    """Central differences of f along each entry of w."""
    columns = []
    for i in range(len(w)):
        up, down = (f([v + s * (i == j) for j, v in enumerate(w)]) for s in (h, -h))
        slope = (
            [(u - d) / (2 * h) for u, d in zip(up, down)]
            if isinstance(up, list)
            else (up - down) / (2 * h)
        )
        columns.append(slope)
    return columns


def thin(by):
    return lambda x: [*x[:-1], x[0] + by * x[-1]]


HARDSHIPS = {
    "ordinary": lambda x: x,
    "offset 1e3": lambda x: [v + 1e3 for v in x],
    "offset 1e6": lambda x: [v + 1e6 for v in x],
    "offset 1e10": lambda x: [v + 1e10 for v in x],
    "units 1e-10": lambda x: [v * 1e-10 for v in x],
    "units 1e10": lambda x: [v * 1e10 for v in x],
    "mixed units": lambda x: [v * 10.0 ** (10 * (-1) ** d) for d, v in enumerate(x)],
    "condition 1e4": thin(2e-2),
    "condition 1e8": thin(2e-4),
    "condition 1e14": thin(2e-7),
}
