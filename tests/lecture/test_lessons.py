"""Each lesson's figures bear out its claim, also at the other stops of its slider."""

import json
import math

import pytest

from refclf.lecture.lessons import LESSONS


def figures(name, **settings):
    return list(LESSONS[name](**settings).figures.values())


def frames(name):
    """The slider's stops, each with the figures there."""
    ((key, slider),) = [(k, p) for k, p in LESSONS[name].parameters.items() if p.frames]
    assert LESSONS[name].defaults[key] in slider.frames
    return {value: figures(name, **{key: value}) for value in slider.frames}


def sigma(a):
    return 1 / (1 + math.exp(-a))


def test_the_command(cli):
    assert [lesson["name"] for lesson in json.loads(cli("lesson --json"))] == list(LESSONS)
    assert "--set step=0.01" in cli("lesson") and "Data: simulated" in cli("lesson 8")
    report = json.loads(cli("lesson steepness --set weight=3 --json"))
    assert report["parameters"] == {"weight": 3} and report["slide"].startswith("Talwalkar")
    assert report["figures"]["p at (1, 0)"] == pytest.approx(sigma(3))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("newton --set stepp=1", "Did you mean step"),
        ("newton --set self=1", "no parameter 'self'"),
        ("newton --set step=0", "from 1e-06 to 10"),
        ("newton --set step=NaN", "must be a number"),
        ("newton --set step=true", "must be a number"),
        ("newton --set step=big", "must be a number"),
        ("semg --set rows=2.5", "whole number"),
        ("semg --set rows=1000000", "from 2 to 1000"),
        ("covariances --set rows=5", "has none"),
        ("--set step=1", "Name the lesson"),
    ],
)
def test_a_bad_parameter_is_refused(cli, line, words):
    assert words in cli(f"lesson {line}", status=2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "key"), [(name, key) for name, lesson in LESSONS.items() for key in lesson.parameters]
)
def test_a_parameter_works_at_both_its_limits(name, key):
    _, least, most, _ = LESSONS[name].parameters[key]
    assert figures(name, **{key: least}) != figures(name, **{key: most})


def test_steepness():
    for weight, (on_the_line, beside) in frames("steepness").items():
        assert on_the_line == [0.5] * 3 and beside == pytest.approx(sigma(weight))


def test_sigmoid():
    for (low, middle, high), softmax, _ in frames("sigmoid").values():
        assert 0 < low < middle == 0.5 < high < 1
        assert softmax == sorted(softmax, reverse=True) and sum(softmax) == pytest.approx(1)
    _, softmax, logs = figures("sigmoid")
    assert softmax[0] == 1 and logs[0] == pytest.approx(-math.exp(-50), rel=1e-12, abs=0)


def test_separate_sigmoids():
    for (least, most), softmax in frames("separate-sigmoids").values():
        assert least < 0.95 and most > 1.05 and softmax == pytest.approx([1, 1], abs=1e-14)


def test_newton():
    for step, (newton, descent, last, limit) in frames("newton").items():
        assert newton < 10 and (last > 1) == (step > limit)
        assert 100 < descent < 500 if limit / 3 < step < limit else descent == "not in 500"


def test_taylor():
    updates = list(frames("taylor").values())
    assert all(before > after >= least for before, _, after, least in updates)
    misfits = [abs(promised - after) for _, promised, after, _ in updates]
    assert misfits == sorted(misfits, reverse=True) and misfits[-1] < 1e-3


def test_height_and_weight():
    widths = []
    for (a, b, c), shared, (low, high), five_rows in frames("height-weight").values():
        assert a > 0.01 and shared[0] == 0 and "class 0 is singular" in five_rows
        assert [a * x * x + b * x + c for x in (low, high)] == pytest.approx([0, 0], abs=1e-9)
        widths.append(high - low)  # of the women's region
    assert widths == sorted(set(widths), reverse=True)


def test_covariances():
    qda, gnb, quadratic, lda, shared, logistic = figures("covariances")
    assert all(m["curvature"] for m in (qda, gnb, quadratic))
    assert not any(m["curvature"] for m in (lda, shared, logistic))
    assert quadratic["parameters"] < gnb["parameters"]
    assert logistic["parameters"] < shared["parameters"]


def test_learning_curves():
    _, bayes, logistic, bayes_misled, logistic_robust = figures("learning-curves")
    assert all(b < g for b, g in zip(bayes, logistic))
    assert min(bayes_misled) > 0.25 > 0.05 > logistic_robust[-1]
    assert logistic_robust == sorted(logistic_robust, reverse=True)


def test_spam():
    b, w, gap = figures("spam", prior=0.2)
    assert b == pytest.approx(math.log(1 / 4)) and w["prize"] > 0 > w["meeting"] and gap < 1e-14


def test_ambiguous_regions():
    nobody, several, tied, softmax = figures("ambiguous-regions")
    assert min(nobody, several, tied) > 0.003 and softmax == 0


def test_outliers():
    squares, squares_far, _, logistic, logistic_far, _ = figures("outliers")
    assert squares == logistic == logistic_far == 0 and squares_far >= 5
    for distance, (_, _, squares_turn, _, _, logistic_turn) in frames("outliers").items():
        assert squares_turn > 0 and (logistic_turn == 0 if distance > 0 else logistic_turn > 10)


def test_three_classes():
    squares, lda, softmax = zip(*frames("three-classes").values())
    assert squares[0] >= 40 and list(squares) == sorted(squares, reverse=True) and squares[-1] < 3
    assert not any(lda + softmax)


def test_wide_class():
    _, lda, softmax = zip(*frames("wide-class").values())
    assert lda[0] == 0 and list(lda) == sorted(lda) and lda[-1] >= 5 and not any(softmax)


def test_semg():
    for rows, (training, squares, lda, softmax) in frames("semg").items():
        assert softmax < min(squares, lda) and training["softmax"] == min(training.values())
        assert 2 * softmax < min(squares, lda) or rows < 80


def test_priority_inbox():
    for mails, ((shared, _), (first, last), (nothing, alone)) in frames("priority-inbox").items():
        assert shared == first < nothing / 2 and last < alone
        assert last < 0.85 * first or mails == 0
