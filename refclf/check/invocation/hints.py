"""What a program's text suggests about the layout of its data and the coding of its labels."""

import ast
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..execution.plans import LabelShape
from ..source.names import find_bound_names, get_base_name, get_called_name
from ..source.outline import Outline
from ..source.roles import LABELS, Role, guess_role

ONE = r"\+?1(\.0?)?(?![\d.])"
STATES_SIGNS = (
    rf"±\s?1|\+/?-\s?1|[-−]{ONE}\s*(,|and|or|/|else)\s*{ONE}"
    rf"|(?<![\w.]){ONE}\s*(,|and|or|/|else)\s*[-−]{ONE}|(exp|sigmoid)\(\s*-?\s*y(\[\w+\])?\s*\*"
)
RETURNS_SIGNS = rf"[=!]=\s*-{ONE}|\bsign\(|(return|append\(|\]\s*=|:)\s*-{ONE}(?!\s*[*/\]])"
MAKES_SIGNS = r"\b2(\.0)?\s*\*\s*\(?[yY]|\b[yY]\w*\s*\*\s*2|where\(\s*[yY]\w*\s*[<>=].*-1"
COUNTS_FROM_ONE = (
    r"range\(\s*1\s*,.*(\+\s*1|\d)\s*\)|\b(y|labels?|targets?)\w*(\[\w+\])?\)?\s*(-\s*1|==\s*2)\b"
    r"|arg(max|min).*\)\s*\+\s*1\b|\b1\s*(\.\.+|…|to)\s*[KkC]\b|(?<!\[)[\[{(]1, ?2[\]}),]"
    r"|==\s*\(?\w\s*\+\s*1\b"
)
NOT_LABELS = (
    r"(reshape|uniform|linspace|clip|randint|view)\(.*?\)|\[[^\]]*:[^\]]*\]"
    r"|range\(.*(iter|epoch|step).*"
)
ADDS_ONES = (
    r"(stack|c_|r_|concatenate|append|insert|concat)\b.*\bones"
    r"|insert\((.*,\s*)?0\s*,\s*(['\"]\w+['\"],\s*)?(values?\s*=\s*)?1|\[\s*1(\.0?)?\s*(\]\s*\+|,\s*[*a-z])"
    r"|add_?(constant|dummy|bias|intercept|ones)|append_?bias|intercept=True"
    r"|\[['\"](bias|ones|intercept|const|x0)['\"]\]\s*=\s*1|\+\s*\[1(\.0?)?\]"
)
ONES_LAST = r"[\w\])],\s*(np\.|numpy\.)?ones|\+\s*\[1|['\"]\]\s*=\s*1"
EXPECTS_ONES = (
    r"(includ|with |contain|assum|expect|already|must|should|first col).{0,50}"
    r"(bias|intercept|ones|of 1|constant) ?(col|feature|term)?|\bx_?(b|bias|aug\w*|ones|tilde)\b"
    r"|\bx\b.{0,30}\b[ndp] ?\+ ?1\b"
)
USES_FRAMES = (
    r"\.(i?loc|at)\[|\.(groupby|drop|iterrows|itertuples|value_counts|to_numpy|nsmallest)\("
    r"|\.(columns|values)\b(?!\()|\b(df|data|train)\w*\[['\"]"
)
LABEL_CONTAINERS = {  # what only that container of labels can do
    LabelShape.LIST: r"(count|index)\([^)]",
    LabelShape.SERIES: r"(index|values|i?loc)\b(?!\()|(n?unique|value_counts|to_numpy)\(",
}
LABEL_COLUMN = r"label|target|class|species|variety|outcome|diagnosis|sentiment|category|^y$"
MAX_LITERAL_SIZE = 100


class Coding(NamedTuple):
    """Labels first, first + 1, …, or else exactly `labels`."""

    first: int = 0
    labels: tuple[int | str, ...] = ()


SIGNED = Coding(labels=(-1, 1))


class Hints(NamedTuple):
    uses_arrays: bool = False
    uses_frames: bool = False
    uses_words: bool = False
    is_transposed: bool = False  # it takes means over the columns of X
    transposes_rows: bool = False  # it multiplies by the transpose of X
    has_label_first: bool = False
    makes_signs: bool = False  # it turns labels into targets of ±1
    label_shapes: tuple[LabelShape, ...] = ()  # other than flat, that the text calls for
    codings: tuple[Coding, ...] = (Coding(),)  # the likeliest first
    label_column: str = "label"
    feature_columns: tuple[str, ...] = ()
    integers: tuple[int, ...] = ()  # literals that may be a number of features or classes


