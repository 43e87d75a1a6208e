"""Fits statsmodels and scikit-learn to the runs on standard input, and prints how they did."""

import json
import sys
import time
import warnings
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.tsa.regime_switching.markov_regression import MarkovRegression

# A series has the columns speed + altitude, reward, and discounted sum of rewards.
Array: TypeAlias = NDArray[np.float64]


def nmse(forecast: Array, series: Array) -> float:
    return float(np.mean((forecast - series[:, 2]) ** 2) / np.var(series[:, 2]))


def powers(series: Array) -> Array:
    return np.vander(series[:, 0], 4, increasing=True)


def switching(series: Array) -> MarkovRegression:
    return MarkovRegression(series[:, 1], 2, exog=powers(series)[:, 1:])


def markov(training: Array, test: Array) -> dict[str, float]:
    """A two-regime cubic regression of the reward, whose filter feeds a regression of the value."""
    # From its default start the fit usually misses the contexts, so it is told that they last and differ in slope.
    mean = training[:, 1].mean()
    guess = [0.95, 0.05, mean, mean, 0.3, -0.3, 0, 0, 0, 0, training[:, 1].var() / 2]
    start = time.perf_counter()
    fitted = switching(training).fit(start_params=guess)
    seconds = time.perf_counter() - start

    def features(series: Array) -> Array:
        regimes = switching(series).filter(fitted.params, cov_type="none").predicted_marginal_probabilities
        return np.hstack([regimes[:, [j]] * powers(series) for j in range(2)])

    weights = np.linalg.lstsq(features(training), training[:, 2], rcond=None)[0]
    start = time.perf_counter()
    forecast = features(test) @ weights
    filter_seconds = time.perf_counter() - start
    return {"markov_nmse": nmse(forecast, test), "markov_ms": 1000 * seconds, "filter_ms": 1000 * filter_seconds}


def network(training: Array, test: Array) -> dict[str, float]:
    """One network on the thesis's inputs."""

    def inputs(series: Array) -> Array:
        return np.column_stack([series[1:, 0], series[:-1, 0], series[:-1, 1]])

    model = make_pipeline(
        StandardScaler(),
        MLPRegressor((10,), "tanh", solver="lbfgs", alpha=3, random_state=0),
    )
    start = time.perf_counter()
    model.fit(inputs(training), training[1:, 2])
    seconds = time.perf_counter() - start
    return {"network_nmse": nmse(model.predict(inputs(test)), test[1:]), "network_ms": 1000 * seconds}


def main() -> None:
    warnings.simplefilter("ignore")
    runs = [(np.array(training), np.array(test)) for training, test in json.load(sys.stdin)]
    json.dump([markov(*run) | network(*run) for run in runs], sys.stdout)


if __name__ == "__main__":
    main()
