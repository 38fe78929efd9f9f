"""Works out how to call a program, from its own calls and its names.

search                   chooses among the proposals; start here
observed, guessed        proposals from the file's own calls, and from signatures alone
slicing, dataflow        the statements between a script's data and its predictions
naming, parameters       what the names of routines and of parameters say
hints, layouts           what the text suggests about the data, and the layouts to try
trials, readings         runs a proposal on calibration cases, and interprets its result
offerings                the program's other prediction methods, and its stray globals
formulas, description    the call of a single formula; a plan as source
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..evidence import CallEvidence, Observation
from ..execution.plans import CallPlan


class Invocation(NamedTuple):
    plan: CallPlan | None = None
    evidence: CallEvidence | None = CallEvidence.DOCUMENTED
    code: str = ""  # the call as Python statements
    description: Observation | None = None
    declared_options: Mapping[str, float] = {}  # `k` or `alpha`, as the call passes or defaults it
    literal_options: Mapping[str, Sequence[float]] = {}  # constants in the source that may be them
    shape: tuple[int, int] | None = None  # (D, K) at which it runs, if the usual shapes fail
    events_per_number: float = 0  # in a calibration case, for each number of its rows
    is_failing: bool = False  # the call was found in a file, and answered no calibration case
    is_ambiguous: bool = False  # not even a trace could show that the call is right
    faults: Sequence[Observation] = ()  # of other prediction methods, and stray globals
    notes: Sequence[Observation] = ()
