import csv
import heapq
import math
from collections import Counter


def load_rows(path):
    with open(path, newline="") as file:
        return [[int(row[0]), *map(float, row[1:])] for row in csv.reader(file)]


def classify_wine(rows, query, k):
    nearest = heapq.nsmallest(k, rows, key=lambda row: math.dist(row[1:], query[1:]))
    [(label, _)] = Counter(row[0] for row in nearest).most_common(1)
    return label


training_rows, test_rows = load_rows("wine.data"), load_rows("wine_test.data")
error_count = 0
for test_row in test_rows:
    if classify_wine(training_rows, test_row, 5) != test_row[0]:
        error_count += 1
print("error rate", error_count / len(test_rows))
