"""Times refclf beside its peers, in one run, and prints ratios: tox -e benchmark.

Both sides get lists and compiled bytecode. The peers get their best BLAS kernel, and settings
that reach the same accuracy. Name sections to run only those: tox -e benchmark -- targets
A file that is named joins the real tables: tox -e benchmark -- real mine.csv
With --write, each table that is made replaces its namesake in docs/speed.md.
"""

import os

for override in "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE":  # OpenBLAS then picks its best kernel
    os.environ.pop(override, None)

import compileall
import csv
import gc
import math
import platform
import re
import sys
import tempfile
import tracemalloc
from functools import cache
from pathlib import Path
from random import Random

import numpy
import river.naive_bayes
import sklearn
import threadpoolctl

import refclf

from ..peers.matching import matching_sklearn
from .checker import checker, homework
from .cliffs import cliffs, real
from .tables import markdown
from .timing import process, ratio, seconds

SIZES = [(150, 4), (2000, 10), (20000, 20)]
K = 3
MOST_KNN_QUERIES = 200
PAGE = Path(__file__).parents[2] / "docs" / "speed.md"

SKLEARN_SCRIPT = """
import csv, sys
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import confusion_matrix
_, *rows = csv.reader(open(sys.argv[1]))
X, y = [list(map(float, row[:-1])) for row in rows], [row[-1] for row in rows]
model = LinearDiscriminantAnalysis().fit(X, y)
print(model.priors_, model.means_, model.coef_, confusion_matrix(y, model.predict(X)))
"""


@cache
def simulated(N, D, classes=K, counts=False):
    """Overlapping, correlated Gaussian classes, or counts."""
    random = Random(N)
    means = [[random.gauss(0, 1.2 / D**0.5) for _ in range(D)] for _ in range(classes)]
    y = [n % classes for n in range(N)]
    X = []
    for k in y:
        shared = random.gauss(0, 0.5)
        X.append([m + shared + random.gauss(0, 1) for m in means[k]])
    return [[float(int(v * v)) for v in x] for x in X] if counts else X, y


def data_for(name, N, D):
    return simulated(N, D, 2 if "logistic" in name else K, name == "multinomial-nb")


def predictor(model):
    return getattr(model, "predict_proba", model.predict)


def fits(name, X, y):
    ours, theirs = refclf.create(name), matching_sklearn(name)
    return ours, theirs, seconds(lambda: ours.fit(X, y)), seconds(lambda: theirs.fit(X, y))


def against_sklearn(name, N, D):
    """The ratios for fit, batch prediction and one-row prediction."""
    X, y = data_for(name, N, D)
    if name == "quadratic-logistic" and N < 1000:
        X = [x[:3] for x in X]
    ours, theirs, *times = fits(name, X, y)
    method = "predict_proba" if hasattr(ours, "predict_proba") else "predict"
    batch = X[:MOST_KNN_QUERIES] if name == "knn" else X
    return [ratio(*times)] + [
        ratio(
            *(seconds(lambda m=m, rows=rows: getattr(m, method)(rows), 0.1) for m in (ours, theirs))
        )
        for rows in (batch, X[:1])
    ]


def models():
    rows = []
    for name in refclf.registry.built_in():
        by_size = [against_sklearn(name, *size) for size in SIZES]
        for work, cells in zip(["fit", "batch", "one row"], zip(*by_size)):
            rows.append([f"`{name}`" if work == "fit" else "", work, *cells])
    return ["Against scikit-learn", "", *(f"{N:,} × {D}" for N, D in SIZES)], rows


def digits():
    rows = []
    for name in refclf.registry.built_in():
        rows.append([f"`{name}`"])
        for N, D in SIZES:
            if N > 2000 and name in ("quadratic-logistic", "softmax", "ovr", "ovo"):
                rows[-1].append("not run")
                continue
            X, y = data_for(name, N, D)
            X = [x[:3] for x in X] if name == "quadratic-logistic" else X
            plain, long = (
                seconds(
                    lambda n=n, X=X, y=y, name=name: predictor(
                        refclf.create(name, digits=n).fit(X, y)
                    )(X[:100]),
                    0.1,
                )
                for n in (None, 50)
            )
            rows[-1].append(f"{long / plain:.0f}x")
    return [
        "`digits=50` against floats: fit, and 100 queries",
        *(f"{N:,} × {D}" for N, D in SIZES),
    ], rows


