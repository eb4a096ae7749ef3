"""Eigenvalues of a large symmetric positive semidefinite matrix A, computed in steps."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from eigenbook.array_types import Array
from eigenbook.stepwise import Steps, multiply_rows, split_rows

# Rounding error is about 1e-16 of the largest eigenvalue, so much smaller ones are found only
# after the large ones have been deflated.
MIN_EIGENVALUE_RATIO = 1e-5
_RESIDUAL_TOLERANCE = 1e-11  # of ‖Av − λv‖ / λ
_MAX_OVERLAP = 1e-6  # a random unit vector in p dimensions has a smaller entry once in 10⁶/√p
_MAX_BASIS_SIZE = 260  # bounds the time of one step
_MAX_DIRECT_SIZE = 500  # the largest matrix whose eigenvalues LAPACK finds within one step


class Eigenpairs(NamedTuple):
    values: Array  # (m,) in descending order
    vectors: Array  # (m, p) orthonormal, one per row


def extend_eigenpairs(
    multiply: Callable[[Array], Array], known: Eigenpairs, count: int, floor: float = 0
) -> Steps[Eigenpairs]:
    """Extend `known`, the leading eigenpairs of A, to `count` of them. `multiply(v)` returns Av.

    Returns fewer if the remaining eigenvalues are at most `floor`.

    One Lanczos run finds only one eigenvector of a repeated eigenvalue. So runs are repeated, each
    from a new random vector orthogonal to all the eigenvectors found, until one finds nothing new.
    """
    (values, vectors), known_count = known, len(known.values)
    while known_count < count and len(values) < vectors.shape[1]:
        new = yield from _run_lanczos(multiply, Eigenpairs(values, vectors), count, floor)
        if not len(new.values):
            break
        values, vectors = np.append(values, new.values), np.vstack([vectors, new.vectors])
    order = np.arange(len(values))
    order[known_count:] = known_count + np.argsort(-values[known_count:], kind="stable")
    return Eigenpairs(np.minimum.accumulate(values[order[:count]]), vectors[order[:count]])


def _run_lanczos(
    multiply: Callable[[Array], Array], known: Eigenpairs, count: int, floor: float
) -> Steps[Eigenpairs]:
    """Find eigenpairs orthogonal to `known` that belong among the first `count`, if any exist."""
    known_count, p = known.vectors.shape
    threshold = floor  # an eigenvalue must exceed it to be of use
    if known_count >= count:
        threshold = np.sort(known.values)[-count] * (1 + 10 * _RESIDUAL_TOLERANCE)
    capacity = min(max(_MAX_BASIS_SIZE, 2 * count + 40), p - known_count)
    basis = np.empty((capacity, p))
    H = np.zeros((capacity, capacity))  # the lower triangle of basis · A · basisᵀ
    w: Array = np.random.default_rng(known_count).standard_normal((p,))
    beta = _orthogonalize(w, known.vectors)
    size, next_check, has_restarted = 0, 5, False
    while True:
        basis[size] = w / beta
        w = multiply(basis[size])
        H[size, size] = np.einsum("j,j", basis[size], w)
        # The three-term recurrence suffices in exact arithmetic, but not in floating point.
        w -= H[size, size] * basis[size] + H[size, size - 1] * basis[max(size - 1, 0)]
        size += 1
        beta = _orthogonalize(w, basis[:size], known.vectors)
        yield
        is_exhausted = size == p - known_count or beta <= 1e-14 * H.diagonal().max()
        if is_exhausted or size >= min(next_check, capacity):
            next_check = size + 3 + size // 12
            ritz_values, S = np.linalg.eigh(H[:size, :size])
            ritz_values, S = ritz_values[::-1], S.T[::-1]  # Ritz vector j is S[j] @ basis
            residuals = np.abs(S[:, -1]) * (0 if is_exhausted else beta)
            has_converged = residuals <= _RESIDUAL_TOLERANCE * ritz_values
            if ritz_values[0] <= threshold and (
                is_exhausted
                or has_converged[0]
                or (not has_restarted and _excludes_eigenvalue(threshold, ritz_values, H, beta))
            ):
                return Eigenpairs(np.empty(0), np.empty((0, p)))
            is_usable = ritz_values > max(MIN_EIGENVALUE_RATIO * ritz_values[0], floor)
            ranks = np.arange(size) + np.sum(known.values >= ritz_values[:, None], axis=1)
            is_required = is_usable & (ranks < count)
            if ritz_values[0] > threshold and has_converged[is_required].all():
                is_found = is_usable & has_converged
                vectors = yield from multiply_rows(S[is_found], basis[:size].T)
                if not is_exhausted:  # Av/θ = v + residual/θ has no error in the null space of A
                    vectors += np.outer(S[is_found, -1] / ritz_values[is_found], w)
                return Eigenpairs(ritz_values[is_found], vectors)
            yield
        if size < capacity:
            H[size, size - 1] = beta
        else:  # a thick restart: continue from the better half of the Ritz vectors
            size = next_check = capacity // 2
            basis[:size] = yield from multiply_rows(S[:size], basis.T)
            H[:] = 0
            H[:size, :size], H[size, :size] = np.diag(ritz_values[:size]), beta * S[:size, -1]
            has_restarted = True


def _orthogonalize(w: Array, *bases: Array) -> float:
    """Remove from `w` (p,), in place, its projection on the rows of `bases`. Returns its norm."""
    norm = float(np.linalg.norm(w))
    for _ in range(3):
        for basis in bases:
            w -= np.einsum("ij,i->j", basis, np.einsum("ij,j->i", basis, w))
        previous_norm, norm = norm, float(np.linalg.norm(w))
        if norm > previous_norm / 2:  # otherwise cancellation has magnified the rounding error
            break
    return norm


def _excludes_eigenvalue(threshold: float, ritz_values: Array, H: Array, beta: float) -> bool:
    """Return whether a Lanczos run rules out an eigenvalue above `threshold`.

    The next basis vector is f(A) times the start vector, with f(x) = Π(x − θ_i) / Πβ_i for the
    Ritz values θ. It has length 1, so the start vector's overlap with the eigenvector of such an
    eigenvalue is at most 1 / f(threshold).
    """
    betas = np.append(H.diagonal(-1)[: len(ritz_values) - 1], beta)
    with np.errstate(divide="ignore"):
        return bool(np.sum(np.log((threshold - ritz_values) / betas)) > -np.log(_MAX_OVERLAP))


def compute_eigenvalues(A: Array) -> Steps[Array]:
    """Compute all eigenvalues of `A` (p, p), in descending order. Overwrites `A`."""
    if len(A) <= _MAX_DIRECT_SIZE:
        return np.linalg.eigvalsh(A)[::-1]
    unit = float(A.diagonal().max()) or 1.0  # keeps the squares of the entries finite
    A /= unit
    diagonal, off_diagonal = yield from _tridiagonalize(A)
    return unit * (yield from _bisect_eigenvalues(diagonal, off_diagonal))


def _tridiagonalize(A: Array, panel_size: int = 32) -> Steps[tuple[Array, Array]]:
    """Reduce `A` (p, p) by Householder reflections. Returns the diagonal and the off-diagonal.

    The reflection in a unit vector v subtracts vwᵀ + wvᵀ from A. These updates are collected as
    LᵀR and applied `panel_size` at a time, which is several times faster.
    """
    diagonal, off_diagonal = [], []
    while len(A):
        step_count = min(panel_size, len(A))
        L, R = np.zeros((2, 2 * step_count, len(A)))
        for j in range(step_count):
            v = A[j] - np.einsum("i,ij->j", L[:, j], R)
            diagonal.append(v[j])
            v[: j + 1] = 0
            off_diagonal.append(np.linalg.norm(v))
            if off_diagonal[-1] > 1e-100:
                v[j + 1] += np.copysign(off_diagonal[-1], v[j + 1])
                v /= np.linalg.norm(v)
                w = np.einsum("ij,j->i", A, v) - np.einsum("i,ij->j", R @ v, L)
                w = 2 * (w - (v @ w) * v)
                L[2 * j : 2 * j + 2], R[2 * j : 2 * j + 2] = (v, w), (w, v)
            yield
        A, L, R = A[step_count:, step_count:], L.T[step_count:].copy(), R.T[step_count:].copy()
        for rows in split_rows(A):
            A[rows] -= np.einsum("ik,jk->ij", L[rows], R)
            yield
    return np.array(diagonal), np.array(off_diagonal[:-1])


def _bisect_eigenvalues(diagonal: Array, off_diagonal: Array) -> Steps[Array]:
    """Find all eigenvalues of a tridiagonal matrix T at once, by bisection.

    The number of eigenvalues below x is the number of negative pivots of T − xI.
    """
    p = len(diagonal)
    squares = np.append(0, np.maximum(off_diagonal**2, 1e-200))
    low, width = np.zeros(p), diagonal.max() + 2 * off_diagonal.max()
    for _ in range(54):
        width /= 2
        middle, pivots, counts = low + width, np.ones(p), np.zeros(p, dtype=np.intp)
        with np.errstate(divide="ignore", over="ignore"):  # infinite pivots give the right count
            for entry, square in zip(diagonal.tolist(), squares.tolist(), strict=True):
                pivots = entry - middle - square / pivots
                counts += pivots < 0
        low = np.where(counts <= np.arange(p), middle, low)
        yield
    return low[::-1]
