"""The lectures' algorithms, and nothing else. Each file reads from the top as its algorithm.

    theta = lda.fit(X, y)      # X is rows of floats or of Decimals, and y is 0 … K − 1
    lda.posterior(theta, x)
    lda.predict(theta, x)

Nothing here checks its input or watches the rounding. The classes of `refclf` run these same
files and do both. To experiment, copy a file out and change it.
"""
