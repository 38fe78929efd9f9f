"""A sound descent gets its own step and count back, and a faulty one is never excused."""

import linecache
import math
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refclf.check import check
from refclf.check.diagnosis import descent_recovery

from ..zoo import descents
from ..zoo.discriminative import Newton
from ..zoo.generative import variant

slow = pytest.mark.slow


def build_options(step, steps, loss="mean", **others):
    return {
        "solver": "gd",
        "step": step,
        "steps": steps,
        **({"loss": loss} if loss else {}),
        **others,
    }


@pytest.mark.parametrize(
    ("model", "candidate", "options"),
    [
        ("logistic", descents.Probabilities(0.3, 1), build_options(0.3, 1)),
        ("logistic", descents.Probabilities(0.002, 25, mean=False), build_options(0.002, 25, None)),
        pytest.param(
            "logistic", descents.Probabilities(0.05, 999), build_options(0.05, 999), marks=slow
        ),
        pytest.param("logistic", descents.Labels(0.1, 300), build_options(0.1, 300), marks=slow),
        pytest.param(
            "logistic",
            descents.Labels(0.01, 50, mean=False),
            build_options(0.01, 50, None),
            marks=slow,
        ),
        pytest.param(
            "logistic",
            descents.Labels(bias=False),
            build_options(0.1, 150, intercept=False),
            marks=slow,
        ),
        pytest.param(
            "logistic",
            descents.Probabilities(l2=0.03),
            build_options(0.1, 150, l2=0.03),
            marks=slow,
        ),
        pytest.param(
            "logistic", descents.Labels(l2=0.2), build_options(0.1, 150, l2=0.2), marks=slow
        ),
        pytest.param(
            "logistic",
            descents.SharedPenalty(),
            build_options(0.1, 150, "mean-of-both", l2=2),
            marks=slow,
        ),
        pytest.param("softmax", descents.Softmax(), build_options(0.5, 40), marks=slow),
    ],
)
def test_the_step_and_count_are_recovered_and_can_be_pinned(model, candidate, options):
    report = check(model, candidate)
    assert (report.verdict, report.options) == ("convention", options), report
    assert report.findings[0].code == "option-steps"
    pinned = check(model, candidate, options)
    assert all(result.passed for result in pinned.results if not result.hard), pinned


@settings(max_examples=60)
@given(
    st.sampled_from([1e-4, 0.001, 0.003, 0.01, 0.05, 0.1, 0.5, 1, 2]),
    st.sampled_from([100, 250, 999, 1000, 1500, 5000, 10_000, 100_000]),
    st.booleans(),
)
def test_any_usual_descent_is_read_from_its_displacements(step, steps, labels_only):
    """The displacement of a weight on a parabola is a geometric series."""
    rates = [1 - step * s * s / 4 for s in descent_recovery.FEATURE_SCALES]
    displacements = [step * math.fsum(rate**t for t in range(steps)) for rate in rates]
    measured = [p / displacements[0] for p in displacements] if labels_only else displacements
    found = [
        (round(h / step, 5), T)
        for h, T, _ in descent_recovery.solve_descents(measured, labels_only)
    ]
    assert (1, steps) in found


@slow
@pytest.mark.parametrize(
    ("candidate", "expected_text"),
    [
        (descents.NoSigmoid(0.1, 400), ""),
        (descents.Ascent(), "goes up the gradient"),
        (descents.Thresholded(), "descents.py, line"),
        (descents.Smoothed(1, 400), "smoothed by 0.1"),
        (variant(Newton, l2=-0.05), "wrong sign: l2 = -0.05"),
    ],
)
def test_a_fault_is_no_early_stop(candidate, expected_text):
    report = check("logistic", candidate)
    assert report.verdict == "wrong" and expected_text in " ".join(
        f.text for f in report.findings
    ), report
    assert not report.options


@slow
def test_a_tiny_intercept_is_not_called_none():
    report = check("logistic", descents.Overwritten(1, 200))
    assert report.verdict in ("wrong", "inconclusive") and not report.options, report


@slow
def test_the_edits_that_were_tried_do_not_stay_in_the_process():
    check("logistic", descents.Overwritten(1, 200))
    assert "".join(linecache.getlines(descents.__file__)) == Path(descents.__file__).read_text(
        encoding="utf-8"
    )


@slow
def test_a_random_start_is_named_and_no_invariance_is_reported():
    report = check("logistic", descents.RandomStart())
    codes = [finding.code for finding in report.findings]
    assert report.verdict == "unconverged" and "random" in codes, report
    assert not [code for code in codes if code.startswith("twin")]
