"""The operators, functions and terms that the mutation operators substitute or insert.

In a template, `{}` stands for an expression. A number is a cost: see mutation_operators.py.
"""

OPERATOR_REPLACEMENTS = {  # the likeliest first
    "+": "- * /",
    "-": "+ / *",
    "*": "/ ** @ + -",
    "/": "* - +",
    "//": "/",
    "**": "*",
    "^": "**",
    "@": "*",
    "<": "> >= <=",
    "<=": ">= > < ==",
    ">": "< <= >=",
    ">=": "<= < > ==",
    "==": "!=",
    "!=": "==",
    "and": "or",
    "or": "and",
    "=": "+= -= *= /=",
    "+=": "-= = *=",
    "-=": "+= =",
    "*=": "+= /= =",
    "/=": "*= = -=",
    "//=": "/=",
}
CONFUSED_FUNCTIONS = [  # functions that are mistaken for each other
    "argmax argmin",
    "max min",
    "amax amin",
    "maximum minimum",
    "max argmax",
    "min argmin",
    "sum mean",
    "sum prod max len",
    "mean median average",
    "var std mean",
    "variance stdev pvariance pstdev mean",
    "log exp log2 log10 log1p sqrt",
    "sqrt square abs",
    "dot outer multiply matmul",
    "add subtract multiply divide",
    "inv det pinv transpose",
    "det trace",
    "cov corrcoef",
    "zeros ones empty",
    "zeros_like ones_like",
    "eye ones",
    "sort argsort",
    "nsmallest nlargest",
    "keys values",
    "size shape[0] shape[1]",
    "floor ceil round",
    "any all",
]
OMITTED_KEYWORDS = {  # by the names of the functions that take them
    "sum mean average var std max min amax amin argmax argmin argsort prod norm logsumexp": [
        "axis=0",
        "axis=1",
        "keepdims=True",
        "axis=1, keepdims=True",
    ],
    "sort sorted": ["reverse=True", "key=lambda pair: pair[0]", "key=lambda pair: pair[1]"],
    "cov": ["rowvar=False"],
}
WRAPPERS_BY_COST = {
    2.5: ["-{}", "np.log({})"],
    3.0: ["{}.T", "{} ** 2", "np.sqrt({})", "np.exp({})", "np.linalg.inv({})"],
    3.5: ["{} + 1", "{} - 1"],
    4.0: ["1 - {}", "1 / {}", "abs({})", "np.linalg.det({})"],
    4.5: ["{}[::-1]", "np.sum({})", "np.linalg.pinv({})"],
    5.0: ["{}.copy()", "sum({})", "len({})", "sorted({})", "np.mean({})", "np.diag({})", "{}[0]"],
    5.5: ["{}[1]", "{}[:, None]", "set({})", "{0} - np.mean({0}, axis=0)"],
}
WRAPPERS_FOR_NAMES = {  # each with a pattern for the variables that the lectures apply it to
    "np.log({})": "prior|prob|likelihood|pdf|det",
    "np.linalg.inv({})": "cov|sig",
    "{} ** 2": "std|sig|diff",
    "np.sqrt({})": "var|det",
}
SMOOTHING_NAME = "alpha|smooth|laplace"
FEATURE_COUNT_NAME = r"feat|vocab|word|dim|shape\[1|\[0\]\)|^[vd]$"
LABEL_NAME, MEAN_NAME = r"\by|label|target", "mu|mean|centroid"
OPERATOR_COSTS = {"+": 0.0, "/": 0.0, "*": 0.1, "-": 0.2, "@": 1.5}
SCORE_TERMS = {  # each with a pattern for the names of its usual operand
    "+ np.log({})": "prior|pi|phi",
    "- 0.5 * np.log(np.linalg.det({}))": "cov|sig",
    "- 0.5 * np.sum(np.log({}))": "var|sig",
    "- np.sum(np.log({}))": "std|sig",
    "- 0.5 * np.log({})": "var|det",
    "- np.log({})": "std|sig",
    "/ np.sqrt({})": "var|det",
    "- 0.5 * {}": "det",
    "- {}": "mu|mean",
}
DESCENT_TERMS = {"* {}": r"lr|rate|eta\b|alpha|step", "+ {}": r"bias|intercept|\bb\b"}
SCALINGS = ("0.5 * {}", "2 * {}")  # not for a descent, where they would change the step size
SIZE_COSTS = {
    "len({})": 0.0,
    "{}.shape[1]": 0.5,
    "{}.sum()": 0.7,
    "len({}[0])": 1.2,
    "sum({})": 1.2,
}