def read_hints(outline: Outline, own: Sequence[ast.stmt], callers: Sequence[ast.stmt]) -> Hints:
    """`own` is the classifier's code, and `callers` the statements that prepare its labels."""
    text, caller_text = outline.get_text(own), outline.get_text(callers)
    nodes = [node for statement in own for node in ast.walk(statement)]
    shapes = [
        shape
        for shape, pattern in LABEL_CONTAINERS.items()
        if re.search(rf"{LABELS}\w*\.({pattern})", text, re.I)
    ]
    if re.search(r"(?i)one.?hot|dummies|categorical|binarize|eye\(.*\)\[", caller_text):
        shapes.insert(0, LabelShape.ONE_HOT)
    label_column, feature_columns = _find_columns(nodes)
    return Hints(
        uses_arrays=bool(re.search(r"\b(np|numpy)\.|\.(shape|T|dot)\b| @ |axis ?=", text)),
        uses_frames=bool(
            re.search(USES_FRAMES, text) or (feature_columns and "pandas" in outline.program.text)
        ),
        uses_words=bool(re.search(r"(?i)\.split\(|\.lower\(|token|for (word|w) in", text)),
        is_transposed=bool(re.search(r"(?s)\b(\w+) *= *[Xx]\w*\.shape\[1\].*/ *\1\b", text)),
        transposes_rows=bool(re.search(r"\b[Xx]\.T( @|\.dot)|dot\([Xx]\.T", text)),
        has_label_first=bool(re.search(r"\[(:, ?)?1:\]|range\(1, ?len", text))
        and "[-1]" not in text,
        makes_signs=bool(re.search(f"{MAKES_SIGNS}|{STATES_SIGNS}", text)),
        label_shapes=tuple(shapes),
        codings=_rank_codings(text, caller_text, nodes),
        label_column=label_column,
        feature_columns=feature_columns,
        integers=tuple(
            int(x) for x in find_numbers(nodes) if x % 1 == 0 and 1 < x <= MAX_LITERAL_SIZE
        ),
    )


def documents_signed_labels(node: ast.AST | None) -> bool:
    """Return whether the docstring of a function or class says that its labels are ±1."""
    docstring = isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node)
    return bool(docstring and re.search(rf"(?i)\b(labels?|y)\b.*({STATES_SIGNS})", docstring))


def find_numbers(nodes: Iterable[ast.AST]) -> list[float]:
    values = [node.value for node in nodes if isinstance(node, ast.Constant)]
    return list(
        dict.fromkeys(x for x in values if isinstance(x, int | float) and type(x) is not bool)
    )


def _rank_codings(text: str, caller_text: str, nodes: list[ast.AST]) -> tuple[Coding, ...]:
    """A coding that the text states comes before 0 … K − 1, and one that it hints at after."""
    words, caller_words = (re.sub(NOT_LABELS, "", each) for each in (text, caller_text))
    stated, hinted = [], []
    if not re.search(MAKES_SIGNS, words):
        states_signs = re.search(STATES_SIGNS, words) or re.search(
            f"{STATES_SIGNS}|{MAKES_SIGNS}", caller_words
        )
        stated += [SIGNED] if states_signs or re.search(r"return.*\bsign\(", words) else []
        hinted += [SIGNED] if re.search(RETURNS_SIGNS, f"{words}\n{caller_words}") else []
    literals = _find_label_literals(nodes)
    if any(isinstance(label, str) for label in literals) or (
        len(literals) > 1 and 0 not in literals
    ):
        stated.append(
            Coding(labels=literals if len(literals) > 1 else (*literals, f"{literals[0]}, not"))
        )
    hinted += [Coding(first=1)] if re.search(COUNTS_FROM_ONE, f"{words}\n{caller_words}") else []
    return tuple(dict.fromkeys([*stated, Coding(), *hinted]))


