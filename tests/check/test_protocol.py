"""Cases, golden vectors and the response parser."""

import hashlib
import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import refclf
from refclf.check.cases.case import Case
from refclf.check.comparison.oracle import Expected
from refclf.check.comparison.results import compare_response
from refclf.check.execution.messages import Response
from refclf.check.execution.protocol import OUTPUTS, parse_message, read_outputs

from ..samples import MODELS
from ..truth import TRUTH, correct_digits

# Saved answers name their cases by id. So in format 1 these never change, on any Python.
DIGESTS = {
    "least-squares": "50b11a525a37",
    "lda": "84b374cbe6b7",
    "qda": "caa069101ed2",
    "gnb": "c173923e6eb6",
    "gnb-shared": "b51bb45e9303",
    "multinomial-nb": "a5600cd1d00f",
    "logistic": "fb63955b598e",
    "quadratic-logistic": "1ebd1de493c0",
    "softmax": "bccb3c4b7053",
    "ovr": "6b1221d49536",
    "ovo": "f3c90b70e3be",
    "knn": "24179475726b",
    "qda with answers": "e214fa92aa94",
    "logistic with answers": "b813a27b3c7d",
}


@pytest.mark.parametrize("name", MODELS)
def test_the_cases_of_format_one_are_fixed(cli, name):
    assert hashlib.sha256(cli(f"cases {name}").encode()).hexdigest()[:12] == DIGESTS[name]


@pytest.mark.parametrize("name", ["qda", "logistic"])
def test_golden_vectors_hold_the_expected_values(cli, name):
    text = cli(f"cases {name} --with-answers")
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == DIGESTS[f"{name} with answers"]
    vectors = {vector["id"]: vector for vector in map(json.loads, text.splitlines())}
    assert vectors[f"{name}/duplicate-feature"]["expect"] == {"refuse": "singular"}
    for case_name in "tiny", "offset", "mixed-units":
        vector = vectors[f"{name}/{case_name}"]
        expected = TRUTH[name](vector["X"], vector["y"], vector["X_test"])
        assert correct_digits(vector["expect"]["log_proba"], expected) >= 24
        assert vector["format"] == 1 and vector["probes"] and 0 < vector["tolerance"] <= 1e-6


@pytest.mark.parametrize(
    ("log_proba", "outputs", "passes"),
    [
        ([-50, -2e-22], {"proba": [1.0]}, True),  # 1 − p
        ([-50, -2e-22], {"log_proba": [["-inf", 0]]}, True),
        ([-900, 0], {"log_proba": [[-708.396, 0]]}, True),  # underflow
        ([-50, -2e-22], {"log_proba": [[-60, 0]]}, False),
        ([-20, -2e-9], {"proba": [1.0]}, False),
        ([-50, -2e-22], {"proba": [["nan", 1]]}, False),
        ([-50, -2e-22], {"discriminants": [[7, 57]]}, True),
        ([-50, -2e-22], {"discriminants": [50], "labels": [0]}, False),
        ([-math.log(2), -math.log(2) - 1e-13], {"labels": 1}, True),  # a near tie
    ],
)
def test_the_limits_of_floats_are_tolerated(log_proba, outputs, passes):
    regret = [max(log_proba) - value for value in log_proba]
    expected = Expected([log_proba], [log_proba], [0], [regret], tolerance=1e-11)
    assert (
        compare_response(
            Case("", "", [[0], [1]], [0, 1], [[0]]), expected, Response(outputs)
        ).failed
        != passes
    )


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["inf", "NA", "x", 10**400]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
)
REPLIES = st.dictionaries(st.sampled_from(OUTPUTS), VALUES).map(
    lambda d: json.dumps(d | {"id": "a"})
)


@settings(max_examples=400)
@given(st.text() | REPLIES)
def test_any_line_is_read_or_refused(line):
    try:
        outputs = read_outputs(parse_message(line), query_count=2, K=2)
    except refclf.Error as refusal:
        assert str(refusal)
    else:
        assert all(len(rows) == 2 for rows in outputs.values())
