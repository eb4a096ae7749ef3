"""A SCORM package in the test LMS, which behaves as Moodle does."""

import csv
import json
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from eigenbook.cli import main
from support.pages import open_guarded_page
from support.quizzes import (
    FILES,
    GOAL_SIMULATOR_FILES,
    choose_options,
    export_progress,
    import_progress,
    locate_question,
    make_answer_record,
    make_goal_directive,
    make_progress_file,
    submit_response,
)
from support.scorm import (
    SCORE,
    STATUS,
    SUSPEND_DATA,
    export_package,
    locate_banner,
    make_long_book_files,
    serve_lms,
)

GET_STORAGE = "sco.contentWindow.eigenbookStorage"
FAILED_COMMIT = r"Failed to load resource.*(datamodel\.php|scorm-player\.js)"


@pytest.fixture(scope="module")
def long_root(make_book):
    return make_book(make_long_book_files(500))


@pytest.fixture(scope="module")
def package_directory(make_book, long_root, tmp_path_factory):
    directory = tmp_path_factory.mktemp("packages")
    appendix = "# Appendix\n:::{quiz}\n:label: qz-appendix\nHow many?\n\n= 2\n:::\n"
    root = make_book(FILES | {"content/en/appendix.md": appendix})
    reworded = FILES["content/en/01-basics.md"].replace("Yes", "It is").replace("What", "Which")
    reworded_root = make_book(FILES | {"content/en/01-basics.md": reworded})
    play = {"content/en/03-play.md": "# Play\n" + make_goal_directive("sim-play")}
    for name, book, options in [
        ("whole", make_book(FILES | GOAL_SIMULATOR_FILES | play), []),
        ("basics", root, ["--chapters", "1"]),
        ("reworded", reworded_root, ["--chapters", "1"]),
        ("graded", root, ["--chapters", "1", "--pass-mark", "60"]),
        ("korean", root, ["--chapters", "2", "--language", "ko"]),
        ("long", long_root, []),
    ]:
        assert export_package(book, directory / f"{name}.zip", *options) == 0
    return directory


@pytest.fixture
def lms(request, package_directory, tmp_path_factory):
    """An LMS with the package that `use_package` names, by default one with two questions."""
    package_path = package_directory / f"{getattr(request, 'param', 'basics')}.zip"
    with serve_lms(tmp_path_factory.mktemp("lms"), package_path) as mock_lms:
        yield mock_lms


def use_package(name):
    return pytest.mark.parametrize("lms", [name], indirect=True)


@pytest.fixture
def second_computer(browser):
    with open_guarded_page(browser) as page:
        yield page


def answer_basics(page, lms, status="completed"):
    """Launch the package, and answer both questions of the first chapter correctly."""
    book = lms.launch_package(page)
    choose_options(book, "qz-sign", "Yes")
    submit_response(book, "qz-quarter", "0.25")
    lms.wait_for_result(page, 100, status)
    return book


def get_interactions(lms):
    values = lms.get_values()
    fields = ("id", "type", "student_response", "result", "correct_responses.0.pattern")
    count = sum(element.endswith(".id") for element in values)
    return [tuple(values.get(f"cmi.interactions.{i}.{f}") for f in fields) for i in range(count)]


def export_submission(book):
    book.goto(book.url.rpartition("/")[0] + "/review.html")
    return export_progress(book, "Kim")


@use_package("whole")
def test_score_and_status_resume_on_another_computer(page, second_computer, lms):
    book = lms.launch_package(page)
    book.locator("[data-role=start]").click()
    choose_options(book, "qz-sign", "No")
    choose_options(book, "qz-sign", "Yes")
    submit_response(book, "qz-quarter", "１/２")
    lms.wait_for_result(page, 17, "incomplete")
    book.goto(book.url.replace("en/basics", "ko/more"))
    choose_options(book, "qz-several", "It is symmetric", "Its diagonal is never negative")
    responses = {"qz-vector": "(0.6, 0.8)", "qz-matrix": "4 1; 1 2", "qz-square": "0"}
    for label, text in responses.items():
        submit_response(book, label, text)
    lms.wait_for_result(page, 67, "completed")
    lms.close_package(page)
    assert get_interactions(lms)[:5] == [
        ("qz-sign", "choice", "a", "correct", "a"),
        ("qz-quarter", "fill-in", "１/２", "wrong", "0.25"),
        ("qz-several", "choice", "a,c", "correct", "a,c"),
        ("qz-vector", "fill-in", "(0.6, 0.8)", "correct", "0.6, 0.8"),
        ("qz-matrix", "fill-in", "4 1; 1 2", "correct", "4, 1; 1, 2"),
    ]

    book = lms.launch_package(second_computer)
    assert "/ko/more.html" in book.url
    expect(book.locator("form[data-result=correct]")).to_have_count(3)
    book.goto(book.url.replace("ko/more", "en/basics"))
    expect(locate_question(book, "qz-sign").locator(".quiz-history")).to_contain_text("2 attempts")
    expect(locate_question(book, "qz-quarter").locator("input")).to_have_value("１/２")
    submit_response(book, "qz-quarter", "1/4")
    lms.wait_for_result(second_computer, 83, "completed")
    lms.close_package(second_computer)

    # The first computer's older answer must not take precedence.
    book = lms.launch_package(page)
    expect(locate_question(book, "qz-quarter").locator("input")).to_have_value("1/4")
    lms.launch_package(page, "s2")
    lms.wait_for_result(page, None, "incomplete", "s2")
    assert page.evaluate(GET_STORAGE + ".get('answer', 'qz-sign')") is None


