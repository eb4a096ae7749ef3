import pytest

from eigenbook.book.loader import load_book
from support.books import INTRO


@pytest.fixture
def chapter(make_book):
    """A function that loads a chapter in which `text` starts on line 3, below the title."""

    def load_chapter(text, files=None, language="en"):
        root = make_book({INTRO: f"# Intro\n\n{text}\n", **(files or {})})
        return load_book(root).editions[language].chapters[0]

    return load_chapter
