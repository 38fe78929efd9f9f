"""Bugs in programs that use NumPy and pandas are located on their lines."""

import pytest

from refclf.check.tracing import find_unstable_covariance

from ..check.traced_programs import assert_located, get_locations, run_stage, trace_mutant

LDA = """
import numpy as np

class Model:
    def fit(self, X, y):
        self.classes = np.unique(y)
        n, d = X.shape
        self.priors = np.array([np.mean(y == c) for c in self.classes])
        self.means = np.array([X[y == c].mean(axis=0) for c in self.classes])
        centred = X - self.means[y]
        sigma = centred.T @ centred / n
        self.inv = np.linalg.inv(sigma + 1e-6 * np.eye(d))

    def predict(self, X):
        W = self.inv @ self.means.T
        b = -0.5 * np.sum(self.means.T * W, axis=0) + np.log(self.priors)
        scores = X @ W + b
        return self.classes[np.argmax(scores, axis=1)]
"""

TWO_CLASSES = """
import numpy as np

class Model:
    def fit(self, X, y):
        m, n = X.shape
        X0 = X[y == 0]
        X1 = X[y == 1]
        phi = len(X1) / m
        mu0 = np.sum(X0, axis=0) / len(X0)
        mu1 = np.sum(X1, axis=0) / len(X1)
        sigma = np.matrix(np.zeros((n, n)))
        for i in range(m):
            diff = np.matrix(X[i] - (mu1 if y[i] == 1 else mu0))
            sigma += diff.T * diff
        sigma /= m
        sigma_inv = np.array(sigma.I)
        self.w = sigma_inv.dot(mu1 - mu0)
        self.b = 0.5 * (mu0 @ sigma_inv @ mu0 - mu1 @ sigma_inv @ mu1) - np.log((1 - phi) / phi)

    def predict(self, X):
        p = 1 / (1 + np.exp(-(X.dot(self.w) + self.b)))
        return (p > 0.5).astype(int)
"""

QDA = """
import numpy as np

class Model:
    def fit(self, X, y):
        self.K = len(set(y))
        self.means, self.covs, self.log_priors = [], [], []
        for k in range(self.K):
            Xk = X[y == k]
            self.means.append(np.mean(Xk, axis=0))
            self.covs.append(np.cov(Xk, rowvar=False) + 1e-4 * np.eye(X.shape[1]))
            self.log_priors.append(np.log(Xk.shape[0] / X.shape[0]))

    def predict(self, X):
        scores = np.zeros((len(X), self.K))
        for k in range(self.K):
            diff = X - self.means[k]
            inv = np.linalg.pinv(self.covs[k])
            term1 = -0.5 * np.log(np.linalg.det(self.covs[k]))
            term2 = -0.5 * np.sum(diff @ inv * diff, axis=1)
            scores[:, k] = term1 + term2 + self.log_priors[k]
        return scores.argmax(axis=1)
"""

FRAMES = """
import numpy as np
import pandas as pd

class Model:
    def fit(self, X, y):
        df = pd.DataFrame(X)
        self.means = df.groupby(y).mean().to_numpy()
        self.var = df.groupby(y).var().to_numpy()
        self.prior = (df.groupby(y).size() / len(df)).to_numpy()

    def _pdf(self, k, x):
        mean = self.means[k]
        var = self.var[k]
        numerator = np.exp(-((x - mean) ** 2) / (2 * var))
        denominator = np.sqrt(2 * np.pi * var)
        return numerator / denominator

    def _predict(self, x):
        posteriors = []
        for k in range(len(self.prior)):
            prior = np.log(self.prior[k])
            posterior = np.sum(np.log(self._pdf(k, x)))
            posterior = prior + posterior
            posteriors.append(posterior)
        return np.argmax(posteriors)

    def predict(self, X):
        return np.array([self._predict(x) for x in X])
"""

WORDS = """
import numpy as np

class Model:
    def __init__(self, alpha=1.0):
        self.alpha = alpha

    def fit(self, X, y):
        self.classes = np.unique(y)
        self.log_prior = np.zeros(len(self.classes))
        self.log_theta = np.zeros((len(self.classes), X.shape[1]))
        for i, c in enumerate(self.classes):
            docs = X[y == c]
            self.log_prior[i] = np.log(len(docs) / len(X))
            counts = docs.sum(axis=0) + self.alpha
            self.log_theta[i] = np.log(counts / counts.sum())

    def predict_proba(self, X):
        jll = X @ self.log_theta.T + self.log_prior
        e = np.exp(jll - jll.max(axis=1, keepdims=True))
        return e / e.sum(axis=1, keepdims=True)
"""

