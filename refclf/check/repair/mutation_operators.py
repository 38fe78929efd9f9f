"""Mutation operators for expressions. Each yields replacements for one node, with their costs.

A cost ranks a replacement: 1 reverts one of the commonest bugs, and 5 or more a rare one.
A removal costs less than an insertion.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations, product

from . import mutation_tables as tables
from .syntax import CLOSE, OPEN, ParsedSource, get_variable_name
from .targets import Scope

type Mutations = Iterator[tuple[float, str]]  # a cost, and the replacement text


def mutate_expression(code: ParsedSource, node: ast.expr, scope: Scope) -> Mutations:
    """Yield every operator's replacements for `node`, which is a part of the statement `code`."""
    yield from _replace_constant(code, node, scope)
    yield from _replace_variable(code, node, scope)
    yield from _remove_operation(code, node)
    yield from _change_subscript(code, node)
    yield from _swap_operands(code, node)
    yield from _swap_nesting(code, node)
    yield from _replace_function(code, node, scope)
    yield from _change_arguments(code, node)
    is_value = _is_value(code, node, scope)
    if is_value:
        yield from _wrap_value(code, node, scope)
    if is_value or (isinstance(node, ast.Constant) and isinstance(code.parent[node], ast.BinOp)):
        yield from _insert_term(code, node, scope)


def _replace_constant(code: ParsedSource, node: ast.expr, scope: Scope) -> Mutations:
    text, parent = code.get_text(node), code.parent[node]
    if text in ("True", "False"):
        yield 1, str(text == "False")
    elif isinstance(node, ast.Constant) and node.value in scope.keys:
        yield from ((2, repr(key)) for key in scope.keys)
    elif re.fullmatch(r"-?(\d\.?\d*|\.\d+)", text) and not isinstance(parent, ast.UnaryOp):
        values = [1, 2, 0.5, -0.5] if isinstance(parent, ast.BinOp) else [0, 1, -1, 2, 0.5]
        # Any other number than a multiple of 1/4 is a step size or an epsilon.
        if float(text) * 4 % 1 == 0 or isinstance(parent, ast.Compare):
            yield from ((1.2 + rank / 5, str(value)) for rank, value in enumerate(values))
            yield from ((cost + 2.5, name) for cost, name in _list_variables(scope))
            yield from ((2.5, index) for index in scope.indices)
        if isinstance(parent, ast.Assign | ast.Tuple):  # the initial value of a running extremum
            yield from ((2, f'float("{bound}")') for bound in ("-inf", "inf"))


def _replace_variable(code: ParsedSource, node: ast.expr, scope: Scope) -> Mutations:
    old, text = get_variable_name(node) or "", code.get_text(node)
    if old in scope.read_counts:
        for cost, name in _list_variables(scope):
            similarity = SequenceMatcher(None, old.split(".")[-1], name.split(".")[-1]).ratio()
            is_same_kind = (old in scope.indices) == (name in scope.indices)
            yield 2.2 + cost - similarity - is_same_kind / 2, name
        yield from ((4.2, expression) for expression in scope.expressions)
        for index in scope.indices:
            yield from [(2.7, f"{old}[{index}]"), (5, f"{old}[:, {index}]")]
            labels = _find_variables(scope, tables.LABEL_NAME)
            yield from ((4.5, f"{old}[{y} == {index}]") for y in labels)
    elif old in scope.functions:
        yield from ((2.5, name) for name in scope.functions)
    elif isinstance(node, ast.Call | ast.Subscript):
        yield from ((1.8 * cost + 2.2, name) for cost, name in _list_variables(scope))
    if re.search(tables.MEAN_NAME, text) and _is_value(code, node, scope):
        yield from ((2.5, means) for means in _list_row_means(scope))
    is_size = re.fullmatch(r"len\(.+\)|.+\.shape\[\d\]", text)
    if is_size or (old in scope.read_counts and isinstance(code.parent[node], ast.BinOp)):
        yield from ((cost + (2.3 if is_size else 3.3), size) for cost, size in _list_sizes(scope))


