import numpy as np


def fit_model(X, y):
    labels = np.unique(y)
    scatter = np.zeros((X.shape[1], X.shape[1]))
    means, priors = [], []
    for label in labels:
        rows = X[y == label]
        means.append(rows.mean(axis=0))
        priors.append(len(rows) / len(X))
        block = rows - means[-1]
        scatter = block.T @ block
    return {"labels": labels, "means": means, "priors": priors, "sigma": scatter / len(X)}


def predict_labels(model, X):
    scores = []
    for mean, prior in zip(model["means"], model["priors"]):
        w = np.linalg.solve(model["sigma"], mean)
        scores.append(X @ w - w @ mean / 2 + np.log(prior))
    return model["labels"][np.argmax(scores, axis=0)]
