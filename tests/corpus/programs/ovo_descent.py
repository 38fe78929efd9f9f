from collections import Counter

import numpy as np


def train_pairs(X, y, rate=0.1, epochs=200):
    classifiers = []
    labels = sorted(set(y))
    for index, negative in enumerate(labels):
        for positive in labels[index + 1 :]:
            mask = np.isin(y, [negative, positive])
            rows, targets = X[mask], y[mask] == positive
            w, b = np.zeros(X.shape[1]), 0.0
            for _ in range(epochs):
                errors = 1 / (1 + np.exp(-rows @ w - b)) - targets
                w, b = w - rate * errors @ rows / len(rows), b - rate * errors.mean()
            classifiers.append((negative, positive, w, b))
    return classifiers


def predict_by_vote(classifiers, x):
    votes = Counter(second if x @ w + b > 0 else first for first, second, w, b in classifiers)
    return votes.most_common(1)[0][0]


def main():
    data = np.load("split.npz")
    classifiers = train_pairs(data["X_train"], data["y_train"])
    predictions = [predict_by_vote(classifiers, x) for x in data["X_test"]]
    print(np.mean(predictions == data["y_test"]))


if __name__ == "__main__":
    main()
