"""Source fragments for test books, and helpers that inspect the loaded result."""

import re
from html import unescape

import pytest

from eigenbook.book.loader import load_book
from eigenbook.errors import BookError

INTRO = "content/en/01-intro.md"
KOREAN = "content/ko/01-intro.md"
TOML = "content/book.toml"
BILINGUAL = 'title = "Test"\nlanguages = ["en", "ko"]\n'


def make_theorem(label, title=""):
    return f":::{{prf:theorem}} {title}\n:label: {label}\nIt holds.\n:::\n\n"


def get_error_messages(root):
    with pytest.raises(BookError) as exception_info:
        load_book(root)
    return [str(diagnostic) for diagnostic in exception_info.value.diagnostics]


def extract_formulas(html):
    """Return the TeX of each formula that KaTeX typeset."""
    matches = re.findall(r'<annotation encoding="application/x-tex">(.*?)</annotation>', html, re.S)
    return [unescape(tex).strip() for tex in matches]


def extract_text(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", str(html))).split())
