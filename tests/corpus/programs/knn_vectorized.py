import numpy as np


def compute_distances(X_train, X_test):
    """Return the squared distances, with one row per query."""
    train_norms = np.sum(X_train**2, axis=1)
    test_norms = np.sum(X_test**2, axis=1, keepdims=True)
    cross_terms = X_test @ X_train.T
    return test_norms - cross_terms + train_norms


def predict_knn(X_train, y_train, X_test, k=5):
    distances = compute_distances(X_train, X_test)
    nearest = np.argsort(distances, axis=1)[:, :k]
    return np.array([np.bincount(labels).argmax() for labels in y_train[nearest]])
