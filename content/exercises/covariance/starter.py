import numpy as np
from exercises.center import center


def covariance(X: np.ndarray) -> np.ndarray:
    """Return the (d, d) covariance matrix of n samples of d variables."""
    raise NotImplementedError