SQUARES = """
import numpy as np

class Model:
    def fit(self, X, y):
        A = np.hstack([X, np.ones((len(X), 1))])
        T = np.zeros((len(y), y.max() + 1))
        T[np.arange(len(y)), y] = 1
        gram = A.T @ A
        self.W = np.linalg.inv(gram) @ A.T @ T

    def predict(self, X):
        A = np.hstack([X, np.ones((len(X), 1))])
        out = A @ self.W
        return np.argmax(out, axis=1)
"""

NEIGHBOURS = """
import numpy as np
from collections import Counter

def distance(a, b):
    return np.sqrt(np.sum((a - b) ** 2))

class Model:
    def __init__(self, k=3):
        self.k = k

    def fit(self, X, y):
        self.X, self.y = X, y

    def _one(self, x):
        distances = [distance(x, row) for row in self.X]
        nearest = np.argsort(distances)[:self.k]
        labels = [self.y[i] for i in nearest]
        return Counter(labels).most_common(1)[0][0]

    def predict(self, X):
        return [self._one(x) for x in X]
"""

DESCENT = """
import numpy as np

class Model:
    def __init__(self, lr=0.1, n=1000):
        self.lr = lr
        self.n = n

    def sigmoid(self, z):
        return 1 / (1 + np.exp(-z))

    def fit(self, X, y):
        m, d = X.shape
        self.w = np.zeros(d)
        self.b = 0
        self.costs = []
        for i in range(self.n):
            z = np.dot(X, self.w) + self.b
            h = self.sigmoid(z)
            self.costs.append(-np.mean(y * np.log(h + 1e-9) + (1 - y) * np.log(1 - h + 1e-9)))
            dw = (1 / m) * np.dot(X.T, (h - y))
            db = (1 / m) * np.sum(h - y)
            self.w -= self.lr * dw
            self.b -= self.lr * db

    def predict(self, X):
        p = self.sigmoid(np.dot(X, self.w) + self.b)
        return [1 if v > 0.5 else 0 for v in p]
"""

NEWTON = """
import numpy as np

class Model:
    def fit(self, X, y):
        X = np.c_[np.ones(len(X)), X]
        w = np.zeros(X.shape[1])
        for _ in range(10):
            p = 1 / (1 + np.exp(-X @ w))
            g = X.T @ (p - y)
            R = np.diag(p * (1 - p))
            H = X.T @ R @ X
            w = w - np.linalg.inv(H) @ g
        self.w = w

    def predict_proba(self, X):
        return 1 / (1 + np.exp(-(self.w[0] + X @ self.w[1:])))
"""

BATCHES = """
import numpy as np

def softmax(Z):
    E = np.exp(Z - np.max(Z, axis=1, keepdims=True))
    return E / np.sum(E, axis=1, keepdims=True)

class Model:
    def fit(self, X, y):
        n, d = X.shape
        K = y.max() + 1
        Y = np.eye(K)[y]
        self.W = 0.01 * np.random.randn(d, K)
        self.b = np.zeros(K)
        for epoch in range(100):
            order = np.random.permutation(n)
            for start in range(0, n, 8):
                idx = order[start:start + 8]
                Xb, Yb = X[idx], Y[idx]
                P = softmax(Xb @ self.W + self.b)
                delta = (P - Yb) / len(Xb)
                self.W -= 0.1 * Xb.T @ delta
                self.b -= 0.1 * delta.sum(axis=0)

    def predict_proba(self, X):
        return softmax(X @ self.W + self.b)
"""

PROGRAMS = {
    "lda": LDA,
    "lda two": TWO_CLASSES,
    "qda": QDA,
    "gnb": FRAMES,
    "multinomial-nb": WORDS,
    "least-squares": SQUARES,
    "knn": NEIGHBOURS,
    "logistic": DESCENT,
    "logistic newton": NEWTON,
    "softmax": BATCHES,
}


def trace_named(directory, name, old="", new=""):
    options = {"k": 3} if name == "knn" else {}
    return trace_mutant(directory, name.split()[0], PROGRAMS[name], old, new, **options)


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_correct_program_has_no_location(name, tmp_path):
    trace, _ = trace_named(tmp_path, name)
    assert trace.correct_lines and not get_locations(trace)
    assert trace.confirms_call and not trace.shows_fault


