"""The exported NumPy and scikit-learn scripts, run as the user would run them."""

import numpy as np
import pytest

from eigenbook.lab.export import scripts
from support.lab import LabDriver
from support.lab_tables import create_csv
from support.oracles import assert_close


def create_table():
    """Return positive, correlated columns with one zero and some missing cells."""
    rng = np.random.default_rng(0)
    X = np.exp(
        rng.normal(size=(40, 2)) @ rng.normal(size=(2, 5)) / 2 + rng.normal(size=(40, 5)) / 9
    )
    X[3, 1] = 0
    X[[5, 9, 20], [0, 1, 4]] = np.nan
    return create_csv(X)


@pytest.mark.parametrize("kind", ["script", "sklearn"])
@pytest.mark.parametrize("missing", ["drop", "fill", "pca"])
@pytest.mark.parametrize("log", [True, False])
@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("max_inline_count", [10**6, 0])
def test_script_reproduces_results(
    kind, missing, log, standardize, max_inline_count, monkeypatch, tmp_path
):
    monkeypatch.setattr(scripts, "MAX_INLINE_CELL_COUNT", max_inline_count)
    monkeypatch.chdir(tmp_path)
    lab = LabDriver(
        create_table(), standardize=standardize, log=log, missing=missing, k="2", **{"row-9": False}
    )
    if not max_inline_count:
        (tmp_path / "pca-data.csv").write_bytes(lab.export_file("data").encode())
    names = {}
    exec(lab.export_file(kind), names)

    def stack_results(*keys):
        return np.column_stack([names[key] for key in keys])

    assert_close(names["eigenvalues"], lab["eigenvalues"])
    assert_close(names["V"], lab.export_numbers("loadings", 1))
    assert_close(stack_results("scores", "T2", "Q"), lab.export_numbers("scores", 1))
    assert_close(
        stack_results("scores", "row_cos2", "row_contributions"),
        lab.export_numbers("row-quality", 1),
    )
    assert_close(
        stack_results("correlations", "column_cos2", "column_contributions"),
        lab.export_numbers("column-quality", 2),
    )
