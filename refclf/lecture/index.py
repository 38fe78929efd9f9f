"""The one index behind `refclf explain` and the book: what stands at each slide, and the search."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from .. import registry
from ..errors import unknown
from ..formula import FORMULAS, NEITHER, Formula
from .errata import ERRATA, Erratum
from .lessons import LESSONS
from .slides import SLIDES
from .slides.slide import Slide
from .steps import STEPS, Step
from .watch import formulas_run

# What readers call the formulas and the models. A slide has its own `words`.
WORDS = {
    "linear-score": "bias, bias term, intercept, offset, logit, log-odds",
    "lda-intercept": "bias, bias term, intercept",
    "sigmoid": "logistic function, expit",
    "cross-entropy": "log loss, logloss, negative log-likelihood, NLL, cost function, loss",
    "softmax-cross-entropy": "log loss, logloss, negative log-likelihood, NLL",
    "gaussian-log-density": "Mahalanobis, Mahalanobis distance",
    "one-of-k": "one-hot, one-hot encoding",
    "word-probabilities": "Laplace smoothing, add-one smoothing",
    "logistic": "logistic regression",
    "softmax": "softmax regression",
    "ovr": "one versus the rest, one vs rest, one vs all",
    "ovo": "one versus one, one vs one",
    "lda": "linear discriminant analysis, Gaussian discriminant analysis, GDA",
    "qda": "quadratic discriminant analysis, Gaussian discriminant analysis, GDA",
    "gnb": "naive Bayes, Gaussian naive Bayes",
    "multinomial-nb": "naive Bayes, multinomial naive Bayes, spam, bag of words",
    "knn": "nearest neighbor, nearest neighbour, k nearest neighbors, k nearest neighbours",
}


class Topic(NamedTuple):
    """All that there is on a slide, or on something that was searched for."""

    slides: Sequence[Slide] = ()
    models: Sequence[str] = ()
    formulas: Sequence[Formula] = ()
    steps: Sequence[Step] = ()
    errata: Sequence[Erratum] = ()
    lessons: Sequence[str] = ()


class Entry(NamedTuple):
    """Something that can be found."""

    anchor: str  # its place in the book
    title: str
    kind: str
    names: list[str]  # as `words` gives them, like the text
    text: str
    topic: Topic


def stands_at(slide: Slide, item: Any) -> bool:
    return (item.lecture, item.heading) == (slide.lecture, slide.heading) and not slide.again


def at(slide: Slide) -> Topic:
    """The models' formulas come before their helpers, and those that refclf adds come last."""
    own = [f for f in FORMULAS.values() if stands_at(slide, f)]
    own.sort(key=lambda f: (f.added, ".models." not in f.function.__module__))
    lessons = [name for name, lesson in LESSONS.items() if stands_at(slide, lesson)]
    return Topic(
        slides=[slide],
        formulas=sorted(own + [FORMULAS[id] for id in slide.uses.split()], key=lambda f: f.added),
        steps=[step for step in STEPS if stands_at(slide, step)],
        errata=[erratum for erratum in ERRATA if stands_at(slide, erratum)],
        lessons=lessons + slide.lesson.split(),
    )


def anchor(slide: Slide) -> str:
    """A name for links, such as bayer-class-conditionals."""
    cited = slide.lecture.cite(slide.heading).lower().replace("'", "")
    return "-".join(re.findall(r"[a-z0-9]+", cited) + ["2"] * slide.again)


def in_slide_order() -> list[Formula]:
    return [f for slide in SLIDES for f in at(slide).formulas if stands_at(slide, f)]


def errata_of(formulas: Sequence[Formula]) -> list[Erratum]:
    return [e for e in ERRATA if any(formula.id in e.formulas for formula in formulas)]


