import numpy as np


def train_lda(D, L):
    """D has one sample per column."""
    means = np.column_stack([D[:, L == c].mean(axis=1) for c in range(L.max() + 1)])
    centered = D - means[:, L]
    return means, centered @ centered.T / D.shape[1], np.bincount(L) / L.size


def predict_lda(D, means, within, priors):
    projection = np.linalg.solve(within, means)
    offsets = np.log(priors) - 0.5 * np.diag(means.T @ projection)
    return (projection.T @ D + offsets[:, None]).argmax(axis=0)


archive = np.load("split.npz")
means, within, priors = train_lda(archive["X_train"].T, archive["y_train"])
predicted = predict_lda(archive["X_test"].T, means, within, priors)
print((predicted == archive["y_test"]).mean())
