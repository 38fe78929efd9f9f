"""Maps values to source lines: those that are confirmed, and the others in order of suspicion."""

import ast
from collections.abc import Iterator

from ..evidence import Observation, observe
from .dataflow import get_called_name, get_lines
from .location import Location, observe_quantity
from .matching import Matching
from .quantities import Kind

MAX_REPORTED_COUNT = 2  # locations
MAX_INPUT_DEPTH = 3  # the inputs of the first location rank early, up to this depth
SINGULAR_IDS = {
    "gram",
    "intercept",
    "inverse",
    "pooled-covariance",
    "pooled-covariance-unbiased",
    "pseudo-inverse",
    "row-order",
}


class Ranking:
    def __init__(self, matching: Matching, locations: list[Location]) -> None:
        self.matching, self.values = matching, matching.values
        self.locations: dict[ast.stmt, Observation] = {}  # the first for each statement
        for statement, observation in locations:
            self.locations.setdefault(statement, observation)
        self.reported = list(self.locations.values())[:MAX_REPORTED_COUNT]
        unexplained = set(self.values) - matching.explained
        self._suspect = {v.statement for v in unexplained if v.produced} | self.locations.keys()
        self._confirmed = matching.find_confirmed()
        self.correct_lines = {
            line for statement in self._find_correct_statements() for line in get_lines(statement)
        }
        self.quantity_lines = self._find_quantity_lines()

    def _find_correct_statements(self) -> set[ast.stmt]:
        """Return the statements that compute a confirmed value, and store nothing else."""
        numbers = {x for value in self._confirmed for x in value.produced}
        results = {value for value in self.values if value.name and value.is_statement_result}
        stores_confirmed = {
            value.statement
            for value in results
            if value.numbers and (value in self._confirmed or numbers.issuperset(value.numbers))
        }
        computes_confirmed = {v.statement for v in self._confirmed if v.produced or v in results}
        return (stores_confirmed & computes_confirmed) - self._suspect

    def _find_quantity_lines(self) -> dict[str, int]:
        """Return the first line of each named quantity that is stored, complete and correct."""
        stored = {
            (value.statement, x) for value in self.values if value.name for x in value.numbers
        }
        lines: dict[str, int] = {}
        for value, (quantity, factor) in self.matching.matches.items():
            is_named = quantity.kind is Kind.NAMED and factor == 1
            is_confirmed = value in self._confirmed or quantity.id == "priors"
            is_stored = (value.statement, value.numbers[0]) in stored
            if is_named and is_confirmed and is_stored and value.statement not in self._suspect:
                lines.setdefault(quantity.id, getattr(value.node, "lineno", 0))
        return {id: line for id, line in lines.items() if self.matching.is_complete(id)}

    def rank_lines(self) -> list[int]:
        """Return the locations; the inputs and loops of the first; then all else that matters."""
        flow, relevant = self.matching.flow, self.matching.relevant
        ranked = list(self.locations)
        inputs = [value for value in self.values if value.statement in ranked[:1]]
        for _ in range(MAX_INPUT_DEPTH):
            inputs = list(dict.fromkeys(source for value in inputs for source in value.inputs))
            ranked += [value.statement for value in inputs]
        enclosing = flow.get_enclosing_nodes(ranked[0]) if ranked else ()
        ranked += [node for node in enclosing if isinstance(node, ast.For | ast.While | ast.If)]
        for group in (relevant - self.matching.explained, relevant):
            ranked += [value.statement for value in self.values if value in group]
        # A statement that computes from the data is either ranked already or irrelevant.
        skipped = {value.statement for value in self.values if value.produced and value.uses_data}
        skipped |= {v.statement for v in flow.values if get_called_name(v.node) == "print"}
        ranked += [value.statement for value in flow.values if value.statement not in skipped]
        lines = [observation.line for observation in self.reported if observation.line]
        lines += [line for statement in dict.fromkeys(ranked) for line in get_lines(statement)]
        return [line for line in dict.fromkeys(lines) if line not in self.correct_lines]

    def list_findings(self) -> Iterator[Observation]:
        """Yield the correct quantities as one observation, and then the reported locations."""
        quantities = [
            observe("right-so-far/item", quantity=observe_quantity(id), line=line)
            for id, line in self.quantity_lines.items()
        ]
        if quantities:
            is_singular = len(quantities) == 1 and self.quantity_lines.keys() <= SINGULAR_IDS
            key = "right-so-far/singular" if is_singular else "right-so-far/plural"
            yield observe(
                "right-so-far/descent" if self.matching.descent else key, quantities=quantities
            )
        yield from self.reported
