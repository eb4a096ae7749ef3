"""Detection of totals and other statistics."""

import numpy as np
import pytest

from eigenbook.lab.table.number_parser import swap_separators
from support.lab_import import ImportDriver, open_fixture
from support.lab_tables import (
    CLEAN_CSV,
    NAMES,
    ROWS,
    X,
    create_random_matrix,
    create_xlsx,
    format_delimited,
)


@pytest.mark.parametrize("name", ["Max", "Min", "SD", "Count", "Mean", "Sum", "계"])
@pytest.mark.parametrize("index", [0, 2, 4])
def test_data_row_is_retained_when_named_like_statistic(name, index):
    np.testing.assert_array_equal(ImportDriver(CLEAN_CSV.replace(ROWS[index][0], name)).X, X)


@pytest.mark.parametrize("style", ["{!r}", "{:.0f}", "{:,.1f}", "{:.2e}"])
@pytest.mark.parametrize(
    "serialize",
    [format_delimited, lambda rows: swap_separators(format_delimited(rows, delimiter=";"))],
)
def test_row_is_excluded_when_it_matches_named_statistic(style, serialize):
    statistics = {
        "Mean": X.mean(0),
        "SD": X.std(0, ddof=1),
        "median": np.median(X, 0),
        "Sum": X.sum(0),
    }
    statistics |= {"Min": X.min(0), "Count:": np.full(3, 5)}
    rows = [[name, *map(style.format, row.tolist())] for name, row in statistics.items()]
    people = [*ROWS[:4], ["Max", *ROWS[4][1:]]]
    np.testing.assert_array_equal(ImportDriver(serialize([NAMES, *people, *rows])).X, X)


def test_statistic_is_detected_in_workbook_with_row_counter():
    rows = [[i, *row] for i, row in enumerate([*ROWS, ["Max", *X.max(axis=0).tolist()]], 1)]
    np.testing.assert_array_equal(ImportDriver(create_xlsx(a=[["no", *NAMES], *rows])).X, X)


def create_samples(n=24, d=5, seed=0):
    return (create_random_matrix(n, d, seed) * 3 + 40).round(2)


def open_rows(values):
    """Open `values` with row names that do not reveal the aggregates."""
    header = ["name", *(f"v{j}" for j in range(len(values[0])))]
    rows = ([f"r{i}", *np.asarray(row).tolist()] for i, row in enumerate(values))
    return ImportDriver(format_delimited([header, *rows]))


@pytest.mark.parametrize("filename", ["subtotals.xlsx", "total-min-max.xlsx", "total-march.xlsx"])
def test_aggregates_in_workbook_are_excluded(filename):
    lab = open_fixture(filename)
    assert len(lab.X) == 40 and not lab.questions
    assert lab.eigenvalues[0] == pytest.approx(3.777, abs=1e-3)


@pytest.mark.parametrize("function", [np.sum, np.mean, np.min, np.max, np.median, np.std, np.var])
@pytest.mark.parametrize("is_first", [False, True])
def test_unnamed_statistic_is_excluded(function, is_first):
    values = create_samples()
    row = function(values, axis=0).round(2)
    np.testing.assert_array_equal(
        open_rows([row, *values] if is_first else [*values, row]).X, values
    )


@pytest.mark.parametrize("functions", [[np.sum], [np.mean], [np.max], [np.mean, np.std, np.min]])
@pytest.mark.parametrize("is_first", [False, True])
def test_unnamed_subtotals_and_grand_total_are_excluded(functions, is_first):
    values, rows = create_samples(60), []
    for group in np.split(values, [9, 14, 40]):
        statistics = [function(group, axis=0).round(2) for function in functions]
        rows += [*statistics, *group] if is_first else [*group, *statistics]
    np.testing.assert_array_equal(open_rows([*rows, values.sum(axis=0).round(2)]).X, values)


def test_total_is_excluded_when_samples_are_rounded_and_groups_are_tiny():
    exact, rows = create_random_matrix(20, 5) * 30 + 400, []
    for group in np.split(exact, [6, 7, 9]):
        rows += [*group.round(1), group.sum(axis=0).round(1)]
    np.testing.assert_array_equal(open_rows(rows).X, exact.round(1))


@pytest.mark.parametrize("function", [np.sum, np.mean])
def test_statistic_of_ratings_is_excluded(function):
    values = np.random.default_rng(0).integers(1, 6, (37, 6))
    np.testing.assert_array_equal(open_rows([*values, function(values, axis=0).round(2)]).X, values)


def test_total_of_long_table_is_excluded():
    values = create_samples(25_000, 3)
    assert len(open_rows([*values, values.mean(axis=0).round(3)]).X) == len(values)


def test_named_total_is_questioned_when_values_do_not_match():
    lab = ImportDriver(CLEAN_CSV + "Total March,900,17,4\n")
    assert len(lab.X) == 6 and "Row 7 is used as a sample" in lab.questions
    np.testing.assert_array_equal(lab.click_button("Leave it out").X, X)
    assert not lab.questions
