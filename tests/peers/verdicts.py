"""Checks each peer, and rewrites the tables of docs/peers.md:

tox -e tables -- tests.peers.verdicts
"""

import subprocess
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from refclf.check import check
from refclf.check.reference import format_flags

from ..benchmarks.tables import markdown

HERE = Path(__file__).parent
PAGE = HERE.parents[1] / "docs" / "peers.md"
MARK = "<!-- tests/peers/verdicts.py writes the rest of this page. -->"
TIMEOUT = 120  # seconds: a busy machine must not change a verdict
LEFT_OUT = ("note-call", "agrees")  # how it was called, and "Every case passes."


class Call(NamedTuple):
    text: str  # as the peer's users would write it
    implementation: str | list[str]
    options: dict

    def checked_as(self, model, **pinned):
        return check(model, self.implementation, pinned, with_options=self.options, timeout=TIMEOUT)


class Peer(NamedTuple):
    library: str
    model: str
    calls: dict[str, Call]  # "plain" is as it comes; with no "best", no setting helps


def arguments(options):
    return ", ".join(f"{key}={value!r}" for key, value in options.items())


def imported(path, **options):
    return Call(f"{path.partition(':')[2]}({arguments(options)})", path, options)


def behind(change, path, **options):
    """The model in a pipeline, after one of the changes in adapter_sklearn.py."""
    words = {"scaled": "z-scores", "sparse": "a sparse array", "float32": "float32"}[change]
    text = f"{imported(path, **options).text} # on {words}"
    return Call(text, f"{HERE}/adapter_sklearn.py:{change}", {"model": path, **options})


def adapted(library, function, text=None, **options):
    """In `text`, {} stands for the options."""
    text = (text or function + "({})").format(arguments(options))
    return Call(text, f"{HERE}/adapter_{library}.py:{function}", options)


def liblinear(flags):
    return adapted("liblinear", "train", f"train(y, X, {flags!r})", options=flags)


def in_r(expression):
    return Call(expression, ["Rscript", str(HERE / "adapter.R"), expression], {})


def peer(library, model, **calls):
    return Peer(library, model, calls)


LDA = "sklearn.discriminant_analysis:LinearDiscriminantAnalysis"
QDA = "sklearn.discriminant_analysis:QuadraticDiscriminantAnalysis"
GAUSSIAN_NB = "sklearn.naive_bayes:GaussianNB"
MULTINOMIAL_NB = "sklearn.naive_bayes:MultinomialNB"
LOGISTIC = "sklearn.linear_model:LogisticRegression"
RIDGE = "sklearn.linear_model:RidgeClassifier"
NEIGHBORS = "sklearn.neighbors:KNeighborsClassifier"
MLXTEND_LOGISTIC = "mlxtend.classifier:LogisticRegression"
MLXTEND_SOFTMAX = "mlxtend.classifier:SoftmaxRegression"
NEWTON = {"solver": "newton-cholesky", "tol": 1e-14}
LOGIT = "Logit(y, add_constant(X)).fit({})"

