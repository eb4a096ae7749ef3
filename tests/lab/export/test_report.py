"""The HTML report."""

import html
import re

import pytest

from eigenbook.lab import rpc
from support.lab import LabDriver, open_dataset_file
from support.lab_tables import get_dataset_path


def test_report_states_every_choice():
    choices = {f"row-{number}": False for number in range(20, 32)} | {"column-5": "supplementary"}
    content = get_dataset_path("penguins").read_bytes().replace(b"39.1,", b"NA,")
    lab = LabDriver(content, log=True, standardize=False, missing="pca", k="2", y="3")
    lab.set_controls(choices, scaling="loadings", ellipses=True)
    lab.monitor_table(get_dataset_path("penguins").read_bytes())
    text = " ".join(html.unescape(re.sub("<[^>]*>", " ", lab.export_file("report"))).split())
    for statement in (
        "PCA of table.csv",
        "base-10 logarithm",
        "iterated PCA",
        "No: centred only",
        "Components kept, k 2",
        "Vertical PC3",
        "Biplot scaling Scores and loadings",
        "95% group ellipses Yes",
        "body_mass_g (supplementary)",
        "Checked against this model: new.csv",
        "for the rows that the model was fitted to",
        "for new rows",
    ):
        assert statement in text
    exclusions = text.partition("not in the analysis")[2].partition("Choices")[0].split()
    assert {str(number) for number in range(20, 32)} <= set(exclusions)


@pytest.mark.parametrize("language", ["en", "ko"])
def test_report_is_self_contained(language):
    open_dataset_file("wine", language=language)
    report = rpc.export_file("report", "a::after { content: '</style>' }")
    assert f'<html lang="{language}">' in report and report.count("</style>") == 1
    assert not re.search(r"\b(href|src)=|<script|\{\w+\}", report)
