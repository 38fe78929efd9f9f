"""Classifier: reads the input, keeps the labels, and asks a model under the guard."""

from copy import copy
from typing import Any, TypeVar

from .. import options
from ..errors import InputError, NotFittedError, PluginError, counted, listing, within
from ..guard.ladder import CONFIRMING_DIGITS, Ladder
from ..guard.precision import Precision, rounded
from ..guard.questions import Label, Normalized, Posterior, Question, Scores
from ..guard.rows import Names
from ..guard.training import Data, Fit
from ..numeric import Vector, log_softmax, softmax
from .attributes import read_only, refusal
from .inputs import MOST_PARAMETERS, Reader
from .labels import comparable, read_classes, read_labels

Self = TypeVar("Self", bound="Classifier")

MOST_DIGITS = 1_000
GUARD_DIGITS = 4 + CONFIRMING_DIGITS  # `digits=n` fits for this many more


class Classifier(options.Configurable):
    """A model supplies `estimate` and `scores`, and gets the rest from here."""

    digits = options.whole(None, 1, MOST_DIGITS)
    binary = False  # True where the model takes exactly two classes
    model: Any = None  # for a built-in model, its file in refclf.models

    classes_: list[Any]
    n_features_: int
    feature_names_: Names
    working_digits_: int | None  # None where floats were enough

    def estimate(self, data: Data) -> Fit:
        """The parameters. This runs on floats or on Decimals, and may run more than once."""
        raise NotImplementedError

    def scores(self, fit: Fit, x: Vector) -> Vector:
        """aₖ(x) for each class."""
        raise NotImplementedError

    def contrasts(self, fit: Fit, x: Vector) -> Vector:
        """What `predict` maximises: the scores, or a form of them with more exact differences."""
        return self.scores(fit, x)

    def reader(self) -> Reader:
        """What checks the rows of X and gives them the form that `estimate` and `scores` take."""
        return Reader()

    def parameter_count(self) -> int | None:
        """The number of free parameters of the fitted model, where it has a fixed number."""
        return None

    def fit(self: Self, X: Any, y: Any) -> Self:
        """Learn from the rows X and their labels y, forgetting any earlier fit."""
        self._forget()
        data = self.training_data(X, y)
        if self.digits:
            data.precision = Precision.for_digits(self.digits + GUARD_DIGITS)
        return self.fit_data(data)

    def fit_data(self: Self, data: Data) -> Self:
        """Fit to checked data, starting from its precision."""
        self._forget()
        ladder = Ladder(copy(self), data, self.digits)
        fit = ladder.first
        public = {name: value for name, value in vars(fit).items() if name.endswith("_")}
        public = rounded(public, self.digits)
        names = fit.reader.names and list(fit.reader.names)
        own = {"classes_": list(fit.classes), "feature_names_": names}
        file = self._file()
        shown = {name: read_only(value, (name, file)) for name, value in (public | own).items()}
        vars(self).update(shown, _ladder=ladder)
        return self

    def discriminants(self, X: Any) -> Any:
        """aₖ(x): a row of K scores for each row of X."""
        return self.ask(X, Scores(self.scores))

    def predict(self, X: Any) -> list[Any]:
        """The label of each row of X. A tie goes to the first class."""
        numbers = self.ask(X, Label(self.contrasts))
        return list(map(self.classes_.__getitem__, numbers))

    def score(self, X: Any, y: Any) -> float:
        """The share of rows that are classified correctly."""
        predicted = self.predict(X)
        labels = comparable(read_labels(y, len(predicted)), self.classes_)
        return sum(bool(guess == label) for guess, label in zip(predicted, labels)) / len(labels)

    def training_data(self, X: Any, y: Any) -> Data:
        reader = self.reader()
        rows = reader.training(X)
        labels = read_labels(y, len(rows))
        classes = read_classes(labels)
        if self.binary and len(classes) > 2:
            raise InputError(
                f"{type(self).__name__} takes two classes, and the data has "
                f"{counted(len(classes), 'class')}: {listing(map(repr, classes))}. "
                "Use softmax, or make this model the base of ovr or ovo."
            )
        size = len(classes) * reader.D
        within(size, MOST_PARAMETERS, "classes × features", "Use fewer of either.")
        index = {label: k for k, label in enumerate(classes)}
        return Data(reader.kept(rows), reader, list(map(index.__getitem__, labels)), classes)

    def estimated(self, data: Data) -> Fit:
        """`estimate`, checked, with what every fit records."""
        fit = self.estimate(data)
        fit.precision = data.precision
        vars(fit).setdefault("working_digits_", data.precision.working)
        if not type(self).scores.__module__.startswith(__package__ or ""):
            a = self.scores(fit, data.X[0])
            if len(a) != data.K or (data.precision.working and float in map(type, a)):
                raise PluginError(
                    f"{type(self).__name__}.scores must give one number for each of the {data.K} "
                    "classes, and a Decimal if it is given Decimals."
                )
        fit.classes, fit.reader, fit.n_features_ = data.classes, data.reader, data.D
        return fit

    def ask(self, X: Any, question: Question) -> list[Any]:
        ladder = self.ladder
        return ladder.answers(ladder.first.reader.queries(X), question)

    def unanswerable(self, row: str) -> InputError:
        """The refusal of a query for which no class has a finite score."""
        problem = f"The scores of {row} are too large for a float."
        return InputError(problem, "digits=15", "Set digits=15 to work in Decimal.")

    @property
    def ladder(self) -> Ladder:
        try:
            return self._ladder  # type: ignore[attr-defined, no-any-return]
        except AttributeError:
            name = type(self).__name__
            raise NotFittedError(f"This {name} is not fitted. Call fit(X, y) first.") from None

    @property
    def fitted(self) -> Fit:
        """The parameters at working precision."""
        fit: Fit = getattr(self.ladder.first, "unrounded", self.ladder.first)
        return fit

    def shown(self, name: str, value: Any) -> Any:
        """A result at working precision, as a fitted attribute."""
        return read_only(rounded(value, self.ladder.digits), self._about(name))

    def _about(self, name: str) -> tuple[str, str]:
        return name, self._file()

    def _file(self) -> str:
        return self.model.__name__.rpartition(".")[2] if self.model else "lda"

    def _is_fitted_attribute(self, name: str) -> bool:
        ladder = vars(self).get("_ladder")
        if not (ladder and name.endswith("_")):
            return False
        derived = isinstance(getattr(type(self), name, None), property)
        return derived or name in (*vars(ladder.first), "classes_", "feature_names_")

    def __setattr__(self, name: str, value: Any) -> None:
        if self._is_fitted_attribute(name):
            raise refusal(*self._about(name))
        super().__setattr__(name, value)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        for name in filter(self._is_fitted_attribute, state):
            vars(self)[name] = read_only(state[name], self._about(name))

    def _forget(self) -> None:
        state = vars(self)
        for name in [name for name in state if name[-1] == "_" or name == "_ladder"]:
            del state[name]


