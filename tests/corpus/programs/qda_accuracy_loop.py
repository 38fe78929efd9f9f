import numpy as np


def evaluate_qda(X_train, y_train, X_test, y_test):
    class_count = len(set(y_train))
    means = [X_train[y_train == k].mean(axis=0) for k in range(class_count)]
    covariances = [np.atleast_2d(np.cov(X_train[y_train == k].T)) for k in range(class_count)]
    correct_count = 0
    for x, label in zip(X_test, y_test):
        scores = []
        for k in range(class_count):
            score = np.log(np.mean(y_train == k))
            score += 0.5 * np.log(np.linalg.det(covariances[k]))
            score -= 0.5 * (x - means[k]) @ np.linalg.inv(covariances[k]) @ (x - means[k])
            scores.append(score)
        prediction = np.argmax(scores)
        if prediction == label:
            correct_count += 1
    return correct_count / len(y_test)


data = np.load("split.npz")
print(evaluate_qda(data["X_train"], data["y_train"], data["X_test"], data["y_test"]))
