"""The peer for the logistic loss: scikit-learn's LogisticRegression, at its defaults, on the kernel's own features.

    peer_logistic.py FILE WIDTH GAMMA...

The class is the sign of the last column. It prints the seconds that the features took, and then
for each gamma those of a refit and the objective that it reached.
"""

import sys
import time
import warnings

import numpy as np
import pandas as pd
from peer import dense
from sklearn.linear_model import LogisticRegression


def main(file, width, *gammas):
    start = time.perf_counter()
    table = pd.read_csv(file).to_numpy()
    values, vectors = dense(table[:, :-1], float(width))
    m = len(table)
    features, labels = np.ascontiguousarray(vectors * np.sqrt(m * values)), np.where(table[:, -1] > 0, 1, -1)
    print(time.perf_counter() - start)
    for gamma in map(float, gammas):
        start = time.perf_counter()
        fit = LogisticRegression(C=1 / (2 * m * gamma)).fit(features, labels)
        took = time.perf_counter() - start
        print(took, np.logaddexp(0, -labels * fit.decision_function(features)).mean() + gamma * (fit.coef_**2).sum())


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # it stops at its own limit of iterations
    main(*sys.argv[1:])
