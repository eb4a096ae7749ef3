"""Data that code reads during a build is published with it, or reported."""

import pytest

from eigenbook.book.loader import load_book
from eigenbook.errors import BookError
from eigenbook.site.datasets import find_published_datasets
from eigenbook.validation import validate_book
from support.books import INTRO

TABLES = {f"content/data/{name}/{name}.csv": "x,y\n1,2\n3,5\n" for name in ("a", "b", "unused")}
SIMULATOR = """from pathlib import Path
import numpy as np
from eigenbook import datasets, sim

@sim.simulator(other=sim.Toggle(False))
def scene(other):
    X = {expression}
    return sim.Scene(panels=[sim.Plane([sim.Dots(X)], extent=9)])
"""


def create_simulator_files(expression):
    source = SIMULATOR.format(expression=expression)
    return TABLES | {INTRO: "# A\n:::{simulator} dots\n:::", "simulators/dots.py": source}


@pytest.mark.parametrize(
    "statement",
    ['datasets.load("a"), datasets.load("B".lower())', 'for n in "a b".split(): datasets.load(n)'],
)
def test_build_publishes_only_loaded_datasets_when_cell_computes_name(make_book, statement):
    code = f"from eigenbook import datasets\n{statement}"
    root = make_book(TABLES | {INTRO: f"# A\n\n```{{code-cell}}\n{code}\n```\n"})
    assert find_published_datasets(load_book(root)) == ["a/a.csv", "b/b.csv"]


def test_check_reports_unpublished_dataset_when_later_state_loads_it(make_book):
    expression = 'datasets.load("B".lower() if other else "a").X'
    book = load_book(make_book(create_simulator_files(expression)))
    with pytest.raises(BookError, match=r"dots\.py.*content/data/b/b\.csv would not be published"):
        validate_book(book)


def test_build_reports_line_when_simulator_opens_book_file(make_book):
    path = 'Path(__file__).parents[1] / "content/data/a/a.csv"'
    root = make_book(create_simulator_files(f'np.loadtxt({path}, delimiter=",", skiprows=1)'))
    with pytest.raises(BookError, match=r"dots\.py:7: .*cannot open content/data/a/a\.csv"):
        load_book(root)


def test_check_ignores_private_simulator_file(make_book):
    files = create_simulator_files('datasets.load("a").X') | {"simulators/_draft.py": "1 / 0"}
    assert validate_book(load_book(make_book(files))).simulator_count == 1