def _remove_operation(code: ParsedSource, node: ast.expr) -> Mutations:
    """Replace an operation by one of its operands."""
    match node:
        case ast.UnaryOp(operand=inner) | ast.Attribute(value=inner, attr="T"):
            yield 1, code.get_operand(inner)
        case ast.Compare(left=inner):
            yield 2.5, code.get_operand(inner)
        case ast.BinOp(left=left, right=right):
            for kept, removed in (left, right), (right, left):
                yield 1.8 if isinstance(removed, ast.Constant) else 3.3, code.get_operand(kept)
        case ast.Subscript(value=inner, slice=index):
            yield 2 if isinstance(index, ast.Slice) else 3, code.get_operand(inner)
        case ast.Call(func=function, args=arguments):
            operands = [*arguments[:1], getattr(function, "value", None)]
            yield from ((2.3, code.get_operand(operand)) for operand in operands if operand)


def _change_subscript(code: ParsedSource, node: ast.expr) -> Mutations:
    """Select another end of a sequence, or another axis of an array."""
    match node:
        case ast.Subscript(slice=ast.Slice() as index):
            bounds = [code.get_text(bound) for bound in (index.lower, index.upper) if bound]
            bounds += [re.sub(r"^-|\s*[+-]\s*1$", "", bound) for bound in bounds]
            for bound, template in product(bounds, (":{}", "{}:", "-{}:", ":-{}")):
                cost = 1.4 if bound == bounds[-1] else 1.9
                yield cost, code.substitute_nodes(node, {index: template.format(bound)})
        case ast.Subscript(slice=ast.Tuple(elts=axes) as indices):
            yield from ((3, code.substitute_nodes(node, {indices: code.get_text(a)})) for a in axes)
        case ast.Subscript(slice=row):
            yield 3, code.substitute_nodes(node, {row: f":, {code.get_text(row)}"})


def _swap_operands(code: ParsedSource, node: ast.expr) -> Mutations:
    parts: Sequence[ast.expr] = []
    match node:
        case ast.BinOp(left=a, op=ast.Sub() | ast.Div() | ast.MatMult() | ast.Pow(), right=b):
            yield 1.3, code.substitute_nodes(node, {a: code.get_operand(b), b: code.get_operand(a)})
        case ast.Call(func=ast.Attribute(value=a, attr="dot"), args=[b]):
            yield 2, code.substitute_nodes(node, {a: code.get_operand(b), b: code.get_text(a)})
        case ast.Call(args=items) | ast.Tuple(elts=items) | ast.List(elts=items):
            parts = items[:5]
        case ast.Subscript(value=ast.Subscript(slice=a), slice=b) | ast.IfExp(body=a, orelse=b):
            parts = [a, b]
    for a, b in combinations(parts, 2):
        yield 1.8, code.substitute_nodes(node, {a: code.get_text(b), b: code.get_text(a)})


def _swap_nesting(code: ParsedSource, node: ast.expr) -> Mutations:
    """Turn f(a) ∘ b into f(a ∘ b) and back, and f(g(a)) into g(f(a))."""
    match node:
        case ast.BinOp(left=ast.Call(args=[a, *_]) as call):
            operation = code.substitute_nodes(node, {call: code.get_operand(a)})
            yield 3, code.substitute_nodes(call, {a: operation})
        case ast.BinOp(left=ast.Call(func=ast.Attribute(value=a)) as call):
            operation = code.substitute_nodes(node, {call: code.get_operand(a)})
            yield 2.5, code.substitute_nodes(call, {a: OPEN + operation + CLOSE})
        case ast.Call(args=[ast.BinOp(left=a) | ast.Call(args=[a, *_]) as inner, *_]):
            operation = code.substitute_nodes(node, {inner: code.get_text(a)})
            yield 3, code.substitute_nodes(inner, {a: operation})


def _replace_function(code: ParsedSource, node: ast.expr, scope: Scope) -> Mutations:
    """Replace a function by one that it is confused with, and a product by another kind."""
    name = str(getattr(node, "attr", None) or getattr(node, "id", ""))
    for group in map(str.split, tables.CONFUSED_FUNCTIONS):
        if name in group and get_variable_name(node) not in scope.read_counts:
            prefix = code.get_text(node).removesuffix(name)
            yield from ((0.6 + len(group) / 5, prefix + other) for other in group)
    match node:
        case ast.Call() if code.get_text(node.func).split(".")[-1] in ("dot", "matmul"):
            receiver = getattr(node.func, "value", node.func)
            *_, a, b = receiver, receiver, *node.args
            yield 3.5, f"{code.get_operand(a)} * {code.get_operand(b)}"
        case ast.BinOp(left=a, op=ast.Mult() | ast.MatMult(), right=b):
            if outer := _resolve_imports("np.outer", scope):
                yield 3.5, f"{outer}({code.get_text(a)}, {code.get_text(b)})"