@pytest.mark.parametrize(
    "name, old, new, keys",
    [
        ("lda", "self.means[y]", "X.mean(axis=0)", "look-alike/overall-mean"),
        ("lda", "-0.5 * np.sum", "0.5 * np.sum", "look-alike/term-negated"),
        ("lda", "np.argmax", "np.argmin", "suspect-line/decision quantity/scores"),
        ("lda two", "sigma += diff", "sigma = diff", "overwritten"),
        ("lda two", "X1 = X[y == 1]", "X1 = X[y == 0]", "suspect-line/duplicate"),
        ("lda two", "X0 = X[y == 0]", "X0 = X[y == 1]", "suspect-line/duplicate"),
        ("lda two", "dot(mu1 - mu0)", "dot(mu0 - mu1)", "odd-factor/present quantity/weights"),
        ("multinomial-nb", "counts / counts.sum()", "counts", "misnamed quantity/word-counts"),
        (
            "logistic",
            "z = np.dot(X, self.w) + self.b",
            "z = np.dot(X, self.w)",
            "suspect-line/missing-bias",
        ),
        ("softmax", "E / np.sum(E, axis=1, keepdims=True)", "E", "misnamed quantity/exponentials"),
        ("qda", "X[y == k]", "X[y != k]", "look-alike/class-complement"),
        ("qda", "np.cov(Xk,", "np.cov(X,", "look-alike/overall-covariance"),
        (
            "qda",
            "rowvar=False)",
            "rowvar=False) * ((len(Xk) - 1) / (len(X) - 1))",
            "look-alike/covariance-divisor",
        ),
        ("qda", "term1 = -0.5", "term1 = 0.5", "odd-factor/present quantity/log-determinant"),
        (
            "qda",
            "np.linalg.pinv(self.covs[k])",
            "self.covs[k]",
            "misnamed quantity/covariances-unbiased",
        ),
        ("qda", "np.log(np.linalg.det(self.covs[k]))", "np.log(-self.K)", "not-finite"),
        ("gnb", ".var()", ".std()", "misnamed quantity/standard-deviations"),
        ("gnb", "np.sqrt(2 * np.pi * var)", "2 * np.pi * var", "suspect-line/squared-factor"),
        ("gnb", "np.log(self.prior[k])", "self.prior[k]", "suspect-line/probability-added"),
        ("gnb", "self.means[k]", "self.means[0]", "suspect-line/constant-index"),
        ("multinomial-nb", "docs.sum(axis=0)", "X.sum(axis=0)", "look-alike/corpus-counts"),
        (
            "least-squares",
            "np.linalg.inv(gram)",
            "gram",
            "suspect-line/missing-quantity quantity/weights",
        ),
        ("knn", "[:self.k]", "[1:self.k + 1]", "look-alike/nearest-skipped"),
        ("logistic", "np.exp(-z)", "np.exp(z)", "look-alike/negated-sigmoid"),
        ("logistic", "h = self.sigmoid(z)", "h = z", "misnamed quantity/training-scores"),
        ("logistic", "self.w -= self.lr", "self.w += self.lr", "uphill/update"),
        ("logistic", "self.b -= self.lr", "self.b = -self.lr", "suspect-line/replaced"),
        ("logistic", "np.sum(h - y)", "np.sum(y - h)", "uphill/negated-gradient"),
        ("logistic", "v > 0.5", "v < 0.5", "suspect-line/decision"),
        (
            "logistic",
            "sigmoid(np.dot(X, self.w) + self.b)",
            "sigmoid(X @ self.w)",
            "suspect-line/missing-bias",
        ),
        ("softmax", "np.sum(E, axis=1", "np.sum(E, axis=0", "suspect-line/unmatched"),
        ("softmax", "(P - Yb)", "(P + Yb)", "look-alike/targets-added"),
    ],
)
def test_a_bug_is_located(name, old, new, keys, tmp_path):
    assert_located(*trace_named(tmp_path, name, old, new), keys)


UPDATE = "self.w -= self.lr * dw"
MOMENTUM = "self.v = 0.9 * getattr(self, 'v', 0) + dw; self.w -= self.lr * self.v"