@cache
def entries() -> list[Entry]:
    found = []

    def enter(anchor: str, kind: str, title: str, names: str, text: Any, topic: Topic) -> None:
        known = list(filter(None, map(words, [title, *names.split(",")])))
        found.append(Entry(anchor, title, kind, known, words(text or ""), topic))

    for s in SLIDES:
        lecturer = s.lecture.lecturer.rpartition(" ")[2]
        enter(anchor(s), f"{lecturer} slide".strip(), s.title, s.words, s.point, at(s))
    for f in in_slide_order():
        names, statement = WORDS.get(f.id, ""), (f.function.__doc__ or "").partition(">>>")[0]
        enter(f"formula-{f.id}", "formula", f.id, names, statement, Topic(formulas=[f]))
    for name in registry.built_in():
        module, topic = registry.load(name).model, Topic(models=[name])
        enter(module.__name__, "model", name, WORDS.get(name, ""), module.__doc__, topic)
    for step in STEPS:
        names = f"{step.id}, derivation, proof" if step.id.startswith("derive") else step.id
        enter(step.id, "step", step.title, names, step.text, Topic(steps=[step]))
    for e in ERRATA:
        enter(e.id, "erratum", f"Erratum {e.id}", f"{e.id}, errata", e.text, Topic(errata=[e]))
    for name, lesson in LESSONS.items():
        enter(f"lesson-{name}", "lesson", name, "", lesson.summary, Topic(lessons=[name]))
    return found


def words(text: str) -> str:
    """The words without case, accents or a final s, each after a space. book.js does the same.

    >>> words("Naïve Bayes' one_hot rules")
    ' naive baye one hot rule'
    """
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower()))
    stems = (word.removesuffix("s") for word in re.findall(r"[a-z0-9]+", plain))
    return "".join(f" {stem}" for stem in stems if stem)


def closeness(entry: Entry, query: str) -> int:
    """3 for a whole name, 2 for the beginnings of words in a name, 1 for those anywhere, else 0."""

    def holds(text: str) -> bool:
        return all(f" {word}" in text for word in query.split())

    if query in entry.names:
        return 3
    return 2 if any(map(holds, entry.names)) else int(holds("".join(entry.names) + entry.text))


def search(text: str) -> list[Entry]:
    """The entries that match best."""
    query = words(text)
    ranks = [closeness(entry, query) if query else 0 for entry in entries()]
    return [entry for entry, rank in zip(entries(), ranks) if rank == max(ranks) > 0]


def find(text: str) -> Topic:
    """What the best matches hold, with their models' formulas and those formulas' errata."""
    if not (hits := search(text)):
        hint = "`refclf explain` lists the topics, and `refclf lesson` the demonstrations."
        aliases = ", ".join([*WORDS.values(), *(slide.words for slide in SLIDES)]).split(", ")
        raise unknown("topic", text, [*(entry.title for entry in entries()), *aliases], hint)
    slides, models, formulas, steps, errata, lessons = (
        [item for part in parts for item in part] for parts in zip(*(hit.topic for hit in hits))
    )
    formulas += [FORMULAS[id] for name in models for id in formulas_of_model(name)]
    errata = [e for e in ERRATA if e in errata or e in errata_of(formulas)]
    formulas, steps, lessons = (list(dict.fromkeys(items)) for items in (formulas, steps, lessons))
    return Topic(slides, models, formulas, steps, errata, lessons)


def formulas_of_model(name: str) -> list[str]:
    """The lectures' formulas that a small fit and prediction really call, in the order of use."""
    model = registry.create(name)
    X, y = [[x] for x in (0, 1, 2, 4, 1, 3, 4, 5)], [0, 0, 0, 0, 1, 1, 1, 1]

    def work() -> None:
        model.fit(X, y)
        for method in "discriminants", "predict_proba", "predict":
            getattr(model, method, len)([[2.5]])

    ids = [id for id in formulas_run(work) if FORMULAS[id].lecture != NEITHER]
    return list(dict.fromkeys([*ids, "decision-rule"]))
