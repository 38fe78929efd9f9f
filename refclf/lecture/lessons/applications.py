"""Lessons on the lectures' applications: spam, muscle signals and a priority inbox."""

from collections import Counter
from functools import partial
from itertools import accumulate, product
from math import exp
from random import Random
from statistics import fmean
from typing import Any

from ...estimators.discriminative import LogisticRegression, SoftmaxRegression
from ...estimators.gaussian import LDA
from ...estimators.least_squares import LeastSquares
from ...estimators.multinomial import MultinomialNB
from ...formula import BAYER, TALWALKAR
from ...guard.descent import updated
from ...guard.simulation import normal
from ...lists import minus
from ...models import logistic
from ...numeric import Vector, dot, sigmoid
from .. import plot
from .lesson import SIMULATED, Cloud, Outcome, Parameter, errors, fitted, lesson, simulate


@lesson(
    TALWALKAR,
    "Multinomial logistic regression",
    prior=Parameter("the share of spam among the 200 messages", 0.01, 0.99),
)
def spam(prior: float = 0.3) -> Outcome:
    """Naive Bayes on word counts is a linear rule."""
    random, words = Random(6), ["free", "prize", "click", "now", "the", "lunch", "notes", "meeting"]
    rates = {"ham": [1, 1, 2, 5, 12, 6, 7, 9], "spam": [9, 7, 7, 8, 12, 2, 1, 1]}
    y = ["ham"] * (200 - round(200 * prior)) + ["spam"] * round(200 * prior)
    X = [Counter(random.choices(words, rates[label], k=8)) for label in y]
    model = MultinomialNB(alpha=1).fit(X, y)
    names = list(model.feature_names_ or ())
    w, b = minus(model.weights_[1], model.weights_[0]), model.intercept_[1] - model.intercept_[0]
    rule = [logistic.score(logistic.Parameters(w, b), [z[word] for word in names]) for z in X]
    posterior = [p for _, p in model.predict_proba(X)]
    weights = dict(sorted(zip(names, w), key=lambda pair: pair[1]))

    def bars(axes: Any) -> None:
        for k, label in enumerate(rates):
            side = {word: w_i for word, w_i in weights.items() if (w_i > 0) == k}
            axes.barh(list(side), list(side.values()), color=plot.color(k), label=f"for {label}")
        plot.label_axes(axes, "Each word adds its weight", "log θ(spam) − log θ(ham)", "word")

    def curve(axes: Any) -> None:
        a = plot.steps(min(rule), max(rule))
        axes.plot(a, list(map(sigmoid, a)), color="0.3", linewidth=1, label="σ", zorder=0)
        names, title = ["b + wᵀz", "naive Bayes' p(spam)"], "Every message lies on the sigmoid"
        plot.draw_rows(axes, list(zip(rule, posterior)), y, list(rates), names, title)

    gap = max(abs(sigmoid(a) - p) for a, p in zip(rule, posterior))
    return Outcome(
        SIMULATED,
        "On counts z, the log-odds of naive Bayes are b + wᵀz, with one weight for each word.",
        {"b": b, "w": weights, "largest gap between p(spam) and σ(b + wᵀz)": gap},
        [bars, curve],
    )


@lesson(
    BAYER,
    "sEMG: Logistic Regression",
    rows=Parameter("the training rows of each gesture", 2, 1000, (10, 20, 40, 80, 160)),
)
def gestures(rows: int = 80) -> Outcome:
    """Four sEMG gestures under least squares, the generative model and logistic regression."""
    random = Random(7)
    levels = {
        "rest": [0.0, 0.0],
        "flexion": [1.5, 0.3],
        "extension": [0.3, 1.5],
        "co-contraction": [1.7, 1.7],
    }
    clouds = [Cloud(name, level, [0.36, 0.36], 0.5) for name, level in levels.items()]

    def recording(each: int) -> tuple[list[Vector], list[Any]]:
        """A muscle's noise grows with its effort, so the activity is log-normal."""
        logs, y = simulate(clouds, each, random)
        return [list(map(exp, row)) for row in logs], y

    test, train = recording(500), recording(rows)
    models = {"least squares": LeastSquares(), "LDA": LDA(), "softmax": SoftmaxRegression(l2=0.01)}
    wrong = {name: errors(model.fit(*train), *train) for name, model in models.items()}
    names, box = (
        ["flexor activity", "extensor activity"],
        plot.limits([*train[0], [12, 12]], floor=0),
    )
    return Outcome(
        SIMULATED,
        "A resting muscle varies little and a working one much, so neither the assumption of least "
        "squares nor LDA's shared covariance holds. Given enough rows, softmax (l2=0.01) makes the "
        "fewest errors, both on the training rows, which the pictures show, and on new ones.",
        {f"errors on the {len(train[1]):,} training rows": wrong}
        | {
            f"error rate on {len(test[1]):,} new rows, {name}": errors(model, *test) / len(test[1])
            for name, model in models.items()
        },
        [fitted(name, model, *train, names, box) for name, model in models.items()],
    )


