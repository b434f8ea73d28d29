"""The peer in regpath's benchmark of the hinge loss: scikit-learn's SVC.

    peer_svc.py FILE WIDTH GAMMA...

It refits at each gamma, with the sign of the last column as the label and the inputs as
they stand. Each line printed is the seconds that a fit took, the objective it reached, and
the lower bound that its dual gives.
"""

import sys
import time

import numpy as np
from sklearn.svm import SVC


def main(file, width, *gammas):
    table = np.loadtxt(file, delimiter=",", skiprows=1)
    x, y = np.ascontiguousarray(table[:, :-1]), np.where(table[:, -1] > 0, 1.0, -1.0)
    machine = SVC(gamma=float(width) ** -2).fit(x[:100], y[:100])
    for gamma in map(float, gammas):
        machine.set_params(C=1 / (2 * len(y) * gamma))
        start = time.perf_counter()
        machine.fit(x, y)
        seconds = time.perf_counter() - start
        fitted = machine.decision_function(x)
        norm_squared = machine.dual_coef_[0] @ (fitted[machine.support_] - machine.intercept_[0])
        objective = np.maximum(0, 1 - y * fitted).mean() + gamma * norm_squared
        print(seconds, objective, gamma * (2 * np.abs(machine.dual_coef_).sum() - norm_squared))


if __name__ == "__main__":
    main(*sys.argv[1:])
