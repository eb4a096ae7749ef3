"""Keep the element ids of a chapter distinct from those of the page layout."""

import re

from eigenbook.book.discovery import COVER_SLUG

_LAYOUT_IDS = ("page", "page-data", "main", "chapter-list", "section-list-title", "preview-content")


def get_element_id(name: str, slug: str) -> str:
    """Return `name`, with an underscore appended if the layout of the chapter `slug` uses that id.

    The result cannot collide with a heading's id, because `slugify` emits no underscore.
    """
    is_footnote = re.fullmatch(rf"(?:note|mark)-{re.escape(slug)}-\d+", name)
    is_reserved = name in _LAYOUT_IDS or is_footnote or (name, slug) == ("contents", COVER_SLUG)
    return f"{name}_" if is_reserved else name
