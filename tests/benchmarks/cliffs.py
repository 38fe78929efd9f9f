"""Real tables against scikit-learn, and awkward inputs against their ordinary twins."""

import warnings
from contextlib import suppress
from pathlib import Path
from random import Random

import river.datasets
import statsmodels.api as sm
from sklearn.datasets import load_breast_cancer

import refclf
from refclf.estimators.inputs import Named

from ..peers.matching import matching_sklearn
from .timing import ratio, seconds


def real_tables(files):
    """Those that the peers ship, and any files."""
    cancer = load_breast_cancer()
    yield "breast cancer", cancer.data.tolist(), cancer.target.tolist()
    for name in "wine", "penguins", *files:
        table = refclf.data.load(name)
        yield Path(name).stem, [list(x) for x in table.X], table.y
    firms = sm.datasets.grunfeld.load_pandas().data
    yield "Grunfeld, with years", firms.drop(columns="firm").values.tolist(), list(firms.firm)
    votes = sm.datasets.anes96.load()
    yield "ANES 1996", votes.exog.values.tolist(), list(votes.endog)
    sites = list(river.datasets.Phishing())
    yield "phishing", [list(map(float, x.values())) for x, _ in sites], [y for _, y in sites]


def real(*files):
    names, rows = ["lda", "qda", "gnb", "least-squares"], []
    warnings.simplefilter("ignore")
    for title, X, y in real_tables(files):
        rows.append([f"{title}, {len(X):,} × {len(X[0])}"])
        for name in names:
            ours, theirs = refclf.create(name), matching_sklearn(name)
            method = "predict_proba" if hasattr(ours, "predict_proba") else "predict"
            try:
                times = [
                    seconds(lambda m=m, X=X, y=y, f=method: getattr(m.fit(X, y), f)(X), 0.3)
                    for m in (ours, theirs)
                ]
                rows[-1].append(ratio(*times) + " *" * bool(ours.working_digits_))
            except refclf.SingularError:
                rows[-1].append("singular")
    return ["Fit and predict, against scikit-learn", *(f"`{name}`" for name in names)], rows


def clouds(N, D, K, apart=0.0):
    """Overlapping classes. The later half of them lies `apart` from the first."""
    random = Random(N + K)
    means = [[random.gauss(0, 1 / D**0.5) for _ in range(D)] for _ in range(K)]
    y = [n % K for n in range(N)]
    return [[random.gauss(m + apart * (2 * k >= K), 1) for m in means[k]] for k in y], y


def cost(name, X, y, predict=False, refused=False, **options):
    def work():
        with suppress(refclf.Error if refused else ()):
            model = refclf.create(name, **options).fit(X, y)
            assert not refused
            return predict and model.predict_proba(X)

    return seconds(work)


def cliffs():
    rows = []

    def add(work, target, awkward, ordinary):
        rows.append([work, target, f"{awkward / ordinary:.1f}x"])

    X, y = clouds(600, 150, 3)
    large = [[5000 * v for v in x] for x in X]
    add("`gnb`, 150 features × 5,000", "1x", cost("gnb", large, y, True), cost("gnb", X, y, True))

    random = Random(0)

    def document(words, k):
        drawn = [int(3000 * random.random() ** (2 + k / 2)) for _ in range(words)]
        return {word: drawn.count(word) for word in set(drawn)}

    y = [n % 2 for n in range(1500)]
    short = [document(15, k) for k in y]
    times = (
        cost("multinomial-nb", X, y, True, alpha=1)
        for X in ([document(5000, 0), *short[1:]], short)
    )
    add("one 5,000-word document among 1,500 short ones", "2x", *times)

    for N, D, K in (700, 12, 4), (1000, 20, 10):
        refusal = cost("softmax", *clouds(N, D, K, apart=3), refused=True)
        work = f"`softmax` refusing {K} classes in two groups, {N:,} × {D}"
        add(work, "3x", refusal, cost("softmax", *clouds(N, D, K)))

    X, y = clouds(1000, 10, 3)
    filled = [[*X[:n], [999999999.0, *X[n][1:]], *X[n + 1 :]] for n in range(3)]
    worst = max(cost("softmax", rows, y) for rows in filled)
    add("`softmax` with one cell of 999999999, worst class", "5x", worst, cost("softmax", X, y))

    for N, D in (2000, 10), (30000, 95):
        X, y = clouds(N, D, 2)
        refusal = cost("logistic", [[*x, x[0] + x[1]] for x in X], y, refused=True)
        add(
            f"`logistic` refusing a redundant column, {N:,} × {D + 1}",
            "1x",
            refusal,
            cost("logistic", X, y),
        )

    times = (cost("gnb", *clouds(20 * K, 5, K)) for K in (1000, 100))
    add("`gnb` with ten times the classes", "10x", *times)

    def reordering(D):
        X, y = clouds(6, D, 2)
        model = refclf.GaussianNB().fit(Named(X, range(D)), y)
        return seconds(lambda: model.predict(Named(X[:1], range(D)[::-1])))

    add("matching ten times the reordered columns", "10x", reordering(20000), reordering(2000))
    return ["Against the ordinary case", "Target", "Measured"], rows
