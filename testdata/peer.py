"""The peer in regpath's benchmarks: the same work in NumPy, pandas and scikit-learn.

    peer.py dense|pivoted FILE WIDTH   the path at 100 gammas, as CSV
    peer.py capped FILE WIDTH RANK     the same at a capped rank
    peer.py refit FILE WIDTH           one KernelRidge fit
    peer.py learn FILE                 a Gaussian process with a width an input, and its leave-one-out error
    peer.py read FILE                  read_csv alone

The first line printed is the time taken in seconds, start-up and imports not counted.
"""

import sys
import time

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.kernel_ridge import KernelRidge

GAMMAS = np.logspace(-8, 0, 100)


def read(path):
    table = pd.read_csv(path).to_numpy()
    x = table[:, :-1]
    return (x - x.mean(axis=0)) / x.std(axis=0), table[:, -1]


def gram(a, b, width):
    k = a @ (2 * b.T)
    k -= (a * a).sum(axis=1)[:, None]
    k -= (b * b).sum(axis=1)
    k /= width**2
    return np.exp(k, out=k)


def dense(x, width):
    k = gram(x, x, width)
    means = k.mean(axis=0)
    k -= means
    k -= (means - means.mean())[:, None]
    values, vectors = np.linalg.eigh(k)
    kept = values > 8 * np.finfo(float).eps * len(x)
    return values[kept] / len(x), vectors[:, kept]


def from_factor(rows):
    """The spectrum of L L', given L' with one row a pivot."""
    rows -= rows.mean(axis=1, keepdims=True)
    m = rows.shape[1]
    values, vectors = np.linalg.eigh(rows @ rows.T / m)
    kept = values > 8 * np.finfo(float).eps
    return values[kept], rows.T @ (vectors[:, kept] / np.sqrt(m * values[kept]))


def pivoted(x, width):
    rows, left = np.empty((256, len(x))), np.ones(len(x))
    rank = 0
    while left.mean() > 1e-15:
        pivot = left.argmax()
        column = np.exp(-((x - x[pivot]) ** 2).sum(axis=1) / width**2)
        column -= rows[:rank, pivot] @ rows[:rank]
        rows[rank] = column / np.sqrt(left[pivot])
        left = np.maximum(left - rows[rank] ** 2, 0)
        rank += 1
    return from_factor(rows[:rank])


def capped(x, width, cap):
    cap, rank, random = int(cap), 0, np.random.default_rng(1)
    rows, left = np.empty((cap, len(x))), np.ones(len(x))
    while rank < cap:
        pivots = np.unique(random.choice(len(x), min(100, cap - rank), p=left / left.sum()))
        block = gram(x[pivots], x, width)
        block -= rows[:rank, pivots].T @ rows[:rank]
        inverse = solve_triangular(np.linalg.cholesky(block[:, pivots]), np.eye(len(pivots)), lower=True)
        new = np.matmul(inverse, block, out=rows[rank : rank + len(pivots)])
        left = np.maximum(left - np.einsum("ij,ij->j", new, new), 0)
        rank += len(pivots)
    return from_factor(rows)


def path(values, vectors, y):
    m, centred = len(y), y - y.mean()
    z = vectors.T @ centred
    factors = values[:, None] / (values[:, None] + GAMMAS)
    train, loo = np.zeros(len(GAMMAS)), np.zeros(len(GAMMAS))
    for start in range(0, m, 4096):
        q = vectors[start : start + 4096]
        residual = centred[start : start + 4096, None] - q @ (factors * z[:, None])
        train += np.einsum("ij,ij->j", residual, residual)
        residual /= 1 - 1 / m - (q * q) @ factors
        loo += np.einsum("ij,ij->j", residual, residual)
    return np.column_stack([GAMMAS, 1 + factors.sum(axis=0), train / m, loo / m])


def learn(x, y):
    kernel = kernels.ConstantKernel() * kernels.Matern(np.ones(x.shape[1]), nu=1.5) + kernels.WhiteKernel()
    return GaussianProcessRegressor(kernel, normalize_y=True).fit(x, y)


def main(task, file, *numbers):
    numbers = [float(number) for number in numbers]
    result = None
    start = time.perf_counter()
    if task == "read":
        pd.read_csv(file)
    elif task == "learn":
        x, y = read(file)
        process = learn(x, y)
        print(time.perf_counter() - start)
        inverse = np.linalg.inv(process.kernel_(x))
        print(np.mean((inverse @ (y - y.mean()) / np.diag(inverse)) ** 2))
        return
    elif task == "refit":
        x, y = read(file)
        ridge = KernelRidge(kernel="rbf", gamma=numbers[0] ** -2, alpha=1e-3).fit(x, y)
        start = time.perf_counter()
        ridge.set_params(alpha=2e-3).fit(x, y)
    else:
        x, y = read(file)
        route = {"dense": dense, "pivoted": pivoted, "capped": capped}[task]
        result = path(*route(x, *numbers), y)
    print(time.perf_counter() - start, flush=True)
    if result is not None:
        np.savetxt(sys.stdout, result, delimiter=",", header="gamma,df,train_mse,loo_mse", comments="")


if __name__ == "__main__":
    main(*sys.argv[1:])
