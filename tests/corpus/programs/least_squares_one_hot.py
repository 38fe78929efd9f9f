import numpy as np


def fit_ridge(X, T, penalty=0.0):
    design = np.column_stack([np.ones(len(X)), X])
    regularizer = penalty * np.eye(design.shape[1])
    regularizer[0, 0] = 0
    return np.linalg.inv(design.T @ design + regularizer) @ design.T @ T


def predict_classes(X, W):
    return 1 + np.argmax(W[0] + X @ W[1:], axis=1)


digits = np.load("digits.npz")
y_train = digits["y_train"]
T_train = np.zeros((len(y_train), y_train.max()))
T_train[np.arange(len(y_train)), y_train - 1] = 1
W = fit_ridge(digits["X_train"], T_train, penalty=2.0)
labels = predict_classes(digits["X_test"], W)
print(np.mean(labels == digits["y_test"]))
