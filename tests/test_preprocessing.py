"""The log transform, centring and scaling."""

import numpy as np
import pytest
from scipy import stats

from eigenbook.preprocessing import (
    LogDomainError,
    center_and_scale,
    choose_log_offsets,
    log_transform,
)
from eigenbook.stepwise import run_steps
from support.matrices import create_factor_matrix
from support.oracles import assert_close


def test_log_transform_offsets_only_columns_with_zeros():
    X = np.array([[10, 0, 0], [np.nan, 2, 0], [1000, 99, 0]])
    offsets = choose_log_offsets(X)
    assert offsets.tolist() == [0, 1, 1]
    expected = [[1, 0, 0], [np.nan, np.log10(3), 0], [3, 2, 0]]
    np.testing.assert_allclose(log_transform(X, offsets), expected)


def test_log_transform_only_shifts_when_unit_changes():
    X = np.array([[0.0], [2], [7]])
    first, second = (log_transform(A, choose_log_offsets(A)) for A in (X, X / 1000))
    assert_close(first - 3, second)


@pytest.mark.parametrize(("value", "offset"), [(-0.1, 1), (0, 0)])
def test_log_transform_names_column_when_value_has_no_logarithm(value, offset):
    with pytest.raises(LogDomainError) as error:
        log_transform(np.array([[1, value]]), np.array([0, offset]))
    assert error.value.column_index == 1


def test_center_and_scale_matches_scipy_and_zeroes_constant_column():
    X = create_factor_matrix(70_000, 4) + 1000
    X[:, 3] = 0.1
    Z = X.copy()
    mean, scale = run_steps(center_and_scale(Z, standardize=True))
    assert_close(Z[:, :3], stats.zscore(X[:, :3], ddof=1))
    assert not Z[:, 3].any()
    assert_close(Z * scale + mean, X)
