import numpy as np


def choose_k(variances: np.ndarray, share: float) -> int:
    """Return the fewest components that hold at least this share of the variance."""
    cumulative = np.cumsum(variances)
    return int(np.argmax(cumulative >= share * cumulative[-1])) + 1
