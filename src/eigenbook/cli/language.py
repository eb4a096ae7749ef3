"""Resolve the `--language` option of `grades` and `export`."""

from eigenbook.book.model import Book, Edition
from eigenbook.errors import UserError, format_unknown_name


def get_edition(book: Book, language: str | None) -> Edition:
    """Return the edition of `book` in `language`, by default the book's first language."""
    language = language or book.settings.languages[0]
    if language not in book.editions:
        raise UserError(format_unknown_name("language", language, book.editions))
    return book.editions[language]
