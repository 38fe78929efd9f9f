"""Gives each verified option an observation that says how it departs from the lecture."""

from collections.abc import Mapping

from ..evidence import Observation, observe
from ..reference import Reference
from .option_search import Options

# The formula that an option changes, by the key of its template, or else by its name.
FORMULAS = {
    "option-priors/uniform": "uniform-priors",
    "option-pooling/equal": "pooled-covariance",
    **dict.fromkeys(["divisor", "pooling", "epsilon"], "variance"),
    **dict.fromkeys(["priors", "prior_alpha"], "class-priors"),
    **dict.fromkeys(["l2", "penalize_intercept"], "l2-penalty"),
    **dict.fromkeys(["k", "weights"], "neighbor-votes"),
    "alpha": "word-probabilities",
    "var_smoothing": "variance-smoothing",
    "shrinkage": "pooled-covariance",
    "reg_param": "covariance",
    "intercept": "linear-score",
    "steps": "gradient-step",
    "metric": "squared-distance",
}
DEFAULT_VALUES = (0, None, "weighted", "sum", "uniform", "euclidean")  # 0 also matches False
DESCENT_OPTIONS = ("solver", "step")  # the observation for `steps` covers these


def observe_options(
    reference: Reference, options: Options, symptoms: Mapping[str, Observation]
) -> list[Observation]:
    """Return an observation for each of `options`, which `reference` already has.

    `symptoms` has the symptom of each option that is a limit.
    """
    named = {key.removeprefix("base__"): value for key, value in options.items()}
    if not named.keys().isdisjoint(DESCENT_OPTIONS):
        named = {"steps": reference.steps} | named
    return [
        _observe_option(reference, name, value, symptoms.get(name))
        for name, value in named.items()
        if name not in DESCENT_OPTIONS
    ]


def _observe_option(
    reference: Reference, name: str, value: object, symptom: Observation | None
) -> Observation:
    code, family = f"option-{name.replace('_', '-')}", reference.family
    if value in DEFAULT_VALUES and name not in ("intercept", "integers", "priors"):
        key = f"{code}/other"
    elif isinstance(value, str | bool | None) or (name, value) == ("k", 1):
        key = f"{code}/{str(value).lower()}"
    else:
        key = code
    formula = FORMULAS.get(key, FORMULAS.get(name))
    return observe(
        key,
        "pooled-covariance" if family.pooled and formula == "variance" else formula,
        name=name,
        value=str(value) if isinstance(value, list) else value,
        symptom=symptom,
        step=getattr(reference.core, "step", None),
        estimates="variances" if "diagonal" in family.designs else "covariances",
        row_count="N" if family.pooled else "N_k",
        mean_count="K" if family.pooled else 1,
    )
