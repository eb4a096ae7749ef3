"""The page that saves the book for offline use. It is also shown instead of an unsaved page."""

from collections.abc import Iterator

from eigenbook.book.model import Book
from eigenbook.site.pages import Page


def create_pages(book: Book) -> Iterator[Page]:
    for language, edition in book.editions.items():
        labels = edition.labels["offline"]
        yield Page(
            language, "offline", labels["title"], "pages/offline.html", summary=labels["summary"]
        )