class ProbabilisticClassifier(Classifier):
    """A classifier whose posterior is the softmax of its scores."""

    def posterior(self, fit: Fit, x: Vector) -> Vector:
        """p(Cₖ | x) for each class."""
        return softmax(self.contrasts(fit, x))

    def predict_log_proba(self, X: Any) -> Any:
        """ln p(Cₖ | x): a row for each row of X, a column for each of `classes_`."""
        return self.ask(X, Normalized(self.contrasts, log_softmax))

    def predict_proba(self, X: Any) -> Any:
        """p(Cₖ | x): a row for each row of X, a column for each of `classes_`."""
        return self.ask(X, Posterior(self.posterior, self.contrasts))


class FromModel(Classifier):
    """Scores come from the model's file, with the parameters that the guard's rules hold."""

    def scores(self, fit: Fit, x: Vector) -> Vector:
        rule = fit.plain or fit.rule
        return self.model.scores(rule.theta, rule.moved(x))  # type: ignore[no-any-return]

    def contrasts(self, fit: Fit, x: Vector) -> Vector:
        rule = fit.rule
        return self.model.scores(rule.theta, rule.moved(x) if rule.origin else x)  # type: ignore[no-any-return]

    def posterior(self, fit: Fit, x: Vector) -> Vector:
        rule = fit.rule
        return self.model.posterior(rule.theta, rule.moved(x) if rule.origin else x)  # type: ignore[no-any-return]
