import numpy as np


def train_theta(inputs, labels, class_count, rate=0.1, iterations=200):
    """inputs has shape (features, examples), and labels run from 1 to class_count."""
    targets = np.arange(1, class_count + 1)[:, None] == labels
    theta = np.zeros((class_count, inputs.shape[0]))
    for _ in range(iterations):
        logits = theta @ inputs
        hypothesis = np.exp(logits - np.logaddexp.reduce(logits, axis=0))
        theta += rate * (targets - hypothesis) @ inputs.T / inputs.shape[1]
    return theta


def predict_digits(theta, inputs):
    return np.argmax(theta @ inputs, axis=0) + 1


def main():
    digits = np.load("digits.npz")
    train = np.vstack([np.ones(len(digits["X_train"])), digits["X_train"].T])
    test = np.vstack([np.ones(len(digits["X_test"])), digits["X_test"].T])
    theta = train_theta(train, digits["y_train"], digits["y_train"].max())
    print(np.mean(predict_digits(theta, test) == digits["y_test"]))


if __name__ == "__main__":
    main()
