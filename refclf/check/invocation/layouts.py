"""Lists the layouts in which a proposal may take its data, the likeliest first."""

from collections.abc import Iterator
from importlib.util import find_spec
from itertools import product

from ..execution.plans import CAPTURED, Container, InputKind, LabelShape, Layout, QueryMode
from .hints import Coding, Hints
from .parameters import DESCENT_MODELS
from .proposals import Proposal

D, K, ONE, D_PLUS_ONE = ("D",), ("K",), ("1",), ("D", "1")
WEIGHT_SHAPES = [
    *((D,), (D, ONE), (ONE, D), (D, K), (K, D)),
    *((D_PLUS_ONE,), (D_PLUS_ONE, ONE), (D_PLUS_ONE, K), (K, D_PLUS_ONE)),
]


def list_containers(hints: Hints, model: str = "") -> list[Container]:
    """Return the containers that are installed and that the program may want."""
    containers = (
        [Container.ARRAYS, Container.LISTS]
        if hints.uses_arrays
        else [Container.LISTS, Container.ARRAYS]
    )
    containers = [each for each in containers if each == Container.LISTS or find_spec("numpy")]
    if hints.uses_words and model == "multinomial-nb":
        containers = [Container.TEXTS, Container.TOKENS, *containers]
    return (
        [*containers, Container.FRAMES] if hints.uses_frames and find_spec("pandas") else containers
    )


def list_training_layouts(proposal: Proposal, model: str, coding: Coding) -> Iterator[Layout]:
    hints, kinds = proposal.hints, proposal.input_kinds
    containers = list_containers(hints, model)
    base = Layout(
        first_label=coding.first,
        labels=coding.labels,
        label_column=hints.label_column,
        feature_columns=hints.feature_columns,
    )
    if proposal.plan.is_named:
        layouts = [
            base._replace(container=each)
            for each in containers
            if each in (Container.LISTS, Container.ARRAYS)
        ]
    elif InputKind.LABELS in kinds:
        layouts = list(_vary_labels(base, hints, containers, model))
    else:  # each row holds its label
        containers.sort(key=lambda each: each != Container.FRAMES)
        indices = (0, -1) if hints.has_label_first else (-1, 0)
        layouts = [
            base._replace(container=each, label_index=index)
            for index, each in product(indices, containers)
        ]
        layouts += [
            base._replace(container=each, label_index=-1, is_paired=True)
            for each in containers
            if each != Container.FRAMES
        ]
    shapes = WEIGHT_SHAPES if InputKind.INITIAL_WEIGHTS in kinds else WEIGHT_SHAPES[:1]
    yield from (layout._replace(weight_shape=shape) for layout, shape in product(layouts, shapes))


def _vary_labels(
    base: Layout, hints: Hints, containers: list[Container], model: str
) -> Iterator[Layout]:
    """One-hot labels are offered only to a descent, or where the program's caller makes them."""
    one_hot = [LabelShape.ONE_HOT] * (
        model in DESCENT_MODELS or LabelShape.ONE_HOT in hints.label_shapes
    )
    first = one_hot * (LabelShape.ONE_HOT in hints.label_shapes)
    plain = [each for each in containers if each in (Container.LISTS, Container.ARRAYS)]
    upright = [*product(first, plain), *product([LabelShape.FLAT], containers)]
    upright += product(
        [each for each in hints.label_shapes if each != LabelShape.SERIES or find_spec("pandas")],
        plain[:1],
    )
    upright += product([LabelShape.COLUMN, *one_hot], plain)
    layouts = [
        base._replace(label_shape=shape, container=each) for shape, each in dict.fromkeys(upright)
    ]
    vectors = [LabelShape.ROW, LabelShape.FLAT, LabelShape.COLUMN]
    if hints.transposes_rows:  # its scores are then a column, against which a row would broadcast
        vectors.reverse()
    shapes = dict.fromkeys([*first, *vectors, *one_hot])
    transposed = [
        base._replace(label_shape=shape, container=Container.ARRAYS, is_transposed=True)
        for shape in shapes
    ]
    transposed = transposed if Container.ARRAYS in containers else []
    yield from [*transposed, *layouts] if hints.is_transposed else [*layouts, *transposed]


def list_query_layouts(proposal: Proposal, layout: Layout) -> Iterator[Layout]:
    """All queries at once, or one at a time; and with a dummy label first, if the rows have one."""
    modes = [QueryMode.ALL, QueryMode.EACH_ROW]
    if layout.container == Container.ARRAYS:
        modes += [QueryMode.EACH_MATRIX, QueryMode.EACH_COLUMN]
    if proposal.plan.is_named or any(
        getattr(each, "id", "") == CAPTURED for each in proposal.expressions
    ):
        modes = modes[:1]
    labelled = [True, False] if layout.label_index is not None else [False]
    unwrapped = [False, True] if layout.container == Container.FRAMES else [False]
    for has_label, is_unwrapped, mode in product(labelled, unwrapped, modes):
        yield layout._replace(
            query_mode=mode, labels_queries=has_label, unwraps_queries=is_unwrapped
        )
