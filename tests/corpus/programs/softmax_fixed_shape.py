import numpy as np
import pandas as pd

CODES = {"setosa": 0, "versicolor": 1, "virginica": 2}

train, test = pd.read_csv("flowers.csv"), pd.read_csv("flowers_test.csv")
X_train, y_train = train.iloc[:, :4].values, train["species"].map(CODES).values
X_test, y_test = test.iloc[:, :4].values, test["species"].map(CODES).values

weights = np.zeros((4, 3))
biases = np.zeros(3)
for epoch in range(300):
    exponentials = np.exp(X_train @ weights + biases)
    probabilities = exponentials / exponentials.sum(axis=1, keepdims=True)
    if epoch % 100 == 0:
        print(epoch, -np.log(probabilities[range(len(y_train)), y_train]).mean())
    errors = probabilities - np.eye(3)[y_train]
    weights -= 0.05 * X_train.T @ errors / len(X_train)
    biases -= 0.05 * errors.mean(axis=0)

predicted = np.argmax(X_test @ weights + biases, axis=1)
print("accuracy", np.mean(predicted == y_test))
