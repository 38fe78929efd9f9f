import numpy as np
import pandas as pd


def fit_binary(X, t):
    w = np.zeros(5)
    for _ in range(15):
        p = 1 / (1 + np.exp(-X @ w))
        w -= np.linalg.inv(X.T @ np.diag(p * (1 - p)) @ X) @ X.T @ (p - t)
    return w


train, test = pd.read_csv("flowers.csv"), pd.read_csv("flowers_test.csv")
X_train = np.c_[np.ones(len(train)), train.iloc[:, :4]]
X_test = np.c_[np.ones(len(test)), test.iloc[:, :4]]
w_setosa = fit_binary(X_train, np.where(train["species"] == "setosa", 1, 0))
w_versicolor = fit_binary(X_train, np.where(train["species"] == "versicolor", 1, 0))
w_virginica = fit_binary(X_train, np.where(train["species"] == "virginica", 1, 0))

scores = np.c_[X_test @ w_setosa, X_test @ w_versicolor, X_test @ w_virginica]
predicted = np.array(["setosa", "versicolor", "virginica"])[scores.argmax(axis=1)]
print((test["species"] == predicted).mean())
