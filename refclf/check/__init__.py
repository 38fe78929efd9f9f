"""Says whether another implementation is right, and if it is not, why and where.

The stages, in order. Each imports only earlier ones.

source/             reads a script or notebook as a `Program`
execution/          runs a candidate in isolation; it alone has processes and a clock
cases/              builds the training sets and the queries
invocation/         works out how to call the program
comparison/         computes the expected values, and compares the responses with them
diagnosis/          verifies options and faults that reproduce the responses
tracing/, repair/   find the faulty line, and the patch
verdict             maps the `Evidence` to a verdict
catalog, findings, report       word the observations, as text and JSON

`evidence`, `families` and `reference` are shared. `pipeline` connects the stages: start there.
"""

from .cases.case import Case
from .findings import Finding
from .pipeline import check
from .report import Report

__all__ = ["Case", "Finding", "Report", "check"]
