import re

from eigenbook.book.directives.statements import Statement
from eigenbook.book.loader import load_book
from support.books import INTRO, TOML, extract_text, make_theorem

LATER = (
    "# Later\n\n(sec-b)=\n## Part\n\n### Deeper\n\n"
    ":::{prf:definition}\n:label: def-b\n:::\n\n"
    + make_theorem("thm-b1")
    + make_theorem("thm-b2").replace("prf:", "proof:")
    + "$$ a $$\n\n$$ b $$ (eq-b)\n"
)


def extract_links(html):
    normalized = str(html).replace("\N{NO-BREAK SPACE}", " ")
    return re.findall(r'<a class="\w+" href="(.*?)" data-ref=".*?">(.*?)</a>', normalized)


def test_references_resolve_across_chapters(chapter):
    text = (
        "@thm-b2, [](#def-b), @eq-b, @sec-b, @ch-later. [*it*](#thm-b1) [](03-later.md) {eq}`eq-b`"
    )
    assert extract_links(chapter(text, {"content/en/03-later.md": LATER}).html) == [
        ("later.html#thm-b2", "Theorem 3.2"),
        ("later.html#def-b", "Definition 3.1"),
        ("later.html#eq-b", "(3.1)"),
        ("later.html#sec-b", "Section 3.1"),
        ("later.html", "Chapter 3"),
        ("later.html#thm-b1", "<em>it</em>"),
        ("later.html", "Chapter 3"),
        ("later.html#eq-b", "(3.1)"),
    ]


def test_every_target_has_element_id(make_book):
    [later] = load_book(make_book({"content/en/03-later.md": LATER})).editions["en"].chapters
    ids = re.findall(r' id="(.*?)"', later.html)
    assert ids == ["sec-b", "deeper", "def-b", "thm-b1", "thm-b2", "eq-b"]


def test_email_addresses_and_escapes_are_not_references(chapter):
    assert (
        extract_text(chapter(r"kim@example.org, \@kim, `A @b`").html)
        == "kim@example.org, @kim, A @b"
    )


def test_equal_headings_get_distinct_anchors(chapter):
    parsed = chapter("## Try\n\n## Try\n\n[again](#try-2)")
    assert [heading.anchor for heading in parsed.headings] == ["try", "try-2"]
    assert extract_links(parsed.html) == [("intro.html#try-2", "again")]


def test_blocks_are_in_source_order_with_placeholders_filled(chapter):
    parsed = chapter(f"::::{{prf:example}} On @thm-a\n{make_theorem('thm-a')}::::")
    example, inner = parsed.get_blocks(Statement)
    assert (example.kind, inner.kind) == ("example", "theorem")
    assert extract_text(example.title) == "On Theorem 1.1"


def test_footnotes_are_numbered_by_first_reference(chapter):
    html = chapter(":::{note}\nOne[^z]\n:::\n\nTwo[^a] one[^z]\n\n[^a]: Second\n[^z]: First").html
    assert extract_text(html) == "Note One1 Two2 one1 First ↑ Second ↑"
    ids = re.findall(r' id="(.*?)"', html)
    assert len(ids) == 4 and set(re.findall(r'href="intro.html#(.*?)"', html)) == set(ids)


def test_excluded_chapter_is_named_but_not_linked(make_book):
    toml = 'title = "T"\nlanguages = ["en"]\nchapters = ["intro"]'
    root = make_book({TOML: toml, INTRO: "# One\n@thm-b1", "content/en/03-later.md": LATER})
    [intro] = load_book(root).editions["en"].chapters
    assert '<a class="ref">Theorem\N{NO-BREAK SPACE}3.1</a>' in intro.html


def test_load_book_selects_requested_chapters(make_book):
    root = make_book({INTRO: "# One", "content/en/03-later.md": LATER})
    assert [chapter.slug for chapter in load_book(root, ["later"]).editions["en"].chapters] == [
        "later"
    ]
