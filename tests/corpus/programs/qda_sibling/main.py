import numpy as np
from gaussian import Gaussian


def train_classifier(X, y):
    return [(np.mean(y == k), Gaussian(X[y == k])) for k in range(int(y.max()) + 1)]


def predict_classes(classifier, X):
    joint = [np.log(prior) + density.compute_log_density(X) for prior, density in classifier]
    return np.argmax(joint, axis=0)


if __name__ == "__main__":
    data = np.load("split.npz")
    classifier = train_classifier(data["X_train"], data["y_train"])
    print(np.mean(predict_classes(classifier, data["X_test"]) == data["y_test"]))
