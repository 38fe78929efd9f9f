import csv
import math


def fit_class(points, total_count):
    n = len(points)
    mx, my = sum(p[0] for p in points) / n, sum(p[1] for p in points) / n
    sxx = sum((x - mx) ** 2 for x, _ in points) / n
    syy = sum((y - my) ** 2 for _, y in points) / n
    sxy = sum((x - mx) * (y - my) for x, y in points) / n
    return n / total_count, mx, my, sxx, syy, sxy


def train_qda(points, labels):
    return {
        c: fit_class([p for p, label in zip(points, labels) if label == c], len(points))
        for c in set(labels)
    }


def classify_point(point, classes):
    scores = {}
    for label, (prior, mx, my, sxx, syy, sxy) in classes.items():
        dx, dy = point[0] - mx, point[1] - my
        determinant = sxx * syy - sxy * sxy
        form = (syy * dx * dx - 2 * sxy * dx * dy + sxx * dy * dy) / determinant
        scores[label] = math.log(prior) - math.log(determinant) / 2 - form / 2
    return max(scores, key=scores.get)


with open("train.csv") as file:
    rows = [[float(cell) for cell in row] for row in csv.reader(file)]
classes = train_qda([row[:2] for row in rows], [int(row[2]) for row in rows])
print(classify_point([1.5, 0.5], classes))
