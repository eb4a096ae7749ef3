"""Reference results from scikit-learn, which shares no code with the book."""

import numpy as np
from sklearn.decomposition import PCA


def fit_reference_pca(X):
    return PCA(svd_solver="full").fit(X)


def assert_close(actual, expected, rtol=1e-8):
    """Assert that `actual` equals `expected` within `rtol` times the largest expected entry."""
    assert np.shape(actual) == np.shape(expected)
    atol = rtol * np.max(np.abs(expected)) + 1e-12
    np.testing.assert_allclose(actual, expected, rtol=0, atol=atol)
