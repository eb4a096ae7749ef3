"""The lab page, for a book that teaches PCA."""

from collections.abc import Iterator

from eigenbook.book.model import Book, Edition
from eigenbook.interpolation import interpolate
from eigenbook.lab.table.limits import MAX_CELL_COUNT, MAX_FILE_BYTES
from eigenbook.site.pages import Page

# The chapter slug and the label of each section that the lab links to.
LESSONS = {
    "components": ("components", "thm-rayleigh"),
    "rules": ("choosing-k", "sec-k-rules"),
    "ties": ("choosing-k", "sec-k-stability"),
    "units": ("units", "sec-units-rescaling"),
    "distances": ("monitoring", "def-t2"),
    "outlier": ("traps", "thm-outlier"),
}
# The name of each sample data set, by its key in [dataset] of lab.toml.
DATASETS = {
    name.partition("/")[0]: name
    for name in ("penguins", "wine", "iris", "digits", "pectin", "faithful", "tennessee/training")
}


def _find_lessons(edition: Edition) -> dict[str, tuple[str, str]]:
    """Return the URL and the chapter title of each of `LESSONS` that `edition` contains."""
    return {
        lesson: (f"{slug}.html#{label}", chapter.title.text)
        for lesson, (slug, label) in LESSONS.items()
        for chapter in edition.chapters
        if chapter.slug == slug and f'id="{label}"' in chapter.html
    }


def has_lab(book: Book) -> bool:
    """Return whether `book` has a lab page in any language."""
    return any(map(_find_lessons, book.editions.values()))


def find_sample_datasets(book: Book) -> dict[str, str]:
    """Return the entries of `DATASETS` whose CSV file `book` contains."""
    filenames = book.search_path.find_files("content/data")
    return {
        key: name
        for key, name in DATASETS.items()
        if f"{name}.csv" in filenames or f"{name}/{name}.csv" in filenames
    }


def create_pages(book: Book) -> Iterator[Page]:
    for language, edition in book.editions.items():
        if lessons := _find_lessons(edition):
            messages = edition.labels["lab"]
            context = {
                "settings": {
                    "messages": messages,
                    "lessons": lessons,
                    "language": language,
                    "maxFileBytes": MAX_FILE_BYTES,
                    "warmUpFormats": ["csv", "xlsx"],
                },
                "datasets": find_sample_datasets(book),
                "limit": interpolate(messages["page"]["limit"], {"cells": f"{MAX_CELL_COUNT:,}"}),
            }
            title, summary = messages["page"]["title"], messages["page"]["summary"]
            yield Page(language, "lab", title, "pages/lab.html", context, summary=summary)
