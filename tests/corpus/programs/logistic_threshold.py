import numpy as np


def fit_newton(design, y):
    beta = np.zeros(design.shape[1])
    for _ in range(12):
        p = 1 / (1 + np.exp(-design @ beta))
        information = design.T @ (design * (p * (1 - p))[:, None])
        beta += np.linalg.solve(information, design.T @ (y - p))
    return beta


def predict_labels(design, beta):
    return (design @ beta > 0.5).astype(int)


train, test = np.loadtxt("train.csv", delimiter=","), np.loadtxt("test.csv", delimiter=",")
train_design = np.c_[np.ones(len(train)), train[:, :-1]]
test_design = np.c_[np.ones(len(test)), test[:, :-1]]
beta = fit_newton(train_design, train[:, -1])
print(np.mean(predict_labels(test_design, beta) == test[:, -1]))
