import pytest

from eigenbook.book.execution.doctests import run_doctests
from eigenbook.book.loader import load_book
from support.books import (
    BILINGUAL,
    INTRO,
    KOREAN,
    TOML,
    extract_text,
    get_error_messages,
    make_theorem,
)


def test_translation_inherits_anchors_labels_and_code(chapter):
    original = "(sec-why)=\n## Why\n\n## How so\n\n```python\none = 1\n```\n\n```\ntwo\n```"
    files = {
        TOML: BILINGUAL,
        KOREAN: "# 서론\n## 왜\n## 어떻게\n```python\n```\n```\n```\n@sec-why",
    }
    parsed = chapter(original, files, "ko")
    assert [heading.anchor for heading in parsed.headings] == ["sec-why", "how-so"]
    assert extract_text(parsed.html) == "1.1 왜 1.2 어떻게 one = 1 two 1.1절"


def test_untranslated_chapter_shows_original(make_book):
    files = {TOML: BILINGUAL, INTRO: "# One", KOREAN: "# 하나\n@thm-a"}
    root = make_book({**files, "content/en/02-two.md": f"# Two\n{make_theorem('thm-a')}"})
    one, two = load_book(root).editions["ko"].chapters
    assert (one.language, two.language) == ("ko", "en")
    assert extract_text(one.html) == "정리 2.1" and extract_text(two.html).startswith("Theorem 2.1")


@pytest.mark.parametrize(
    ("original", "translation", "message"),
    [
        (make_theorem("thm-a"), "@thm-a", f':1: the translation lacks "thm-a" ({INTRO}:2)'),
        ("", make_theorem("thm-a"), ':2: the original has no "thm-a"'),
        (
            make_theorem("a") + make_theorem("b"),
            make_theorem("b") + make_theorem("a"),
            ':2: "b" is theorem 1.1 here',
        ),
        ("## A\n## B", "## 가", ":1: the translation has 2 headings, but the original has 3"),
        ("## A\n## B", "## 가\n### 나", ":3: this heading has level 3"),
        ("", "```python\n```", ":2: this fence is empty"),
    ],
)
def test_translation_mismatch_is_reported(make_book, original, translation, message):
    root = make_book({TOML: BILINGUAL, INTRO: f"# A\n{original}", KOREAN: f"# 가\n{translation}"})
    [error] = get_error_messages(root)
    assert error.startswith(KOREAN + message)


def test_translation_is_rejected_without_original(make_book):
    root = make_book({TOML: BILINGUAL, INTRO: "# A", "content/ko/02-intro.md": "# 가"})
    assert "content/en/ has no original with this" in get_error_messages(root)[0]


def test_glossary_shows_terms_of_both_languages(make_book):
    files = {
        TOML: BILINGUAL,
        INTRO: "# A\n{term}`Trace` {term}`traces <trace>`",
        KOREAN: "# 가\n{term}`대각합` {term}`합 <trace>`",
        "content/en/glossary.md": "# G\n:::{glossary}\ntrace\n: A *sum*\n  of entries.\n:::",
        "content/ko/glossary.md": "# 용어\n:::{glossary}\n대각합 <trace>\n: 합.\n:::",
    }
    editions = load_book(make_book(files)).editions
    assert extract_text(editions["en"].chapters[1].html) == "trace 대각합 A sum of entries."
    assert extract_text(editions["ko"].chapters[1].html) == "대각합 trace 합."
    for edition in editions.values():
        assert edition.chapters[0].html.count('href="glossary.html#term-trace"') == 2


def test_doctests_share_namespace_and_fail_at_their_line(make_book):
    text = "# A\n```pycon\n>>> x = 2\n```\n```pycon\n>>> x + 1\n3\n>>> x * 2\n5\n```\n"
    files = {
        TOML: BILINGUAL,
        INTRO: text,
        KOREAN: "# 가\n" + "```pycon\n```\n" * 2,
        "content/en/02-two.md": "# B\n```pycon\n>>> x\n2\n```",
    }
    assert [str(diagnostic) for diagnostic in run_doctests(load_book(make_book(files)))] == [
        f"{INTRO}:8: the doctest shows '5', but Python gives '4'",
        "content/en/02-two.md:3: the doctest raises NameError: name 'x' is not defined",
    ]