@use_package("whole")
def test_simulator_goal_is_resumed(page, lms):
    book = lms.launch_package(page)
    book.locator("[data-chapter=play]").click()
    expect(book.locator("figure[data-simulator]")).to_have_attribute("data-status", "live")
    book.locator("input[name=enabled]").check()
    expect(book.locator("[data-chapter=play] .progress-count")).to_have_text("1/1")
    lms.close_package(page)
    assert SCORE not in lms.get_values()
    page.evaluate("localStorage.clear()")
    book = lms.launch_package(page)
    expect(book.locator("[data-chapter=play] .progress-count")).to_have_text("1/1")


@use_package("korean")
def test_chapter_subset_is_self_contained(page, lms):
    assert not (lms.server.directory / lms.content_path / "en/basics.html").exists()
    book = lms.launch_package(page)
    assert book.url.endswith("/ko/more.html")
    expect(book.get_by_text("Recall").locator("a[href]")).to_have_count(0)
    submit_response(book, "qz-vector", "0.6 0.8")
    lms.wait_for_result(page, 25, "incomplete")
    assert [fields[3] for fields in get_interactions(lms)] == ["neutral", "correct"]


def test_idle_window_writes_nothing_when_closed(page, second_computer, lms):
    choose_options(lms.launch_package(page), "qz-sign", "No")
    lms.wait_for_result(page, 0, "incomplete")
    lms.close_package(page)
    lms.launch_package(page)
    answer_basics(second_computer, lms)
    lms.close_package(second_computer)
    expected = dict(lms.get_values())
    lms.close_package(page)
    assert lms.get_values() == expected
    assert page.evaluate("isFinished")


def test_window_does_not_report_answer_from_another_tab(page, lms):
    book = lms.launch_package(page)
    lms.wait_for_result(page, None, "incomplete")
    answer_basics(page.context.new_page(), lms)
    expect(locate_question(book, "qz-sign")).to_have_attribute("data-result", "correct")
    lms.close_package(page)
    assert [commit[SCORE] for commit in lms.commits if SCORE in commit] == ["50", "100"]


def test_mark_returns_when_outdated_window_has_overwritten_it(page, second_computer, lms):
    book = lms.launch_package(page)
    lms.wait_for_result(page, None, "incomplete")
    choose_options(lms.launch_package(second_computer), "qz-sign", "Yes")
    lms.wait_for_result(second_computer, 50, "incomplete")
    lms.close_package(second_computer)
    submit_response(book, "qz-quarter", "0.25")
    lms.close_package(page)
    lms.launch_package(second_computer)
    lms.wait_for_result(second_computer, 100, "completed")


@pytest.mark.parametrize(
    ("commit_mode", "message"), [("error", "did not save"), ("dropped", "cannot be reached")]
)
def test_retry_delivers_every_value_when_commit_failed(page, lms, commit_mode, message):
    page.errors.expect(FAILED_COMMIT)
    book = lms.launch_package(page)
    lms.wait_for_result(page, None, "incomplete")
    lms.commit_mode = commit_mode
    choose_options(book, "qz-sign", "Yes")
    submit_response(book, "qz-quarter", "0.25")
    expect(locate_banner(page)).to_contain_text(message)
    locate_banner(page).get_by_role("button").click()
    lms.commit_mode = "ok"
    # The first retry may still be running, and hide the button when it succeeds.
    locate_banner(page).get_by_role("button", include_hidden=True).dispatch_event("click")
    expect(locate_banner(page)).to_be_hidden()
    lms.wait_for_result(page, 100, "completed")
    assert lms.get_values()[SUSPEND_DATA] == page.evaluate("API.cmi.suspend_data")
    assert get_interactions(lms) == [
        ("qz-sign", "choice", "a", "correct", "a"),
        ("qz-quarter", "fill-in", "0.25", "correct", "0.25"),
    ]


