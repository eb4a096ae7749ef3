"""Long computations as generators, and the matrix products that they are built from.

A `Steps[T]` yields after each few milliseconds of work and returns a T, so that its caller can
do something else in between. `run_steps` runs one to its end; `yield from` runs one inside another.
"""

from collections.abc import Callable, Generator, Iterator

import numpy as np

from eigenbook.array_types import Array

type Steps[T] = Generator[None, None, T]

BLOCK_CELL_COUNT = 250_000  # cells per step of a pass over a matrix
_TILE_WIDTH = 512  # columns per tile of a product, so that the tiles stay in the CPU cache
_TILE_HEIGHT = 128


class LazyMatrix:
    """A matrix whose tiles `compute_tile(rows, columns)` computes on demand, to save a copy."""

    def __init__(
        self, shape: tuple[int, ...], compute_tile: Callable[[slice, slice], Array]
    ) -> None:
        self.shape, self._compute_tile = shape, compute_tile

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, key: tuple[slice, slice]) -> Array:
        return self._compute_tile(*key)

    @property
    def T(self) -> LazyMatrix:
        return LazyMatrix(self.shape[::-1], lambda rows, columns: self[columns, rows].T)


type Matrix = Array | LazyMatrix


def run_steps[T](steps: Steps[T]) -> T:
    """Run `steps` to its end, and return its result."""
    try:
        while True:
            next(steps)
    except StopIteration as stop:
        result: T = stop.value
        return result


def split_range(length: int, block_length: int) -> Iterator[slice]:
    """Yield consecutive slices of at most `block_length`, at least 1, that cover `length`."""
    block_length = max(block_length, 1)
    return (slice(start, start + block_length) for start in range(0, length, block_length))


def split_rows(A: Matrix) -> Iterator[slice]:
    """Yield slices of the rows of `A` (m, p), each of about `BLOCK_CELL_COUNT` cells."""
    return split_range(len(A), BLOCK_CELL_COUNT // max(A.shape[1], 1))


def convert_to_array(A: Matrix) -> Steps[Array]:
    """Return `A` itself if it is an array, and otherwise compute all its cells."""
    if not isinstance(A, LazyMatrix):
        return A
    array = np.empty(A.shape)
    for rows in split_rows(A):
        array[rows] = A[rows, :]
        yield
    return array


def multiply_rows(A: Matrix, B: Matrix, add_to: Array | None = None) -> Steps[Array]:
    """Compute ABᵀ for `A` (m, p) and `B` (q, p). Returns shape (m, q).

    Without BLAS, as in the browser, `einsum` on contiguous tiles is several times faster than `@`.
    If `B` is `A`, only half of the symmetric result is computed.
    With `add_to` (m, q), which must then be symmetric too, the result is added to it in place.
    """
    products = np.zeros((len(A), len(B))) if add_to is None else add_to
    for columns in split_range(A.shape[1], _TILE_WIDTH):
        for rows in split_range(len(A), _TILE_HEIGHT):
            tile = np.ascontiguousarray(A[rows, columns])
            for others in split_range(min(rows.stop, len(B)) if B is A else len(B), _TILE_HEIGHT):
                is_diagonal = B is A and others == rows
                other_tile = tile if is_diagonal else np.ascontiguousarray(B[others, columns])
                products[rows, others] += np.einsum("ik,jk->ij", tile, other_tile)
                yield
    if B is A:
        for rows in split_range(len(A), _TILE_HEIGHT):
            products[: rows.start, rows] = products[rows, : rows.start].T
            yield
    return products


def compute_gram_matrix(Z: Matrix) -> Steps[Array]:
    """Compute the smaller of ZᵀZ and ZZᵀ for `Z` (n, d). Both have the same nonzero eigenvalues."""
    A = Z.T if Z.shape[1] <= len(Z) else Z
    return multiply_rows(A, A)