@lesson(
    BAYER,
    "How Google uses Logistic Regression",
    mails=Parameter("the mails that each user has marked", 0, 200, (0, 10, 25, 50, 100, 200)),
)
def priority_inbox(mails: int = 200) -> Outcome:
    """Global weights for everyone, then each user's corrections, learned online."""
    random, users = Random(8), 30
    names = ["constant", "to me alone", "known sender", "from a list", "attachment"]
    kinds: list[Vector] = [[1.0, *marks] for marks in product([0.0, 1.0], repeat=len(names) - 1)]
    usual = [-3.0, 4.0, 4.0, -4.0, 1.0]

    def someone() -> Vector:
        return [w + 1.5 * normal(random) for w in usual]

    def mail(taste: Vector) -> tuple[Vector, int]:
        """Every kind of mail is as likely as any other."""
        x = kinds[int(random.random() * len(kinds))]
        return x, int(random.random() < sigmoid(dot(taste, x)))

    def error(w: Vector, taste: Vector) -> float:
        return fmean(sigmoid(dot(taste, x) * (-1 if dot(w, x) > 0 else 1)) for x in kinds)

    def step(w: Vector, marked: tuple[Vector, int]) -> Vector:
        return updated(w, partial(logistic.gradient, X=[marked[0]], y=[marked[1]]), 0.3)

    others = [mail(someone()) for _ in range(2000)]
    shared = LogisticRegression(intercept=False).fit(*zip(*others)).weights_
    tastes = [someone() for _ in range(users)]
    days = [[mail(taste) for taste in tastes] for _ in range(mails)]
    paths = {"global alone": [[shared] * (mails + 1)] * users}
    for name, start in ("global + user", shared), ("user alone", [0.0] * len(names)):
        inboxes = ([day[user] for day in days] for user in range(users))
        paths[name] = [list(accumulate(inbox, step, initial=start)) for inbox in inboxes]
    seen = sorted({*range(0, mails, 5), mails})
    rates = {
        name: [fmean(error(path[t], taste) for path, taste in zip(own, tastes)) for t in seen]
        for name, own in paths.items()
    }

    def bars(axes: Any) -> None:
        for k, name in enumerate(["global alone", "global + user"]):
            places = [d + 0.2 - 0.4 * k for d in range(len(names))]
            axes.barh(places, paths[name][0][-1], 0.4, color=plot.color(k), label=name)
        axes.set_yticks(range(len(names)), names)
        axes.set_xlim(-5, 5)
        plot.label_axes(axes, "One user's weights", "weight", "feature")

    def curves(axes: Any) -> None:
        plot.draw_curves(axes, seen, rates)
        for k, values in enumerate(rates.values()):
            axes.plot(mails, values[-1], "o", color=plot.color(k))
        axes.set(xlim=(-5, 205), ylim=(0, 0.55))
        plot.label_axes(axes, f"The mean over {users} users", "mails marked", "error rate")

    return Outcome(
        SIMULATED,
        "The score is (global weights + this user's weights)ᵀx. Before the first mail, the global "
        "part already makes less than half the errors of a model that starts from nothing. One "
        "gradient step for each mail then learns how each user differs.",
        {f"error rate before and after, {name}": [e[0], e[-1]] for name, e in rates.items()},
        [bars, curves],
    )
