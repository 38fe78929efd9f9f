import math
from collections import Counter


def train_naive_bayes(documents, labels, alpha=1):
    """Each document is a list of words."""
    vocabulary = {word for document in documents for word in document}
    log_priors, log_likelihoods = {}, {}
    for label, size in Counter(labels).items():
        counts = Counter(w for d, other in zip(documents, labels) if other == label for w in d)
        total = counts.total() + alpha * len(vocabulary)
        log_priors[label] = math.log(size / len(labels))
        log_likelihoods[label] = {w: math.log((counts[w] + alpha) / total) for w in vocabulary}
    return log_priors, log_likelihoods


def classify_document(document, log_priors, log_likelihoods):
    scores = dict(log_priors)
    for label, table in log_likelihoods.items():
        scores[label] += sum(table[word] for word in document if word in table)
    return max(scores, key=scores.get)