def _change_arguments(code: ParsedSource, node: ast.expr) -> Mutations:
    """Remove one argument of a call, or add a keyword argument."""
    if not isinstance(node, ast.Call):
        return
    function, arguments = code.get_text(node.func), [*node.args, *node.keywords]
    texts, name = list(map(code.get_text, arguments)), function.split(".")[-1]
    for index, text in enumerate(texts if len(texts) > 1 or node.keywords else ()):
        cost = 0.9 if text in ("1", "reverse=True") else 2.3
        yield cost, f"{function}({', '.join(texts[:index] + texts[index + 1 :])})"
    prefix = code.get_text(node)[:-1].rstrip(", \n") + (", " if arguments else "")
    for names, keywords in tables.OMITTED_KEYWORDS.items():
        yield from ((1.8, f"{prefix}{keyword})") for keyword in keywords if name in names.split())
    if name in ("max", "min", "sorted") and len(node.args) == 1 and not node.keywords:
        yield 2, f"{prefix}key={texts[0]}.get)"
    if [keyword.arg for keyword in node.keywords] == ["axis"]:
        yield 2.4, code.substitute_nodes(node, {node.keywords[0].value: "1, keepdims=True"})


def _wrap_value(code: ParsedSource, node: ast.expr, scope: Scope) -> Mutations:
    """Apply a function or a scale factor to a value."""
    text, operand = code.get_text(node), code.get_operand(node)
    position_cost = _compute_position_cost(code, node)
    # A variable named `prior` seldom holds its logarithm, nor one named `cov` its inverse.
    assigned = re.match(r"(?![^=(]*(log|inv|sq))[^=(]*(=|\.append)", code.text)
    for cost, wrappers in tables.WRAPPERS_BY_COST.items():
        for wrapper in wrappers:
            pattern = tables.WRAPPERS_FOR_NAMES.get(wrapper)
            name_cost = 2 if assigned and pattern and re.search(pattern, assigned[0]) else 0
            if template := _resolve_imports(wrapper, scope):
                yield cost + position_cost + name_cost, template.format(operand)
    for wrapper, pattern in tables.WRAPPERS_FOR_NAMES.items():
        template = _resolve_imports(wrapper, scope)
        if template and "(" not in text and re.search(pattern, text, re.I):
            yield 2.1 + position_cost, template.format(operand)
    if not scope.is_iterative:
        yield from ((3.1 + position_cost, scaling.format(operand)) for scaling in tables.SCALINGS)
        if isinstance(node, ast.UnaryOp):
            yield 2.5, f"-0.5 * {code.get_operand(node.operand)}"
    for function, is_called in scope.functions.items():
        yield 1.5 + is_called + position_cost, f"{function}({text})"


def _insert_term(code: ParsedSource, node: ast.expr, scope: Scope) -> Mutations:
    """Combine a value with a term or a factor that the formula lacks."""
    base_cost = 2.7 + _compute_position_cost(code, node) + isinstance(node, ast.Constant)
    operand, values = code.get_operand(node), _list_values(scope)
    for (value, cost), (operator, extra) in product(values.items(), tables.OPERATOR_COSTS.items()):
        yield base_cost + cost + extra, f"{operand} {operator} {OPEN}{value}{CLOSE}"
    yield from ((base_cost, f"{operand} - {means}") for means in _list_row_means(scope))
    if isinstance(code.parent[node], ast.stmt | ast.BinOp):
        for cost, term in _list_model_terms(code, scope, values):
            yield base_cost + cost, f"{operand} {term}"
    for (cost, size), operator in product(_list_sizes(scope), "/+*"):
        yield base_cost + 0.5 + (operator != "/") + cost, f"{operand} {operator} {size}"
    alphas = _find_variables(scope, tables.SMOOTHING_NAME)
    for alpha, (cost, feature_count) in product(alphas, _list_feature_counts(scope)):
        if alpha == get_variable_name(node):  # the denominator of additive smoothing
            yield 0.5 + cost, f"{alpha} * {feature_count}"
        else:
            yield base_cost + cost, f"{operand} + {alpha} * {feature_count}"


