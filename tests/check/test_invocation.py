"""How programs in plain Python are called, and the settings of a request."""

# ruff: noqa: F811 (the fixture is imported)

import json
import os
from pathlib import Path

import pytest

from refclf.check import check, pipeline
from refclf.check.execution.messages import FailureKind
from refclf.check.source.roles import Role, guess_role

from .calling import (
    create_file_runner,  # noqa: F401
    describe_call,
    list_fault_codes,
    measure_agreement,
    passes_cases,
    send_first_case,
)
from .shapes import (
    BAYES,
    CALLER,
    DESCENT,
    ESTIMATOR,
    NEIGHBOURS,
    PAIR,
    SCRIPTS,
    SHAPES,
    TWO_LOSSES,
    TWO_MODELS,
)


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_gives_the_oracles_answers(create_file_runner, shape):
    text, expected_call = SHAPES[shape]
    runner = create_file_runner("gnb", BAYES + text)
    assert expected_call in describe_call(runner)
    assert passes_cases(runner) and not list_fault_codes(runner)


@pytest.mark.parametrize("shape", SHAPES)
def test_no_shape_hides_a_flipped_sign(create_file_runner, shape):
    text = BAYES.replace("log(n) - sum", "log(n) + sum") + SHAPES[shape][0]
    assert not passes_cases(create_file_runner("gnb", text), max_class_count=2)


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_scripts_own_statements_are_sliced(create_file_runner, script):
    runner = create_file_runner("gnb", BAYES + SCRIPTS[script])
    assert runner.invocation.evidence == "observed"
    assert passes_cases(runner, max_class_count=2), describe_call(runner)


def test_a_named_function_finds_its_partner(create_file_runner):
    assert passes_cases(create_file_runner("gnb", BAYES + PAIR, "mine.py:summarise"))


def test_of_two_classifiers_the_one_asked_for_is_called(create_file_runner):
    text = BAYES + PAIR.replace("classify", "naive_bayes") + NEIGHBOURS
    assert "naive_bayes(" in describe_call(create_file_runner("gnb", text))
    runner = create_file_runner("knn", text, k=3)
    assert "get_neighbors(X, x, 3)" in describe_call(runner) and passes_cases(runner, 2)


@pytest.mark.parametrize("model", ["lda", "gnb"])
@pytest.mark.parametrize("choice", ["max(range", "min(range"])
def test_parts_of_two_classifiers_are_never_joined(create_file_runner, model, choice):
    runner = create_file_runner(model, BAYES + TWO_MODELS.replace("max(range", choice))
    assert runner.invocation.code.split("\n") == [
        f"fitted = {model}_fit(X, y)",
        f"{model}_predict(fitted[0], fitted[1], x)",
    ]


@pytest.mark.parametrize("update", ["w - (p - t) * v", "w + (p - t) * v"])
def test_the_fit_is_the_one_named_after_the_models_loss(create_file_runner, update):
    runner = create_file_runner("logistic", TWO_LOSSES.replace("w - (p - t) * v", update))
    assert "model.fit_cross_entropy(X, y)" in runner.invocation.code
    assert [note.fields["name"] for note in runner.invocation.notes] == ["fit_mse"]


@pytest.mark.parametrize("bug", [("max(", "min("), ("self.groups =", "self.gruops =")])
def test_an_unused_correct_class_never_stands_in_for_the_one_in_use(create_file_runner, bug):
    used = ESTIMATOR.replace("Bayes", "Mine").replace(*bug)
    driver = "X, y = load()\nmodel = Mine()\nmodel.fit(X, y)\nprint(model.predict(X))"
    runner = create_file_runner(
        "gnb", BAYES + ESTIMATOR.replace("Bayes", "NaiveBayes") + used + driver
    )
    assert "Mine()" in runner.invocation.code and not passes_cases(runner)


@pytest.mark.parametrize(
    ("body", "codes"),
    [
        ("[[v / sum(p) for v in p] for p in P]", []),
        ("P", ["sum"]),
        ("[[v / sum(p) for v in reversed(p)] for p in P]", ["inconsistent"]),
        ("P.missing", ["method-fails"]),
    ],
)
def test_predict_proba_is_compared_or_reported(create_file_runner, body, codes):
    method = f"""    def predict_proba(self, X):
        P = [[exp(joint(len(g), moments(g), x)) for g in self.groups] for x in X]
        return {body}
"""
    runner = create_file_runner("gnb", BAYES + ESTIMATOR + method)
    assert list_fault_codes(runner) == codes
    assert ("proba" in send_first_case(runner).outputs) == (not codes)


