"""--fix on programs that use NumPy. The patch must restore the text without the bug."""

import json
import shutil
import subprocess

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("patch"), reason="needs the program `patch`")

QDA = """\
import numpy as np

def fit(X, y):
    classes = np.unique(y)
    means = [X[y == k].mean(axis=0) for k in classes]
    covs = [np.atleast_2d(np.cov(X[y == k], rowvar=False)) for k in classes]
    priors = [np.mean(y == k) for k in classes]
    return means, covs, priors

def predict(X, means, covs, priors):
    scores = []
    for mean, cov, prior in zip(means, covs, priors):
        d = X - mean
        q = np.sum(d @ np.linalg.inv(cov) * d, axis=1)
        score = -q / 2 - 0.5 * np.log(np.linalg.det(cov))
        scores.append(score + np.log(prior))
    return np.argmax(scores, axis=0)
"""
WORDS = """\
import numpy as np

class Bayes:
    def fit(self, X, y, alpha=1.0):
        n_words = X.shape[1]
        counts = np.array([X[y == k].sum(axis=0) for k in np.unique(y)])
        self.theta = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * n_words)
        self.prior = np.bincount(y) / len(y)

    def predict(self, X):
        return np.argmax(X @ np.log(self.theta).T + np.log(self.prior), axis=1)
"""
SOFTMAX = """\
import numpy as np

class Softmax:
    def fit(self, X, y, rate=0.1, epochs=2000):
        T = np.eye(y.max() + 1)[y]
        self.W, self.b = np.zeros((X.shape[1], T.shape[1])), np.zeros(T.shape[1])
        for _ in range(epochs):
            error = self.predict_proba(X) - T
            self.W -= rate * X.T @ error / len(X)
            self.b -= rate * error.mean(axis=0)

    def predict_proba(self, X):
        e = np.exp(X @ self.W + self.b)
        return e / e.sum(axis=1, keepdims=True)
"""


@pytest.mark.parametrize(
    ("model", "text", "correct", "bug"),
    [
        ("qda", QDA, " - 0.5 * np.log(np.linalg.det(cov))", ""),
        ("qda", QDA, "np.linalg.inv(cov)", "cov"),
        ("multinomial-nb", WORDS, "alpha * n_words", "alpha"),
        ("softmax", SOFTMAX, "sum(axis=1", "sum(axis=0"),
    ],
    ids=["log-determinant", "inverse", "smoothing", "axis"],
)
def test_the_patch_restores_a_notebook(cli, tmp_path, model, text, correct, bug):
    def build_notebook(code):
        cell = {"cell_type": "code", "metadata": {}, "source": code.splitlines(True)}
        return json.dumps({"cells": [cell], "nbformat": 4}, indent=1)

    (path := tmp_path / "hw.ipynb").write_text(build_notebook(text.replace(correct, bug)))
    report = json.loads(cli(f"check {model} --impl hw.ipynb --fix --json", status=1))
    subprocess.run(["patch", path], input=report["patch"].encode(), check=True, capture_output=True)
    assert path.read_text() == build_notebook(text)
