"""The peer for long series: celerite2's likelihood of a Matern 3/2 process at 100 gammas.

    peer_series.py FILE WIDTH

It prints the time taken in seconds, start-up and imports not counted, and then
the training error at the least, the middle and the greatest gamma, as a check.
"""

import sys
import time

import numpy as np
import pandas as pd
from celerite2 import GaussianProcess, terms

GAMMAS = np.logspace(-8, 0, 100)


def main(file, width):
    start = time.perf_counter()
    x, y = pd.read_csv(file).to_numpy().T
    order = np.argsort(x)
    x, y = ((x - x.mean()) / x.std())[order], y[order]
    process = GaussianProcess(terms.Matern32Term(sigma=1, rho=float(width), eps=1e-3))
    for gamma in GAMMAS:
        process.compute(x, diag=len(x) * gamma)
        process.log_likelihood(y)
    print(time.perf_counter() - start)
    for line in (0, 50, 99):
        noise = len(x) * GAMMAS[line]
        process.compute(x, diag=noise)
        w = process.apply_inverse(np.ones(len(x)))
        residual = noise * (process.apply_inverse(y) - w * (w @ y) / w.sum())
        print(line, np.mean(residual**2))


if __name__ == "__main__":
    main(*sys.argv[1:])
