import csv


def compute_distance(first, second):
    return sum((first[i] - second[i]) ** 2 for i in range(len(first) - 1)) ** 0.5


def predict_class(training_rows, query, k):
    ranked = sorted(training_rows, key=lambda row: compute_distance(row, query))
    votes = {}
    for row in ranked[:k]:
        votes[row[-1]] = votes.get(row[-1], 0) + 1
    return max(votes)


with open("iris.data") as file:
    rows = [[*map(float, record[:-1]), record[-1]] for record in csv.reader(file)]
split = int(0.75 * len(rows))
correct_count = sum(predict_class(rows[:split], row, 5) == row[-1] for row in rows[split:])
print(correct_count / (len(rows) - split))
