"""Problem 2: Gaussian discriminant analysis with one covariance matrix."""

import numpy as np

train = np.loadtxt("train.csv", delimiter=",")
test = np.loadtxt("test.csv", delimiter=",")
X_train, y_train = train[:, :-1], train[:, -1]
X_test, y_test = test[:, :-1], test[:, -1]

negatives, positives = X_train[y_train == 0], X_train[y_train == 1]
mu0, mu1 = negatives.mean(axis=0), positives.mean(axis=0)
scatter = (negatives - mu0).T @ (negatives - mu0) + (positives - mu1).T @ (positives - mu1)
direction = np.linalg.solve(scatter / len(X_train), mu1 - mu0)
threshold = direction @ (mu0 + mu1) / 2 - np.log(len(positives) / len(negatives))

predictions = (X_test @ direction > threshold).astype(int)
print("test error:", np.mean(predictions != y_test))
