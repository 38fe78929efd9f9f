"""The quantities of logistic and softmax regression, at the weights that the program has."""

from operator import add

from ...lists import apply, flat, minus, scaled, with_constant
from ...models import logistic
from ...models.linear import one_of_k
from ...numeric import Matrix, log_softmax, sigmoid, sigmoid_derivative, times
from .descent import Descent, is_bounded
from .quantities import QuantityTable, exponentiate, map_nested

MAX_RATE_COUNT = 5  # constants of the program that are tried as its learning rate
PROBABILITY_NAME = "^(h|p|a)$|^hyp|pred|prob|hat|sigm|softm"  # in the name of a variable


def build_descent_table(descent: Descent) -> QuantityTable:
    """Return the quantities of each recorded step, and of the queries at the final weights."""
    table, case, X = QuantityTable(), descent.flow.case, descent.X
    rates = [c for c in descent.flow.constants if 0 < c < 1][-MAX_RATE_COUNT:]
    sizes = {1, *(len(batch) for step in descent.steps for batch in step.gradients)}
    # A sum or a mean, of the error or of the log-likelihood, with or without the learning rate.
    factors = tuple({sign * c / n for sign in (1, -1) for c in (1, *rates) for n in sizes})
    table.add_step(X, factors=factors)
    for step in descent.steps:
        table.add_step(step.gradients, "gradient", factors=factors)
        for W in step.weights:
            a, p = _add_predictions(table, W, X, "training")
            Z = [one_of_k(k, len(W)) if len(W) > 1 else [k] for k in case.y]
            residuals = list(map(minus, p, Z))
            table.add_step(residuals, "residuals", factors=factors)
            row_gradients = [[scaled(r_k, x) for r_k in r] for r, x in zip(residuals, X)]
            table.add_step(row_gradients, factors=factors)
            table.add_bug("targets-added", "cross-entropy-gradient", map_nested(add, p, Z))
            if len(W) == 1:
                table.add_bug("negated-sigmoid", "sigmoid", [sigmoid(-a_n) for a_n in flat(a)])
                derivatives = list(map(sigmoid_derivative, flat(a)))
                table.add_steps(derivatives, list(map(scaled, derivatives, X)))
                table.add_step(logistic.hessian(W[0], X), "hessian", factors=factors)
    if is_bounded(W := descent.final_weights):
        a, _ = _add_predictions(table, W, list(with_constant(case.X_test)), "query")
        table.scores = a if len(W) > 1 else [[0.0, *a_n] for a_n in a]
        table.add_step([sigmoid(-a_n) for a_n in flat(a)], factors=(1,))
    return table


def _add_predictions(
    table: QuantityTable, W: Matrix, X: Matrix, id_prefix: str
) -> tuple[Matrix, Matrix]:
    """Add the steps from the rows X to their probabilities. Return the scores and probabilities."""
    a, products = [apply(W, x) for x in X], [times(w_k, x) for w_k in W for x in X]
    table.add_named(f"{id_prefix}-scores", "linear-scores", a, misnomer=PROBABILITY_NAME)
    table.add_step(products)
    table.add_step([sum(terms[1:]) for terms in products], "scores-without-bias")
    if len(W) == 1:
        p = map_nested(sigmoid, a)
        odds = exponentiate(sign * a_n for a_n in flat(a) for sign in (1, -1))
        exponentials = [odds, [1 + e for e in odds]]
        table.add_step(exponentials, "exponentials", misnomer=PROBABILITY_NAME, factors=(1,))
    else:
        log_p = list(map(log_softmax, a))
        p = list(map(exponentiate, log_p))
        table.add_softmax_steps(a)
        table.add_step(log_p)
        by_column = [exponentiate(log_softmax(column)) for column in zip(*a)]
        table.add_bug("softmax-axis", "softmax", by_column)
    formula = "softmax" if len(W) > 1 else "sigmoid"
    table.add_named(f"{id_prefix}-probabilities", formula, p, factors=(1,))
    return a, p
