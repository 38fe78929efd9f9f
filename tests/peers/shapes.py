"""Programs for NumPy and pandas, shaped as homework is."""

NEWTON = """
import numpy as np
def sigmoid(a):
    return 1 / (1 + np.exp(-a))
def newton(A, t):
    w = np.zeros(A.shape[1])
    for _ in range(15):
        p = sigmoid(A @ w)
        w -= np.linalg.solve(A.T * p * (1 - p) @ A, A.T @ (p - t))
    return w
"""
GAUSSIANS = """
import numpy as np
def estimate(X, y):
    ks = np.unique(y)
    mu = np.array([X[y == k].mean(0) for k in ks])
    covs = [np.atleast_2d(np.cov(X[y == k].T, bias=True)) for k in ks]
    prior = np.array([np.mean(y == k) for k in ks])
    return {"mu": mu, "covs": covs, "prior": prior}
def scores(X, mu, covs, prior):
    return np.column_stack([
        np.log(p / np.linalg.det(S) ** 0.5) - np.sum((X - m) @ np.linalg.inv(S) * (X - m), 1) / 2
        for m, S, p in zip(mu, covs, prior)])
def predict_qda(X, params):
    return scores(X, params["mu"], params["covs"], params["prior"]).argmax(1)
def predict_lda(X, params):
    S = sum(p * S for p, S in zip(params["prior"], params["covs"]))
    return scores(X, params["mu"], [S] * len(params["mu"]), params["prior"]).argmax(1)
"""
EXACT = {
    "one function called for each class": (
        "lda",
        """
import numpy as np
def centre(A):
    return A.mean(0)
def predict(x, mu0, mu1, sigma, phi):
    return int(np.linalg.solve(sigma, mu1 - mu0) @ (x - (mu0 + mu1) / 2) > np.log(1 / phi - 1))
X, y = load()
X0, X1 = X[y == 0], X[y == 1]
mu0 = centre(X0)
mu1 = centre(X1)
C = np.vstack([X0 - mu0, X1 - mu1])
print(predict(X[0], mu0, mu1, C.T @ C / len(C), y.mean()))
""",
        "mu1 = centre(X1)",
    ),
    "least squares on signs, with the labels first": (
        "least-squares",
        """
import numpy as np
def least_squares(y, tx):
    return np.linalg.solve(tx.T @ tx, tx.T @ y)
def predict_labels(weights, data):
    return np.sign(data @ weights)
y, x = load()
w = least_squares(y, np.c_[np.ones(len(x)), x])
""",
        "a first column of ones, the labels -1 and 1",
    ),
    "two classifiers: lda": ("lda", GAUSSIANS, "predict_lda(X_test, fitted)"),
    "two classifiers: qda": ("qda", GAUSSIANS, "predict_qda(X_test, fitted)"),
    "features × rows, and a dict back": (
        "logistic",
        NEWTON
        + """
def model(X_train, Y_train, X_test, Y_test):
    assert Y_train.shape == (1, X_train.shape[1])
    w = newton(np.vstack([X_train, np.ones(X_train.shape[1])]).T, Y_train[0])
    guess = lambda X: (w[None, :-1] @ X + w[-1] > 0).astype(np.float)
    return {"on_train": guess(X_train), "on_test": guess(X_test), "w": w}
""",
        "['on_test'], with NumPy arrays, X as features × rows",
    ),
    "a docstring that asks for ones": (
        "logistic",
        NEWTON
        + '''
class Logit:
    def fit(self, X, y):
        """X must already include the bias column."""
        self.w = np.mat(newton(X, y)).T
    def predict(self, X):
        return X * self.w > 0
''',
        "a first column of ones",
    ),
    "ones for the queries alone, and a missing base class": (
        "logistic",
        NEWTON
        + """
import util
from linear_model import Base
class Logit(Base):
    def fit(self, x, y):
        self.theta = newton(np.c_[np.ones(len(x)), x], y)
    def predict(self, x):
        return sigmoid(x @ self.theta)
def main(path):
    x_eval, y_eval = util.load_dataset(path, add_intercept=True)
    Logit().predict(x_eval)
""",
        "ones in the test points",
    ),
    "a DataFrame with a named label, a bar and a plot": (
        "gnb",
        """
import numpy as np, pandas as pd, matplotlib.pyplot as plt
from tqdm import tqdm
def train(df):
    groups = df.groupby("species")
    figure, axes = plt.subplots()
    plt.savefig("/figures/means.png")
    return groups.size(), groups.mean(), groups.var(ddof=0)
def predict(df, sizes, means, variances):
    A = [np.log(sizes) - ((means - x) ** 2 / variances + np.log(variances)).sum(axis=1) / 2
         for _, x in tqdm(df.iterrows(), desc="rows")]
    return pd.Series([a.idxmax() for a in A])
""",
        "last column",
    ),
}
DESCENTS = {
    "initial weights as a column": (
        "logistic",
        """
import numpy as np
def gradient_descent(X, y, theta, alpha, num_iters):
    history = np.zeros(num_iters)
    for i in range(num_iters):
        theta = theta - alpha / len(y) * X.T @ (1 / (1 + np.exp(-X @ theta)) - y[:, :1])
        history[i] = theta[0, 0]
    return history, theta
def predict(theta, X):
    return np.round(1 / (1 + np.exp(-X @ theta)))
data = np.loadtxt("exams.txt")
X, y = data[:, :2], data[:, 2:]
X = np.hstack([np.ones((100, 1)), X])
J, best = gradient_descent(X, y, np.zeros((3, 1)), 0.5, 300)
print(predict(best, X))
""",
        "start, 0.5, 300); predict(best, X_test)",
    ),
    "examples in columns, with y in a column": (
        "logistic",
        """
import numpy as np
class Unit:
    def fit(self, X, y):
        self.w, self.b = np.zeros((len(X), 1)), 0
        for _ in range(50):
            r = 1 / (1 + np.exp(-X.T @ self.w - self.b)) - y[:, :1]
            self.w, self.b = self.w - X @ r / len(y), self.b - r.mean()
    def predict(self, X):
        return (self.w.T @ X + self.b > 0) * 1
""",
        "X as features × rows, y as a column",
    ),
    "a step named epsilon, None for a default, and ones that are named first": (
        "logistic",
        """
import numpy as np
def predict(X, w):
    return (X @ w > 0) * 1
def train(X, y, epsilon=None, epochs=None, tol=None):
    w = np.zeros(X.shape[1])
    for _ in range(epochs):
        w -= epsilon * X.T @ (1 / (1 + np.exp(-X @ w)) - y) / len(y)
        if tol is not None and 2 * tol > abs(w).max():
            break
    return w
def widen(A):
    units = np.ones((1, len(A))).T
    return np.hstack((units, A))
X = widen(X)
train(X, y, *settings())
""",
        "epsilon=0.1, epochs=1000); predict(X_test, fitted), with NumPy arrays, a first column",
    ),
    "a loop at the top level, and one-hot labels": (
        "softmax",
        """
import numpy as np
X, Y = load()
num_classes, n_iter = 10, 300
W, b = np.zeros((X.shape[1], num_classes)), np.zeros(num_classes)
def forward(X, W, b):
    E = np.exp(X @ W + b)
    return E / E.sum(1, keepdims=True)
for step in range(n_iter):
    R = forward(X, W, b) - Y
    W -= X.T @ R / len(X)
    b -= R.mean(0)
def predict(X):
    return forward(X, W, b).argmax(1)
""",
        "its own statements",
    ),
}
COLUMNS = """
import numpy as np
class Unit:
    def fit(self, X, y):
        m = X.shape[1]
        self.w, self.b = np.zeros((len(X), 1)), 0
        for _ in range(50):
            r = 1 / (1 + np.exp(-X.T @ self.w - self.b)) - y
            self.w, self.b = self.w - np.dot(X, r) / m, self.b - r.mean()
    def predict(self, X):
        scores = (X.T @ self.w + self.b)[:, 0]
        predictions = (scores > 0) * 1
        return predictions, scores
"""
BAYES = """
import numpy as np
class Bayes:
    def fit(self, X, y):
        self.groups = [X[y == k] for k in np.unique(y)]
        self.priors = np.array([len(g) / len(X) for g in self.groups])
    def predict(self, X):
        return np.array([self._label(x) for x in X])
    def _label(self, x):
        terms = [(x - g.mean(0))**2 / g.var(0) + np.log(2 * np.pi * g.var(0)) for g in self.groups]
        return np.argmax(np.log(self.priors) + [-np.sum(t) / 2 for t in terms])
"""
UNIT = """
import numpy as np
class Unit:
    def fit(self, X, y):  # for labels 0 and 1, and not 1 to K
        self.w, self.b = np.zeros(X.shape[1]), 0
        for _ in range(100):
            r = 1 / (1 + np.exp(-X @ self.w - self.b)) - y
            self.w, self.b = self.w - 0.1 * r @ X / len(X), self.b - 0.1 * r.mean()
    def predict(self, X):
        return (X @ self.w + self.b > 0) * 1
"""
