import os
import subprocess
import sys
import unicodedata

import pytest

from eigenbook.book.loader import load_book
from eigenbook.book.math import katex
from support.books import (
    BILINGUAL,
    INTRO,
    KOREAN,
    TOML,
    extract_text,
    get_error_messages,
    make_theorem,
)

TEXT = (
    "# 서론\n\n## 뜻\n\n$$\nx\n$$ (eq-a)\n\n![점](점.svg)\n\n"
    ":::{quiz}\n:label: qz-a\n맞습니까?\n\n- [x] 예\n- [ ] 아니요\n  > 틀립니다.\n:::\n"
)
SUMMARY = """
import sys, pathlib
from eigenbook.book.loader import load_book
book = load_book(pathlib.Path(sys.argv[1]))
[chapter] = book.editions["ko"].chapters
print(ascii([chapter.slug, chapter.headings, chapter.html, book.assets]))
"""


def test_book_is_independent_of_line_endings_bom_and_unicode_form(tmp_path):
    def summarize_book(directory, form, encode, **environment):
        files = {
            TOML: 'title = "책"\nlanguages = ["ko"]\n',
            "content/ko/01-서론.md": TEXT,
            "content/ko/점.svg": "<svg/>",
        }
        for name, text in files.items():
            path = tmp_path / directory / unicodedata.normalize(form, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            text = unicodedata.normalize(form, text)
            path.write_bytes(text.encode() if name.endswith("svg") else encode(text))
        command = [sys.executable, "-c", SUMMARY, tmp_path / directory]
        paths = {"PYTHONPATH": os.pathsep.join(sys.path)}
        return subprocess.check_output(command, env={**os.environ, **paths, **environment})

    def encode_as_windows(text):
        return text.replace("\n", "\r\n").encode("utf-8-sig")

    clean = summarize_book("clean", "NFC", str.encode)
    assert b"qz-a" in clean
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert summarize_book("my book", "NFD", encode_as_windows, **ascii_locale) == clean


def test_image_name_changes_with_its_content(make_book):
    root = make_book({INTRO: "# A\n![a *dot*](<my dot.svg>)", "content/en/my dot.svg": "<svg/>"})
    book = load_book(root)
    [(name, data)] = book.assets.items()
    assert data == b"<svg/>"
    assert (
        f'src="../{name.replace(" ", "%20")}" alt="a dot"' in book.editions["en"].chapters[0].html
    )
    (root / "content/en/my dot.svg").write_text("<svg></svg>")
    assert name not in load_book(root).assets


def test_reload_parses_only_edited_chapter_and_renumbers_references(make_book, monkeypatch):
    from eigenbook.book.chapter_parser import ChapterParser

    files = {TOML: BILINGUAL, INTRO: "# A\n@thm-b", KOREAN: "# 가\n@thm-b을"}
    root = make_book({**files, "content/en/02-two.md": "# B\n" + make_theorem("thm-b")})
    assert extract_text(load_book(root).editions["ko"].chapters[0].html) == "정리 2.1을"
    read, original = [], ChapterParser.parse_chapter
    monkeypatch.setattr(
        ChapterParser, "parse_chapter", lambda *args: read.append(args[1].slug) or original(*args)
    )
    (root / "content/en/02-two.md").write_text(
        "# B\n" + make_theorem("thm-a") + make_theorem("thm-b")
    )
    assert extract_text(load_book(root).editions["ko"].chapters[0].html) == "정리 2.2를"
    assert read == ["two"]


def test_reload_applies_edited_template_and_label(make_book):
    files = {INTRO: "# A\n:::{note}\n:::", "content/labels/en/blocks.toml": 'note = "One"'}
    root = make_book(files)
    assert extract_text(load_book(root).editions["en"].chapters[0].html) == "One"
    (root / "content/labels/en/blocks.toml").write_text('note = "Two"')
    (root / "templates/blocks").mkdir(parents=True)
    (root / "templates/blocks/note.html").write_text("{{ title }}!")
    assert extract_text(load_book(root).editions["en"].chapters[0].html) == "Two!"


def test_formulas_are_typeset_once_in_one_batch(make_book, monkeypatch, tmp_path):
    katex.get_node_modules()
    monkeypatch.setenv("EIGENBOOK_CACHE", str(tmp_path / "cache"))
    batches, run = [], katex.run_node
    monkeypatch.setattr(katex, "run_node", lambda *a, **k: batches.append(k) or run(*a, **k))
    root = make_book({INTRO: "# A\n$a$ $b$", "content/en/02-two.md": "# B\n$c$"})
    for _ in range(2):
        katex._get_memory_cache.cache_clear()
        assert "<mi>c</mi>" in load_book(root).editions["en"].chapters[1].html
    assert len(batches) == 1


def test_cover_uses_book_title_as_plain_text_when_it_has_none(make_book):
    title = "Statistics @MIT, *$5* <b> #"
    files = {TOML: f'title = "{title}"\nlanguages = ["en"]', INTRO: "# A\n@ch-index"}
    edition = load_book(make_book({**files, "content/en/index.md": "Welcome."})).editions["en"]
    assert edition.cover.title.text == extract_text(edition.cover.title.html) == title
    assert extract_text(edition.chapters[0].html) == title


def test_load_reports_line_when_licence_is_not_utf8(make_book):
    root = make_book({INTRO: "# A", "content/LICENSE.txt": "Mine\n© Kim".encode("cp1252")})
    assert get_error_messages(root) == [
        "content/LICENSE.txt:2: this file is not UTF-8: save it as UTF-8"
    ]


@pytest.mark.parametrize("name", ["_notes.md", "_02-draft.md", "_drafts/02-b.md", "02-b.md~"])
def test_private_and_backup_files_are_not_chapters(make_book, name):
    book = load_book(make_book({INTRO: "# A", f"content/en/{name}": "# B"}))
    assert [chapter.slug for chapter in book.editions["en"].chapters] == ["intro"]
