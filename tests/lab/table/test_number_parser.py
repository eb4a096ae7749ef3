"""Cells that are neither numeric nor missing."""

import pytest

from support.lab import LabDriver
from support.lab_tables import format_with_cell


@pytest.mark.parametrize("typo", ["12o4", "1.2.3", "inf", "#DIV/0!", "1_234", "10²", "5 kg"])
def test_typo_is_reported_and_column_is_retained(typo):
    lab = LabDriver(format_with_cell(typo))
    assert (lab["n"], lab["d"]) == (4, 3)
    assert f"“{typo}” in 무게, row 3" in lab.get_text("questions")
    assert f"“{typo}” in 무게, row 3" in lab.set_controls(missing="fill").get_text("questions")
