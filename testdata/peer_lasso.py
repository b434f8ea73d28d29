"""scikit-learn's LassoCV, with its defaults, on the standardized inputs of a table.

    peer_lasso.py FILE

It prints the seconds that reading and fitting took, start-up and imports not counted.
The next line has its pick as regpath's gamma, and the objective there.
"""

import sys
import time
import warnings

import numpy as np
from sklearn.linear_model import LassoCV

from peer import read

warnings.simplefilter("ignore")  # that small alphas have not converged
start = time.perf_counter()
x, y = read(sys.argv[1])
lasso = LassoCV().fit(x, y)
print(time.perf_counter() - start)
gamma = 2 * lasso.alpha_
print(gamma, np.mean((y - lasso.predict(x)) ** 2) + gamma * np.abs(lasso.coef_).sum())
