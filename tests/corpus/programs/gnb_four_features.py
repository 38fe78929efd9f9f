import numpy as np

SPECIES = ["setosa", "versicolor", "virginica"]


def read_flowers(path):
    with open(path) as file:
        records = [line.strip().split(",") for line in file]
    return [[*map(float, record[:4]), record[4]] for record in records]


def train_bayes(flowers):
    means, variances, priors = np.zeros((3, 4)), np.zeros((3, 4)), np.zeros(3)
    for k in range(3):
        rows = np.array([flower[:4] for flower in flowers if flower[4] == SPECIES[k]])
        means[k], variances[k] = rows.mean(axis=0), rows.var(axis=0)
        priors[k] = len(rows) / len(flowers)
    return means, variances, priors


def classify_flower(flower, means, variances, priors):
    joint = priors.copy()
    for j in range(4):
        exponent = -((flower[j] - means[:, j]) ** 2) / (2 * variances[:, j])
        joint *= np.exp(exponent) / np.sqrt(2 * np.pi * variances[:, j])
    return SPECIES[joint.argmax()]


def main():
    flowers = read_flowers("iris.data")
    split = len(flowers) * 3 // 4
    means, variances, priors = train_bayes(flowers[:split])
    matches = [classify_flower(f, means, variances, priors) == f[4] for f in flowers[split:]]
    print(sum(matches) / len(matches))


main()
