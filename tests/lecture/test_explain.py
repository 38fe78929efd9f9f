"""The index and the errata. The counter-examples' values are worked by hand."""

import doctest
import json
import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refclf import InputError
from refclf.formula import FORMULAS
from refclf.lecture import explain, index
from refclf.lecture.errata import ERRATA
from refclf.lecture.lessons import LESSONS
from refclf.lecture.slides import SLIDES
from refclf.lecture.steps import STEPS

from ..conftest import ROOT, python
from ..samples import MODELS, close


def test_the_page_of_formulas_is_not_stale():
    page = (ROOT / "docs" / "formulas.md").read_text(encoding="utf-8")
    assert page == explain.page() + "\n", "Run: python -m refclf.lecture.explain > docs/formulas.md"


def test_every_formula_is_listed_with_its_real_place(cli):
    listed = json.loads(cli("explain --json"))
    assert {f["id"] for f in listed["formulas"]} == set(FORMULAS) and len(listed["errata"]) == 13
    for f in listed["formulas"]:
        line = (ROOT / f["file"]).read_text(encoding="utf-8").splitlines()[f["line"] - 1]
        assert line.startswith(f"def {f['function'].rpartition('.')[2]}(") and line in f["source"]
        example = doctest.DocTestParser().get_doctest(f["example"], {}, f["id"], None, 0)
        failed, attempted = doctest.DocTestRunner().run(example)
        assert attempted and not failed
    contents = cli("explain")
    assert (
        contents.index("Talwalkar")
        < contents.index(" sigmoid ")
        < contents.index(" mean ")
        < contents.index("Bayer")
    )


def test_the_printed_examples_run_as_pasted():
    for id in FORMULAS:
        assert f"\n{explain.script(FORMULAS[id])}" in explain.explain(id)
    scripts = [explain.script(formula) for formula in FORMULAS.values()]
    done = python("-c", f"for script in {scripts!r}: exec(script, {{}})", check=True)
    assert done.stdout.splitlines() == re.findall("^# → (.*)", "\n".join(scripts), re.M)


def test_every_slide_is_found_by_its_heading():
    for slide in SLIDES:
        assert slide in index.find(slide.title).slides
    assert len(set(map(index.anchor, SLIDES))) == len(SLIDES)


def test_everything_stands_at_one_slide():
    for item in [*FORMULAS.values(), *STEPS, *ERRATA, *LESSONS.values()]:
        assert sum(index.stands_at(slide, item) for slide in SLIDES) == 1
    assert set(index.WORDS) <= {*FORMULAS, *MODELS}


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.id)
def test_both_ways_of_a_step_agree(step):
    """One way is the step's result. The other is finite differences, or the rule it starts from."""
    first, second = step.check().values()
    assert close(first, second, 1e-6)


@given(st.text(max_size=12))
def test_any_words_are_explained_or_refused(words):
    try:
        assert explain.explain(words).strip()
    except InputError as refusal:
        assert "There is no topic" in str(refusal)


@pytest.mark.parametrize("name", MODELS)
def test_every_model_leads_to_its_formulas(name):
    assert "decision-rule" in [formula.id for formula in index.find(name).formulas]


@pytest.mark.parametrize(
    ("topic", "words"),
    [
        ("lda", "def pooled_covariance"),
        ("class CONDITIONALS", "Erratum E1 "),
        ("how easy", "μₖ = Σₙ xₙ / Nₖ"),
        ("hessian", "refclf adds this formula"),
        ("one versus the rest", "def versus_rest"),
        ("gradient descent", "def gradient_descent"),
        ("Logistic Regression", "def sigmoid("),
        ("learning rate", "def gradient_descent"),
        ("bias", "g(x) = b + wᵀx"),
        ("MLE", "Maximum likelihood estimation"),
        ("log loss", "def cross_entropy"),
        ("convex", "Erratum E7 "),
        ("regularisation", "def l2_penalty"),
        ("Regularization", "def l2_penalty"),
        ("outliers", "refclf lesson outliers"),
        ("shared covariance", "def pooled_covariance"),
        ("mahalanobis", "(x − μₖ)ᵀ Σ⁻¹ (x − μₖ)"),
        ("Naïve Bayes", "def word_counts"),
        ("take away", "refclf explain least-squares"),
        ("Poisson", "implies the logistic form"),
        ("e8", "[1, 0, 1]"),
    ],
)
def test_topics(cli, topic, words):
    assert words in cli(f"explain {topic}")


def sigma(a):
    return 1 / (1 + math.exp(-a))


def normalized(*a):
    return [math.exp(v) / sum(map(math.exp, a)) for v in a]


def height_posterior(mean, variance):
    odds = (
        1.5
        * math.sqrt(variance / (104 / 9))
        * math.exp((66 - mean) ** 2 / variance / 2 - (14 / 3) ** 2 / (208 / 9))
    )
    return odds / (1 + odds)


L = math.log(math.e + 1 + 1 / math.e)
EXPECTED = {
    "E1": [sigma(2), sigma(-2)],
    "E2": [sigma(2), sigma(-2)],
    "E3": [normalized(0, 1, -2), normalized(0, 3, 6)],
    "E4": [1 - L, -3 * L, 3 - 3 * L],
    "E5": [1, -math.log(sigma(-0.04)), -math.log2(sigma(-0.04))],
    "E6": [0.25, -0.5],
    "E7": [[sigma(-1), sigma(1)]] * 2 + [[2 * math.log1p(math.exp(-w)) for w in (1, 10, 30)]],
    "E8": [[1, 0, 1]],
    "E9": [[3 / 8, 3 / 8], [3 / 8, -1 / 2]],
    "E10": [height_posterior(64.5, 2.5**2), height_posterior(33.85, 28.15**2)],
    "E11": [[-10 / 3, 13 / 3], 1, 30 / 7],
    "E12": [sigma(2), 2 * sigma(2)],
    "E13": [[sigma(-2), sigma(2)]],
}


@pytest.mark.parametrize("erratum", ERRATA, ids=lambda erratum: erratum.id)
def test_each_counter_example(erratum):
    assert close(list(erratum.counterexample().values()), EXPECTED[erratum.id], 1e-8)
    assert set(erratum.formulas) <= set(FORMULAS)


@pytest.mark.parametrize("name", MODELS)
def test_a_model_is_explained_from_its_fit_to_its_prediction(cli, name):
    text = cli(f"explain {name}")
    assert 0 < text.index("def fit") < text.index("def predict")


def test_what_the_lectures_lack_cites_no_slide(cli):
    for id in "l2-penalty", "variance-smoothing":
        text = cli(f"explain {id}")
        assert text.startswith(f"{id}  (In neither lecture)") and "slide needs" not in text
