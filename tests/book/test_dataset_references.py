import pytest

from eigenbook.book.dataset_references import find_datasets_in_code

PATHS = {"a/a.csv", "a/raw.csv", "b/b.csv", "runs/1.csv", "runs/2.csv"}
RUNS = {"runs/1.csv", "runs/2.csv"}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('datasets.load("a")', {"a/a.csv"}),
        ("eigenbook.datasets.load(name='a/raw')", {"a/raw.csv"}),
        ('datasets.load("a"); label = "b"  # datasets.load("b")', {"a/a.csv"}),
        ('from eigenbook.datasets import load as get\nget("b")', {"b/b.csv"}),
        ('from eigenbook import datasets as ds\nds.load("b")', {"b/b.csv"}),
        ('datasets.load(f"runs/{n}")', RUNS),
        ('datasets.load("runs/" + n)', RUNS),
        ('for name in ("a", "b"): datasets.load(name)', {"a/a.csv", "b/b.csv"}),
        ('list(map(datasets.load, ["a"]))', {"a/a.csv"}),
        ('plant = "runs"; datasets.load(f"{plant}/{n}")', RUNS),
        ('datasets.load("b"); name = f"runs/{n}"; datasets.load(name)', RUNS | {"b/b.csv"}),
        ('datasets.load("b"); datasets.load("runs/%d" % n)', RUNS | {"b/b.csv"}),
        ('datasets.load("b"); datasets.load("runs/{}".format(n))', RUNS | {"b/b.csv"}),
        ("source = 'datasets.load(\"b\").X'", {"b/b.csv"}),
        ("datasets.load(chr(97))", set()),
        ("from eigenbook import datasets\njson.load(file)", set()),
        ("datasets.load(", set()),
    ],
)
def test_code_references_match_datasets_that_it_can_load(code, expected):
    assert find_datasets_in_code((code,), PATHS) == expected


def test_computed_name_matches_default_when_no_string_names_dataset():
    assert find_datasets_in_code(("datasets.load(chr(97))",), PATHS, default=PATHS) == PATHS
