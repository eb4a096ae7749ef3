"""Default roles of columns."""

from datetime import date

import numpy as np
import pytest

from support.lab_import import ImportDriver, open_fixture
from support.lab_tables import create_xlsx, format_delimited


@pytest.mark.parametrize(
    ("name", "cell", "reason"),
    [
        ("patient_id", lambda i: 7 * i % 23 + 100, "identifiers"),
        ("SampleID", lambda i: 7 * i % 23, "identifiers"),
        ("학번", lambda i: 20240000 + 3 * i, "identifiers"),
        ("x", lambda i: f"{3 * i:04}", "identifiers"),
        ("x", lambda i: i + 1, "only numbers the rows"),
        ("x", lambda i: f"2024-01-{i + 1:02}", "dates"),
        ("x", lambda i: f"{i + 1}.01.2024", "dates"),
        ("x", lambda i: 20240101 + 2 * i, "dates"),
        ("x", lambda i: date(2024, 1, i + 1), "dates"),
        ("x", lambda i: f"2024.{i + 1:02}", "dates"),
        ("x", lambda i: f"{i + 1}월", "dates"),
        ("x", lambda i: f"{i + 1} Jan", "dates"),
        ("x", lambda i: f"{i % 3 + 1}반", "text"),
        ("time", lambda i: 1_700_000_000 + 60 * i, "dates"),
        ("userid", lambda i: 7 * i % 23, "identifiers"),
        ("date", lambda i: 45000 + 7 * i, "dates"),
        ("birth_year", lambda i: 1960 + 7 * i % 23, "dates"),
        ("sales month", lambda i: 202401 + i % 5, "dates"),
        ("zip_code", lambda i: 10000 + 7 * i % 23, "identifiers"),
        ("RegionCode", lambda i: 7 * i % 23, "identifiers"),
        ("phone number", lambda i: 5550000 + 7 * i % 23, "identifiers"),
        ("year", lambda i: 2007 + i % 3, "dates"),
        ("x", lambda i: f"2024_{i}", "text"),
        ("x", lambda i: f"S{i}", "text"),
        ("x", lambda i: 4.5, "the same value"),
        ("class", lambda i: i % 3, "whole numbers, named like a group"),
        ("x", lambda i: i if i < 3 else None, "more than half"),
    ],
)
def test_non_measurement_column_is_excluded_with_reason(name, cell, reason):
    measured = np.random.default_rng(0).normal(size=(12, 2))
    rows = [[cell(i), *row] for i, row in enumerate(measured.tolist())]
    lab = ImportDriver(create_xlsx(a=[[name, "a", "b"], *rows]))
    np.testing.assert_allclose(lab.X, measured, rtol=1e-14)
    assert f"{name} {reason}" in lab.get_text()


@pytest.mark.parametrize("name", ["width", "humidity", "acid", "NO", "time", "hours_per_day"])
def test_measurement_name_is_not_classified_as_id(name):
    assert ImportDriver(f"{name},a,b\n3,1.5,2\n9,2.5,1\n3,0.5,7\n4,1,1\n").X.shape[1] == 3


@pytest.mark.parametrize(
    ("name", "minimum"),
    [
        ("steps_per_day", 4000),
        ("steps_day", 4000),
        ("income per year", 30000),
        ("income_year", 30000),
        ("hours per year", 1900),
        ("rent_month", 1900),
        ("lines_of_code", 120),
        ("LinesOfCode", 120),
        ("code_size", 120),
        ("phone_minutes", 120),
        ("minutes on phone", 120),
    ],
)
def test_amount_is_not_classified_as_date_or_id(name, minimum):
    rows = "".join(f"{minimum + 7 * i % 23},{i / 2},{i * i / 4}\n" for i in range(6))
    assert ImportDriver(f"{name},a,b\n{rows}").X.shape[1] == 3


def open_with_column(name, cells):
    measured = np.random.default_rng(0).normal(size=(len(cells), 3)).round(3).tolist()
    rows = ([cell, *row] for cell, row in zip(cells, measured, strict=True))
    return ImportDriver(format_delimited([[name, "a", "b", "c"], *rows]))


@pytest.mark.parametrize(
    "cells",
    [
        [10 * i for i in range(24)],
        [i / 4 for i in range(24)],
        [500 - 2 * i for i in range(24)],
        [10 * (i % 6) for i in range(24)],
        [i * i + 3 for i in range(24)],
        [7 * i % 24 + 1 for i in range(24)],
        [48_000 + 7919 * i % 1000 for i in range(24)],
        [i * i % 5 for i in range(24)],
    ],
)
def test_column_that_may_only_count_is_questioned(cells):
    lab = open_with_column("x", cells)
    assert lab.questions.startswith("x ")
    assert lab.click_button("Use as a measurement").X.shape[1] == 4 and not lab.questions
    assert open_with_column("x", cells).click_button("Leave it out").X.shape[1] == 3


def test_counter_with_gaps_is_excluded():
    assert "plant only numbers the rows" in open_fixture("id-with-gaps.csv").get_text()


def test_numbered_groups_become_label_and_tags_are_questioned():
    lab = open_fixture("numbered-groups.csv")
    assert set(lab.selection.labels) == {"1", "2", "3"} and lab.questions.startswith("Tag ")
    assert lab.click_button("Leave it out").X.shape[1] == 5