def test_a_global_in_place_of_a_parameter_is_reported(create_file_runner):
    text = BAYES + PAIR.replace("(X, y):", "(X, y_train):").replace("zip(X, y)", "zip(X, y_train)")
    text += "X, y = load()\nprint(classify(*summarise(X, y), X[0]))"
    (fault,) = create_file_runner("gnb", text).invocation.faults
    assert fault.code == "stray-global" and "set(y)" in text.split("\n")[fault.line - 1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("return [self.classes[k] for k in best]", "return best", "class-index"),
        ("self.groups = [", "self.groups = getattr(self, 'groups', []) + [", "twin-second-fit"),
    ],
)
def test_a_fault_that_only_another_call_shows_is_fragile(tmp_path, old, new, code):
    (path := tmp_path / "mine.py").write_text(
        BAYES
        + ESTIMATOR.replace(old, new).replace(
            "in self.groups]", "in self.groups[: len(self.classes)]]"
        )
    )
    report = check("gnb", path)
    assert (report.verdict, report.findings[0].code) == ("fragile", code), report


def test_hyperparameters_come_from_with_or_the_caller_or_are_stated(create_file_runner):
    def get_call(text, **given):
        return describe_call(create_file_runner("logistic", text, given=given))

    assert "0.5, 40)" in get_call(DESCENT + CALLER.replace("RATE", "0.5"))
    assert "0.25, 40)" in get_call(DESCENT + CALLER, lr=0.25)
    assert "0.1, 30)" in get_call(DESCENT, epochs=30)


def test_a_column_of_ones_needs_evidence(create_file_runner):
    assert "column of ones" in describe_call(create_file_runner("logistic", DESCENT + CALLER))
    assert "ones" not in describe_call(
        create_file_runner("logistic", DESCENT, given={"epochs": 40})
    )


def test_signed_labels_need_evidence(create_file_runner):
    text = DESCENT.replace(" - k for", " - (k + 1) / 2 for") + CALLER
    assert create_file_runner("logistic", text).invocation.plan.layout.labels == ()
    stated = create_file_runner("logistic", text.replace("def train", "# y is ±1\ndef train"))
    assert stated.invocation.plan.layout.labels == (-1, 1)


def test_class_names_in_the_code_become_the_labels(create_file_runner):
    text = """
    def predict(X, y, x):
        groups = [[row for row, label in zip(X, y) if label == "ham"]]
        groups.append([row for row, label in zip(X, y) if label == "spam"])
        ham, spam = (joint(len(g), moments(g), x) for g in groups)
        return "ham" if ham > spam else "spam"
    """
    runner = create_file_runner("gnb", BAYES.replace("\n", "\n    ") + text)
    assert runner.invocation.plan.layout.labels == ("ham", "spam") and passes_cases(runner, 2)


def test_word_counts_are_given_as_texts_to_code_that_splits_them(create_file_runner):
    text = """
    from collections import Counter
    from math import log
    class Bayes:
        def fit(self, documents, labels):
            self.sizes, self.counts = Counter(labels), {k: Counter() for k in labels}
            for document, k in zip(documents, labels):
                self.counts[k].update(document.lower().split())
        def predict(self, document):
            def score(k):
                words = self.counts[k]
                terms = [log(words[w] / words.total()) for w in document.split()]
                return log(self.sizes[k]) + sum(terms)
            return max(self.sizes, key=score)
    """
    assert passes_cases(create_file_runner("multinomial-nb", text))


@pytest.mark.parametrize("loop", ["range(epochs)", "range(40)"])
def test_prolonging_is_the_same_as_more_steps(create_file_runner, loop):
    text = DESCENT.replace("range(epochs)", loop) + CALLER
    text = text if "epochs" in loop else text.replace(", epochs", "").replace(", 40)", ")")
    prolonged = send_first_case(create_file_runner("logistic", text), iteration_factor=3)
    expected = send_first_case(create_file_runner("logistic", text.replace("40", "120")))
    assert prolonged.was_prolonged and prolonged.outputs == expected.outputs


def test_a_closed_form_is_not_prolonged(create_file_runner):
    runner = create_file_runner("gnb", BAYES + PAIR)
    assert not send_first_case(runner, iteration_factor=3).was_prolonged


def test_an_edited_text_is_answered_by_the_same_process(create_file_runner):
    runner = create_file_runner("gnb", BAYES + PAIR)
    process, text = runner.candidate.process, runner.program.text
    assert (
        measure_agreement(runner.with_settings(program_text=text.replace("max(a)", "min(a)"))) == 0
    )
    endless = text.replace("    return a.", "    while True: pass\n    return a.")
    response = send_first_case(runner, program_text=endless, event_budget=10_000)
    assert (response.failure.kind, response.event_count) == (FailureKind.BUDGET, 10_001)
    assert runner.candidate.process is process and passes_cases(runner)


