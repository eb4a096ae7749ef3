import pytest

from eigenbook.book.bundled_resources import describe_bundled_copy
from support.books import INTRO, get_error_messages
from support.cells import make_exercise


@pytest.mark.parametrize(
    ("text", "expected_paths"),
    [
        (
            ":::{simulator} rotating-axis\n:::",
            ["simulators/rotating_axis.py", "content/labels/ko/simulators/rotating-axis.toml"],
        ),
        (
            make_exercise("center"),
            ["content/exercises/center/", "content/labels/en/exercises/center.toml"],
        ),
        (
            ":::{figure} figures/near_tie.py\n:::",
            ["content/figures/near_tie.py", "content/labels/en/figures/near_tie.toml"],
        ),
        (
            ":::{quiz}\n:label: qz-a\n:variants: svd.f\nWhat?\n\n= 1\n:::",
            ["content/questions/svd.py"],
        ),
    ],
)
def test_error_lists_files_to_copy_when_only_pca_book_has_resource(make_book, text, expected_paths):
    [error] = get_error_messages(make_book({INTRO: f"# A\n\n{text}"}))
    assert "The PCA book has it" in error
    assert all(path in error for path in expected_paths)


def test_hint_names_directory_of_data_set():
    assert "copy content/data/wine/ from" in describe_bundled_copy("dataset", "wine")


@pytest.mark.parametrize("name", ["pendulum", "*", "../build", ""])
def test_hint_is_empty_when_pca_book_lacks_resource(name):
    assert describe_bundled_copy("simulator", name) == ""