def descent():
    """A step too short for the descent to come to rest, so that every update is made."""
    rows, steps = [], 2000
    for name in "logistic", "quadratic-logistic", "softmax":
        data = data_for(name, 30, 3)
        models = (
            refclf.create(name, solver="gd", step=1e-5, steps=steps, history=history)
            for history in (True, False)
        )
        times = [seconds(lambda m=model, data=data: m.fit(*data)) for model in models]
        rows.append([f"`{name}`", *(f"{t / steps * 1e6:.0f} µs" for t in times)])
    return ["One update of gradient descent, 30 × 3", "by default", "`history=False`"], rows


def limit():
    """Each large job as a multiple of its multiply-adds at the speed of math.sumprod."""
    N, D = SIZES[-1]
    column = [float(n) for n in range(N)]
    unit = seconds(lambda: math.sumprod(column, column)) / N
    P, products = D + 1, D * (D + 3) // 2 + 1

    def gram(n):
        return n * (n + 1) // 2

    def newton(model, n, pairs, vectors):
        return (len(model.history_) - 1) * (pairs * gram(n) + 2 * vectors * n)

    per_row = {  # for fit and for predict
        "least-squares": lambda m: (gram(D) + K * D, K * D),
        "lda": lambda m: (gram(D) + D, K * D),
        "qda": lambda m: (gram(D) + D, K * (gram(D) + 2 * D)),
        "gnb": lambda m: (3 * D, K * 3 * D),
        "gnb-shared": lambda m: (3 * D, K * D),
        "multinomial-nb": lambda m: (D, K * D),
        "logistic": lambda m: (newton(m, P, 1, 1), D),
        "quadratic-logistic": lambda m: (newton(m, products, 1, 1), 2 * products),
        "softmax": lambda m: (newton(m, P, gram(K - 1), K), K * D),
        "ovr": lambda m: (sum(newton(part, P, 1, 1) for part in m.models_), K * D),
        "ovo": lambda m: (
            sum(newton(part, P, 1, 1) for part in m.models_) * 2 / K,
            gram(K - 1) * D,
        ),
        "knn": lambda m: (D, MOST_KNN_QUERIES * D),
    }
    rows = []
    for name, work in per_row.items():
        (X, y), model = data_for(name, N, D), refclf.create(name)
        batch = X[:MOST_KNN_QUERIES] if name == "knn" else X
        times = (
            seconds(lambda m=model, X=X, y=y: m.fit(X, y)),
            seconds(lambda m=model, X=batch: predictor(m)(X)),
        )
        rows.append(
            [
                f"`{name}`",
                *(
                    f"{t / (n * N * unit):.1f}x ({t * 1000:,.0f} ms)"
                    for t, n in zip(times, work(model))
                ),
            ]
        )
    return [f"Multiple of the interpreter's limit, {N:,} × {D}", "fit", "batch"], rows


def table_file(folder, N, D):
    path = Path(folder, f"{N}x{D}.csv")
    with path.open("w", newline="") as file:
        rows = ([*(f"{v:.5f}" for v in x), f"class{k}"] for x, k in zip(*simulated(N, D)))
        csv.writer(file).writerows([[*(f"x{d}" for d in range(D)), "label"], *rows])
    return path


def commands():
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for N, D in SIZES:
            path = table_file(folder, N, D)
            theirs, _ = process("-c", SKLEARN_SCRIPT, path)
            ours, _ = process("-m", "refclf", "fit", "lda", path)
            rows.append([f"`fit lda`, {N:,} × {D}", f"{ours:.2f} s", ratio(ours, theirs)])
        for N, D in SIZES[:2]:
            took, _ = process("-m", "refclf", "compare", table_file(folder, N, D))
            rows.append([f"`compare`, {N:,} × {D}", f"{took:.2f} s", ""])
    for words in [
        "list",
        "explain lda",
        "lesson outliers",
        "cases lda --with-answers",
        "check qda --impl refclf:QDA",
        "check gnb --impl refclf:GaussianNB --with divisor=unbiased",
        "check logistic --impl refclf:LogisticRegression --with l2=1",
        "check softmax --impl refclf:SoftmaxRegression --with l2=1",
        "check ovr --impl refclf:OneVsRest --with base__l2=1",
    ]:
        rows.append([f"`{words}`", f"{process('-m', 'refclf', *words.split())[0]:.2f} s", ""])
    return ["Whole process", "time", "against the scikit-learn script"], rows


