"""The rules for k, against direct reference implementations and on degenerate tables."""

import numpy as np
import pytest
from pytest import approx
from scipy import linalg
from sklearn.decomposition import PCA

from eigenbook import choosing
from eigenbook.pca import pca


def generate_factor_data(n, d, causes, noise, seed=0):
    rng = np.random.default_rng(seed)
    patterns = linalg.orth(rng.standard_normal((d, causes))).T * np.sqrt(d)
    return rng.standard_normal((n, causes)) @ patterns + noise * rng.standard_normal((n, d))


def apply_rules(X):
    return choosing.choices(X, pca(X).variances)


@pytest.mark.parametrize(("n", "d"), [(22, 5), (9, 14)])
def test_held_out_errors_match_per_cell_least_squares(n, d):
    X = generate_factor_data(n, d, causes=2, noise=0.5) + 7
    squares = np.zeros(4)
    for i in range(n):
        fit = PCA(svd_solver="full").fit(X[np.arange(n) % 5 != i % 5])
        x = X[i] - fit.mean_
        for k, j in np.ndindex(4, d):
            V, rest = fit.components_[:k].T, np.arange(d) != j
            squares[k] += (x[j] - V[j] @ np.linalg.lstsq(V[rest], x[rest])[0]) ** 2
    assert choosing.held_out_errors(X, most=3) == approx(squares / X.size)


@pytest.mark.parametrize(("n", "d"), [(2000, 30), (60, 1500)])
@pytest.mark.parametrize("noise", [0, 0.3])
def test_rules_select_three_components_when_data_has_three_factors(n, d, noise):
    X = generate_factor_data(n, d, causes=3, noise=noise)
    # A wide table's zero eigenvalues pull Kaiser's average down into the noise.
    above_average = np.sum(linalg.svdvals(X - X.mean(axis=0)) ** 2 / n > X.var(axis=0).mean())
    assert apply_rules(X + 1e8) == (3, 3, above_average, 3, 3)


def test_parallel_analysis_has_five_percent_false_positive_rate():
    rng = np.random.default_rng(1)
    tables = rng.exponential([1, 2, 3, 4], size=(400, 20, 4))
    selected_ks = [
        choosing.parallel(pca(X).variances, choosing.shuffled_variances(X)) for X in tables
    ]
    assert np.count_nonzero(selected_ks) == approx(20, abs=10)


def test_rules_return_zero_when_data_is_constant():
    assert apply_rules(np.full((6, 3), 2.0)) == (0,) * 5


@pytest.mark.parametrize("shape", [(2, 1), (2, 5), (3, 2), (7, 1), (4, 4)])
def test_rules_return_valid_k_without_mutation_when_table_is_tiny(shape):
    X = np.random.default_rng(0).standard_normal(shape)
    X.flags.writeable = False
    with np.errstate(all="raise"):
        assert all(0 <= k <= min(shape) for k in apply_rules(X))


def test_cumulative_tolerates_rounding_when_share_is_met_exactly():
    assert choosing.cumulative(np.array([0.6, 0.3, 0.1]), 0.9) == 2
