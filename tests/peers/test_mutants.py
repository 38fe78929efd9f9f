"""No mutant that changes a correct program's predictions gets `agrees`.

Whether a mutant changes them is decided without the checker, on simulated data. Mutants that raise,
exceed LINE_EVENT_LIMIT or change nothing are not sampled.

REFCLF_MUTANT_COUNT (default 40) and REFCLF_MUTANT_SEED (default 0) set the sample.
"""

import ast
import functools
import itertools
import math
import os
import random
import sys
import warnings
from contextlib import contextmanager

import numpy as np
import pytest

from refclf.check import check
from tests.corpus.manifest import load_manifest
from tests.corpus.mutation import generate_mutants

pytestmark = pytest.mark.slow

MUTANT_COUNT = int(os.environ.get("REFCLF_MUTANT_COUNT", "40"))
SEED = int(os.environ.get("REFCLF_MUTANT_SEED", "0"))
TOLERANCE = 1e-4  # for scores, and for the margin of a tie; the checker requires at least 6 digits
LINE_EVENT_LIMIT = 20_000  # the original programs need fewer than 1,000
MUTANT_FILENAME = "<mutant>"
SCORE_METHODS = ("predict_proba", "discriminants", "count_votes")

# Each defines one class with fit and predict, whose constructor takes the model's options.
PROGRAMS = {p.model: p for p in load_manifest() if p.file.endswith("_estimator.py")}
MUTANTS_PER_PROGRAM = math.ceil(MUTANT_COUNT / len(PROGRAMS))


@contextmanager
def limit_line_events():
    """Raise TimeoutError in code from MUTANT_FILENAME after LINE_EVENT_LIMIT trace events."""
    counter = itertools.count()

    def count_event(frame, event, argument):
        if frame.f_code.co_filename != MUTANT_FILENAME:
            return None
        if next(counter) > LINE_EVENT_LIMIT:
            raise TimeoutError(f"more than {LINE_EVENT_LIMIT} line events")
        return count_event

    previous_trace = sys.gettrace()
    sys.settrace(count_event)
    try:
        yield
    finally:
        sys.settrace(previous_trace)


def simulate_data(model):
    """Return X, y and X_test, with overlapping classes of unequal sizes and spreads."""
    generator = np.random.default_rng(SEED)
    class_sizes = [35, 65] if model == "logistic" else [20, 30, 50]
    class_count, feature_count = len(class_sizes), 4
    y = generator.permutation(np.repeat(range(class_count), class_sizes))
    labels = np.concatenate([y, generator.integers(class_count, size=200)])
    if model == "multinomial-nb":
        rows = generator.poisson(generator.uniform(1, 4, (class_count, feature_count))[labels])
    else:
        means = generator.normal(1, 0.5, (class_count, feature_count))
        factors = generator.normal(np.eye(feature_count), 0.2, (*means.shape, feature_count))
        noise = generator.normal(size=(len(labels), feature_count))
        rows = means[labels] + np.einsum("nij,nj->ni", factors[labels], noise)
    return rows[: len(y)], y, rows[len(y) :]


def compute_predictions(program, source):
    """Run `source` under the options of `program`, and return its labels and scores."""
    X, y, X_test = simulate_data(program.model)
    [class_name] = [n.name for n in ast.parse(source).body if isinstance(n, ast.ClassDef)]
    namespace = {"__name__": "mutant"}
    with warnings.catch_warnings(action="ignore"), limit_line_events():
        exec(compile(source, MUTANT_FILENAME, "exec"), namespace)
        estimator = namespace[class_name](**program.options)
        estimator.fit(X, y)
        method = next(name for name in SCORE_METHODS if hasattr(estimator, name))
        labels, scores = estimator.predict(X_test), getattr(estimator, method)(X_test)
    return np.asarray(labels, dtype=float), np.asarray(scores, dtype=float)


def changes_predictions(program, mutant, expected_labels, expected_scores):
    try:
        labels, scores = compute_predictions(program, mutant.source)
    except Exception:
        return False
    if labels.shape != expected_labels.shape or scores.shape != expected_scores.shape:
        return False  # an interface error, like an exception
    second_best, best = np.sort(expected_scores, axis=1)[:, -2:].T
    if np.any((labels != expected_labels) & (best - second_best > TOLERANCE)):
        return True
    # The votes of knn are not part of the documented interface, so only its labels count.
    return program.model != "knn" and not np.allclose(scores, expected_scores, 0, TOLERANCE)


@functools.cache
def sample_mutants(model):
    """Return up to MUTANTS_PER_PROGRAM mutants that change the predictions."""
    program = PROGRAMS[model]
    source = program.path.read_text(encoding="utf-8")
    expected = compute_predictions(program, source)
    mutants = generate_mutants(source)
    random.Random(f"{SEED} {model}").shuffle(mutants)
    changed = (mutant for mutant in mutants if changes_predictions(program, mutant, *expected))
    return list(itertools.islice(changed, MUTANTS_PER_PROGRAM))


@pytest.mark.parametrize("model", PROGRAMS)
def test_original_agrees(model):
    """Otherwise the mutants would pass their test vacuously."""
    program = PROGRAMS[model]
    report = check(model, str(program.path), program.options)
    assert report.verdict == "agrees", str(report)
    assert sample_mutants(model)


@pytest.mark.parametrize("index", range(MUTANTS_PER_PROGRAM))
@pytest.mark.parametrize("model", PROGRAMS)
def test_mutant_does_not_agree(model, index, tmp_path):
    program, mutants = PROGRAMS[model], sample_mutants(model)
    if index >= len(mutants):
        pytest.skip(f"only {len(mutants)} mutants change the predictions of {program.file}")
    path = tmp_path / program.path.name
    path.write_text(mutants[index].source, encoding="utf-8")
    report = check(model, str(path), program.options)
    assert report.verdict != "agrees", f"{mutants[index].description}\n{report}"


def test_infinite_loop_exceeds_line_event_limit():
    source = "class Estimator:\n    def fit(self, X, y):\n        while True:\n            pass\n"
    with pytest.raises(TimeoutError):
        compute_predictions(PROGRAMS["lda"], source)
