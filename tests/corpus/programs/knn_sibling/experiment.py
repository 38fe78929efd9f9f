import numpy as np
from neighbors import KNN


def main():
    data = np.load("split.npz")
    classifier = KNN(k=3, metric="manhattan")
    classifier.fit(data["X_train"], data["y_train"])
    predictions = classifier.predict(data["X_test"])
    print(f"accuracy: {np.mean(predictions == data['y_test']):.3f}")


if __name__ == "__main__":
    main()
