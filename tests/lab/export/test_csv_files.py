"""Exported CSV files."""

import csv
import io
import re

import numpy as np
import pytest

from eigenbook.lab.export import scripts
from support.lab import LabDriver, open_dataset_file
from support.lab_tables import create_csv, create_random_matrix
from support.oracles import assert_close


def test_exports_use_dialect_of_input():
    lab = LabDriver("name;a;b\nx.y;1,5;2\nz;2,5;1\nw;4,25;7\n")
    assert re.fullmatch(r"2;x\.y(;-?\d+,[\de-]+){4}", lab.export_file("scores").splitlines()[1])


@pytest.mark.parametrize("decimal_separator", ",.")
def test_data_export_uses_input_dialect_and_script_reads_it(
    decimal_separator, monkeypatch, tmp_path
):
    monkeypatch.setattr(scripts, "MAX_INLINE_CELL_COUNT", 0)
    monkeypatch.chdir(tmp_path)
    lab = LabDriver("a.1;b\n" + "1,5;2\n2,5;1\n4,25;7\n".replace(",", decimal_separator))
    assert lab.export_file("data").splitlines()[:2] == [
        "\ufeffa.1;b",
        f"1{decimal_separator}5;2{decimal_separator}0",
    ]
    (tmp_path / "pca-data.csv").write_bytes(lab.export_file("data").encode())
    names = {}
    exec(lab.export_file("script"), names)
    assert names["X"].tolist() == [[1.5, 2], [2.5, 1], [4.25, 7]]


def test_negative_number_is_not_escaped_when_export_uses_decimal_commas():
    lab = LabDriver("-a;b\n-1,5;2\n2,5;1\n4,25;7\n")
    assert lab.export_file("data").splitlines()[:2] == ["\ufeff'-a;b", "-1,5;2,0"]


def read_export(lab, kind):
    return list(csv.DictReader(io.StringIO(lab.export_file(kind)[1:])))


def test_monitored_file_export_holds_every_row_with_its_limits():
    X = create_random_matrix(260, 5)
    X[230, 3] += 50
    lab = LabDriver(create_csv(X[:200]), k="2").monitor_table(create_csv(X[200:]))
    rows = read_export(lab, "new-rows")
    assert [int(row["row"]) for row in rows] == list(range(2, 62))
    assert sum(int(row["alarm"]) for row in rows) == lab["alarms"]
    assert float(rows[0]["Q_limit_99"]) == lab["q_limit"]
    assert (rows[30]["alarm"], rows[30]["Q_largest_contributor"]) == ("1", "v3")
    assert len(read_export(lab, "scores")) == 200

    lab.set_monitored_choices({"row-32": False})
    assert len(read_export(lab, "new-rows")) == 59
    assert [row["row"] for row in read_export(lab, "new-left-out")] == ["32"]


def test_supplementary_columns_are_exported_but_not_analysed():
    lab = open_dataset_file("penguins")
    mass = lab.X[:, 3]
    lab.set_controls({"column-5": "supplementary", "column-1": "supplementary"})
    assert lab["d"] == 3
    scores = np.array([float(row["PC1"]) for row in read_export(lab, "scores")])
    last = read_export(lab, "column-quality")[-1]
    assert (last["column"], last["contribution_PC1"]) == ("body_mass_g", "")
    assert_close(float(last["correlation_PC1"]), np.corrcoef(mass, scores)[0, 1])
    means = read_export(lab, "categories")
    assert {row["category"] for row in means} == {"Biscoe", "Dream", "Torgersen"}
    assert sum(int(row["n"]) * float(row["PC1"]) for row in means) == pytest.approx(0, abs=1e-9)
    assert "body_mass_g" in lab.get_text("circle") and "Dream" in lab.get_text("scores")
