"""The cover of each edition. The first is also the site's front page."""

from collections.abc import Iterator
from dataclasses import replace

from eigenbook.book.discovery import COVER_SLUG
from eigenbook.book.model import Book
from eigenbook.site.pages import Page


def create_pages(book: Book) -> Iterator[Page]:
    for language, edition in book.editions.items():
        cover = Page(
            language,
            COVER_SLUG,
            book.settings.title[language],
            "pages/cover.html",
            layout="full",
            listed=False,
            chapter=edition.cover,
        )
        yield cover
        if language == book.settings.languages[0]:
            yield replace(cover, at_root=True)
