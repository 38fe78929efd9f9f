"""A refclf plugin. Classifier supplies fit, predict, input checks, labels and `digits`."""

from refclf import Classifier, Fit, options
from refclf.numeric import argmax, dot


class Perceptron(Classifier):
    """The multiclass perceptron: each mistake moves the weights of two classes."""

    epochs = options.whole(20, least=1)

    def estimate(self, data):
        # data.X holds floats or Decimals, so other numbers go through data.real.
        W = [[data.real(0)] * (1 + data.D) for _ in range(data.K)]
        fit = Fit(W_=W)  # a name that ends in _ becomes an attribute of the model
        for _ in range(self.epochs):
            for x, y in zip(data.X, data.y):
                if (guess := argmax(self.scores(fit, x))) != y:
                    W[y] = [w + v for w, v in zip(W[y], [1, *x])]
                    W[guess] = [w - v for w, v in zip(W[guess], [1, *x])]
        return fit

    def scores(self, fit, x):
        return [w[0] + dot(w[1:], x) for w in fit.W_]
