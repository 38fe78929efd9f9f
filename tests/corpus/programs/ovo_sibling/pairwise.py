from itertools import combinations
from statistics import mode

import numpy as np
from binary import Logit


def fit_one_vs_one(X, y):
    models = {}
    for pair in combinations(np.unique(y), 2):
        mask = np.isin(y, pair)
        models[pair] = Logit().fit(X[mask], (y[mask] == pair[1]).astype(int))
    return models


def predict_one_vs_one(models, X):
    winners = [np.take(pair, model.predict(X)) for pair, model in models.items()]
    return [mode(votes) for votes in zip(*winners)]
