import numpy as np


class LogisticRegression:
    def __init__(self, learning_rate=0.01, epochs=100):
        self.learning_rate = learning_rate
        self.epochs = epochs

    def fit(self, X, y):
        self.coefficients, self.intercept = np.zeros(X.shape[1]), 0.0
        for _ in range(self.epochs):
            residuals = self.predict_proba(X) - y
            self.coefficients -= self.learning_rate * residuals @ X / len(y)
            self.intercept -= self.learning_rate * residuals.mean()

    def predict_proba(self, X):
        return 1 / (1 + np.exp(-X @ self.coefficients - self.intercept))

    def predict(self, X):
        return np.where(self.predict_proba(X) >= 0.5, 1, 0)


if __name__ == "__main__":
    data = np.load("split.npz")
    model = LogisticRegression(learning_rate=0.2, epochs=250)
    model.fit(data["X_train"], data["y_train"])
    print(np.mean(model.predict(data["X_test"]) == data["y_test"]))
