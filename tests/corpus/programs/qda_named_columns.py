import numpy as np
import pandas as pd

FEATURES = ["sepal_length", "sepal_width", "petal_length", "petal_width"]


def fit_gaussians(frame):
    return {
        species: (group[FEATURES].mean().values, group[FEATURES].cov().values, len(group))
        for species, group in frame.groupby("species")
    }


def predict_species(row, gaussians):
    x = row[FEATURES].to_numpy(dtype=float)
    scores = {}
    for species, (mean, covariance, count) in gaussians.items():
        distance = (x - mean) @ np.linalg.solve(covariance, x - mean)
        scores[species] = np.log(count) - (np.linalg.slogdet(covariance)[1] + distance) / 2
    return max(scores, key=scores.get)


train = pd.read_csv("flowers.csv")
test = pd.read_csv("flowers_test.csv")
gaussians = fit_gaussians(train)
test["predicted"] = test.apply(lambda row: predict_species(row, gaussians), axis=1)
print(pd.crosstab(test["species"], test["predicted"]))
