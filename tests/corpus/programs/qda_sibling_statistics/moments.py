def compute_covariance(rows):
    deviations = rows - rows.mean()
    return deviations.T @ deviations / len(rows)
