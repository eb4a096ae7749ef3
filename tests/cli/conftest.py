import pytest

from eigenbook.cli import main


@pytest.fixture
def starter_book(tmp_path):
    assert main(["new", str(tmp_path / "my course")]) == 0
    return tmp_path / "my course"


@pytest.fixture
def replace_text(starter_book):
    """`replace_text(name, old, new)` edits the file `name` of `starter_book`."""

    def replace_in_file(name, old, new):
        text = (starter_book / name).read_text("utf-8")
        assert old in text
        (starter_book / name).write_text(text.replace(old, new), "utf-8")

    return replace_in_file
