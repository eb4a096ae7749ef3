import pytest

from eigenbook.book.loader import load_book
from support.books import BILINGUAL, INTRO, KOREAN, TOML, get_error_messages


def test_minimal_book_gets_default_settings(make_book):
    book = load_book(make_book({TOML: 'title = "선형 대수"\nlanguages = ["ko"]', KOREAN: "# 서론"}))
    assert (book.settings.id, book.settings.title) == ("선형-대수", {"ko": "선형 대수"})
    assert book.settings.package_index.startswith("https://")
    assert [(c.slug, c.number, c.title.text) for c in book.editions["ko"].chapters] == [
        ("intro", "1", "서론")
    ]


def test_package_index_can_be_disabled(make_book):
    root = make_book({TOML: BILINGUAL + "package_index = false", INTRO: "# A"})
    assert load_book(root).settings.package_index is None


def test_chapters_are_ordered_by_number_and_back_matter_as_listed(make_book):
    names = ["10-ten", "9-nine", "00-zero", "about", "notation", "glossary", "index"]
    files = {f"content/en/{name}.md": "# Title" for name in names}
    edition = load_book(
        make_book({**files, TOML: BILINGUAL + 'back_matter = ["notation"]'})
    ).editions["en"]
    slugs = [chapter.slug for chapter in edition.chapters]
    assert slugs == ["zero", "nine", "ten", "notation", "about", "glossary"]
    assert edition.chapters[0].number == "0" and edition.cover.slug == "index"


def test_chapter_is_selectable_when_slug_starts_with_digit(make_book):
    root = make_book({TOML: BILINGUAL, INTRO: "# A", "content/en/02-3-body.md": "# B"})
    for name in ("3-body", "02-3-body.md"):
        [chapter] = load_book(root, chapters=[name]).editions["en"].chapters
        assert (chapter.number, chapter.slug) == ("2", "3-body")


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        (BILINGUAL + 'subtitel = "x"', ':3: unknown setting "subtitel" (did you mean "subtitle"?)'),
        (BILINGUAL + "[macro]", ':3: unknown setting "macro"'),
        (BILINGUAL + 'chapters = ["intr"]', ':3: unknown entry of chapters "intr"'),
        (BILINGUAL + "package_index = true", ':3: "package_index" must be'),
        (BILINGUAL + "id = ", ":3: not valid TOML"),
        ('title = "T"\nlanguages = "en"', ':2: "languages" must be a list'),
        ('title = "T"\nlanguages = ["en", "en"]', ':2: "languages" must be a list'),
        ('title = 3\nlanguages = ["en"]', ':1: "title" must be text'),
        ('languages = ["en"]', ':1: "title" is missing'),
        ('title = "T"\nlanguages = ["fr"]', ":2: the book has no chapters"),
    ],
)
def test_invalid_setting_is_reported_at_its_line(make_book, toml, message):
    [actual] = get_error_messages(make_book({TOML: toml, INTRO: "# A"}))
    assert actual.startswith(TOML + message)


def test_own_labels_override_theme_and_missing_keys_fall_back(make_book):
    files = {
        TOML: 'title = "T"\nlanguages = ["ko", "fr"]',
        KOREAN: "# 가",
        "content/labels/fr/blocks.toml": '[names]\ntheorem = "Théorème {number}"',
        "content/labels/ko/figures/mine.toml": 'x = "가로"',
    }
    labels = load_book(make_book(files)).editions["fr"].labels
    assert labels["blocks"]["names"]["theorem"] == "Théorème {number}"
    assert labels["blocks"]["names"]["lemma"] == "Lemma {number}"
    assert labels["figures"]["mine"] == {"x": "가로"}
