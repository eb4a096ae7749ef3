"""A point that a reader has earned stays until the key or the revision changes."""

import json

import pytest
from playwright.sync_api import expect

from eigenbook.book.loader import load_book
from eigenbook.book.outline import build_outline
from eigenbook.cli import main
from eigenbook.errors import BookError
from harness.server import serve_directory
from support.quizzes import (
    QUARTER,
    SIGN,
    build_quiz_site,
    choose_options,
    get_quizzes,
    import_progress,
    locate_question,
    make_answer_record,
    make_progress_file,
    submit_response,
)

CHAPTER_PATH = "content/en/01-a.md"
SETTINGS = {"content/book.toml": 'id = "tiny"\ntitle = "Tiny"\nlanguages = ["en"]\n'}
REWORDED = SIGN.replace("also ", "").replace("Yes", "It is") + QUARTER.replace("What", "Which")
NEW_KEYS = SIGN.replace("[x] Yes", "[ ] Yes").replace("[ ] Only", "[x] Only") + QUARTER.replace(
    "0.25", "0.2"
)


@pytest.fixture
def publish_chapter(page, make_book, tmp_path):
    """A function that publishes a chapter at one constant URL, opens it and returns its book."""
    with serve_directory(tmp_path, max_age=0) as server:

        def publish_text(text, slug="a"):
            root = make_book({**SETTINGS, CHAPTER_PATH: f"# A\n{text}"})
            build_quiz_site(root, tmp_path)
            page.goto(f"{server.url}en/{slug}.html")
            return root

        yield publish_text


def open_page(page, slug):
    page.goto(f"{page.url.rpartition('/')[0]}/{slug}.html")


def assert_points(page, expected):
    open_page(page, "index")
    totals = f"{expected} of 2 done." if expected else "kept in this browser"
    expect(page.locator("[data-role=totals]")).to_contain_text(totals)


def test_point_stays_after_miss_in_chapter_and_on_review_page(page, publish_chapter):
    publish_chapter(SIGN + QUARTER)
    for response in ("0.5", "0.25", "0.7"):
        submit_response(page, "qz-quarter", response)
    assert_points(page, 1)
    open_page(page, "review")
    expect(page.locator("[data-list=recovered] form")).to_have_attribute("data-quiz", "qz-quarter")
    expect(submit_response(page, "qz-quarter", "9")).to_have_attribute("data-result", "incorrect")
    assert_points(page, 1)


def test_points_stay_after_rewording_but_not_after_new_key(page, publish_chapter):
    publish_chapter(SIGN + QUARTER)
    choose_options(page, "qz-sign", "Yes")
    submit_response(page, "qz-quarter", "0.25")
    publish_chapter(REWORDED, "index")
    assert_points(page, 2)
    publish_chapter(NEW_KEYS, "index")
    assert_points(page, 0)
    open_page(page, "a")
    expect(page.locator("form[data-result], input:checked")).to_have_count(0)


def test_fingerprints_command_keeps_earlier_wordings_and_keys(make_book):
    root = make_book({CHAPTER_PATH: f"# A\n{SIGN}{QUARTER}"})
    original = get_quizzes(load_book(root))
    for text in (REWORDED, NEW_KEYS):
        assert main(["fingerprints", str(root)]) == 0
        (root / CHAPTER_PATH).write_text(f"# A\n{text}")
        questions = build_outline(load_book(root).editions["en"])[0]["questions"]
        assert all(quiz.fingerprint in questions[label]["v1"] for label, quiz in original.items())
        outdated = questions["qz-quarter"].get("v1_outdated", [])
        assert (original["qz-quarter"].fingerprint in outdated) == (text == NEW_KEYS)
    assert len(questions["qz-quarter"]["v1"]) == 3


@pytest.mark.parametrize("text", ["{\n,", "[]", '{"qz-a": ["1"]}'])
def test_invalid_fingerprints_file_is_an_error(make_book, text):
    root = make_book({CHAPTER_PATH: "# A", "content/fingerprints.json": text})
    with pytest.raises(BookError, match=r"content/fingerprints\.json.*expected JSON"):
        load_book(root)


def test_version_1_entries_are_merged_and_never_overwritten(page, publish_chapter):
    quiz = get_quizzes(load_book(publish_chapter(SIGN + QUARTER)))["qz-quarter"]
    submit_response(page, "qz-quarter", "0.25")
    # A tab on version 1 cannot read that entry, so it writes its own under the key plus "+".
    record = make_answer_record(quiz, "0.7", at=2**42)
    record["value"]["first"]["correct"] = record["value"]["last"]["correct"] = False
    key, text = "eigenbook:tiny:%2F:answer:qz-quarter+", json.dumps({"version": 1, **record})
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, text])
    page.reload()
    expect(locate_question(page, "qz-quarter").locator("input")).to_have_value("0.7")
    submit_response(page, "qz-quarter", "0.8")
    assert page.evaluate("key => localStorage[key]", key) == text
    page.reload()
    expect(locate_question(page, "qz-quarter").locator("input")).to_have_value("0.8")
    assert_points(page, 1)


def test_points_are_asked_afresh_after_new_revision(page, publish_chapter):
    publish_chapter(SIGN + QUARTER)
    choose_options(page, "qz-sign", "Yes")
    submit_response(page, "qz-quarter", "0.25")
    publish_chapter((SIGN + QUARTER).replace(":label:", ":revision: 2\n:label:"))
    expect(page.locator("form[data-result], input:checked")).to_have_count(0)
    submit_response(page, "qz-quarter", "0.25")
    assert_points(page, 1)


def test_revealed_answer_earns_no_point_after_reload(page, publish_chapter):
    publish_chapter(SIGN + QUARTER)
    submit_response(page, "qz-quarter", "0.5").locator("summary").click()
    page.wait_for_function("Object.values(localStorage).join().includes('\"revealed\":[0]')")
    page.reload()
    expect(submit_response(page, "qz-quarter", "0.25")).to_have_attribute("data-result", "correct")
    assert_points(page, 0)


@pytest.mark.parametrize(("text", "expected"), [(REWORDED, 2), (NEW_KEYS, 0)], ids=["text", "key"])
def test_unrecorded_version_1_answers_are_regraded(
    page, publish_chapter, make_book, text, expected
):
    original = load_book(make_book({CHAPTER_PATH: f"# A\n{SIGN}{QUARTER}"}))
    sign, quarter = get_quizzes(original).values()
    records = [
        make_answer_record(sign, sign.variants[0].key.right),
        make_answer_record(quarter, "0.25"),
    ]
    publish_chapter(text, "review")
    import_progress(page, make_progress_file("", records))
    expect(page.get_by_text("Loaded.")).to_be_visible()
    assert_points(page, expected)


def test_review_page_lists_written_answers_as_text(page, publish_chapter):
    parts = ":::{part}\nFirst\n:::\n:::{part}\nSecond\n:::\n"
    publish_chapter(f"::::{{exercise}} Trace\n:label: exr-a\nText\n\n{parts}::::\n", "review")
    section = page.locator("[data-list=written]")
    expect(section).to_be_hidden()
    value = {"text": "<b>because</b>", "rating": None, "revealed": True, "at": 1}
    record = {"kind": "written", "id": "exr-a.b", "at": 1, "value": value}
    import_progress(page, make_progress_file("", [record], version=2))
    item = section.locator("[data-record]:visible")
    expect(item.locator("[data-role=text]")).to_have_text("<b>because</b>")
    expect(item).to_contain_text("Not rated yet · Edited after opening the solution")
    expect(item.get_by_role("link")).to_have_attribute("href", "a.html#exr-a.b")
