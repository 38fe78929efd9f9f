from collections import Counter, defaultdict
from math import log


class SentimentModel:
    def train(self, texts, labels):
        self.document_counts = Counter(labels)
        self.word_counts = defaultdict(Counter)
        for text, label in zip(texts, labels):
            self.word_counts[label].update(text.lower().split())
        self.vocabulary = set().union(*self.word_counts.values())

    def classify(self, text):
        scores = {}
        for label, counts in self.word_counts.items():
            denominator = counts.total() + len(self.vocabulary)
            scores[label] = log(self.document_counts[label] / self.document_counts.total())
            for word in set(text.lower().split()):
                if word in self.vocabulary:
                    scores[label] += log((counts[word] + 1) / denominator)
        return max(scores, key=scores.get)