def _list_model_terms(code: ParsedSource, scope: Scope, values: dict[str, float]) -> Mutations:
    """Yield the lectures' terms, such as `+ np.log(prior)`, with each of `values` as operand."""
    has_half = re.search(r"\.5\b|/ ?2\b", code.text)  # of the quadratic form, which 0.5 terms join
    terms = tables.DESCENT_TERMS if scope.is_iterative else tables.SCORE_TERMS
    for term, pattern in terms.items():
        template = _resolve_imports(term, scope)
        half_cost = 1.5 if "0.5" in term and not has_half else 0
        for value, value_cost in values.items() if template else ():
            cost = value_cost / 3 if re.search(pattern, value, re.I) else 1 + 2 * value_cost
            yield cost + half_cost, template.format(OPEN + value + CLOSE)


def _list_variables(scope: Scope) -> Mutations:
    """Yield the variables in scope. One that is never read is the likeliest to be missing."""
    return ((1.5 if count else 0, name) for name, count in scope.read_counts.items())


def _find_variables(scope: Scope, pattern: str) -> list[str]:
    return [name for name in scope.read_counts if re.search(pattern, name, re.I)]


def _list_values(scope: Scope) -> dict[str, float]:
    """Return the cost of each variable, element and short expression as an inserted operand."""
    values = dict.fromkeys(scope.expressions, 1.5)
    values |= {name: cost for cost, name in _list_variables(scope)}
    for (cost, name), index in product(_list_variables(scope), scope.indices):
        values.setdefault(f"{name}[{index}]", 1.5 * cost + 0.5)
    dictionaries = re.findall(r"""([\w.\[\]]+)\[['"]""", " ".join(values))
    for dictionary, key in product(dictionaries, scope.keys):
        values.setdefault(f"{dictionary}[{key!r}]", 0.5)
    return values


def _list_row_means(scope: Scope) -> list[str]:
    """Return expressions such as `means[y]`, which give each row the mean of its class."""
    means, labels = (_find_variables(scope, name) for name in (tables.MEAN_NAME, tables.LABEL_NAME))
    return [f"{mean}[{y}]" for mean, y in product(means, labels)]


def _list_sizes(scope: Scope) -> Mutations:
    for name, (template, cost) in product(scope.read_counts, tables.SIZE_COSTS.items()):
        if name not in scope.indices:
            yield cost + bool(scope.read_counts[name]), template.format(name)


def _list_feature_counts(scope: Scope) -> Mutations:
    counts = [(cost / 5, name) for cost, name in _list_variables(scope)]
    counts += [(1, size) for _, size in _list_sizes(scope)]
    return (count for count in counts if re.search(tables.FEATURE_COUNT_NAME, count[1], re.I))


def _resolve_imports(template: str, scope: Scope) -> str:
    """Return `template` with each `np.` function as the program imports it; else ""."""
    for function in re.findall(r"np\.([\w.]+)", template):
        names = [
            (local_name + path.removeprefix(imported)).lstrip(".")
            for path in (f"numpy.{function}", f"math.{function}")
            for imported, local_name in scope.imports.items()
            if f"{path}.".startswith(f"{imported}.")
        ]
        template = template.replace(f"np.{function}", names[0]) if names else ""
    return template


def _is_value(code: ParsedSource, node: ast.expr, scope: Scope) -> bool:
    """Return False for a function, a module, a literal, an assignment target or `zeros(…)`."""
    is_called = getattr(code.parent[node], "func", None) is node
    is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
    if is_called or is_stored or re.match(r"[\w.]*zeros(_like)?\(", code.get_text(node)):
        return False
    if isinstance(node, ast.Name):
        return node.id in scope.read_counts
    return isinstance(node, ast.BinOp | ast.UnaryOp | ast.Call | ast.Subscript | ast.Attribute)


def _compute_position_cost(code: ParsedSource, node: ast.expr) -> float:
    """Return the added cost of an insertion at `node`.

    It is high inside a subscript, and grows with the depth of calls, where an insertion may only
    compensate for an omission outside them. It is negative for a bare name that is assigned.
    """
    parent = code.parent[node]
    if isinstance(parent, ast.Subscript | ast.Attribute):
        return 1.5
    if isinstance(parent, ast.Assign | ast.AugAssign) and isinstance(node, ast.Name):
        return -0.8
    call_depth = sum(isinstance(ancestor, ast.Call) for ancestor in code.iterate_ancestors(node))
    return 0.2 * call_depth + 0.1 * isinstance(parent, ast.BinOp | ast.UnaryOp)