def against_river():
    X, y = simulated(*SIZES[1])
    rows = [dict(enumerate(x)) for x in X]

    def theirs():
        model = river.naive_bayes.GaussianNB()
        for x, label in zip(rows, y):
            model.learn_one(x, label)
        return [model.predict_proba_one(x) for x in rows]

    return ratio(seconds(lambda: refclf.GaussianNB().fit(X, y).predict_proba(X)), seconds(theirs))


def growth(name):
    """Time and peak memory for ten times the rows."""
    costs = []
    for N in 2000, 20000:
        X, y = data_for(name, N, 10)

        def work(X=X, y=y):
            return refclf.create(name).fit(X, y).predict(X[:100] if name == "knn" else X)

        took = seconds(work)
        gc.collect()  # also empties the free lists, which would hide small allocations
        tracemalloc.start()
        work()
        costs.append((took, tracemalloc.get_traced_memory()[1]))
        tracemalloc.stop()
    return [large / small for small, large in zip(*costs)]


def targets():
    with tempfile.TemporaryDirectory() as folder:
        path = table_file(folder, 500, 8)
        ours, theirs = (
            process("-m", "refclf", "fit", "lda", path),
            process("-c", SKLEARN_SCRIPT, path),
        )
    one_row = {}
    for name in refclf.registry.built_in():
        X, y = data_for(name, *SIZES[1])
        if hasattr(model := refclf.create(name), "predict_proba"):
            pair = model.fit(X, y), matching_sklearn(name).fit(X, y)
            mine, peer = (seconds(lambda m=m, X=X: m.predict_proba(X[:1]), 0.1) for m in pair)
            one_row[name] = peer / mine
    large = {
        name: ratio(*fits(name, *simulated(*SIZES[-1]))[2:]) for name in ("lda", "qda", "softmax")
    }
    times, memories = zip(*map(growth, refclf.registry.built_in()))
    slowest, fastest = min(one_row, key=one_row.get), max(one_row, key=one_row.get)
    return ["Work", "Target", "Measured"], [
        ["`refclf fit lda`, 500 rows, whole process", "10x faster", ratio(ours[0], theirs[0])],
        ["its peak memory", "1/5", f"1/{theirs[1] / ours[1]:.1f}"],
        [
            "`predict_proba`, one row of 10 features",
            "4x faster",
            " to ".join(f"{one_row[name]:.1f}x (`{name}`)" for name in (slowest, fastest)),
        ],
        ["`gnb` fit and predict, against river", "4x faster", against_river()],
        ["`lda` fit, 20,000 × 20", "at most 4x slower", large["lda"]],
        ["`qda` fit, 20,000 × 20", "at most 4x slower", large["qda"]],
        ["`softmax` by Newton, 20,000 × 20", "at most 30x slower", large["softmax"]],
        [
            "ten times the rows, worst model",
            "13x the time, linear memory",
            f"{max(times):.1f}x the time, {max(memories):.1f}x the memory",
        ],
    ]


SECTIONS = targets, real, cliffs, checker, homework, models, limit, digits, descent, commands


def write(table):
    """Put a table in the place of the one whose first heading is the same."""
    start = re.escape(table[: table.index(" | ") + 2])
    text = PAGE.read_text(encoding="utf-8")
    text, found = re.subn(rf"(?m)^{start}.*(\n\|.*)*", lambda _: table, text)
    assert found == 1, f"{PAGE} has no place for this table"
    PAGE.write_text(text, encoding="utf-8")


def main(arguments):
    names, files = [s.__name__ for s in SECTIONS], list(filter(os.path.isfile, arguments))
    wanted = set(arguments) - {"--write", *files}
    if unknown := wanted - set(names):
        sys.exit(f"No file or table is named {min(unknown)}. The tables are {', '.join(names)}.")
    compileall.compile_dir(Path(refclf.__file__).parent, quiet=1)
    kernels = {pool.get("architecture") for pool in threadpoolctl.threadpool_info()} - {None}
    print(
        f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores; "
        f"scikit-learn {sklearn.__version__}, NumPy {numpy.__version__} "
        f"(BLAS kernel {', '.join(sorted(kernels))}), river {river.__version__}."
    )
    for section in SECTIONS:
        if not wanted or section.__name__ in wanted:
            table = markdown(*section(*files * (section is real)))
            print("\n" + table, flush=True)
            if "--write" in arguments:
                write(table)


if __name__ == "__main__":
    main(sys.argv[1:])
