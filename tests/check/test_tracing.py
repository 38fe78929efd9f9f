"""Bugs in programs of plain loops are located on their lines."""

import ast
from types import SimpleNamespace

import pytest

from refclf.check.execution.messages import Response
from refclf.check.execution.recorder import Recorder
from refclf.check.reference import Reference
from refclf.check.source.program import Program, Segment
from refclf.check.tracing import trace_program

from .traced_programs import assert_located, get_locations, trace_mutant

GAUSSIAN = """
import math

def mean(numbers):
    return sum(numbers) / float(len(numbers))

def stdev(numbers):
    avg = mean(numbers)
    variance = sum([(x - avg) ** 2 for x in numbers]) / float(len(numbers) - 1)
    return math.sqrt(variance)

def pdf(x, mean, stdev):
    exponent = math.exp(-((x - mean) ** 2 / (2 * stdev ** 2)))
    return (1 / (math.sqrt(2 * math.pi) * stdev)) * exponent

class Model:
    def fit(self, X, y):
        separated = {}
        for row, label in zip(X, y):
            separated.setdefault(label, []).append(row)
        self.summaries = {}
        self.priors = {}
        for label, rows in separated.items():
            self.summaries[label] = [(mean(col), stdev(col)) for col in zip(*rows)]
            self.priors[label] = len(rows) / len(X)

    def one(self, row):
        best, best_p = None, -1
        for label, summary in self.summaries.items():
            p = self.priors[label]
            for i in range(len(summary)):
                m, s = summary[i]
                p *= pdf(row[i], m, s)
            if p > best_p:
                best, best_p = label, p
        return best

    def predict(self, X):
        return [self.one(row) for row in X]
"""

WORDS = """
from math import log

class Model:
    def fit(self, X, y):
        V = len(X[0])
        self.docs, self.counts, self.totals = {}, {}, {}
        for row, c in zip(X, y):
            self.docs[c] = self.docs.get(c, 0) + 1
            counts = self.counts.setdefault(c, [0] * V)
            for j in range(V):
                counts[j] += row[j]
        for c in self.docs:
            self.totals[c] = sum(self.counts[c])
        self.n, self.V = len(X), V

    def predict(self, X):
        labels = []
        for row in X:
            scores = {}
            for c in self.docs:
                score = log(self.docs[c] / self.n)
                for j in range(self.V):
                    p = (self.counts[c][j] + 1) / (self.totals[c] + self.V)
                    score += row[j] * log(p)
                scores[c] = score
            labels.append(max(scores, key=scores.get))
        return labels
"""

NEIGHBOURS = """
import math

class Model:
    def fit(self, X, y):
        self.rows = [list(x) + [c] for x, c in zip(X, y)]

    def dist(self, a, b):
        total = 0.0
        for i in range(len(a)):
            total += (a[i] - b[i]) ** 2
        return math.sqrt(total)

    def neighbours(self, x, k):
        pairs = []
        for row in self.rows:
            pairs.append((row, self.dist(x, row)))
        pairs.sort(key=lambda pair: pair[1])
        return [pairs[i][0] for i in range(k)]

    def predict(self, X):
        out = []
        for x in X:
            votes = {}
            for row in self.neighbours(x, 3):
                votes[row[-1]] = votes.get(row[-1], 0) + 1
            out.append(max(votes, key=votes.get))
        return out
"""

ONE_ROW_AT_A_TIME = """
import math, random

def prob(row, coef):
    z = coef[0]
    for i in range(len(row)):
        z += coef[i + 1] * row[i]
    return 1.0 / (1.0 + math.exp(-z))

class Model:
    def fit(self, X, y):
        coef = [random.uniform(-0.1, 0.1) for _ in range(len(X[0]) + 1)]
        for epoch in range(100):
            for row, target in zip(X, y):
                error = target - prob(row, coef)
                coef[0] = coef[0] + 0.05 * error
                for i in range(len(row)):
                    coef[i + 1] = coef[i + 1] + 0.05 * error * row[i]
        self.coef = coef

    def predict(self, X):
        return [round(prob(row, self.coef)) for row in X]
"""

PROGRAMS = {
    "gnb": GAUSSIAN,
    "multinomial-nb": WORDS,
    "knn": NEIGHBOURS,
    "logistic": ONE_ROW_AT_A_TIME,
}


@pytest.mark.parametrize("model", PROGRAMS)
def test_a_correct_program_has_no_location(model, tmp_path):
    options = {"k": 3} if model == "knn" else {}
    trace, _ = trace_mutant(tmp_path, model, PROGRAMS[model], **options)
    assert trace.correct_lines and not get_locations(trace)
    assert trace.confirms_call and not trace.shows_fault


