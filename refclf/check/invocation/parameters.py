"""Which parameters take the data, and which values the hyperparameters get."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..execution.plans import Input, InputKind
from ..source.outline import Outline, Routine
from ..source.roles import Role, guess_role, split_words

DESCENT_MODELS = ("logistic", "quadratic-logistic", "softmax", "ovr", "ovo", "least-squares")
MAX_ITERATIONS = 10_000  # a larger count is lowered to this: a check fits some hundred times
# The values of hyperparameters for which the program has none.
FALLBACK_VALUES: dict[Role, float] = {
    Role.ITERATIONS: 1000,
    Role.STEP: 0.1,
    Role.TOLERANCE: 1e-9,
    Role.PENALTY: 0,
    Role.NEIGHBOR_COUNT: 3,
    Role.ALPHA: 1,
    Role.THRESHOLD: 0.5,
    Role.EPSILON: 1e-9,
    Role.FLAG: False,
}
MODEL_OPTIONS = {"knn": (Role.NEIGHBOR_COUNT, "k"), "multinomial-nb": (Role.ALPHA, "alpha")}
INPUT_KINDS = {
    Role.ROWS: InputKind.ROWS,
    Role.LABELS: InputKind.LABELS,
    Role.QUERIES: InputKind.QUERIES,
    Role.QUERY_LABELS: InputKind.QUERY_LABELS,
    Role.ROW_COUNT: InputKind.ROW_COUNT,
    Role.FEATURE_COUNT: InputKind.FEATURE_COUNT,
    Role.CLASS_COUNT: InputKind.CLASS_COUNT,
    Role.CLASSES: InputKind.CLASSES,
    Role.LABEL_COLUMN: InputKind.LABEL_COLUMN,
    Role.VOCABULARY: InputKind.VOCABULARY,
    Role.WEIGHTS: InputKind.INITIAL_WEIGHTS,
}


def load_name(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def refer_to(role: Role, ones: str = "") -> ast.Name:
    """Return the plan's variable for the input that has this role."""
    return load_name(Input(INPUT_KINDS[role], ones).name)


def assign(name: str, value: ast.expr) -> ast.Assign:
    return ast.Assign([ast.Name(name, ast.Store())], value, lineno=0)


@dataclass(frozen=True)
class Context:
    """The program, and what the user asked for."""

    outline: Outline
    model: str
    model_options: Mapping[str, object]  # from --set
    given: Mapping[str, object]  # from --with
    changed_names: dict[ast.stmt, set[str]] = field(default_factory=dict)  # a cache for `Script`

    def get_role(self, name: str) -> Role:
        """Return the role of a name, which for some names depends on the model."""
        role, is_descent = guess_role(name), self.model in DESCENT_MODELS
        text = self.outline.program.text
        scales_update = rf"(-=|\b(\w+) *(\+=|= *\2 *[-+])) *\(?{re.escape(name)} *\*"
        is_count = rf"\b{re.escape(name)} *= *(int\(|len\(|[1-9])|range\({re.escape(name)}\)"
        match role:
            case Role.ALPHA if is_descent:
                return Role.STEP
            case Role.EPSILON if is_descent and re.search(scales_update, text):
                return Role.STEP
            case Role.CLASSES if re.search(is_count, text):
                return Role.CLASS_COUNT
            case Role.ROWS if name.lower().startswith("phi") and not is_descent:  # a prior
                return Role.STATISTIC
            case Role.PENALTY | Role.NEIGHBOR_COUNT if (
                self.model == "multinomial-nb" and name != "K"
            ):
                return Role.ALPHA
            case Role.STATISTIC if name == "counts" and self.model == "multinomial-nb":
                return Role.ROWS
            case Role.NEIGHBOR_COUNT if self.model != "knn":
                return Role.CLASS_COUNT
        return role

    def choose_hyperparameter(
        self, name: str, own_value: object, parameters: dict[str, object]
    ) -> ast.expr | None:
        """Return what replaces the program's value of a hyperparameter, or None if it stays.

        `own_value` is None where the program has no constant for it. A value that the report or a
        later request needs is stored in `parameters`, and the result refers to it there.
        """
        role = self.get_role(name)
        option_role, option = MODEL_OPTIONS.get(self.model, (None, ""))
        if role == option_role and not isinstance(own_value, bool | str):
            value = self.given.get(name, self.model_options.get(option, own_value))
            parameters.setdefault(f"${option}", FALLBACK_VALUES[role] if value is None else value)
            return load_name(f"${option}")
        if name in self.given:
            parameters[f"$given_{name}"] = self.given[name]
            return load_name(f"$given_{name}")
        if (
            role == Role.ITERATIONS
            and isinstance(own_value, int | float)
            and own_value > MAX_ITERATIONS
        ):
            parameters["$iterations"] = MAX_ITERATIONS
            return load_name("$iterations")
        if own_value is None and role in FALLBACK_VALUES:
            return ast.Constant(FALLBACK_VALUES[role])
        return None

    def assign_data_roles(
        self, routine: Routine, is_predictor: bool, has_fit: bool
    ) -> dict[str, Role]:
        """Return the parameters that take rows, labels or queries, by their names and order.

        `has_fit` says that a predictor is given the result of a fit, in place of training data.
        """
        optional = [
            name for name, value in routine.defaults.items() if ast.unparse(value) == "None"
        ]
        roles = {name: self.get_role(name) for name in routine.parameters if name not in self.given}
        if "D" in roles and Role.ROWS not in roles.values():  # the data, and not its dimension
            roles["D"] = Role.ROWS
        expected_roles = (Role.ROWS, Role.QUERIES if is_predictor else Role.LABELS)
        roles = {
            name: role
            for name, role in roles.items()
            if name in routine.required or (name in optional and role in expected_roles)
        }
        rows, labels, queries, unknown = (
            [name for name in roles if roles[name] == role]
            for role in (Role.ROWS, Role.LABELS, Role.QUERIES, Role.UNKNOWN)
        )
        before_labels = dict(zip(list(roles)[1:], roles)).get(next(iter(labels), ""))
        rows.sort(key=lambda name: ("train" not in split_words(name), name != before_labels))
        if is_predictor and not queries:
            takes_training_rows = (
                rows and not has_fit and (labels or "train" in split_words(rows[0]))
            )
            queries = (rows[1:] or (unknown if takes_training_rows or not rows else rows))[:1]
            if not rows and len(unknown) > 2 and not has_fit:
                queries = unknown[2:3]
            rows, unknown = (
                [name for name in names if name not in queries] for names in (rows, unknown)
            )
        if not (is_predictor and has_fit):
            rows, unknown = (rows, unknown) if rows else (unknown[:1], unknown[1:])
            named_labels = [name for name in roles if roles[name] == Role.CLASSES]
            labels = labels or (named_labels or rows[1:] or unknown)[: len(rows)]
        assigned: dict[str, Role] = {
            name: role for name, role in roles.items() if role == Role.QUERY_LABELS
        }
        assigned |= dict.fromkeys(rows[:1], Role.ROWS)
        assigned |= dict.fromkeys(
            labels[:1], Role.QUERY_LABELS if is_predictor and not rows else Role.LABELS
        )
        return assigned | dict.fromkeys(queries[:1], Role.QUERIES)