def test_seed_trace_and_mutation(create_file_runner):
    text = """
    import random
    def run(X, y, X_test):
        X_test[0][0] = 7.0
        return [random.random() for x in X_test]
    """
    runner = create_file_runner("logistic", text, "mine.py:run")
    first, other, again = (send_first_case(runner, seed=seed) for seed in (1, 2, 1))
    assert first == again != other and first.mutated_queries
    assert send_first_case(runner, trace=True).trace


def test_its_own_files_and_sleeps_do_no_harm(create_file_runner):
    noise = "    open('log.txt', 'w').close(); time.sleep(60); print('σ'); input()\n    groups"
    runner = create_file_runner("gnb", "import time" + BAYES + PAIR.replace("    groups", noise))
    assert passes_cases(runner) and os.listdir() == ["mine.py"]


def test_a_crash_has_its_line_and_a_domain_error_is_no_refusal(create_file_runner):
    runner = create_file_runner("gnb", BAYES + PAIR.replace("a.index(max(a))", "log(0)"))
    failure = send_first_case(runner).failure
    assert (failure.kind, failure.line) == (FailureKind.ERROR, (BAYES + PAIR).count("\n"))


@pytest.mark.parametrize(
    "head",
    [
        "type Rows = list[list[float]]",
        "FAST = False\nif FAST:\n    from missing import prod\nelse:\n    from math import prod",
        "def unused(rows: NotDefinedAnywhere): pass",
    ],
)
def test_a_script_loads_as_python_would_load_it(create_file_runner, head):
    text = (
        head
        + BAYES
        + PAIR.replace("(X, y):", "(X: Rows, y):").replace(
            "len(g) for", "prod([len(g)]) for" if "prod" in head else "len(g) for"
        )
    )
    assert passes_cases(create_file_runner("gnb", text))


def test_a_class_in_a_sibling_module_is_called_as_the_main_file_calls_it(create_file_runner):
    Path("model.py").write_text(BAYES + ESTIMATOR + "open('missing.csv')")
    text = (
        "from model import Bayes\nX, y = load()\nnb = Bayes()\nnb.fit(X, y)\nprint(nb.predict(X))"
    )
    runner = create_file_runner("gnb", text)
    assert runner.invocation.evidence == "observed" and passes_cases(runner)


def test_methods_that_later_cells_add(create_file_runner):
    cells = [
        BAYES + PAIR + "class Model:\n    pass\nawait sleep(1)",
        "%%add_to Model\ndef fit(self, X, y):\n    self.parts = summarise(X, y)",
        "%%add_to Model\ndef predict(self, X):\n    return [classify(*self.parts, x) for x in X]",
    ]
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})
    assert passes_cases(create_file_runner("gnb", notebook, "mine.ipynb:Model"))


@pytest.mark.parametrize(
    ("names", "role"),
    [
        ("X X_train trainingSet features Xtr data", Role.ROWS),
        ("y Y_train trainLabels targets t", Role.LABELS),
        ("X_test testSet Xtest x_new inX", Role.QUERIES),
        ("n_iters max_iter epochs num_iterations maxCycles", Role.ITERATIONS),
        ("n_classes numLabels", Role.CLASS_COUNT),
        ("m_test n_test X_mean", Role.STATISTIC),
        ("theta1_set w", Role.WEIGHTS),
    ],
)
def test_names_suggest_roles(names, role):
    assert set(map(guess_role, names.split())) == {role}


def test_queries_with_a_dummy_label_are_tried_first(create_file_runner):
    """Without one, this would pass over the last feature in silence."""
    text = """
    def fit(train):
        return {k: [r for r in train if r[-1] == k] for k in (0, 1)}
    def predict(groups, row):
        def distance(r):
            return sum((r[d] - row[d]) ** 2 for d in range(len(row) - 1))
        return min(groups, key=lambda k: min(map(distance, groups[k])))
    """
    runner = create_file_runner("knn", text)
    assert runner.invocation.plan.layout.labels_queries and passes_cases(runner, 2)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("def helper():\n    pass", "not-called"),
        ("print 'old'", "syntax-error"),
        (
            "import os\n" + PAIR.replace("    groups =", "    os._exit(3)\n    groups ="),
            "no-answer",
        ),
        ("def predict(X, y, X_test):\n    raise KeyboardInterrupt\n    return y", "no-answer"),
        ("def predict(X, y, X_test):\n    return [object()] * len(X_test)", "no-answer"),
    ],
    ids=["no classifier", "Python 2", "exit", "interrupt", "objects"],
)
def test_what_cannot_be_called_is_inconclusive_with_an_adapter(cli, text, code):
    Path("mine.py").write_text(text)
    report = json.loads(cli("check gnb --impl mine.py --json", status=1))
    assert (report["verdict"], report["findings"][0]["code"]) == ("inconclusive", code)
    compile(report["adapter"], "adapter.py", "exec")


