"""`datasets.load` reads a table as people save it, or names the file and line of the error."""

import numpy as np
import pytest

from eigenbook import datasets
from eigenbook.dataset_compiler import compile_dataset
from eigenbook.errors import BookError
from eigenbook.resources import BUNDLE_ROOT

FIXTURES = BUNDLE_ROOT / "tests/fixtures/datasets"
PCA_BOOK_DATA = BUNDLE_ROOT / "content/data"


@pytest.fixture
def load_from(monkeypatch):
    def load(directory, name):
        monkeypatch.setattr(datasets, "_read_dataset", lambda p: compile_dataset(directory, p))
        return datasets.load.__wrapped__(name)

    return load


@pytest.fixture
def load_table(tmp_path, load_from):
    def load(table, columns_json="{}"):
        (tmp_path / "own").mkdir(exist_ok=True)
        content = table if isinstance(table, bytes) else table.encode()
        (tmp_path / "own/own.csv").write_bytes(content)
        (tmp_path / "own/columns.json").write_text(columns_json)
        return load_from(tmp_path, "own")

    return load


@pytest.mark.parametrize("path", sorted(PCA_BOOK_DATA.glob("*/*.csv")), ids=lambda path: path.stem)
def test_pca_book_dataset_equals_numpy_parse(load_from, path):
    data = load_from(PCA_BOOK_DATA, f"{path.parent.name}/{path.stem}")
    header = path.read_text().partition("\n")[0].replace('"', "").split(",")
    indices = [header.index(name) for name in data.columns]
    expected = np.genfromtxt(path, delimiter=",", skip_header=1, usecols=indices)
    np.testing.assert_array_equal(data.X, expected[~np.isnan(expected).any(axis=1)])
    assert data.labels.shape == (len(data.X),)
    assert not data.X.flags.writeable


@pytest.mark.parametrize("name", ["wein", "_drafts/marks", "../book", "/wine", "wine/../iris/iris"])
def test_load_reports_unknown_name(load_from, name):
    with pytest.raises(LookupError, match=f'no data set "{name}"'):
        load_from(PCA_BOOK_DATA, name)


@pytest.mark.parametrize("gaps", ["", ",,\r\n\r\nNA,x,1\r\n5,y,\r\n6,z, NA\r\n"])
def test_load_keeps_labels_and_drops_incomplete_rows(load_table, gaps):
    table = f'\ufeffa,group,"b, c"\r\n1,"#1, 김",2\r\n{gaps}"3",NA,4e1\r\n'
    X, columns, labels = load_table(table, '{"label": "group"}')
    assert (X.tolist(), columns) == ([[1, 2], [3, 40]], ["a", "b, c"])
    assert labels.tolist() == ["#1, 김", "NA"]


@pytest.mark.parametrize(
    "table",
    [
        "a;b\n1,5;2\n3;4,25\n",
        "a\tb\n1.5\t2\n3\t4.25\n",
        "a,b,\n1.5,2,\n3,4.25,\n",
        "Growth in 2026\n\na,b\n1.5,2\n3,4.25\n",
        "Growth,\na,b\n1.5,2\n\n3,4.25\n,\n",
    ],
)
def test_load_gives_same_result_for_each_dialect(load_table, table):
    X, columns, _ = load_table(table)
    assert (X.tolist(), columns) == ([[1.5, 2], [3, 4.25]], ["a", "b"])


def test_load_reads_single_column(load_table):
    assert load_table("a\n1\n2.5\n").X.tolist() == [[1], [2.5]]


def test_load_reads_semicolon_file_with_label_and_ignored_column(load_table):
    table = (FIXTURES / "data-semicolons.csv").read_bytes()
    data = load_table(table, '{"label": "Site", "ignore": "NAME"}')
    assert data.columns == ["height", "mass", "length", "count"]
    assert (data.X[0].tolist(), data.labels[0]) == ([12.5, 1250.5, 3.25, 14], "north")
    assert len(data.X) == len(table.splitlines()) - 1


def test_load_reads_file_with_trailing_commas(load_table):
    table = (FIXTURES / "data-trailing-comma.csv").read_bytes()
    assert load_table(table).X.shape == (len(table.splitlines()) - 1, 3)


@pytest.mark.parametrize(
    ("table", "columns_json", "message"),
    [
        ("\n", "{}", "own.csv: this file is empty"),
        ("a,b\n", "{}", "own.csv: this file has a header, but no rows"),
        ("a,b\n1,\n2,\n", "{}", 'own.csv: every row has a missing value, most often in "b"'),
        ("a,b\n1,2\n3,x\n5,6\n", "{}", 'own.csv:3: "x" in the column "b" is not a number'),
        ("a,b\nx,y\n3,4\n5,6\n", "{}", 'own.csv:2: "x" in the column "a" is not a number'),
        ("a,b\n1,2\n3\n5,6\n", "{}", "own.csv:3: this row has 1 cells"),
        ("1.5,2\n3,4\n", "{}", "own.csv:1: this row holds numbers"),
        (",a,b\n1,5,2\n2,3,4\n", "{}", "own.csv:1: column 1 has no name"),
        ("a\tb\n1,234\t2\n3,456\t4\n", "{}", '"1,234" in the column "a" is ambiguous'),
        ("a,b\n1,2\n°,3\n".encode("cp1252"), "{}", "own.csv:3: this file is not UTF-8"),
        ("id,a\n1,2\n", '{"ignore": ["idd"]}', 'columns.json: "ignore" names the column "idd"'),
        ("a\n1\n", '{"lable": "a"}', 'columns.json: unknown key "lable"'),
        ("a\n1\n", '{"label": 0}', 'columns.json: "label" must name columns'),
        ("a\n1\n", '{\n"label": }', "columns.json:2: not valid JSON"),
        ("a\n1\n", '{"label": "a"}', "no column of measurements"),
    ],
)
def test_load_reports_location_of_invalid_input(load_table, table, columns_json, message):
    with pytest.raises(BookError) as raised:
        load_table(table, columns_json)
    assert message in str(raised.value)
