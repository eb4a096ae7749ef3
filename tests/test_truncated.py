"""The leading components and the stepwise eigensolvers, against constructed spectra and SciPy."""

import numpy as np
import pytest
from scipy import linalg

from eigenbook import eigensolvers, truncated
from eigenbook.stepwise import compute_gram_matrix, multiply_rows, run_steps
from eigenbook.truncated import TruncatedPCA, compute_squared_residuals
from support.matrices import create_matrix_with_variances
from support.oracles import assert_close

NOISE = np.linspace(1, 0.1, 170)
SPECTRA = {
    "flat": NOISE,
    "all tied": np.ones(170),
    "tied above the noise": [*[1.02] * 4, *[1.01] * 3, *NOISE],
    "tied across the last component": [*np.arange(20, 12, -1), *[5] * 6, *NOISE],
    "tied at the last component": [*np.linspace(1.1, 1.02, 8), 1.004, 1.004, *NOISE],
    "twelve tied": [*[3] * 12, *NOISE],
    "clustered": [*(2 - 1e-7 * np.arange(15)), *NOISE],
    "clustered within rounding error": [*(2 - 1e-12 * np.arange(15)), *NOISE],
    "graded": 10.0 ** -np.arange(0, 13, 0.5),
    "one dominant": [1e10, *NOISE],
    "low rank": [5, 3, 3, 1],
}


@pytest.fixture(params=["gram", "lanczos on gram", "lanczos", "restarted lanczos"])
def _method(request, monkeypatch):
    """Lower the size limits, so that small matrices take the path of large ones."""
    if request.param != "gram":
        monkeypatch.setattr(truncated, "_MAX_DIRECT_SIZE", 0)
    if request.param.endswith("lanczos"):
        monkeypatch.setattr(truncated, "_MAX_GRAM_SIZE", 0)
    if request.param.startswith("restarted"):
        monkeypatch.setattr(eigensolvers, "_MAX_BASIS_SIZE", 0)


@pytest.mark.usefixtures("_method")
@pytest.mark.parametrize("shape", [(240, 190), (190, 240)])
@pytest.mark.parametrize("name", SPECTRA)
def test_leading_components_match_constructed_spectrum(name, shape):
    variances = np.array(SPECTRA[name], dtype=float)
    Z = create_matrix_with_variances(*shape, variances)
    model, previous_axes = TruncatedPCA(Z), np.empty((shape[1], 0))
    for count in (10, 20):
        run_steps(model.extend(count))
        expected, V = variances[:count], model.axes
        np.testing.assert_allclose(model.variances, expected, rtol=1e-9)
        assert_close(V.T @ V, np.eye(len(expected)), 1e-9)
        T = Z @ V / np.sqrt((len(Z) - 1) * expected)
        assert_close(T.T @ T, np.eye(len(expected)))
        np.testing.assert_array_equal(V[:, : previous_axes.shape[1]], previous_axes)
        previous_axes = V


@pytest.mark.usefixtures("_method")
@pytest.mark.parametrize("shape", [(400, 300), (200, 700)])
def test_leading_axes_match_scipy_on_pure_noise(shape):
    Z = np.random.default_rng(1).normal(size=shape)
    Z -= Z.mean(axis=0)
    model = TruncatedPCA(Z)
    run_steps(model.extend(10))
    expected = linalg.svd(Z, full_matrices=False)[2][:10].T
    assert_close(model.axes * np.sign(np.sum(model.axes * expected, axis=0)), expected)


@pytest.mark.parametrize("name", [*SPECTRA, "zero", "diagonal"])
def test_all_eigenvalues_match_scipy(name, monkeypatch):
    monkeypatch.setattr(eigensolvers, "_MAX_DIRECT_SIZE", 0)
    if name in SPECTRA:
        Z = create_matrix_with_variances(200, 190, SPECTRA[name])
        A = Z.T @ Z
    else:
        A = np.diag([2.0, 1, 2, 0, 4]) * (name == "diagonal")
    expected = linalg.eigvalsh(A)[::-1]
    assert_close(run_steps(eigensolvers.compute_eigenvalues(A)), expected, 1e-13)


def test_tiled_products_match_matmul():
    A = np.random.default_rng(0).normal(size=(300, 1100))
    assert_close(run_steps(multiply_rows(A, A[:130])), A @ A[:130].T)
    assert_close(run_steps(compute_gram_matrix(A)), A @ A.T)
    assert_close(run_steps(compute_gram_matrix(A.T)), A @ A.T)


def test_squared_residuals_are_accurate_when_they_are_tiny():
    Z = create_matrix_with_variances(30, 8, [1e14, 1, 1])
    V = linalg.svd(Z)[2].T
    actual = run_steps(compute_squared_residuals(Z, Z @ V[:, :1], V[:, :1]))
    np.testing.assert_allclose(actual, np.sum((Z @ V[:, 1:]) ** 2, axis=1), rtol=1e-6)
