"""The scores and residuals of a set of rows, cached so that changing k scans no matrix."""

from typing import NamedTuple

import numpy as np

from eigenbook.array_types import Array
from eigenbook.lab.analysis.decomposition import Decomposition
from eigenbook.stepwise import Steps, multiply_rows, run_steps
from eigenbook.truncated import compute_squared_residuals


class RowDistances(NamedTuple):
    """T² and Q of each row, and their 99% limits."""

    t2: Array
    q: Array
    t2_limit: float
    q_limit: float  # 0 if the components leave no residual

    @property
    def limit_ratios(self) -> Array:
        """For each row, the larger of T² / `t2_limit` and Q / `q_limit`."""
        return np.maximum(self.t2 / self.t2_limit, self.q / (self.q_limit or np.inf))


class ProjectedRows:
    """The centred and scaled rows `Z` (m, d), projected on the axes of a decomposition."""

    def __init__(
        self,
        Z: Array,
        decomposition: Decomposition,
        filled_cell_count: int,
        *,
        is_training: bool = False,
    ) -> None:
        self.Z = Z
        self.filled_cell_count = filled_cell_count
        self.scores = np.empty((len(Z), 0))
        self.squared_residuals = np.zeros(len(Z))  # after all the columns of `scores`
        self._decomposition, self._is_training = decomposition, is_training

    def update_scores(self) -> Steps[None]:
        """Project the rows on the axes that the decomposition has gained."""
        V = self._decomposition.axes
        if self.scores.shape[1] == V.shape[1]:
            return
        T = yield from multiply_rows(self.Z, V.T)
        residuals = np.zeros(len(T))
        if not (self._is_training and V.shape[1] == self._decomposition.rank):
            residuals = yield from compute_squared_residuals(self.Z, T, V)
        if V.shape[1] > self.scores.shape[1]:  # a request may have updated them in the meantime
            self.scores, self.squared_residuals = T, residuals

    def compute_scores(self, components: list[int]) -> Array:
        """Return shape (m, len(components)). A 0-based component beyond the rank is zero."""
        self._require_scores(max(components, default=0) + 1)
        return select_columns(self.scores, components)

    def compute_statistics(self, k: int) -> tuple[Array, Array]:
        """Return T² (m,) and Q (m,) for `k` components."""
        self._require_scores(k)
        retained, discarded = self.scores[:, :k], self.scores[:, k:]
        t2 = np.einsum("ij,ij,j->i", retained, retained, 1 / self._decomposition.variances[:k])
        return t2, self.squared_residuals + np.einsum("ij,ij->i", discarded, discarded)

    def _require_scores(self, count: int) -> None:
        if count > self.scores.shape[1]:
            run_steps(self.update_scores())


def select_columns(A: Array, indices: list[int]) -> Array:
    """Return the entries `indices` along the last axis of `A`, and zeros for those past its end."""
    selected: Array = A[..., np.minimum(np.array(indices, dtype=np.intp), A.shape[-1] - 1)]
    selected[..., np.array(indices) >= A.shape[-1]] = 0
    return selected