def _find_label_literals(nodes: list[ast.AST]) -> tuple[int | str, ...]:
    """Return the constants that labels are compared with, or that a list of the classes holds."""
    literals: list[ast.expr] = []
    for node in nodes:
        match node:
            case ast.Compare(left, [ast.Eq()], [right]) if _holds_labels(left):
                literals.append(right)
            case ast.Assign([target], ast.List(items) | ast.Tuple(items)):
                is_class_list = re.search(r"(?i)(classes|labels|species)$", ast.unparse(target))
                literals += items if is_class_list else []
    texts = {ast.unparse(node) for node in literals}
    strings = [ast.literal_eval(text) for text in texts if re.fullmatch(r"'[^']+'", text)]
    return tuple(sorted(strings or [int(text) for text in texts if re.fullmatch(r"-?\d+", text)]))


def _holds_labels(node: ast.expr) -> bool:
    text = ast.unparse(node)
    if re.search(r"shape|ndim|size|len\(|type", text):
        return False
    return guess_role(get_base_name(node)) == Role.LABELS or bool(
        re.search(rf"(?i)\[-1\]$|\['({LABEL_COLUMN})'\]|\.(y|y_train|species|label)\b", text)
    )


def _find_columns(nodes: list[ast.AST]) -> tuple[str, tuple[str, ...]]:
    """Return the names of the label's column and the features': keys that are read, never set."""
    read: list[str] = []
    written: set[object] = set()
    label_columns: list[str] = []
    for node in nodes:
        match node:
            case ast.Subscript(slice=ast.Constant(str(key)), ctx=ast.Store()):
                written.add(key)
            case ast.Subscript(slice=ast.Constant(str()) | ast.List() | ast.Tuple() as keys):
                read += _find_strings(keys)
            case ast.arguments(args=parameters, defaults=defaults):
                for parameter, default in zip(reversed(parameters), reversed(defaults)):
                    label_columns += _find_strings(default) * bool(
                        re.search("label|target", parameter.arg)
                    )
            case ast.Call(args=arguments) if get_called_name(node).startswith(("fit", "train")):
                label_columns += [
                    each.value
                    for each in arguments
                    if isinstance(each, ast.Constant)
                    and isinstance(each.value, str)
                    and re.search(LABEL_COLUMN, each.value, re.I)
                ]
            case ast.Dict(keys):
                written |= {key.value for key in keys if isinstance(key, ast.Constant)}
            case ast.Call() if get_called_name(node) in ("drop", "groupby"):
                label_columns += _find_strings(node)[:1]
            case ast.Assign([ast.Name(name)], ast.List() as keys) if re.search(
                "(?i)feat|col", name
            ):
                read += _find_strings(keys)
    names = [name for name in dict.fromkeys(read) if name not in written]
    label_columns += [name for name in names if re.search(LABEL_COLUMN, name, re.I)]
    label_column = next(iter(label_columns or names[:1] * (len(names) == 1)), "label")
    return label_column, tuple(name for name in names if name != label_column)


def _find_strings(node: ast.AST) -> list[str]:
    return [
        part.value
        for part in ast.walk(node)
        if isinstance(part, ast.Constant) and isinstance(part.value, str)
    ]


def find_ones_position(statements: Iterable[ast.AST]) -> str:
    """Return "first" or "last" if one of the statements adds a column of ones, and otherwise ""."""
    ones_names = ["ones"]  # the variables that hold a column of ones
    for statement in statements:
        for node in ast.walk(statement):
            if isinstance(node, ast.Assign | ast.Return | ast.Expr):
                text = ast.unparse(node)
                if re.search(r"= (\w+\.)?(ones\(|repeat\(1,)", text):
                    ones_names += find_bound_names(node)
                text = re.sub(r"\w+=False", "", text)  # as in add_intercept=False
                text = re.sub(rf"\b({'|'.join(ones_names)})\b", "ones", text)
                builds_labels = (
                    Role.LABELS in map(guess_role, find_bound_names(node))
                    and "," not in text.partition("=")[0]
                )
                if re.search(ADDS_ONES, text) and not builds_labels and "zeros" not in text:
                    return "last" if re.search(ONES_LAST, text) else "first"
    return ""


def has_own_intercept(outline: Outline, own: Sequence[ast.stmt]) -> bool:
    variables = re.findall(r"(\w+) *[-+]?= ", outline.get_text(own))
    return bool(find_ones_position(own)) or Role.INTERCEPT in map(guess_role, variables)


def expects_ones(outline: Outline, own: Sequence[ast.stmt]) -> bool:
    return re.search(EXPECTS_ONES, outline.get_text(own), re.I) is not None
