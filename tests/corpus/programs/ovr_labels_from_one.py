import numpy as np


def train_one_vs_all(X, y, label_count, alpha=0.1, iterations=300):
    thetas = np.zeros((label_count, X.shape[1]))
    for label in range(1, label_count + 1):
        for _ in range(iterations):
            hypothesis = 1 / (1 + np.exp(-X @ thetas[label - 1]))
            thetas[label - 1] -= alpha * X.T @ (hypothesis - (y == label)) / len(y)
    return thetas


def predict_one_vs_all(thetas, X):
    return np.argmax(X @ thetas.T, axis=1) + 1


digits = np.load("digits.npz")
X_train = np.insert(digits["X_train"], 0, 1, axis=1)
X_test = np.insert(digits["X_test"], 0, 1, axis=1)
thetas = train_one_vs_all(X_train, digits["y_train"], len(set(digits["y_train"])))
predictions = predict_one_vs_all(thetas, X_test)
print(np.mean(predictions == digits["y_test"]))
