from collections import Counter

import numpy as np


class KNeighbors:
    def __init__(self, k=3):
        self.k = k

    def fit(self, X, y):
        self.X_train, self.y_train = np.array(X), np.array(y)
        return self

    def predict(self, X):
        labels = []
        for x in X:
            distances = np.sum(np.square(self.X_train - x), axis=1)
            indices = np.argsort(distances)[1 : self.k + 1]
            labels.append(Counter(self.y_train[indices]).most_common(1)[0][0])
        return labels
