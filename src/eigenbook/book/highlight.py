"""Syntax highlighting at build time."""

import html
from functools import lru_cache

import pygments
from markupsafe import Markup
from pygments.formatters import HtmlFormatter
from pygments.lexers import find_lexer_class_by_alias

from eigenbook.toolchain.cache import compute_digest, get_cached_bytes

_FORMATTER = HtmlFormatter(nowrap=True)


@lru_cache(maxsize=4096)
def highlight_code(code: str, language: str = "python") -> Markup:
    """Return the content of `<pre class="highlight"><code>`; plain text for an unknown language."""
    key = compute_digest(pygments.__version__, language, code)
    data = get_cached_bytes("code", key, lambda: _render_spans(code, language).encode())
    return Markup(data.decode())


def _render_spans(code: str, language: str) -> str:
    lexer_class = find_lexer_class_by_alias(language)
    if not lexer_class:
        return html.escape(code.strip("\n"))
    return pygments.highlight(code, lexer_class(), _FORMATTER).rstrip("\n")
