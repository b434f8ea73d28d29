"""The peer in the benchmarks of whole jobs, in pandas and scikit-learn.

    peer_jobs.py components FILE WIDTH COUNT        the first principal components at the rows
    peer_jobs.py predict FILE POINTS WIDTH GAMMA    a Gaussian process' mean and deviation at other rows

The first line printed is the time taken in seconds, start-up and imports not counted. CSV follows.
"""

import sys
import time

import pandas as pd
from sklearn.decomposition import KernelPCA
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.preprocessing import StandardScaler


def read(path):
    table = pd.read_csv(path).to_numpy()
    return table[:, :-1], table[:, -1]


def components(file, width, count):
    x = StandardScaler().fit_transform(read(file)[0])
    found = KernelPCA(int(count), kernel="rbf", gamma=float(width) ** -2).fit_transform(x)
    return {f"c{j + 1}": column for j, column in enumerate(found.T)}


def predict(file, points, width, gamma):
    x, y = read(file)
    scaler = StandardScaler().fit(x)
    process = GaussianProcessRegressor(kernels.RBF(float(width) / 2**0.5), alpha=len(y) * float(gamma), optimizer=None)
    mean, sd = process.fit(scaler.transform(x), y).predict(scaler.transform(read(points)[0]), return_std=True)
    return {"prediction": mean, "sd": sd}


def main(task, *arguments):
    start = time.perf_counter()
    text = pd.DataFrame({"components": components, "predict": predict}[task](*arguments)).to_csv(index=False)
    print(time.perf_counter() - start)
    print(text, end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
