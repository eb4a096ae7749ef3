"""The theme is the only layer of defaults, and a book's files never come from outside it."""

import pytest

from eigenbook.book.loader import load_book
from eigenbook.book.search_path import SearchPath
from support.books import INTRO, get_error_messages


def test_theme_provides_only_templates_and_static_files(make_book):
    search_path = SearchPath(make_book({INTRO: "# A", "static/icon.svg": "<svg/>"}))
    assert search_path.find_files("simulators") == {}
    assert list(search_path.find_files("content")) == ["book.toml", "en/01-intro.md"]
    assert "parts/bar.html" in search_path.find_files("templates")
    assert search_path.find_files("static")["icon.svg"] == search_path.root / "static/icon.svg"


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("static/secret.txt", "secret.txt"),
        ("static/images", "."),
        ("static", "."),
        ("content/en/02-two.md", "secret.txt"),
        ("content/data/own/own.csv", "secret.txt"),
        ("content/LICENSE.txt", "secret.txt"),
        ("templates/parts/footer.html", "secret.txt"),
        ("templates/_included.html", "secret.txt"),
        ("simulators/own.py", "secret.txt"),
    ],
)
def test_load_reports_symlink_that_leaves_book(make_book, tmp_path, link, target):
    (tmp_path / "secret.txt").write_text("# Secret")
    root = make_book({INTRO: "# A"})
    (root / link).parent.mkdir(parents=True, exist_ok=True)
    (root / link).symlink_to(tmp_path / target)
    [message] = get_error_messages(root)
    assert message.startswith(f"{link}: this symbolic link leaves the book")


@pytest.mark.parametrize(
    ("target", "cause"), [("missing.png", "does not exist"), (".", "directory that contains it")]
)
def test_load_reports_broken_or_circular_symlink(make_book, target, cause):
    root = make_book({INTRO: "# A"})
    (root / "content/link").symlink_to(target)
    [message] = get_error_messages(root)
    assert message.startswith("content/link: ") and cause in message


def test_symlinks_to_book_and_inside_it_are_followed(make_book, tmp_path):
    root = make_book({INTRO: "# A\n![x](../images/x.svg)", "art/x.svg": "<svg/>"})
    (root / "content/images").symlink_to("../art")
    (root / "content/en/.#01-intro.md").symlink_to("an editor's lock")
    (tmp_path / "book").symlink_to(root)
    assert list(load_book(tmp_path / "book").assets.values()) == [b"<svg/>"]


@pytest.mark.parametrize("directory", ["_drafts", ".hidden"])
def test_load_reports_linked_private_symlink_that_leaves_book(make_book, tmp_path, directory):
    (tmp_path / "secret.txt").write_text("secret")
    root = make_book({INTRO: f"# A\n[x]({directory}/secret.txt)"})
    (root / "content" / directory).symlink_to(tmp_path)
    [message] = get_error_messages(root)
    assert message.startswith(f"content/{directory}/secret.txt: this symbolic link leaves")
