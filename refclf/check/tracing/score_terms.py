"""The terms of a generative score, in every sum that a program may form."""

from collections.abc import Mapping
from itertools import combinations, product

from ...lists import divided, flat, matrix_sum
from ...numeric import Matrix
from .quantities import Form, QuantityTable, exponentiate

LOG_NAME = "log|^ln"  # in the name of a variable
DISTANCE, DETERMINANT, PRIOR, CONSTANT = "distance-term", "log-determinant", "log-prior", "ln-2pi"
HALVED_SUMS = {  # sums that a score multiplies by −½, and their ids
    (DISTANCE,): DISTANCE,
    (DETERMINANT,): DETERMINANT,
    (DETERMINANT, CONSTANT): "log-normalizer",
    ("mean-term",): "mean-term",
}
WRONG_COEFFICIENTS = {-1: "term-negated", 2: "term-doubled", 0.5: "term-halved"}


def add_term_sums(
    table: QuantityTable, terms: Mapping[str, Matrix], required: set[str], formula: str
) -> None:
    """Add each sum of `terms`, its exponential, and its variants with one wrong coefficient.

    A term has one row per query. A sum with all the `required` terms is a complete score.
    """
    if required and len(set(terms[PRIOR][0])) == 1:
        required = required - {PRIOR}
    for ids in (subset for n in range(len(terms)) for subset in combinations(terms, n + 1)):
        total = matrix_sum(terms[id] for id in ids)
        is_constant = total[0] == total[1]  # it does not depend on the query
        rows = total[:1] if is_constant else total
        if required and required <= set(ids):
            table.add_scores(total, formula)
        elif ids in HALVED_SUMS:
            doubled = divided(rows, -0.5)
            table.add_step(doubled, HALVED_SUMS[ids], coefficient=-0.5, form=Form.LOGARITHM)
        else:
            table.add_step(rows, form=Form.LOGARITHM)
        for power in (1, -1, 2, -2) if is_constant and PRIOR not in ids else (1,):
            table.add_step(
                exponentiate(power * a for a in flat(rows)),
                "densities" if DISTANCE in ids else "",
                misnomer="" if is_constant else LOG_NAME,
                form=Form.PROBABILITY if abs(power) == 1 else Form.SQUARED_FACTOR,
                factors=(1,),
            )
        if len(total[0]) == 2:
            table.add_step([a_1 - a_0 for a_0, a_1 in rows])
        for term, (coefficient, bug) in product(ids, WRONG_COEFFICIENTS.items()):
            if term != CONSTANT and set(ids) != {term, CONSTANT}:
                wrong = [a + (coefficient - 1) * t for a, t in zip(flat(rows), flat(terms[term]))]
                table.add_bug(bug, formula, wrong, term=term)
                table.add_bug(
                    bug, formula, exponentiate(wrong) if DISTANCE in ids else [], term=term
                )
