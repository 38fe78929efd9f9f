"""Classifies the recorded values as correct, explained or divergent.

A value is explained if it matches a correct quantity, or if a value that matches was computed from
it. So the table need not list every way to compute a quantity.
"""

import ast
from array import array
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from math import isfinite

from .dataflow import DataFlow, Value, find_ancestors, get_lines
from .descent import Descent
from .quantities import EXACT_TOLERANCE, TOLERANCE, Kind, Match, Quantity, QuantityTable

MIN_DIVERGENT_SHARE = 0.02  # of a node's values; fewer were cut short by a pause in the recording
MIN_COVERAGE = 0.9  # of a quantity's numbers; rounding may split a symmetric pair in two
DESCENT_TOLERANCE = 1e-7  # in double precision: after small steps, every probability is near ½
CHANCE_MATCH_RATE = 0.1  # well above the share of unrelated numbers that match some quantity
PRIOR_IDS = ("priors", "log-priors", "prior-odds")
PROBABILITY_IDS = ("training-probabilities", "query-probabilities")
UNMATCHED = Match(Quantity(Kind.STEP))


class Matching:
    """The values of `flow`, matched against `table`."""

    def __init__(self, flow: DataFlow, table: QuantityTable, descent: Descent | None = None):
        self.flow, self.table, self.descent = flow, table, descent
        update_nodes = {update.node for update in descent.updates} if descent else set()
        self.updates = {value for value in flow.values if value.node in update_nodes}
        self.values = self._select_values()
        self._weights = {x for update in self.updates for x in update.numbers}
        self.matches = self._match_values()
        self._correct = [value for value in self.matches if not self.is_bug(value)]
        # How many numbers the table accounts for: by identified quantities, and by any.
        self.coverage = [
            len({x for value in values for x in value.produced})
            for values in (filter(self.get_id, self._correct), self._correct)
        ]

    def get_quantity(self, value: Value) -> Quantity:
        return self.matches.get(value, UNMATCHED).quantity

    def get_id(self, value: Value) -> str:
        return self.get_quantity(value).id

    def is_bug(self, value: Value) -> bool:
        return self.get_quantity(value).kind is Kind.BUG

    def _select_values(self) -> list[Value]:
        """Return the values of the recovered steps, and those of predictions after training."""
        values, steps = self.flow.values, self.descent.steps if self.descent else []
        steps_end = steps[-1].updates[-1].time if steps else len(values)
        training_end = max((update.time for update in self.updates), default=0)
        return [
            value
            for value in values
            if (value.time > training_end if value.uses_query else value.time <= steps_end)
            and not value.is_late
        ]

    def _match_values(self) -> dict[Value, Match]:
        matches, uncertain = {}, []
        is_single_precision = all(array("f", [w])[0] == w for w in self._weights)
        tolerance = TOLERANCE if is_single_precision else DESCENT_TOLERANCE
        for value in self.values:
            match = None
            if value.produced and value not in self.updates:
                exact = self.table.find(value.produced, EXACT_TOLERANCE)
                match = exact or self.table.find(value.produced, tolerance)
                if not exact and len(value.produced) == 1:
                    uncertain.append(value)
            elif not isinstance(value.node, ast.Name | ast.Attribute):
                quantity = self.table.identify_selection(value)
                match = quantity and Match(quantity)
            # If a bug makes all likelihoods equal, the posterior equals the prior.
            if match and not (value.uses_query and match.quantity.id in PRIOR_IDS):
                matches[value] = match
        # One number may be close by chance. It counts if its node often gives that quantity.
        hits = {(v.node, match, x) for v, match in matches.items() for x in v.produced}
        hit_counts = Counter((node, match) for node, match, _ in hits)
        trials = {(value.node, x) for value in self.values for x in value.produced}
        trial_counts = Counter(node for node, _ in trials)
        for value in filter(matches.__contains__, uncertain):
            match, trial_count = matches[value], trial_counts[value.node]
            needs_repeat = (
                trial_count > 1 or bool(self.flow.crash) or match.quantity.kind is Kind.BUG
            )
            if hit_counts[value.node, match] <= max(needs_repeat, CHANCE_MATCH_RATE * trial_count):
                del matches[value]
        return matches

    def _find_sources(self, values: Iterable[Value]) -> set[Value]:
        """Return the ancestors of `values` up to the weights, whose origin no match confirms."""
        return find_ancestors(
            values,
            lambda value: value not in self.updates and self._weights.isdisjoint(value.produced),
        )

    @cached_property
    def explained(self) -> set[Value]:
        explained = self._find_sources(self._correct)
        if not self.descent:
            return explained
        explained |= self.update_arithmetic
        # From a sigmoid with the wrong sign, a cost may compute 1 − σ(−a), which is correct.
        for bug in filter(self.is_bug, self.matches):
            if not any(self.get_id(v) in PROBABILITY_IDS for v in self._find_sources([bug])):
                explained.discard(bug)
        if self.descent.rates or self.descent.is_correct:  # in direction, if not in sign
            explained |= find_ancestors(u for step in self.descent.steps for u in step.updates)
        return explained

    @cached_property
    def update_arithmetic(self) -> set[Value]:
        """The values computed from derivatives and weights alone. The update judges them."""
        found = set(self.updates)
        for value in self.values:
            inputs = [v for v in value.inputs if v.uses_data and self.flow.has_distinctive(v)]
            if self.get_id(value) in ("gradient", "hessian") or (inputs and found >= set(inputs)):
                found.add(value)
        return found

    @cached_property
    def relevant(self) -> set[Value]:
        """The values that the answer or the crash depends on: no history of costs, no print."""
        outputs = [value for value in self.values if value.uses_query or value in self.updates]
        if crash := self.flow.crash:
            outputs += [value for value in self.values if crash[0] in get_lines(value.statement)]
        if not all(isfinite(x) for value in outputs for x in value.numbers):  # NaNs are all alike
            outputs += [value for value in self.values if not all(map(isfinite, value.numbers))]
        return find_ancestors(outputs)

    def find_divergences(self) -> list[Value]:
        """Return the unexplained, relevant values that inherit no error, most suspicious first."""
        divergent: dict[ast.AST, Value] = {}
        origins: dict[Value, set[ast.AST]] = {}  # the nodes whose error each value carries
        for value in (value for value in self.values if value not in self.explained):
            is_computed = value in self.matches or (value.produced and value.uses_data)
            if inherited := {node for source in value.inputs for node in origins.get(source, ())}:
                origins[value] = inherited
            elif is_computed or _is_degenerate(value):
                origins[value] = {value.node}
                if value in self.relevant and (self.descent or value.node not in divergent):
                    divergent[value.node] = value  # in a descent the last, at nonzero weights
        totals, errors = (Counter(v.node for v in values) for values in (self.values, origins))
        nodes = [node for node in divergent if errors[node] > MIN_DIVERGENT_SHARE * totals[node]]
        # At zero weights a wrong sigmoid gives ½, so the gradient is the first value to diverge.
        edges = {(node, value.node) for value, sources in origins.items() for node in sources}
        dependent = {end for start, end in edges if start in nodes and (end, start) not in edges}
        roots = [divergent[node] for node in [n for n in nodes if n not in dependent] or nodes]
        # A known bug is the strongest sign. A sum of correct terms may only be incomplete.
        bug_nodes = {value.node for value in self.matches if value in origins}
        return sorted(
            roots, key=lambda v: 0 if v.node in bug_nodes else 1 + v.has_operator(ast.Add, ast.Sub)
        )

    def is_complete(self, id: str) -> bool:
        """Return whether the program has this quantity for all classes. A descent may sample."""
        actual = {x for value in self.matches if self.get_id(value) == id for x in value.produced}
        expected_counts = (
            _count_distinct(filter(self.flow.is_distinctive, numbers))
            for quantity, numbers in self.table.quantities
            if quantity.id == id
        )
        min_count = MIN_COVERAGE * min(expected_counts, default=0)
        return bool(self.descent) or _count_distinct(actual) >= min_count

    def find_confirmed(self) -> set[Value]:
        """Return the named quantities that were then used correctly, and their sources.

        The use matters: a variance is not correct on a line that should give its square root.
        """
        used: list[Value] = []
        named = [
            v for v, (q, factor) in self.matches.items() if (q.kind, factor) == (Kind.NAMED, 1)
        ]
        for id in set(map(self.get_id, named)):
            sources = self._find_sources(v for v in self._correct if self.get_id(v) != id)
            is_complete = self.is_complete(id)
            used += [
                value
                for value in named
                if self.get_id(value) == id
                and (value.uses_query or (is_complete and (id == "means" or value in sources)))
            ]
        confirmed = self._find_sources(used)
        if self.descent and self.descent.is_correct:  # but any multiple of a gradient passes
            updates = (update for step in self.descent.steps for update in step.updates)
            confirmed |= find_ancestors(updates) - self.update_arithmetic
        return confirmed


def _is_degenerate(value: Value) -> bool:
    """Return whether `value` turns finite inputs into NaN or infinity, or data into 0 by `//`."""
    if value.has_operator(ast.FloorDiv):
        return set(value.numbers) == {0} and any(source.uses_data for source in value.inputs)
    if all(map(isfinite, value.produced)):
        return False
    inputs = [x for source in value.inputs for x in source.numbers]
    return bool(inputs) and all(map(isfinite, inputs))


def _count_distinct(numbers: Iterable[float]) -> int:
    return len({f"{x:.9g}" for x in numbers})
