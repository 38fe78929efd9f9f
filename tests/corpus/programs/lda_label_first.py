import numpy as np


def estimate_parameters(features, cultivars):
    groups = [features[cultivars == c] for c in (1, 2, 3)]
    pooled = sum((len(group) - 1) * np.cov(group.T) for group in groups) / (len(features) - 3)
    means = [group.mean(axis=0) for group in groups]
    priors = [len(group) / len(features) for group in groups]
    return means, np.linalg.inv(pooled), priors


def classify_sample(x, means, precision, priors):
    costs = [(x - m) @ precision @ (x - m) - 2 * np.log(p) for m, p in zip(means, priors)]
    return int(np.argmin(costs)) + 1


def main():
    train = np.loadtxt("wine.data", delimiter=",")
    test = np.loadtxt("wine_test.data", delimiter=",")
    means, precision, priors = estimate_parameters(train[:, 1:], train[:, 0])
    correct_count = 0
    for row in test:
        if classify_sample(row[1:], means, precision, priors) == row[0]:
            correct_count += 1
    print(f"{correct_count} of {len(test)} correct")


if __name__ == "__main__":
    main()
