"""What the name of a variable or parameter suggests that it holds."""

import re
from enum import Enum, auto
from functools import cache


class Role(Enum):
    UNKNOWN = auto()
    ROWS = auto()
    LABELS = auto()
    QUERIES = auto()
    QUERY_LABELS = auto()
    ROW_COUNT = auto()
    FEATURE_COUNT = auto()
    CLASS_COUNT = auto()
    CLASSES = auto()
    LABEL_COLUMN = auto()
    VOCABULARY = auto()
    ITERATIONS = auto()
    TOLERANCE = auto()
    STEP = auto()
    PENALTY = auto()
    ALPHA = auto()
    NEIGHBOR_COUNT = auto()
    THRESHOLD = auto()
    EPSILON = auto()
    FLAG = auto()
    MODEL = auto()
    STATISTIC = auto()
    WEIGHTS = auto()
    INTERCEPT = auto()


DATA_ROLES = (Role.ROWS, Role.LABELS, Role.QUERIES, Role.QUERY_LABELS)

HOW_MANY = r"(n|nb|no|nr|num|number|total)_?(of_)?"
ROWS = r"(x|xs|data|dataset|df|features|inputs?|samples|examples|points|rows|set|matrix|phi|tx)"
TESTING = r"(test|testing|val|valid|validation|dev|eval|te|new|query|queries|unknown|unseen)"
LABELS = r"(y|ys|labels?|targets?|outcomes?|responses?)"

# The first pattern that matches whole words of the name gives the role.
PATTERNS = {
    Role.FLAG: r"verbose|print|plot|show|debug|display|^log$",
    Role.LABEL_COLUMN: r"(label|target|class|y|outcome)_(col|column|name)",
    Role.VOCABULARY: r"^(vocab|vocabulary)(_list)?$",
    Role.CLASS_COUNT: rf"{HOW_MANY}(class|classes|labels?|outputs?|categories)"
    r"|(class|label)_(num|count)|output_(dim|size)",
    Role.FEATURE_COUNT: rf"{HOW_MANY}(features?|feats?|inputs?|dims?|dimensions|attributes)"
    r"|(input|feature|vocab|vocabulary)_(dim|size|num|count)|^(dim|d)$",
    Role.ROW_COUNT: rf"{HOW_MANY}(samples|examples|rows|train|points|data)|batch|batchsize",
    Role.ITERATIONS: r"^(?!.*(every|per|interval|history|change|current))(.*_)?"
    r"(max|num|n)?(its?|iters?|itrs?|itera|iterations?|epoche?s?|steps|cycles|loops|rounds)"
    r"(_(num|number|count|max))?$",
    Role.TOLERANCE: r"tol|tolerance|convergence|^(precision|(min|stop)_(change|delta|threshold))$",
    Role.MODEL: r"model|classifier|clf",
    Role.STEP: r"lr|learning_?rate|rate|eta|step|stepsize|lrate",
    Role.PENALTY: r"lambda|lambd|lamb|lam|lamda|lmbda|lmbd|lmda?|lbda|reg|regularization|l2"
    r"|penalty|decay",
    Role.ALPHA: r"alpha|smoothing|laplace",
    Role.NEIGHBOR_COUNT: rf"^k(_val|_value|_neighbou?rs)?$|{HOW_MANY}(neighbou?rs?|k)",
    Role.THRESHOLD: r"threshold|thresh|cutoff",
    Role.EPSILON: r"eps|epsilon",
    Role.STATISTIC: r"means?|mus?|priors?|vars?|variances?|stds?|sigma|covs?|summaries|history"
    r"|probs?|proba|(?<!x_)(pred|preds|predict|predicted|predictions?|hat)|likelihoods?|stats"
    r"|statistics?|path|file|filename|dir|size|ratio|len|length|counts?|idx|index|indices|shape"
    r"|acc|accuracy|loss|cost|errors?|scores?|min|max|sum|names?"
    r"|^m_(train|test)$|^n_test$",
    Role.CLASSES: r"^(classes|(unique|class|all)_(labels|classes|list))$",
    Role.QUERY_LABELS: rf"{LABELS}_?{TESTING}|{TESTING}_?(set_)?{LABELS}|^(yt|y_true)$",
    Role.LABELS: rf"{LABELS}(train|tr)?|(train|data){LABELS}|^t(_train)?$",
    Role.QUERIES: rf"^(?!new_x$|x_new_)(.*_)?((x|data)?{TESTING}(x|set|data)?)"
    r"|^(xt|in_x|point|instance|sample|row|observation)$",
    Role.INTERCEPT: r"^(init_|initial_)?(b|bias|intercept)(_?in|_?ini|_?init)?$",
    Role.WEIGHTS: r"w|w0|wini|weights?|thetas?|theta\d|betas?|coefs?|coeffs?|coefficients|params"
    r"|parameters",
    Role.ROWS: rf"{ROWS}(train|tr)?|train(ing)?{ROWS}?",
}


def split_words(name: str) -> str:
    """Return the name in lower case, with underscores between its words.

    >>> split_words("XTrain"), split_words("xTrain"), split_words("X_train_")
    ('x_train', 'x_train', 'x_train')
    """
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name)
    return spaced.lower().strip("_")


@cache
def guess_role(name: str) -> Role:
    for role, pattern in PATTERNS.items():
        if re.search(rf"(?<![a-z0-9])(?:{pattern})(?![a-z0-9])", split_words(name)):
            return role
    return Role.UNKNOWN
