"""Handling of missing cells."""

import numpy as np
import pytest

from support.lab_import import ImportDriver
from support.lab_tables import X, format_with_cell


@pytest.mark.parametrize(
    "marker", ["", "NA", "n/a", "#N/A", "NaN", "-", "?", ".", " null ", "결측"]
)
def test_missing_cell_excludes_row_or_is_marked_for_filling(marker):
    lab = ImportDriver(format_with_cell(marker))
    assert "Row 3 has no value for 무게" in lab.get_text()
    np.testing.assert_array_equal(lab.X, np.delete(X, 1, axis=0))
    assert np.argwhere(np.isnan(lab.apply_changes({"missing": "fill"}).X)).tolist() == [[1, 1]]
    assert "Missing cells to fill: 1" in lab.get_text()