@pytest.mark.parametrize(
    "name, old, new, follows",
    [
        ("logistic", "", "", True),
        ("softmax", "", "", True),
        ("logistic", UPDATE, "self.w -= self.lr * (dw + 0.1 * self.w)", True),
        ("logistic", UPDATE, "self.w -= self.lr * (dw - 0.1 * self.w)", False),
        ("logistic", UPDATE, "self.w -= self.lr * (dw - 0.003 * self.w)", False),
        ("logistic", "np.sum(h - y)", "np.sum((h > 0.5) - y)", False),
        ("softmax", "Y[idx]", "Y[start:start + 8]", False),
        ("logistic", UPDATE, MOMENTUM, None),
        ("logistic", UPDATE, "self.w -= self.lr * np.clip(dw, -0.05, 0.05)", None),
        ("logistic", "self.sigmoid(z)", "self.sigmoid(np.clip(z, -250, 250)) ** 2", False),
        ("logistic", "m, d = X.shape", "m, d = X.shape; X = X / X.std(axis=0)", None),
        ("logistic", "v > 0.5", "v > 0.6", None),
        ("logistic newton", "", "", None),
    ],
)
def test_whether_a_descent_follows_the_gradient(name, old, new, follows, tmp_path):
    assert trace_named(tmp_path, name, old, new)[0].follows_gradient is follows


def test_a_history_of_costs_is_not_suspected(tmp_path):
    trace, line = trace_named(tmp_path, "logistic", "-np.mean(y *", "np.sum(y *")
    assert trace.follows_gradient and line not in trace.suspects


def test_weights_that_are_kept_negated_follow_the_gradient(tmp_path):
    program = DESCENT.replace("np.exp(-z)", "np.exp(z)").replace("-= self.lr", "+= self.lr")
    trace, _ = trace_mutant(tmp_path, "logistic", program)
    assert trace.follows_gradient and not get_locations(trace)


def test_a_penalty_in_newtons_method_is_no_look_alike(tmp_path):
    trace, _ = trace_named(tmp_path, "logistic newton", "inv(H) @ g", "inv(H + np.eye(len(w))) @ g")
    assert trace.follows_gradient is None and not get_locations(trace)


def test_answers_that_are_not_those_of_the_weights_are_reported(tmp_path):
    trace, _ = trace_named(tmp_path, "logistic", "v > 0.5", "v > 0.6")
    assert trace.findings[-1].code == "misused-weights"


@pytest.mark.parametrize("weights", ["p * (1 + p)", "p * p", "1 - p", "p * (1 - y)"])
def test_a_wrong_hessian_is_a_fault(weights, tmp_path):
    trace, line = trace_named(tmp_path, "logistic newton", "p * (1 - p)", weights)
    first = get_locations(trace)[0]
    assert first.code == "wrong-hessian" and first.line in (line, line + 1) and trace.shows_fault


@pytest.mark.parametrize(
    "old, new",
    [
        ("w - np", "w - 0.3 * np"),
        ("R @ X", "R @ X / len(X) + 0.1 * np.eye(len(w))"),
        ("p * (1 - p)", "np.clip(p * (1 - p), 0.2, None)"),
        ("p * (1 - p)", "np.full(len(p), 0.25)"),
        ("p * (1 - p)", "(p - y) ** 2"),
        ("X.T @ R @ X", "(X.T * p) @ X - (X.T * p * p) @ X + np.eye(len(w))"),
    ],
)
def test_a_variant_of_newtons_method_is_no_fault(old, new, tmp_path):
    assert not trace_named(tmp_path, "logistic newton", old, new)[0].shows_fault


HEAVY_BALL = """
import numpy as np

class Model:
    def fit(self, X, y):
        T = np.eye(y.max() + 1)[y]
        self.W, self.b = np.zeros((X.shape[1], T.shape[1])), np.zeros(T.shape[1])
        speed_W = speed_b = 0
        for _ in range(200):
            residuals = self.predict_proba(X) - T
            grad_W = X.T @ residuals / len(X)
            grad_b = residuals.mean(axis=0)
            speed_W = 0.8 * speed_W - 0.2 * grad_W
            speed_b = 0.8 * speed_b - 0.2 * grad_b
            self.W = self.W + speed_W
            self.b = self.b + speed_b

    def predict_proba(self, X):
        E = np.exp(X @ self.W + self.b)
        return E / E.sum(axis=1, keepdims=True)
"""


@pytest.mark.parametrize("bug", ["residuals.mean()", "residuals[0]", "abs(residuals).mean(axis=0)"])
def test_a_wrong_bias_gradient_is_a_fault_under_momentum(bug, tmp_path):
    trace, line = trace_mutant(tmp_path, "softmax", HEAVY_BALL, "residuals.mean(axis=0)", bug)
    assert_located(trace, line, "bias-gradient")
    assert trace.shows_fault and trace.confirms_call


