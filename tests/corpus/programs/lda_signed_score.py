import numpy as np


def train_lda(X, y):
    mean_positive, mean_negative = X[y == 1].mean(axis=0), X[y == -1].mean(axis=0)
    centered = X - np.where((y == 1)[:, None], mean_positive, mean_negative)
    w = np.linalg.solve(centered.T @ centered / len(y), mean_positive - mean_negative)
    log_prior_ratio = np.log(np.sum(y == 1) / np.sum(y == -1))
    b = -w @ (mean_positive + mean_negative) + log_prior_ratio
    return w, b


def compute_scores(X, w, b):
    return X @ w + b


train, test = np.loadtxt("signed_train.txt"), np.loadtxt("signed_test.txt")
w, b = train_lda(train[:, :-1], train[:, -1])
print(np.mean(np.sign(compute_scores(test[:, :-1], w, b)) == test[:, -1]))