def test_grade_arrives_when_network_returns(page, lms):
    page.errors.expect("net::ERR_")
    book = lms.launch_package(page)
    lms.wait_for_result(page, None, "incomplete")
    lms.commit_mode = "dropped"
    page.context.set_offline(True)
    choose_options(book, "qz-sign", "Yes")
    expect(locate_banner(page)).to_contain_text("cannot be reached")
    lms.commit_mode = "ok"
    page.context.set_offline(False)
    lms.wait_for_result(page, 50, "incomplete")
    expect(locate_banner(page)).to_be_hidden()


def test_old_failed_commit_is_merged_at_next_launch(page, second_computer, lms):
    page.errors.expect(FAILED_COMMIT)
    page.clock.install()
    book = lms.launch_package(page)
    lms.wait_for_result(page, None, "incomplete")
    lms.commit_mode = "error"
    choose_options(book, "qz-sign", "Yes")
    expect(locate_banner(page)).to_contain_text("did not save")
    page.clock.fast_forward("20:00")
    expect(locate_banner(page)).to_contain_text("open it again")
    lms.commit_mode = "ok"
    submit_response(lms.launch_package(second_computer), "qz-quarter", "0.25")
    lms.close_package(second_computer)
    commit_count = len(lms.commits)
    lms.close_package(page)
    assert len(lms.commits) == commit_count
    lms.launch_package(page)
    lms.wait_for_result(page, 100, "completed")


def test_progress_is_kept_when_first_commit_failed(page, lms):
    page.errors.expect(FAILED_COMMIT)
    lms.commit_mode = "dropped"
    choose_options(lms.launch_package(page), "qz-sign", "Yes")
    expect(locate_banner(page)).to_be_visible()
    lms.close_package(page)
    assert lms.get_values() == {}
    lms.commit_mode = "ok"
    lms.launch_package(page)
    lms.wait_for_result(page, 50, "incomplete")


@use_package("korean")
def test_rejected_value_is_reported_and_can_be_retried(page, lms):
    book = lms.launch_package(page)
    page.evaluate("() => { setValue = API.LMSSetValue; API.LMSSetValue = () => 'false' }")
    submit_response(book, "qz-vector", "0.6 0.8")
    expect(locate_banner(page)).to_contain_text("저장하지 못했습니다")
    page.evaluate("() => { API.LMSSetValue = setValue }")
    # The first retry may still be running, and hide the button when it succeeds.
    locate_banner(page).get_by_role("button", include_hidden=True).dispatch_event("click")
    expect(locate_banner(page)).to_be_hidden()
    lms.wait_for_result(page, 25, "incomplete")


def test_new_upload_keeps_code_and_marks(page, second_computer, lms, package_directory):
    answer_basics(page, lms)
    page.evaluate(GET_STORAGE + ".set('code', 'cell', 'x = 1')")
    lms.close_package(page)
    lms.upload_package(package_directory / "reworded.zip")
    book = lms.launch_package(second_computer)
    expect(book.get_by_text("Which share")).to_be_visible()
    expect(book.locator("[data-chapter=basics] .progress-count")).to_have_text("2/2")
    lms.launch_package(page)
    assert page.evaluate(GET_STORAGE + ".get('code', 'cell')") == "x = 1"


def test_new_attempt_starts_empty_on_every_computer(page, second_computer, lms):
    answer_basics(page, lms)
    lms.close_package(page)
    lms.launch_package(second_computer)
    lms.close_package(second_computer)
    lms.start_new_attempt()
    for computer in (page, second_computer):
        lms.launch_package(computer)
        lms.wait_for_result(computer, None, "incomplete")
        assert computer.evaluate(GET_STORAGE + ".get('answer', 'qz-sign')") is None
        lms.close_package(computer)
    assert SCORE not in lms.get_values()


def test_review_mode_never_lowers_result(page, lms, package_directory):
    answer_basics(page, lms)
    lms.close_package(page)
    lms.upload_package(package_directory / "korean.zip")
    submit_response(lms.launch_package(page), "qz-vector", "0.6 0.8")
    lms.close_package(page)
    assert get_interactions(lms)[1][0] == "qz-vector"
    lms.wait_for_result(page, 100, "completed")


