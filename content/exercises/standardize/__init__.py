import numpy as np
from exercises.center import center


def standardize(X: np.ndarray) -> np.ndarray:
    """Return X with every column at mean 0 and variance 1, and constant columns at 0."""
    varies = np.ptp(X, axis=0) > 0
    s = np.where(varies, X.std(axis=0, ddof=1), 1)
    Z: np.ndarray = np.where(varies, center(X) / s, 0)
    return Z
