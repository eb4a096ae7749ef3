import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import StandardScaler

from eigenbook.pca import center, covariance, eigen, leading_axes, pca, standardize
from eigenbook.synthetic import normal
from support.oracles import assert_close, fit_reference_pca

tables = st.builds(
    lambda n, d, seed: normal(n, d, seed) @ normal(d, d, seed + 1) + normal(1, d, seed + 2) * 50,
    st.integers(2, 40),
    st.integers(1, 12),
    st.integers(0, 10_000),
)


@given(tables)
def test_pca_matches_scikit_learn(X):
    fit, reference = pca(X), fit_reference_pca(X)
    assert_close(fit.variances, reference.explained_variance_)
    assert_close(fit.shares, reference.explained_variance_ratio_)
    assert fit.rank == min(len(X) - 1, X.shape[1])
    assert_close(np.abs(fit.scores(X, fit.rank)), np.abs(reference.transform(X))[:, : fit.rank])
    assert_close(fit.rebuild(X, fit.rank), X)
    assert_close(eigen(covariance(X))[0][: len(fit.variances)], reference.explained_variance_)


@given(tables)
def test_leading_axes_match_scikit_learn(X):
    k = min(len(X) - 1, X.shape[1], 2)
    cosines = np.sum(leading_axes(center(X), k) * fit_reference_pca(X).components_[:k].T, axis=0)
    assert_close(np.abs(cosines), np.ones(k))


@given(tables)
def test_standardize_divides_by_n_minus_one(X):
    n = len(X)
    assert_close(standardize(X), StandardScaler().fit_transform(X) * np.sqrt((n - 1) / n))


def test_standardize_returns_zeros_when_column_is_constant():
    assert standardize(np.array([[0.1, 1], [0.1, 2], [0.1, 3]]))[:, 0].tolist() == [0, 0, 0]


def test_pca_preserves_eigenvalues_when_offset_is_1e8():
    X = normal(500, 2, 0) * (1, 0.01)
    assert pca(X + 1e8).variances == pytest.approx(pca(X).variances, rel=1e-5)


def test_axis_signs_are_stable_when_entries_tie():
    for rho in np.linspace(-0.95, -0.05, 60):
        X = standardize(normal(200, 2, 1) @ np.linalg.cholesky([[1, rho], [rho, 1]]).T)
        assert pca(X).axes[0, 0] > 0


def test_pca_detects_ties_and_zero_rank():
    square = pca(np.array([[1.0, 0], [-1, 0], [0, 1], [0, -1]]))
    assert square.tied(0)
    assert square.tied(1)
    assert not pca(normal(50, 2, 0) * (3, 1)).tied()
    constant = pca(np.full((3, 2), 0.1))
    assert constant.rank == 0
    assert np.isfinite(constant.shares).all()