def test_preview_writes_nothing(page, lms):
    choose_options(lms.launch_package(page, is_preview=True), "qz-sign", "Yes")
    expect(locate_banner(page)).to_contain_text("preview")
    lms.close_package(page)
    assert lms.commits == []
    lms.launch_package(page)
    lms.close_package(page)
    assert (lms.get_values().get(SCORE), lms.get_values()[STATUS]) == (None, "incomplete")


@use_package("graded")
def test_pass_mark_decides_status(page, lms):
    choose_options(lms.launch_package(page), "qz-sign", "Yes")
    lms.close_package(page)
    lms.wait_for_result(page, 50, "incomplete")
    submit_response(lms.launch_package(page), "qz-quarter", "0.5")
    lms.wait_for_result(page, 50, "failed")
    lms.close_package(page)
    submit_response(lms.launch_package(page), "qz-quarter", "0.25")
    lms.wait_for_result(page, 100, "passed")


def import_answers(book, count, *responses):
    """Answer the long book's first questions, and stay on the review page."""
    practice = json.loads(book.locator("#page-data").text_content())["practice"]
    records = [
        make_answer_record(SimpleNamespace(label=label, fingerprint=question["v1"][0]), *responses)
        for chapter in practice
        for label, question in chapter["questions"].items()
    ]
    book.goto(book.url.replace("index", "review"))
    import_progress(book, make_progress_file("", records[:count], book="long"))


@use_package("long")
def test_suspend_data_holds_every_mark_of_largest_package(page, lms):
    import_answers(lms.launch_package(page), 500, "0 0 0", "1 2 3")
    lms.wait_for_result(page, 100, "completed")
    lms.close_package(page)
    assert 4000 < len(lms.get_values()[SUSPEND_DATA]) <= 4096

    page.evaluate("localStorage.clear()")
    del lms.get_values()[SCORE]
    lms.launch_package(page)
    lms.wait_for_result(page, 100, "completed")
    assert {fields[2] for fields in get_interactions(lms)} == {"1 2 3"}


@use_package("long")
def test_changing_computers_keeps_responses_and_student_identity(
    page, second_computer, lms, long_root, tmp_path
):
    book = lms.launch_package(page)
    import_answers(book, 150, "[1.001, 2.001, 3]")
    lms.wait_for_result(page, 30, "incomplete")
    home_file = export_submission(book)
    lms.close_package(page)
    school_file = export_submission(lms.launch_package(second_computer))
    lms.close_package(second_computer)
    answers = [record["value"] for record in school_file["records"] if record["kind"] == "answer"]
    assert len(answers) == 150
    # A mark whose response did not fit has an empty one.
    assert {answer[0]["best"]["response"] for answer in answers} == {"", "[1.001, 2.001, 3]"}
    assert export_submission(lms.launch_package(page))["records"] == home_file["records"]

    namesake = lms.launch_package(page, "s2")
    import_answers(namesake, 1, "0 0 0")
    expect(namesake.get_by_text("Loaded.")).to_be_visible()
    other_file = export_submission(namesake)
    other_file["records"][0]["value"][0]["first"]["at"] = 2
    for name, file in {"home": home_file, "school": school_file, "other": other_file}.items():
        (tmp_path / name).write_text(json.dumps(file))
    assert main(["grades", str(tmp_path), str(long_root), "-o", str(tmp_path)]) == 0
    rows = csv.DictReader((tmp_path / "gradebook.csv").read_text("utf-8-sig").splitlines())
    assert {row["File"]: row["Score"] for row in rows} == {"school": "150", "other": "0"}


def test_unreadable_suspend_data_and_score_are_kept(page, lms):
    lms.get_values().update({SCORE: "70", SUSPEND_DATA: "3|future"})
    choose_options(lms.launch_package(page), "qz-sign", "Yes")
    expect(locate_banner(page)).to_contain_text(SUSPEND_DATA)
    lms.close_package(page)
    assert (lms.get_values()[SUSPEND_DATA], lms.get_values()[SCORE]) == ("3|future", "70")


def test_book_works_and_warns_when_there_is_no_lms(page, lms):
    page.goto(f"{lms.server.url}{lms.content_path}scorm.html")
    expect(page.get_by_role("alert")).to_contain_text("not being reported")
    expect(page.frame_locator("iframe").locator("h1")).to_contain_text("Basics")