@pytest.mark.parametrize(
    "model, old, new, keys",
    [
        ("gnb", "(x - avg) ** 2", "(x + avg) ** 2", "look-alike/mean-added"),
        ("gnb", "math.sqrt(variance)", "variance", "quantity/variances-unbiased"),
        (
            "gnb",
            "(2 * stdev ** 2)",
            "(stdev ** 2)",
            "look-alike/term-doubled quantity/distance-term",
        ),
        ("gnb", "len(rows) / len(X)", "len(X) / len(rows)", "look-alike/inverted-prior"),
        ("gnb", "len(rows) / len(X)", "len(rows) // len(X)", "suspect-line/missing-quantity"),
        ("gnb", "p *= pdf", "p = pdf", "overwritten"),
        ("gnb", "range(len(summary))", "range(1, len(summary))", "short-loop"),
        ("gnb", "p > best_p", "p < best_p", "suspect-line/decision quantity/scores"),
        ("gnb", "self.priors[label]\n", "self.priors[label + 3]\n", "crash/traced"),
        ("multinomial-nb", "+ self.V)", "+ 1)", "quantity/word-probabilities"),
        ("multinomial-nb", "row[j] * log(p)", "row[j] * p", "suspect-line/missing-quantity"),
        ("knn", "(a[i] - b[i]) ** 2", "abs(a[i] - b[i])", "look-alike/manhattan"),
        ("knn", "pair[1])", "pair[1], reverse=True)", "look-alike/farthest-first"),
        ("knn", "votes.get(row[-1], 0) + 1", "+1", "suspect-line/constant-vote"),
        ("knn", "max(votes,", "min(votes,", "suspect-line/no-divergence"),
        ("logistic", "target - prob(row, coef)", "prob(row, coef) - target", "uphill/gradient"),
        ("logistic", "z += coef", "z -= coef", "suspect-line/unmatched"),
        ("logistic", "error * row[i]", "error", "suspect-line/update"),
    ],
)
def test_a_bug_is_located(model, old, new, keys, tmp_path):
    options = {"k": 3} if model == "knn" else {}
    assert_located(*trace_mutant(tmp_path, model, PROGRAMS[model], old, new, **options), keys)


def test_quantities_before_the_bug_are_confirmed(tmp_path):
    trace, _ = trace_mutant(tmp_path, "gnb", GAUSSIAN, "(2 * stdev ** 2)", "(stdev ** 2)")
    assert trace.findings[0].code == "right-so-far"
    items = [item.fields for item in trace.findings[0].fields["quantities"][:2]]
    assert [(item["quantity"].key, item["line"]) for item in items] == [
        ("quantity/means", 5),
        ("quantity/variances-unbiased", 9),
    ]
    assert {5, 9, 10} <= trace.correct_lines


def test_single_rows_from_a_random_start_follow_the_gradient(tmp_path):
    trace, _ = trace_mutant(tmp_path, "logistic", ONE_ROW_AT_A_TIME)
    assert trace.follows_gradient


def test_a_descent_that_never_visits_a_row_is_undecided(tmp_path):
    trace, _ = trace_mutant(
        tmp_path, "logistic", ONE_ROW_AT_A_TIME, "zip(X, y)", "zip(X[1:], y[1:])"
    )
    assert trace.follows_gradient is None


def test_a_helper_is_not_suspected_for_the_rows_that_it_is_given(tmp_path):
    old = "[(mean(col), stdev(col)) for col in zip(*rows)]"
    assert_located(
        *trace_mutant(tmp_path, "gnb", GAUSSIAN, old, old.replace("rows", "X")),
        "look-alike/selection",
    )


SCRIPT = """
import math

def never_called(rate=0.37):
    return 0.11 * rate

rows = [[1.0, *x] for x in X]
w = [0.0] * len(rows[0])
for epoch in range(30):
    p = [1 / (1 + math.exp(-math.sumprod(w, row))) for row in rows]
    errors = [p_n - y_n for p_n, y_n in zip(p, y)]
    gradient = [math.sumprod(errors, column) for column in zip(*rows)]
    w = [w_d - 0.02 * g_d for w_d, g_d in zip(w, gradient)]
labels = [int(math.sumprod(w, [1.0, *x]) > 0) for x in X_test]
"""


def trace_script(text):
    """Return the trace of a logistic regression that is written as module-level statements."""

    def send_requests(cases, **settings):
        (case,) = cases
        recorder, tree = Recorder("script.py"), ast.parse(text)
        namespace = {"X": case.X, "y": case.y, "X_test": case.X_test}
        recorder.instrument(tree)
        exec(recorder.compile(tree), namespace)
        return [Response({"labels": namespace["labels"]}, trace=recorder.entries)]

    program = Program(text, "script.py", (Segment("script.py"),))
    runner = SimpleNamespace(program=program, send_requests=send_requests)
    return trace_program(runner, Reference("logistic", {}))


def test_module_level_statements_are_traced():
    trace = trace_script(SCRIPT)
    assert trace.follows_gradient and trace.confirms_call and not get_locations(trace)
    assert_located(trace_script(SCRIPT.replace("w_d - 0.02", "w_d + 0.02")), 13, "uphill/update")
