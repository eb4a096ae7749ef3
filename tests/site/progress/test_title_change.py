"""A book without an explicit `id` keeps its progress when its title changes."""

import csv
import json
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from eigenbook.book.loader import load_book
from eigenbook.cli import main
from harness.server import serve_directory
from support.pages import open_guarded_page
from support.quizzes import (
    QUARTER,
    SIGN,
    build_quiz_site,
    choose_options,
    export_progress,
    get_quizzes,
    import_progress,
    make_answer_record,
    make_progress_file,
    submit_response,
)
from support.scorm import SCORE, SUSPEND_DATA, export_package, serve_lms

QUESTIONS = SIGN + QUARTER
# The same labels, with other options and another key.
OTHER_QUESTIONS = SIGN.replace("Yes", "Always") + QUARTER.replace("0.25", "0.75")
# Earlier releases did not store `has_explicit_id`.
REMOVE_FLAG_SCRIPT = """Object.entries(localStorage).forEach(([key, text]) =>
    localStorage.setItem(key, JSON.stringify({ ...JSON.parse(text), has_explicit_id: undefined })))
"""


@pytest.fixture
def make_titled_book(make_book):
    """A function that writes a book to a new directory, as a fresh clone would."""

    def write_book(title, book_id=None, questions=QUESTIONS):
        settings = f'title = "{title}"\nlanguages = ["en"]\n'
        if book_id:
            settings += f'id = "{book_id}"\n'
        return make_book({"content/book.toml": settings, "content/en/01-a.md": f"# A\n{questions}"})

    return write_book


@pytest.fixture
def open_book(page, make_titled_book, tmp_path):
    """A function that publishes a book at one constant URL, and opens its chapter."""
    with serve_directory(tmp_path, max_age=0) as server:

        def publish_book(*arguments, directory="site", **options):
            build_quiz_site(make_titled_book(*arguments, **options), tmp_path / directory)
            page.goto(f"{server.url}{directory}/en/a.html")

        yield publish_book


def export_file(page, name=""):
    page.goto(page.url.replace("a.html", "review.html"))
    return export_progress(page, name)


def export_answer_labels(page):
    return [record["id"] for record in export_file(page)["records"] if record["kind"] == "answer"]


def test_storage_is_kept_when_title_changes_repeatedly(page, open_book):
    open_book("Old title")
    choose_options(page, "qz-sign", "No")
    page.evaluate(REMOVE_FLAG_SCRIPT)
    open_book("새 제목")
    expect(page.get_by_label("No", exact=True)).to_be_checked()
    choose_options(page, "qz-sign", "Yes")
    submit_response(page, "qz-quarter", "0.25")
    open_book("Old title")
    expect(page.locator("form[data-result=correct]")).to_have_count(2)
    expect(page.locator("#qz-sign .quiz-history")).to_have_text("2 attempts · Point earned")
    open_book("Third title", book_id="old-title")
    expect(page.locator("form[data-result=correct]")).to_have_count(2)


def test_storage_is_not_shared_when_an_id_is_explicit(page, open_book):
    open_book("Title", book_id="first")
    choose_options(page, "qz-sign", "Yes")
    open_book("Title")
    submit_response(page, "qz-quarter", "0.25")
    assert export_answer_labels(page) == ["qz-quarter"]
    open_book("Title", book_id="second")
    assert export_answer_labels(page) == []


def test_storage_is_not_shared_when_questions_or_url_differ(page, open_book):
    open_book("Old title")
    choose_options(page, "qz-sign", "Yes")
    open_book("Other book", questions=OTHER_QUESTIONS)
    assert export_answer_labels(page) == []
    open_book("New title", directory="copy")
    assert export_answer_labels(page) == []


def test_import_accepts_former_title_and_rejects_other_books(page, open_book):
    files = {}
    for name, options in {
        "former": {},
        "explicit": {"book_id": "explicit"},
        "other": {"questions": OTHER_QUESTIONS},
    }.items():
        open_book(name, directory=name, **options)
        submit_response(page, "qz-quarter", "0.25")
        files[name] = export_file(page)
    del files["former"]["has_explicit_id"]

    open_book("New title")
    assert export_answer_labels(page) == []
    for name in ("explicit", "other"):
        page.reload()
        import_progress(page, json.dumps(files[name]).encode())
        expect(page.locator("[data-role=transfer] [role=alert]")).to_contain_text("another book")
    import_progress(page, json.dumps(files["former"]).encode())
    expect(page.locator("tr[data-slug=a] .progress-count")).to_have_text("1/2")


def test_grades_accepts_former_title_and_rejects_other_books(make_titled_book, tmp_path, capsys):
    root = make_titled_book("New title")
    quarter = get_quizzes(load_book(root))["qz-quarter"]
    other_quizzes = get_quizzes(load_book(make_titled_book("Other", questions=OTHER_QUESTIONS)))
    other_sign = other_quizzes["qz-sign"]
    records = [make_answer_record(quarter, "0.25")]
    other_record = make_answer_record(other_sign, other_sign.variants[0].key.right)
    for name, data in {
        "current": make_progress_file("Ann", [], book="new-title"),
        "former": make_progress_file("Bo", records, book="old-title"),
        "former-empty": make_progress_file("Cy", [], book="old-title"),
        "explicit": make_progress_file("Di", records, book="old-title", has_explicit_id=True),
        "half-shared": make_progress_file("Ed", [*records, other_record], book="other"),
        "unknown-empty": make_progress_file("Flo", [], book="unknown"),
    }.items():
        (tmp_path / name).write_bytes(data)

    def get_scores(book_root):
        assert main(["grades", str(tmp_path), str(book_root), "-o", str(tmp_path)]) == 0
        rows = csv.DictReader((tmp_path / "gradebook.csv").read_text("utf-8-sig").splitlines())
        return {row["File"]: row["Score"] for row in rows}

    assert get_scores(root) == {"current": "0", "former": "1", "former-empty": "0"}
    stderr = capsys.readouterr().err
    assert "former: saved under the book id old-title" in stderr
    assert stderr.count("from another book") == 3
    assert get_scores(make_titled_book("New title", book_id="new-title")) == {"current": "0"}


def test_scorm_progress_is_kept_when_title_changes(page, browser, make_titled_book, tmp_path):
    def export_manifest_tag(title):
        assert export_package(make_titled_book(title), tmp_path / "whole.zip") == 0
        with ZipFile(tmp_path / "whole.zip") as package:
            return package.read("imsmanifest.xml").decode().splitlines()[1]

    old_tag = export_manifest_tag("Old title")
    with serve_lms(tmp_path, tmp_path / "whole.zip") as lms:
        submit_response(lms.launch_package(page), "qz-quarter", "0.25")
        lms.wait_for_result(page, 50, "incomplete")
        lms.close_package(page)

        assert "identifier" in old_tag
        assert export_manifest_tag("New title") == old_tag
        lms.upload_package(tmp_path / "whole.zip")
        with open_guarded_page(browser) as second_browser:  # from suspend data only
            frame = lms.launch_package(second_browser)
            expect(frame.locator("#qz-quarter input")).to_have_value("0.25")
        del lms.get_values()[SUSPEND_DATA], lms.get_values()[SCORE]
        frame = lms.launch_package(page)  # from localStorage only
        assert "New title" in frame.title()
        lms.wait_for_result(page, 50, "incomplete")
        lms.launch_package(page, "s2")
        lms.wait_for_result(page, None, "incomplete", "s2")
