"""The licences of everything that the site redistributes."""

from collections.abc import Iterator

from eigenbook.book.model import Book
from eigenbook.site.pages import Page


def create_pages(book: Book) -> Iterator[Page]:
    context = {"licence": book.licence}
    for language, edition in book.editions.items():
        title = edition.labels["page"]["notices"]
        yield Page(language, "notices", title, "pages/notices.html", context, listed=False)