def test_momentum_is_no_fault(tmp_path):
    trace, _ = trace_mutant(tmp_path, "softmax", HEAVY_BALL)
    assert trace.confirms_call and not trace.shows_fault


STANDARDIZED = DESCENT.replace(
    "m, d = X.shape",
    "m, d = X.shape; self.mu, self.sd = X.mean(0), X.std(0) + 1e-8; X = (X - self.mu) / self.sd",
).replace("p = self", "X = (X - self.mu) / (self.sd)\n        p = self")


def test_a_descent_is_judged_on_its_standardized_features(tmp_path):
    trace, _ = trace_mutant(tmp_path, "logistic", STANDARDIZED)
    assert trace.follows_gradient and not get_locations(trace)
    mutant = trace_mutant(tmp_path, "logistic", STANDARDIZED, "self.b -=", "self.b +=")
    assert_located(*mutant, "uphill/update")


def test_queries_standardized_by_their_own_statistics_are_a_fault(tmp_path):
    old, new = "self.mu) / (self.sd)", "X.mean(0)) / X.std(0)"
    trace, line = trace_mutant(tmp_path, "logistic", STANDARDIZED, old, new)
    assert_located(trace, line, "query-statistics")
    assert trace.shows_fault


ONE_VS_REST = (
    DESCENT.replace("class Model", "class Binary")
    + """
class Model:
    def fit(self, X, y):
        self.models = [Binary(n=STEP_COUNT) for _ in np.unique(y)]
        for k, model in enumerate(self.models):
            model.fit(X, (y == k) * 1)

    def predict(self, X):
        return np.argmax([X @ model.w + model.b for model in self.models], axis=0)
"""
)


@pytest.mark.parametrize("step_count", ["20", "1000"])
def test_the_base_classifier_of_a_reduction_is_traced(step_count, tmp_path):
    text = ONE_VS_REST.replace("STEP_COUNT", step_count)
    trace, _ = trace_mutant(tmp_path, "ovr", text)
    assert trace.confirms_call and not get_locations(trace)
    assert_located(*trace_mutant(tmp_path, "ovr", text, "self.w -=", "self.w +="), "uphill/update")


@pytest.mark.parametrize(
    "name, old, new",
    [
        ("logistic", "np.dot(X.T, (h - y))", "-np.dot(X.T, y * self.sigmoid(-y * z))"),
        ("lda two", "X[y == 0]", "X[y == -1]"),
    ],
)
def test_miscoded_labels_do_not_confirm_the_call(name, old, new, tmp_path):
    text = PROGRAMS[name].replace("np.sum(h - y)", "-np.sum(y * self.sigmoid(-y * z))")
    text = text.replace("X.shape\n", "X.shape; y = (y > 0) * 1\n")  # whatever the checker passes
    assert not trace_mutant(tmp_path, name.split()[0], text, old, new)[0].confirms_call


def test_distances_that_are_sorted_too_early_confirm_no_order(tmp_path):
    new = "distances.sort(); nearest = np.argsort(distances)"
    trace, line = trace_named(tmp_path, "knn", "nearest = np.argsort(distances)", new)
    assert_located(trace, line, "suspect-line/already-sorted")
    assert "row-order" not in trace.quantities


def test_a_translation_of_means_and_queries_is_no_bug(tmp_path):
    text = LDA.replace("        W = ", "        o = self.means.mean(0); X = X - o\n        W = ")
    text = text.replace("self.means.T", "(self.means - o).T")
    trace, _ = trace_mutant(tmp_path, "lda", text)
    assert "scores" in trace.quantities and not get_locations(trace)


def test_only_a_one_pass_covariance_is_unstable(tmp_path):
    old = "centred.T @ centred / n"
    one_pass = LDA.replace(old, "X.T @ X / n - (self.means.T * self.priors) @ self.means")
    (finding,) = run_stage(find_unstable_covariance, tmp_path, "lda", one_pass)
    assert finding.code == "unstable-covariance" and old in LDA.split("\n")[finding.line - 1]
    assert run_stage(find_unstable_covariance, tmp_path, "lda", LDA) == []
    unseen = LDA.replace(old, "np.eye(d)")
    assert run_stage(find_unstable_covariance, tmp_path, "lda", unseen) == []
