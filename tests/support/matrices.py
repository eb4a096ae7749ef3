"""Matrices with a chosen spectrum, and analyses of them that need no file."""

from types import SimpleNamespace

import numpy as np

from eigenbook.lab.analysis import AnalysisOptions, create_analysis


def create_matrix_with_variances(n, d, variances, seed=0):
    """Return a centred (n, d) matrix whose nonzero eigenvalues are exactly `variances`."""
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(n, len(variances)))
    U = np.linalg.qr(rows - rows.mean(axis=0)).Q
    V = np.linalg.qr(rng.normal(size=(d, len(variances)))).Q
    return U * np.sqrt((n - 1) * np.asarray(variances)) @ V.T


def create_factor_matrix(n, d, factor_count=3, noise=1.0, seed=0):
    rng = np.random.default_rng(seed)
    signal = rng.normal(size=(n, factor_count)) @ rng.normal(size=(factor_count, d))
    return signal + noise * rng.normal(size=(n, d))


def analyze_matrix(X, **options):
    X = X.copy()
    X.flags.writeable = False
    names = [f"x{j}" for j in range(X.shape[1])]
    selection = SimpleNamespace(X=X, column_names=names, validate_matrix=lambda: None)
    return create_analysis(selection, AnalysisOptions(**options))
