"""The facts that the stages hand on. They hold no wording and no verdict."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple


class Observation(NamedTuple):
    """One verified fact. `catalog.py` has the template that words it."""

    key: str  # CODE, or CODE/VARIANT where one code has several templates
    fields: Mapping[str, object]  # values, nested observations, or lists of either
    formula: str | None = None  # an id for `refclf explain`
    line: int | None = None  # in `Program.text`

    @property
    def code(self) -> str:
        return self.key.partition("/")[0]


def observe(
    key: str, formula: str | None = None, line: int | None = None, /, **fields: object
) -> Observation:
    """Return the observation whose template is `key`, with these values for its fields."""
    return Observation(key, fields, formula, line)


class CallEvidence(StrEnum):
    """Why the checker believes that it calls a program as its author does."""

    DOCUMENTED = "documented"  # a documented shape, an adapter or the protocol
    OBSERVED = "observed"  # the file calls it this way
    TRACED = "traced"  # its intermediate values match the model's
    GUESSED = "guessed"


class Evidence(NamedTuple):
    """All that the verdict depends on. Failures are those under the options that were found."""

    call: CallEvidence | None = None
    has_comparisons: bool = False  # at least one case has both an estimate and an answer
    needs_options: bool = False
    ordinary_case_fails: bool = False
    hard_case_fails: bool = False
    secondary_interface_fails: bool = False
    fault_verified: bool = False  # by a hypothesis or a trace; no early stop explains it
    benign_cause_possible: bool = False  # an early stop, or rescaled features, can explain them
    early_stop_verified: bool = False
    patch_verified: bool = False
