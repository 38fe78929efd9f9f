import numpy as np
import pandas as pd


def run_irls(X, y, iteration_count=15):
    theta = np.zeros(X.shape[1])
    for _ in range(iteration_count):
        mu = 1 / (1 + np.exp(-X @ theta))
        S = np.diag(mu * (1 - mu))
        theta = np.linalg.solve(X.T @ S @ X, X.T @ (S @ X @ theta + y - mu))
    return theta


def predict_admission(X, theta):
    return (X @ theta >= 0).astype(int)


train, test = pd.read_csv("exams.csv"), pd.read_csv("exams_test.csv")
train["bias"] = 1.0
test["bias"] = 1.0
X_train = train[["bias", "exam1", "exam2"]].values
X_test = test[["bias", "exam1", "exam2"]].values
theta = run_irls(X_train, train["admitted"].values)
print(np.mean(predict_admission(X_test, theta) == test["admitted"].values))
