import numpy as np


def fit_topics(X, y, *, smoothing):
    indicator = np.eye(y.max() + 1)[y]
    word_counts = indicator.T @ X
    totals = word_counts.sum(axis=1)[:, None] + smoothing * X.shape[1]
    return indicator.mean(axis=0), (word_counts + smoothing) / totals


def predict_topics(X, priors, theta):
    return (X @ np.log(theta).T + np.log(priors)).argmax(axis=1)


def main():
    train = np.loadtxt("train.csv", delimiter=",").astype(int)
    test = np.loadtxt("test.csv", delimiter=",").astype(int)
    priors, theta = fit_topics(train[:, :-1], train[:, -1], smoothing=0.5)
    print((predict_topics(test[:, :-1], priors, theta) == test[:, -1]).mean())


if __name__ == "__main__":
    main()
