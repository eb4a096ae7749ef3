"""A page for each chapter and each page of back matter."""

from collections.abc import Iterator

from eigenbook.book.model import Book
from eigenbook.site.pages import Page


def create_pages(book: Book) -> Iterator[Page]:
    for language, edition in book.editions.items():
        padded = [None, *edition.chapters, None]
        for previous, chapter, following in zip(padded, edition.chapters, padded[2:], strict=False):
            yield Page(
                language,
                chapter.slug,
                chapter.title.text,
                "pages/chapter.html",
                {"before": previous, "after": following},
                listed=False,
                chapter=chapter,
            )