@pytest.mark.parametrize("names", [("y_pred_gnb", "y_pred_a"), ("y_pred_z", "y_pred_knn")])
def test_of_two_results_of_one_loop_the_models_own_is_checked(create_file_runner, names):
    own, other = names
    text = f"""
X_train, y_train, X_test = load()
fitted = summarise(X_train, y_train)
{own}, {other} = [], []
for x in X_test:
    {own}.append(classify(*fitted, x))
    {other}.append(min((abs(r[0] - x[0]), k) for r, k in zip(X_train, y_train))[1])
"""
    runner = create_file_runner("gnb", BAYES + PAIR + text)
    assert passes_cases(runner, max_class_count=2), describe_call(runner)


def test_a_binary_classifier_is_not_checked_as_one_vs_rest(create_file_runner):
    assert create_file_runner("ovr", DESCENT + CALLER).invocation.plan is None


def test_a_column_of_ones_is_given_only_where_the_loader_adds_it(create_file_runner):
    text = """
def fit(X, y):
    means = [[sum(c) / len(c) for c in zip(*(x for x, j in zip(X, y) if j == k))] for k in (0, 1)]
    return [(sum(a * a - b * b for a, b in zip(*means))) / 2, *(b - a for a, b in zip(*means))]
def predict(theta, X):
    return [int(sum(t * v for t, v in zip(theta, x, strict=True)) > 0) for x in X]
x_train, y_train = load_dataset("train.csv", add_intercept=False)
x_valid, y_valid = load_dataset("valid.csv", add_intercept=True)
predictions = predict(fit(x_train, y_train), x_valid)
"""
    assert measure_agreement(create_file_runner("lda", text)) > 0.6


def test_a_descent_whose_predictor_always_fails_gets_few_cases(tmp_path):
    text = "def fit(X, y):\n    return [0.0 for _ in range(5000)]\n"
    text += "def predict(weights, X):\n    return weights.missing(X)"
    (tmp_path / "mine.py").write_text(text)
    report = check("logistic", str(tmp_path / "mine.py"))
    assert report.verdict == "inconclusive" and 0 < len(report.results) <= 5


def test_no_adapter_is_offered_for_definitions_that_do_not_compile(cli):
    Path("mine.py").write_text(PAIR + "print 'old'")
    report = json.loads(cli("check gnb --impl mine.py --json", status=1))
    assert (report["verdict"], report["adapter"]) == ("inconclusive", None)
    assert report["findings"][0]["line"] == PAIR.count("\n") + 1


def test_a_guessed_call_that_fails_is_not_wrong(tmp_path):
    text = "def train(X, y):\n    return len(y)\n"
    text += "def predict(model, X):\n    return [n % 3 // 2 for n in range(len(X))]"
    (path := tmp_path / "mine.py").write_text(text)
    report = check("gnb", path)
    assert (report.verdict, report.call_evidence) == ("inconclusive", "guessed") and report.adapter


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [*(text for text, _ in SHAPES.values() if "def __call__" not in text), *SCRIPTS.values()],
    ids=range(len(SHAPES) - 1 + len(SCRIPTS)),
)
def test_the_printed_adapter_runs_as_it_is(cli, create_file_runner, text):
    Path("it's mine.py").write_text(BAYES + text)
    adapter = cli("adapter gnb", "it's mine.py")
    assert passes_cases(create_file_runner("gnb", adapter, "adapter.py:run"), 2), adapter


@pytest.mark.slow
@pytest.mark.parametrize("name", ["predict", "predict_proba"])
def test_a_fit_that_never_ends_is_inconclusive(tmp_path, name):
    text = (
        f"class Bayes:\n def fit(self, X, y):\n  while True: pass\n def {name}(self, X): return X"
    )
    (path := tmp_path / "mine.py").write_text(text)
    report = check("gnb", path, timeout=0.2)
    assert report.verdict == "inconclusive" and "--timeout" in str(report)


def test_a_bug_in_the_checker_gives_a_report(tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "find_invocation", lambda *_: 1 / 0)
    (path := tmp_path / "mine.py").write_text(BAYES + PAIR)
    report = check("gnb", path)
    assert (report.verdict, report.findings[0].code) == ("inconclusive", "checker-failed")
