"""Choice of the decimal separator."""

import pytest

from support.lab_import import ImportDriver
from support.lab_tables import DECIMAL_COMMA_CSV, create_xlsx

AMBIGUOUS_TSV = "a\tb\n1,234\t2,981\n2,500\t1,400\n1,750\t1,250\n1,500\t3,500\n"


def test_decimal_point_is_retained_when_one_cell_has_comma():
    values = ["1.234", "2.345", "3.111", "2,5", "4.125", "1.875", "2.222"]
    lab = ImportDriver("a\tb\n" + "".join(f"{v}\t{i * i}\n" for i, v in enumerate(values)))
    assert lab.X[:, 0].max() == 4.125
    assert "“2,5” in a" in lab.questions


def test_ambiguous_cell_is_reported_and_can_be_overridden():
    text = "a\tb\n1,234\t5\n2,500\t3\n7,125\t9\n"
    lab = ImportDriver(text)
    assert "“1,234” in a can be read two ways, and was read as 1234" in lab.questions
    assert lab.X[0, 0] == 1234
    assert lab.click_button("No, 1.234").X[0, 0] == 1.234


def test_workbook_floats_are_not_parsed_as_thousands():
    lab = ImportDriver(create_xlsx(a=[["a", "b"], [1.234, "2,5"], [2.345, "3,75"], [7.125, "1,5"]]))
    assert lab.X.tolist() == [[1.234, 2.5], [2.345, 3.75], [7.125, 1.5]]


@pytest.mark.parametrize(
    ("first", "decimal", "second", "row"),
    [
        (DECIMAL_COMMA_CSV.replace(";", "\t"), "", "a\tb\n1,234\t1,111\n", [1.234, 1.111]),
        (DECIMAL_COMMA_CSV, "", 'a,b\n"1,234","1,111"\n', [1.234, 1.111]),
        (DECIMAL_COMMA_CSV, "", "a,b\n1.234,1.111\n", [1.234, 1.111]),
        (DECIMAL_COMMA_CSV, "", "a;b\n1.234;0.5\n", [1.234, 0.5]),
        (AMBIGUOUS_TSV, ",", "a\tb\n1,234\t1,111\n", [1.234, 1.111]),
        (AMBIGUOUS_TSV, ",", "a\tb\n1,234\t0.5\n", [1234, 0.5]),
        (AMBIGUOUS_TSV.replace("\t", ";"), ".", "a;b\n1,234;1,111\n", [1234, 1111]),
        ("a\tb\n1,5\t0.5\n2,5\t1.5\n0,5\t4.5\n", "", "a\tb\n1,234\t1.111\n", [1.234, 1.111]),
        (
            DECIMAL_COMMA_CSV.replace(",", ".").replace(";", ","),
            "",
            "a;b\n1,234;1,111\n",
            [1.234, 1.111],
        ),
    ],
)
def test_monitored_file_inherits_convention_unless_contradicted(first, decimal, second, row):
    lab = ImportDriver(first, decimal=decimal)
    assert ImportDriver(second.encode(), reference=lab).X.tolist() == [row]
