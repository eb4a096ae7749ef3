"""Element ids on a page are unique for any heading text or block label."""

import re
from collections import Counter

import pytest

from eigenbook.book.loader import load_book
from eigenbook.site import render_site
from support.books import BILINGUAL, INTRO, KOREAN, TOML, get_error_messages, make_theorem

COVER = "content/en/index.md"


def extract_ids(html):
    return re.findall(r' id="(.*?)"', html.decode())


def test_headings_get_distinct_ids_when_named_after_layout_ids(make_book):
    text = "# A\n\nText.[^a]\n\n[^a]: Note.\n\n## B\n\n"
    pages = ("en/intro.html", "en/index.html", "en/print.html")
    root = make_book({INTRO: text, COVER: text})
    plain = render_site(load_book(root))
    names = sorted({name for page in pages for name in extract_ids(plain[page])} - {"b", "intro-b"})
    assert {"page", "main", "contents", "page-intro"} <= set(names)
    for path in (INTRO, COVER):
        (root / path).write_text(text + "".join(f"## {x}\n\n[x](#{x})\n\n" for x in names))
    files = render_site(load_book(root))
    for page in pages:
        assert [
            name for name, count in Counter(extract_ids(files[page])).items() if count > 1
        ] == []
    html = files["en/intro.html"].decode()
    headings = re.findall(r'<h2 id="(.*?)"', html)[1:]
    assert re.findall(r'class="ref" href="intro.html#(.*?)"', html) == headings
    assert "contents" in headings  # only the layout of the cover uses this id


@pytest.mark.parametrize(
    "block", [make_theorem("main"), "(main)=\n## B\n\n", "$$ x $$ (main)\n\n", "## Main\n\n"]
)
def test_label_can_equal_layout_id(make_book, block):
    text = f"# A\n\n{block}[x](#main) [y](01-intro.md#main)"
    book = load_book(make_book({TOML: BILINGUAL, INTRO: text, KOREAN: text}))
    for edition in book.editions.values():
        html = edition.chapters[0].html
        assert re.findall(r'(?: id="|href="intro.html#)(.*?)"', html) == ["main_"] * 3


def test_progress_label_is_rejected_when_it_equals_layout_id(make_book):
    [error] = get_error_messages(make_book({INTRO: "# A\n\n```{code-cell}\n:label: main\n1\n```"}))
    assert error == f'{INTRO}:3: the page\'s layout uses the name "main": choose another label'


@pytest.mark.parametrize("block", [make_theorem("pythagoras"), "(pythagoras)=\n## Proof\n"])
def test_heading_anchor_avoids_later_label(make_book, block):
    text = f"# A\n\n## Pythagoras\n\n{block}"
    for edition in load_book(
        make_book({TOML: BILINGUAL, INTRO: text, KOREAN: text})
    ).editions.values():
        assert re.findall(r' id="(.*?)"', edition.chapters[0].html) == [
            "pythagoras-2",
            "pythagoras",
        ]