PEERS = [
    peer(
        "scikit-learn",
        "lda",
        plain=imported(LDA),
        best=imported(LDA, tol=1e-12),
        lsqr=imported(LDA, solver="lsqr"),
        shrunk=imported(LDA, solver="lsqr", shrinkage=0.2),
    ),
    peer(
        "scikit-learn",
        "qda",
        plain=imported(QDA),
        best=imported(QDA, tol=0),
        shrunk=imported(QDA, reg_param=0.1),
    ),
    peer(
        "scikit-learn",
        "gnb",
        plain=imported(GAUSSIAN_NB),
        best=imported(GAUSSIAN_NB, var_smoothing=0),
        single=behind("float32", GAUSSIAN_NB, var_smoothing=0),
    ),
    peer(
        "scikit-learn",
        "multinomial-nb",
        plain=imported(MULTINOMIAL_NB),
        best=behind("sparse", MULTINOMIAL_NB, alpha=0),
        dense=imported(MULTINOMIAL_NB, alpha=0),
    ),
    peer(
        "scikit-learn",
        "logistic",
        plain=imported(LOGISTIC),
        best=imported(LOGISTIC, alpha=0, **NEWTON),
        balanced=imported(LOGISTIC, class_weight="balanced", **NEWTON),
        liblinear=imported(LOGISTIC, solver="liblinear"),
        tight_liblinear=imported(LOGISTIC, solver="liblinear", tol=1e-14),
    ),
    peer(
        "scikit-learn",
        "softmax",
        plain=imported(LOGISTIC),
        best=imported(LOGISTIC, alpha=0, **NEWTON),
    ),
    peer(
        "scikit-learn",
        "least-squares",
        plain=imported(RIDGE),
        best=imported(RIDGE, alpha=0, solver="lsqr", tol=1e-16, max_iter=1000),
        svd=imported(RIDGE, alpha=0, solver="svd"),
    ),
    peer(
        "scikit-learn",
        "knn",
        plain=imported(NEIGHBORS),
        best=imported(NEIGHBORS, n_neighbors=1, algorithm="kd_tree"),
        weighted=imported(NEIGHBORS, weights="distance"),
    ),
    peer(
        "statsmodels",
        "logistic",
        plain=adapted("statsmodels", "Logit", LOGIT),
        best=adapted("statsmodels", "Logit", LOGIT, ridge_factor=0),
    ),
    peer(
        "statsmodels",
        "softmax",
        plain=adapted("statsmodels", "MNLogit", f"MN{LOGIT}"),
        best=adapted(
            "statsmodels",
            "MNLogit_scores",
            f"MN{LOGIT} # with SciPy's softmax of its linear scores",
            ridge_factor=0,
        ),
        undamped=adapted("statsmodels", "MNLogit", f"MN{LOGIT}", ridge_factor=0),
    ),
    peer(
        "mlpack",
        "gnb",
        plain=adapted("mlpack", "nbc"),
        best=adapted("mlpack", "sorted_nbc", "nbc() # on rows sorted by label"),
    ),
    peer("mlpack", "logistic", plain=adapted("mlpack", "LogisticRegression")),
    peer(
        "mlpack",
        "softmax",
        plain=adapted("mlpack", "softmax_regression"),
        best=adapted(
            "mlpack",
            "scaled_softmax_regression",
            "softmax_regression({}) # on z-scores",
            lambda_=0.0,
            max_iterations=0,
        ),
    ),
    peer(
        "liblinear-official",
        "logistic",
        plain=liblinear("-s 0"),
        best=liblinear("-s 0 -B 1 -R -c 1e30 -e 1e-14"),
        tight=liblinear("-s 0 -e 1e-14"),
        penalised=liblinear("-s 0 -B 1 -R -e 1e-14"),
    ),
    peer(
        "mlxtend",
        "logistic",
        plain=imported(MLXTEND_LOGISTIC),
        best=behind("scaled", MLXTEND_LOGISTIC, epochs=10000, random_seed=0),
    ),
    peer(
        "mlxtend",
        "softmax",
        plain=imported(MLXTEND_SOFTMAX),
        best=behind("scaled", MLXTEND_SOFTMAX, eta=0.005, epochs=10000, random_seed=0),
    ),
    peer("mlxtend", "least-squares", plain=imported("mlxtend.classifier:Adaline")),
    peer("river", "gnb", plain=adapted("river", "GaussianNB")),
    peer(
        "river",
        "multinomial-nb",
        plain=adapted("river", "MultinomialNB"),
        best=adapted("river", "MultinomialNB", alpha=1e-300),
        unsmoothed=adapted("river", "MultinomialNB", alpha=0),
    ),
    peer(
        "river",
        "logistic",
        plain=adapted("river", "LogisticRegression"),
        best=adapted(
            "river",
            "batch_logistic",
            "LogisticRegression(SGD(2), intercept_lr=2) # with learn_many 1000 times, on z-scores",
            rate=2,
            passes=1000,
        ),
    ),
    peer(
        "river",
        "knn",
        plain=adapted("river", "KNNClassifier"),
        best=adapted("river", "KNNClassifier", n_neighbors=1),
    ),
    peer(
        "R MASS",
        "lda",
        plain=in_r("predict(MASS::lda(X, y), X_test)$posterior"),
        best=in_r("predict(MASS::lda(X, y, method = 'mle', tol = 1e-12), X_test)$posterior"),
    ),
    peer(
        "R MASS",
        "qda",
        plain=in_r("predict(MASS::qda(X, y), X_test)$posterior"),
        best=in_r("predict(MASS::qda(X, y, method = 'mle'), X_test)$posterior"),
    ),
    peer(
        "R e1071",
        "gnb",
        plain=in_r("predict(e1071::naiveBayes(X, y), X_test, 'raw')"),
        best=in_r("predict(e1071::naiveBayes(X, y), X_test, 'raw', threshold = 1e-323)"),
    ),
    peer(
        "R stats",
        "logistic",
        plain=in_r("predict(glm(y ~ ., binomial, X), X_test, 'response')"),
        best=in_r("plogis(predict(glm(y ~ ., binomial, X, epsilon = 1e-14, maxit = 100), X_test))"),
    ),
    peer(
        "R nnet",
        "softmax",
        plain=in_r("predict(nnet::multinom(y ~ ., X), X_test, 'probs')"),
        best=in_r(
            "predict(nnet::multinom(y ~ ., z(X), reltol = 0, abstol = 0, maxit = 10000), "
            "z(X_test), 'probs')"
        ),
    ),
]


def version_of(library):
    if not library.startswith("R "):
        return version(library)
    script = f"cat(packageDescription('{library[2:]}')$Version)"
    return subprocess.check_output(["Rscript", "-e", script], text=True)


def verdict_of(report):
    pinned = f" `{format_flags(report.options)}`" if report.options else ""
    return f"**{report.verdict}**{pinned}"


def row_of(model, role, call, report):
    code, _, remark = call.text.partition(" # ")
    setting = {"plain": "as it comes", "best": "at its best"}.get(role)
    passed = [result.passed for result in report.results if result.due is not None]
    figures = [f"{sum(passed)} of {len(passed)} pass"]
    figures += [] if report.digits is None else [f"{report.digits:.1f} digits"]
    cells = [
        [", ".join(filter(None, [f"`{model}`", setting])), f"`{code}` {remark}".strip()],
        [verdict_of(report), ", ".join(figures)],
        [finding.text for finding in report.findings if finding.code not in LEFT_OUT],
    ]
    return ["<br>".join(lines).replace("\n", "<br>").replace("|", "\\|") for lines in cells]


def tables(peers):
    summary, rows = [], {}
    for library, model, calls in peers:
        reports = {role: call.checked_as(model) for role, call in calls.items()}
        best = reports["best"].verdict if "best" in reports else "the same"
        summary.append([library, f"`{model}`", reports["plain"].verdict, best])
        rows.setdefault(library, []).extend(
            row_of(model, role, calls[role], report) for role, report in reports.items()
        )
    parts = ["## Verdicts", markdown(["Library", "Model", "As it comes", "At its best"], summary)]
    for library, its_rows in rows.items():
        table = markdown(["Call", "Verdict", "Findings"], its_rows)
        parts += [f"## {library} {version_of(library)}", table]
    return "\n\n".join(parts)


if __name__ == "__main__":
    introduction = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    PAGE.write_text(f"{introduction}{MARK}\n\n{tables(PEERS)}\n", encoding="utf-8")
