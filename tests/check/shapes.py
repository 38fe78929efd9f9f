"""Programs in plain Python, shaped as homework is."""

BAYES = """
from math import exp, log, pi, sqrt
from statistics import fmean, pvariance

def moments(rows):
    return [(fmean(c), pvariance(c)) for c in zip(*rows)]

def joint(n, pairs, x):
    return log(n) - sum((v - m) ** 2 / s / 2 + log(s) / 2 for v, (m, s) in zip(x, pairs))
"""
PAIR = """
def summarise(X, y):
    groups = [[x for x, j in zip(X, y) if j == k] for k in sorted(set(y))]
    return [len(g) for g in groups], [moments(g) for g in groups]

def classify(sizes, shapes, x):
    a = [joint(n, pairs, x) for n, pairs in zip(sizes, shapes)]
    return a.index(max(a))
"""
SHAPES = {
    "a pair, unpacked, one row at a time": (PAIR, "classify(fitted[0], fitted[1], x)"),
    "a fit that returns a function": (
        """
def make(X, y):
    groups = [[x for x, j in zip(X, y) if j == k] for k in sorted(set(y))]
    def rule(x):
        a = [joint(len(g), moments(g), x) for g in groups]
        return a.index(max(a))
    return rule, groups
""",
        "fitted = make(X, y); fitted[0](x)",
    ),
    "rows as pairs of features and label": (
        """
def classify(train, query):
    groups = [[x for x, j in train if j == k] for k in sorted({j for _, j in train})]
    a = [joint(len(g), moments(g), query) for g in groups]
    return a.index(max(a))
""",
        "each row as a pair (features, label)",
    ),
    "a parameter for the vocabulary": (
        PAIR.replace("(X, y):", "(X, y, vocab):\n    assert len(vocab) == len(X[0])"),
        "summarise(X, y, vocabulary)",
    ),
    "an object that is called": (
        """
class Bayes:
    def fit(self, X, y):
        self.groups = [[x for x, j in zip(X, y) if j == k] for k in sorted(set(y))]
    def __call__(self, x):
        p = [exp(joint(len(g), moments(g), x)) for g in self.groups]
        return {k: p_k / sum(p) for k, p_k in enumerate(p)}
""",
        "model.__call__(x)",
    ),
    "queries named as a prediction is": (
        PAIR.replace("shapes, x)", "shapes, x_hat)").replace("pairs, x)", "pairs, x_hat)"),
        "classify(fitted[0], fitted[1], x)",
    ),
    "a script that loads, asks, draws and exits": (
        "import sys, not_installed, matplotlib.pyplot as plt\n"
        + PAIR
        + "rows = open('missing.csv').readlines()\nk = int(input())\nplt.show()\nsys.exit(1)\n",
        "summarise(X, y)",
    ),
    "methods under other names, and the number of classes": (
        """
class Bayes:
    def __init__(self, n_classes):
        self.K = n_classes
    def learn(self, rows, targets):
        groups = [[x for x, j in zip(rows, targets) if j == k] for k in range(self.K)]
        self.parts = [(len(g), moments(g)) for g in groups]
    def log_joint(self, row):
        return [joint(n, pairs, row) for n, pairs in self.parts]
    def guess(self, rows):
        return [max(range(self.K), key=self.log_joint(x).__getitem__) for x in rows]
""",
        "model = Bayes(K); model.learn(X, y); model.guess(X_test)",
    ),
    "data for the constructor, and a tuple back": (
        """
class Bayes:
    def __init__(self, X, y):
        self.groups = [[x for x, j in zip(X, y) if j == k] for k in sorted(set(y))]
    def predict(self, X):
        A = [[exp(joint(len(g), moments(g), x)) for g in self.groups] for x in X]
        return A, [a.index(max(a)) for a in A]
""",
        "model.predict(X_test)[1]",
    ),
    "labels in the last column": (
        """
def summarize_by_class(dataset):
    labels = {row[-1] for row in dataset}
    groups = {k: [row[:-1] for row in dataset if row[-1] == k] for k in labels}
    return {k: (len(g), moments(g)) for k, g in groups.items()}
def predict(summaries, row):
    return max(summaries, key=lambda k: joint(*summaries[k], row))
""",
        "last column",
    ),
    "a function for each parameter": (
        """
def class_sizes(y):
    return [y.count(k) for k in sorted(set(y))]
def class_moments(X, y):
    return [moments([x for x, j in zip(X, y) if j == k]) for k in sorted(set(y))]
def predict(X, a, b):
    return [max(range(len(a)), key=lambda k: joint(a[k], b[k], x)) for x in X]
def main():
    X_train, y_train, X_test = load()
    first = class_sizes(y_train)
    second = class_moments(X_train, y_train)
    print(predict(X_test, first, second))
""",
        "predict(X_test, first, second)",
    ),
    "training data in globals": (
        """
X_train, y_train = load()
labels_seen = sorted(set(y_train))
def predict(x):
    groups = [[r for r, j in zip(X_train, y_train) if j == k] for k in sorted(set(y_train))]
    return max(range(len(groups)), key=lambda k: joint(len(groups[k]), moments(groups[k]), x))
""",
        "X_train = X; predict(x)",
    ),
    "only the accuracy is returned": (
        """
def evaluate(X_train, y_train, X_test, y_test):
    groups = [[r for r, j in zip(X_train, y_train) if j == k] for k in sorted(set(y_train))]
    A = [[joint(len(g), moments(g), x) for g in groups] for x in X_test]
    predictions = [a.index(max(a)) for a in A]
    accuracy = fmean(a == b for a, b in zip(predictions, y_test))
    return accuracy
""",
        "; predictions,",
    ),
    "labels from 1": (
        """
def naive_bayes(X, y, X_test):
    groups = [[x for x, j in zip(X, y) if j == k] for k in range(1, max(y) + 1)]
    A = [[joint(len(g), moments(g), x) for g in groups] for x in X_test]
    return [a.index(max(a)) + 1 for a in A]
""",
        "labels 1 … K",
    ),
}
DESCENT = """
from math import exp
RATE = 0.5

def sigmoid(a):
    return 1 / (1 + exp(-a))

def train(X, y, w, lr, epochs):
    for _ in range(epochs):
        errors = [sigmoid(sum(a * b for a, b in zip(w, x))) - k for x, k in zip(X, y)]
        w = [v - lr * sum(e * x[d] for e, x in zip(errors, X)) / len(X) for d, v in enumerate(w)]
    return w

def predict(X, w):
    return [sigmoid(sum(a * b for a, b in zip(w, x))) for x in X]
"""
CALLER = """
if __name__ == "__main__":
    X, y = load()
    X = [[1.0] + x for x in X]
    w = train(X, y, [0.0] * len(X[0]), RATE, 40)
    print(predict(X, w))
"""
NEIGHBOURS = """
from math import dist
from statistics import mode

def get_neighbors(train, test_row, k):
    neighbors = sorted(train, key=lambda row: dist(row[:-1], test_row[:-1]))[:k]
    return neighbors

def vote(neighbors):
    return mode(row[-1] for row in neighbors)
"""
TWO_MODELS = """
def lda_fit(X, y):
    sizes, shapes = gnb_fit(X, y)
    return sizes, [[(m, 1.0) for m, _ in pairs] for pairs in shapes]
def gnb_fit(X, y):
    groups = [[x for x, j in zip(X, y) if j == k] for k in sorted(set(y))]
    sizes, shapes = [len(g) for g in groups], [moments(g) for g in groups]
    return sizes, shapes
def lda_predict(sizes, shapes, x):
    return max(range(len(sizes)), key=lambda k: joint(1, shapes[k], x))
def gnb_predict(sizes, shapes, x):
    return max(range(len(sizes)), key=lambda k: joint(sizes[k], shapes[k], x))
"""
TWO_LOSSES = """
from math import exp
class Unit:
    def output(self, x):
        return 1 / (1 + exp(-sum(w * v for w, v in zip(self.w, [1, *x]))))
    def fit_mse(self, X, y):
        self.w = [0.0] * (len(X[0]) + 1)
        for x, t in zip(X, y):
            p = self.output(x)
            self.w = [w - (p - t) * p * (1 - p) * v / 9 for w, v in zip(self.w, [1, *x])]
    def fit_cross_entropy(self, X, y):
        self.w = [0.0] * (len(X[0]) + 1)
        for x, t in zip(X, y):
            p = self.output(x)
            self.w = [w - (p - t) * v / 9 for w, v in zip(self.w, [1, *x])]
    def predict(self, X):
        return [int(self.output(x) > 0.5) for x in X]
"""
ESTIMATOR = """
class Bayes:
    def fit(self, X, y):
        self.classes = sorted(set(y))
        self.groups = [[x for x, j in zip(X, y) if j == k] for k in self.classes]
    def predict(self, X):
        A = [[joint(len(g), moments(g), x) for g in self.groups] for x in X]
        best = [a.index(max(a)) for a in A]
        return [self.classes[k] for k in best]
"""
TRAINING = """
X_train, y_train, X_test, y_test = load_split()
groups = [[x for x, j in zip(X_train, y_train) if j == k] for k in sorted(set(y_train))]
"""
SCRIPTS = {
    "module-level statements": TRAINING
    + """
A = [[joint(len(g), moments(g), x) for g in groups] for x in X_test]
y_pred = [a.index(max(a)) for a in A]
""",
    "a size that is read from the data's shape": """
class Bayes:
    def __init__(self, n_features):
        assert n_features > 0
    def fit(self, X, y):
        self.groups = [[x for x, j in zip(X, y) if j == k] for k in sorted(set(y))]
    def predict(self, x):
        a = [joint(len(g), moments(g), x) for g in self.groups]
        return a.index(max(a))
X_train, y_train, X_test = load()
model = Bayes(n_features=len(X_train[0]))
model.fit(X_train, y_train)
print([model.predict(x) for x in X_test])
""",
    "an accuracy loop": TRAINING
    + """
correct = 0
for x, label in zip(X_test, y_test):
    a = [joint(len(g), moments(g), x) for g in groups]
    if a.index(max(a)) == label:
        correct += 1
""",
    "slices of the data, and results in another order": PAIR
    + """
X, y = load()
second, first = reversed(summarise(X[::2], y[::2]))
print([classify(first, second, x) for x in X[1::2]])
""",
    "a score whose sign the caller reads": """
def fit(X, y):
    return [[x for x, j in zip(X, y) if j == k] for k in (0, 1)]
def predict(groups, x):
    first, second = (joint(len(g), moments(g), x) for g in groups)
    return first - second
X, y = load()
print([0 if predict(fit(X, y), x) > 0 else 1 for x in X])
""",
}
