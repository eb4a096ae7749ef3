"""Detection of the header row."""

import numpy as np
import pytest

from support.lab_import import ImportDriver, open_fixture
from support.lab_tables import create_csv, get_dataset_path


@pytest.mark.parametrize(
    "header", ["400,402,404,406,408", "0,1,2,3,4", "2019,2020,2021,2022,2023", "1m,2m,5m,9m,20m"]
)
def test_header_can_be_numeric(header):
    table = np.random.default_rng(1).normal(size=(8, 5))
    np.testing.assert_array_equal(ImportDriver(create_csv(table, header.split(","))).X, table)


def test_numeric_row_is_header_when_corner_cell_is_named():
    assert ImportDriver("sample,0.5,1,4\nKR,1.5,2,3\nUS,4,6,1\nDE,5,1,7\n").X.shape[0] == 3


def test_first_row_is_data_when_header_is_absent():
    lab = ImportDriver(get_dataset_path("iris").read_text().partition("\n")[2])
    assert lab.X.shape == (150, 4)
    assert "no row of column names" in lab.get_text()


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("# run 4\n# a,b,c,d", "a b c d"),
        ("#a,b,c,d", "a b c d"),
        ("% run 4\na,b,c,d", "a b c d"),
        ("T,,p,q\n°C,°F,bar,m/s", "T(°C) T(°F) p q"),
        ("Leaf,,Root,\nlength,mass,length,mass", "Leaflength Leafmass Rootlength Rootmass"),
        ("Q1,Q2,Q3,Q4\nDo you like it?,Is it new?,Is it cheap?,Is it good?", "Q1 Q2 Q3 Q4"),
    ],
)
def test_names_are_found_among_header_rows(header, names):
    lab = ImportDriver(f"{header}\n1.5,7,3,2\n4,2.5,9,8\n2,8,1.5,3\n")
    assert [name.replace(" ", "") for name in lab.selection.column_names] == names.split()
    assert len(lab.X) == 3


def test_merged_names_are_distinguished_by_their_units():
    names = open_fixture("merged-names.xlsx").selection.column_names
    assert names[:3] == ["Temperature (°C)", "Temperature (°F)", "Pressure (bar)"]
