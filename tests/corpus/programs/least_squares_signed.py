import numpy as np


def solve_weights(A, targets):
    return np.linalg.solve(A.T @ A, A.T @ targets)


def compute_outputs(A, weights):
    return A @ weights


train, test = np.loadtxt("signed_train.txt"), np.loadtxt("signed_test.txt")
A_train = np.hstack([train[:, :-1], np.ones((len(train), 1))])
A_test = np.hstack([test[:, :-1], np.ones((len(test), 1))])
weights = solve_weights(A_train, train[:, -1])  # the labels are -1 and +1
outputs = compute_outputs(A_test, weights)
print("errors:", np.count_nonzero(np.sign(outputs) != test[:, -1]))
