import numpy as np

data = np.genfromtxt("dataset.csv", delimiter=",")
split = int(len(data) * 0.75)
X_train, X_test = data[:split, :-1], data[split:, :-1]
y_train, y_test = data[:split, -1], data[split:, -1]

means, variances, priors = {}, {}, {}
for c in np.unique(y_train):
    means[c] = X_train[y_train == c].mean(axis=0)
    variances[c] = X_train[y_train == c].std(axis=0)
    priors[c] = np.mean(y_train == c)

predictions = []
for x in X_test:
    scores = {}
    for c in priors:
        terms = np.log(2 * np.pi * variances[c]) + (x - means[c]) ** 2 / variances[c]
        scores[c] = np.log(priors[c]) - terms.sum() / 2
    predictions.append(max(scores, key=scores.get))
print("accuracy", np.mean(np.array(predictions) == y_test))
