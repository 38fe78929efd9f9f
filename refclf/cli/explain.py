"""Go from a slide to its formula, source code, worked example and errata.

With no topic, list each lecture's slides and their formulas.

examples:
  refclf explain sigmoid
  refclf explain lda
  refclf explain class conditionals
  refclf explain learning rate
  refclf explain errata
"""

from argparse import ArgumentParser, Namespace

from ..estimators.text import to_json
from ..lecture import explain, index
from ..lecture.errata import ERRATA
from ..lecture.lessons import LESSONS
from ..lecture.slides import SLIDES
from ..lecture.steps import STEPS
from .arguments import add_json


def configure(parser: ArgumentParser) -> None:
    help = "an id, a model, a slide's heading, or words such as learning rate"
    parser.add_argument("topic", metavar="TOPIC", nargs="*", help=help)
    add_json(parser)


def run(arguments: Namespace) -> tuple[str, int]:
    topic = " ".join(arguments.topic)
    if not arguments.json:
        return explain.explain(topic), 0
    everything = index.Topic(SLIDES, (), index.in_slide_order(), STEPS, ERRATA, list(LESSONS))
    return to_json(explain.about(index.find(topic) if topic else everything)), 0
