"""Principal component analysis as the book derives it.

Rows are samples, variances divide by n − 1, and eigenvalues are in descending order.
"""

from typing import NamedTuple

import numpy as np

from eigenbook.array_types import Array as Array  # re-exported for simulators

TIE = 1e-9  # relative tolerance within which two numbers count as equal


def center(X: Array) -> Array:
    """Subtract each column's mean from `X` (n, d). Returns shape (n, d)."""
    Xc: Array = X - X.mean(axis=0)
    return Xc


def covariance(X: Array) -> Array:
    """Compute the covariance matrix C = XcᵀXc / (n − 1) of `X` (n, d). Returns shape (d, d)."""
    Xc = center(X)
    C: Array = Xc.T @ Xc / (len(X) - 1)
    return C


def standardize(X: Array) -> Array:
    """Centre each column of `X` (n, d) and scale it to variance 1. Returns shape (n, d).

    A constant column becomes zeros.
    """
    has_variance = np.ptp(X, axis=0) > 0
    Z: Array = center(X) / np.where(has_variance, X.std(axis=0, ddof=1), np.inf)
    return Z


def fix_signs(V: Array) -> Array:
    """Make the largest-magnitude entry of each column of `V` (d, k) positive. Returns (d, k).

    Of entries within `TIE` of the largest, the first decides. Without this tolerance, rounding
    error would choose between the entries of (1, −1)/√2.
    """
    magnitudes = np.abs(V)
    pivot_rows = np.argmax(magnitudes >= magnitudes.max(axis=0) - TIE, axis=0)
    return V * np.where(V[pivot_rows, np.arange(V.shape[1])] < 0, -1.0, 1.0)


def eigen(C: Array) -> tuple[Array, Array]:
    """Compute the eigendecomposition of the symmetric matrix `C` (d, d).

    Returns the eigenvalues (d,) in descending order, and the unit eigenvectors as columns (d, d).
    """
    eigenvalues, V = np.linalg.eigh(C)
    return eigenvalues[::-1], fix_signs(V[:, ::-1])


class PCA(NamedTuple):
    """The principal components of n samples of d variables, with r = min(n, d)."""

    mean: Array  # (d,) column means
    variances: Array  # (r,) eigenvalues λ of C
    axes: Array  # (d, r) principal directions V, one per column
    n: int  # number of samples

    @property
    def shares(self) -> Array:
        """Explained variance ratios, of shape (r,). All zero if the total variance is zero."""
        total = float(self.variances.sum())
        return self.variances / total if total else self.variances

    @property
    def rank(self) -> int:
        """Number of components above rounding error. Later columns of `axes` are arbitrary."""
        precision = max(self.n, len(self.mean)) * np.finfo(np.float64).eps
        # The rounding error of centring is proportional to the mean, whatever the variance.
        noise = precision * np.sqrt(self.variances[0]) + 4 * np.spacing(np.linalg.norm(self.mean))
        return int(np.count_nonzero(np.sqrt(self.variances) > noise))

    def tied(self, j: int = 0, within: float = TIE) -> bool:
        """Return whether eigenvalue `j` equals an adjacent one, to the relative tolerance `within`.

        The direction of a tied component is not unique.
        """
        neighbours = self.variances[max(j - 1, 0) : j + 2]
        return bool(np.any(-np.diff(neighbours) <= within * neighbours[:-1]))

    def scores(self, X: Array, k: int | None = None) -> Array:
        """Project `X` (m, d) onto the first `k` axes, by default all. Returns shape (m, k)."""
        T: Array = (X - self.mean) @ self.axes[:, :k]
        return T

    def rebuild(self, X: Array, k: int) -> Array:
        """Reconstruct `X` (m, d) from its first `k` scores. Returns shape (m, d)."""
        reconstruction: Array = self.mean + self.scores(X, k) @ self.axes[:, :k].T
        return reconstruction


def pca(X: Array) -> PCA:
    """Fit a `PCA` to `X` (n, d), by the SVD of the centred matrix, Xc = UΣVᵀ."""
    n = len(X)
    _, sigma, Vt = np.linalg.svd(center(X), full_matrices=False)
    return PCA(mean=X.mean(axis=0), variances=sigma**2 / (n - 1), axes=fix_signs(Vt.T), n=n)


def row_products(A: Array) -> Array:
    """Compute the Gram matrix AAᵀ of `A` (m, p). Returns shape (m, m).

    Without BLAS, as in the browser, `einsum` on contiguous rows is several times faster than `@`.
    """
    A = np.ascontiguousarray(A)
    products: Array = np.einsum("ik,jk->ij", A, A)
    return products


def leading_axes(Xc: Array, k: int) -> Array:
    """Compute the first `k` principal directions of the centred `Xc` (n, d). Returns (d, k).

    Decomposes the smaller of XcᵀXc and XcXcᵀ. This is faster than `pca`, and less accurate for
    components of very small variance.
    """
    n, d = Xc.shape
    if d <= n:
        return eigen(row_products(Xc.T))[1][:, :k]
    U = eigen(row_products(Xc))[1][:, :k]
    return fix_signs(np.linalg.qr(np.einsum("ik,ij->kj", U, Xc).T).Q)
