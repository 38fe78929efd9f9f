"""Linear regression on an indicator matrix."""

import numpy as np
import pandas as pd

train = pd.read_csv("flowers.csv")
test = pd.read_csv("flowers_test.csv")

indicators = pd.get_dummies(train["species"], dtype=float)
design = np.insert(train.drop(columns="species").to_numpy(), 0, 1, axis=1)
coefficients = np.linalg.pinv(design) @ indicators.to_numpy()

test_design = np.insert(test.drop(columns="species").to_numpy(), 0, 1, axis=1)
predicted = indicators.columns[(test_design @ coefficients).argmax(axis=1)]

accuracy = np.mean(predicted.to_numpy() == test["species"].to_numpy())
print(f"accuracy: {accuracy:.1%}")
