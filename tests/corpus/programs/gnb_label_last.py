import math
import statistics
from collections import defaultdict


def summarize_table(table):
    """Each row of table ends with its label."""
    groups = defaultdict(list)
    for row in table:
        groups[row[-1]].append(row[:-1])
    summaries = {}
    for label, rows in groups.items():
        moments = [(statistics.fmean(column), statistics.stdev(column)) for column in zip(*rows)]
        summaries[label] = (len(rows) / len(table), moments)
    return summaries


def predict_row(summaries, row):
    best_label, best_score = None, -math.inf
    for label, (prior, moments) in summaries.items():
        score = math.log(prior)
        for i, (mean, deviation) in enumerate(moments):
            score -= math.log(deviation) + ((row[i] - mean) / deviation) ** 2 / 2
        if score > best_score:
            best_label, best_score = label, score
    return best_label
