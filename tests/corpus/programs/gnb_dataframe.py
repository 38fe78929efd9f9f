import numpy as np
import pandas as pd


class NaiveBayes:
    def fit(self, frame, target):
        grouped = frame.groupby(target)
        self.means, self.variances = grouped.mean(), grouped.var()
        self.priors = frame[target].value_counts(normalize=True)

    def predict(self, frame):
        scores = pd.DataFrame(index=frame.index)
        for label in self.means.index:
            variance = self.variances.loc[label]
            terms = (frame - self.means.loc[label]) ** 2 / variance + np.log(variance)
            scores[label] = np.log(self.priors[label]) - 0.5 * terms.sum(axis=1)
        return scores.idxmax(axis=1)


train, test = pd.read_csv("flowers.csv"), pd.read_csv("flowers_test.csv")
bayes = NaiveBayes()
bayes.fit(train, "species")
print((bayes.predict(test.drop(columns="species")) == test["species"]).mean())
