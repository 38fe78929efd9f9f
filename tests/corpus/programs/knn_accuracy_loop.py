import numpy as np


def measure_accuracy(train, test):
    neighbor_count = 7
    correct_count = 0
    for row in test:
        distances = np.linalg.norm(train[:, :-1] - row[:-1], axis=1)
        neighbor_labels = train[distances.argsort()[:neighbor_count], -1]
        labels, votes = np.unique(neighbor_labels, return_counts=True)
        if labels[votes.argmax()] == row[-1]:
            correct_count += 1
    return correct_count / len(test)


data = np.loadtxt("dataset.csv", delimiter=",")
split = 3 * len(data) // 4
print(measure_accuracy(data[:split], data[split:]))
