import numpy as np


def train_filter(counts, labels):
    spam = counts[labels == 1].sum(axis=0) + 1
    ham = counts[labels == 0].sum(axis=0) + 1
    word_weights = np.log(spam / spam.sum()) - np.log(ham / ham.sum())
    return word_weights, np.log(labels.mean() / (1 - labels.mean()))


def compute_log_odds(counts, word_weights, bias):
    return counts @ word_weights + bias


mail = np.load("split.npz")
word_weights, bias = train_filter(mail["X_train"], mail["y_train"])
is_spam = compute_log_odds(mail["X_test"], word_weights, bias) > 0
print("accuracy:", np.mean(is_spam == mail["y_test"]))
