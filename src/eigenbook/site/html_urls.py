"""Read and rewrite the ids and site-local URLs in rendered HTML."""

import posixpath
import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from html import unescape
from urllib.parse import urlsplit

from eigenbook.book.urls import URL_ATTRIBUTES, find_local_urls, map_local_urls

# An HTML parser takes seconds over a book's formulas, and rendered attributes are all quoted alike.
_ATTRIBUTE = re.compile(f' (id|{"|".join(URL_ATTRIBUTES)})="([^"]*)"')
_ANGLE_BRACKET = re.compile("[<>]")


def rewrite_html(html: str, map_url: Callable[[str], str], new_ids: Mapping[str, str]) -> str:
    """Replace each site-local URL by `map_url(url)`, and each id that is a key of `new_ids`."""
    html, offset = str(html), 0
    pieces: list[str] = []
    map_attribute = cache(lambda name, value: map_local_urls(name, value, map_url))
    for match in _find_attributes(html):
        name, value = match.groups()
        value = new_ids.get(value, value) if name == "id" else map_attribute(name, value)
        pieces += [html[offset : match.start(2)], value]
        offset = match.end(2)
    return "".join([*pieces, html[offset:]])


def rebase_urls(html: str, base_directory: str, page_path: str) -> str:
    """Make the URLs of `html`, which are relative to `base_directory`, work from `page_path`."""
    page_directory = posixpath.dirname(page_path)
    if page_directory == base_directory:
        return html

    def rebase_url(url: str) -> str:
        parts = urlsplit(url)
        if not parts.path:
            return url
        path = posixpath.relpath(f"/{base_directory}/{parts.path}", f"/{page_directory}")
        return parts._replace(path=path).geturl()

    return rewrite_html(html, rebase_url, {})


def find_ids(html: str) -> frozenset[str]:
    """Return the ids of the elements in `html`."""
    return _scan_html(str(html))[0]


def find_urls(html: str) -> frozenset[str]:
    """Return the site-local URLs in the attributes of `html`."""
    return _scan_html(str(html))[1]


@lru_cache(maxsize=128)
def _scan_html(html: str) -> tuple[frozenset[str], frozenset[str]]:
    attributes = {(match[1], unescape(match[2])) for match in _find_attributes(html)}
    ids = frozenset(value for name, value in attributes if name == "id")
    return ids, frozenset({*find_local_urls(name, value) for name, value in attributes})


@lru_cache(maxsize=128)
def _find_attributes(html: str) -> list[re.Match[str]]:
    """Return the matches of `_ATTRIBUTE` that are inside a tag, and not in text."""
    matches = []
    bracket = None
    for match in _ATTRIBUTE.finditer(html):
        if not bracket or bracket.start() < match.end():
            bracket = _ANGLE_BRACKET.search(html, match.end())
        if not bracket:
            break
        if bracket[0] == ">":
            matches.append(match)
    return matches
