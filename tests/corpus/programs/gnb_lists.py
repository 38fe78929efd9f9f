from math import log, pi


def train_model(samples, labels):
    model = {}
    for label in set(labels):
        rows = [sample for sample, other in zip(samples, labels) if other == label]
        columns = list(zip(*rows))
        means = [sum(column) / len(rows) for column in columns]
        variances = [sum((v - m) ** 2 for v in c) / len(rows) for c, m in zip(columns, means)]
        model[label] = (len(rows) / len(samples), means, variances)
    return model


def predict_label(model, sample):
    scores = {}
    for label, (prior, means, variances) in model.items():
        scores[label] = log(prior)
        for j in range(1, len(sample)):
            squared_error = (sample[j] - means[j]) ** 2
            scores[label] -= (log(2 * pi * variances[j]) + squared_error / variances[j]) / 2
    return max(scores, key=scores.get)
