"""Progress persists across reloads, languages, builds and tabs, and handles storage errors."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from eigenbook.book.loader import load_book
from harness.server import serve_directory
from support.pages import open_guarded_page
from support.quizzes import (
    FILES,
    QUARTER,
    SIGN,
    build_quiz_site,
    choose_options,
    export_progress,
    get_quizzes,
    import_progress,
    locate_question,
    make_answer_record,
    make_progress_file,
    submit_response,
)

READ_STORAGE_SCRIPT = "Object.fromEntries(Object.entries(localStorage))"


def get_stored_answer(page, label):
    """Return the history with the latest attempt in the answer record of `label`."""
    records = map(json.loads, page.evaluate(READ_STORAGE_SCRIPT).values())
    histories = next(record["value"] for record in records if record["id"] == label)
    return max(histories, key=lambda history: history["last"]["at"])


@pytest.fixture(scope="module")
def root(make_book):
    return make_book(FILES)


@pytest.fixture(scope="module")
def site_directory(root):
    return build_quiz_site(root)


@pytest.fixture(scope="module")
def server(site_directory):
    with serve_directory(site_directory) as running_server:
        yield running_server


def test_answers_are_shared_between_languages(page, server):
    page.goto(server.url + "en/basics.html")
    choose_options(page, "qz-sign", "No")
    submit_response(page, "qz-quarter", "1/4")
    page.goto(server.url + "ko/basics.html")
    expect(page.get_by_label("아니다")).to_be_checked()
    expect(page.get_by_text("부호를 바꾸어도")).to_be_visible()
    expect(locate_question(page, "qz-quarter")).to_have_attribute("data-result", "correct")


def test_answers_keep_question_and_option_when_book_is_rebuilt(page, make_book, tmp_path):
    def publish_chapter(text):
        build_quiz_site(make_book({"content/en/01-a.md": f"# A\n{text}"}), tmp_path / "site")

    loose = QUARTER.replace("qz-quarter", "qz-loose")
    publish_chapter(SIGN + QUARTER + loose)
    with serve_directory(tmp_path / "site", max_age=0) as server:
        page.goto(server.url + "en/a.html")
        choose_options(page, "qz-sign", "No")
        submit_response(page, "qz-quarter", "0.25")
        submit_response(page, "qz-loose", "0.31")

        reordered = SIGN.replace("- [x] Yes\n", "").replace("part.\n", "part.\n- [x] Yes\n")
        changed = QUARTER.replace("is 4", "is 5").replace("0.25", "0.2")
        publish_chapter(
            SIGN.replace("qz-sign", "qz-new") + reordered + changed + loose.replace("001", "1")
        )
        page.reload()
        expect(locate_question(page, "qz-new")).to_be_visible()
        expect(locate_question(page, "qz-sign").get_by_label("No", exact=True)).to_be_checked()
        expect(locate_question(page, "qz-loose")).to_have_attribute("data-result", "correct")
        expect(page.locator("form[data-result]")).to_have_count(2)
        expect(locate_question(page, "qz-quarter").locator("input")).to_have_value("")
        submit_response(page, "qz-quarter", "0.2")
        assert get_stored_answer(page, "qz-quarter")["tries"] == 1


def test_two_tabs_share_answers_and_keep_unsubmitted_input(page, server):
    other_tab = page.context.new_page()
    for tab in (page, other_tab):
        tab.goto(server.url + "en/basics.html")
    locate_question(page, "qz-quarter").locator("input").fill("1/")
    submit_response(other_tab, "qz-quarter", "0.25")
    choose_options(page, "qz-sign", "Yes")
    expect(other_tab.locator("form[data-result=correct]")).to_have_count(2)
    expect(locate_question(page, "qz-quarter").locator(".quiz-history")).to_have_text(
        "Right first time"
    )
    expect(locate_question(page, "qz-quarter").locator("input")).to_have_value("1/")
    page.reload()
    expect(page.locator("form[data-result=correct]")).to_have_count(2)


def test_two_copies_on_one_origin_have_separate_progress(page, site_directory, tmp_path):
    for directory in ("a", "a/b"):
        shutil.copytree(site_directory, tmp_path / directory)
    with serve_directory(tmp_path) as server:
        page.goto(server.url + "a/b/en/basics.html")
        choose_options(page, "qz-sign", "Yes")
        page.goto(server.url + "a/en/review.html")
        assert export_progress(page)["records"] == []
        page.goto(server.url + "a/b/en/basics.html")
        expect(locate_question(page, "qz-sign")).to_have_attribute("data-result", "correct")


@pytest.mark.parametrize(
    "init_script",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied') }})",
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }",
    ],
    ids=["denied", "full"],
)
def test_quiz_works_and_warns_when_storage_is_unavailable(page, server, init_script):
    page.add_init_script(init_script)
    page.goto(server.url + "en/basics.html")
    expect(choose_options(page, "qz-sign", "Yes")).to_have_attribute("data-result", "correct")
    warning = page.locator(".progress-warning")
    expect(warning).to_contain_text("not keeping your progress")
    with page.expect_download() as download:
        warning.get_by_text("Save to a file", exact=True).click()
    assert b"qz-sign" in download.value.path().read_bytes()


def test_unreadable_storage_is_never_overwritten(page, server):
    page.goto(server.url + "en/basics.html")
    choose_options(page, "qz-sign", "No")
    submit_response(page, "qz-quarter", "1")
    stored = page.evaluate(READ_STORAGE_SCRIPT)
    newer = {key: text.replace('"version":2', '"version":3') for key, text in stored.items()}
    corrupted = {key: text[:40] if "qz-sign" in key else text for key, text in newer.items()}
    page.evaluate("entries => Object.assign(localStorage, entries)", corrupted)

    page.reload()
    expect(page.locator("form[data-result]")).to_have_count(0)
    choose_options(page, "qz-sign", "Yes")
    submit_response(page, "qz-quarter", "0.25")
    page.reload()
    expect(page.locator("form[data-result=correct]")).to_have_count(2)
    assert corrupted.items() <= page.evaluate(READ_STORAGE_SCRIPT).items()


def test_cover_shows_progress_and_bookmark(page, server):
    page.goto(server.url + "en/index.html")
    expect(page.locator("[data-role=resume]")).to_be_hidden()
    page.goto(server.url + "en/more.html")
    submit_response(page, "qz-matrix", "4 1 1 2")
    page.mouse.wheel(0, 600)
    page.wait_for_function("Object.values(localStorage).some(text => text.includes('harder'))")
    page.goto(server.url + "ko/index.html")
    expect(page.locator("[data-chapter=more] .progress-count")).to_have_text("1/4")
    expect(page.locator("[data-role=totals]")).to_contain_text("6개 중 1개")
    page.locator("[data-role=resume]").click()
    expect(page).to_have_url(server.url + "ko/more.html#harder-ones")


def test_review_page_lists_missed_questions(page, server):
    page.goto(server.url + "en/basics.html")
    choose_options(page, "qz-sign", "No")
    submit_response(page, "qz-quarter", "0.5")
    submit_response(page, "qz-quarter", "0.25")
    page.goto(server.url + "en/more.html")
    choose_options(page, "qz-guess", "It stays")
    submit_response(page, "qz-vector", "0.6 0.8")

    page.locator("nav a[href='review.html']").click()
    expect(page.locator("[data-list=open] form")).to_have_attribute("data-quiz", "qz-sign")
    expect(page.locator("[data-list=recovered] form")).to_have_attribute("data-quiz", "qz-quarter")
    expect(page.locator("form[data-result], input:checked")).to_have_count(0)
    expect(choose_options(page, "qz-sign", "Yes")).to_have_attribute("data-result", "correct")
    expect(page.locator("tr[data-slug=basics] .progress-count")).to_have_text("2/2")
    assert get_stored_answer(page, "qz-sign")["tries"] == 2


def test_import_merges_file_from_another_browser(page, browser, server):
    page.goto(server.url + "en/basics.html")
    submit_response(page, "qz-quarter", "0.5")
    choose_options(page, "qz-sign", "Yes")
    page.goto(server.url + "en/review.html")
    file = export_progress(page, "<img src=x onerror=alert(1)>")
    assert file["edition"] == json.loads(page.locator("#page-data").text_content())["build_id"]
    file["records"] += [
        {"kind": "code", "id": "cell-a", "at": 5, "value": "print(1)"},
        {"kind": "goal", "id": "axis/found", "at": 5, "value": True},
    ]

    with open_guarded_page(browser) as second_browser:
        second_browser.goto(server.url + "en/basics.html")
        submit_response(second_browser, "qz-quarter", "0.25")
        second_browser.goto(server.url + "en/review.html")
        import_progress(second_browser, json.dumps(file).encode())
        expect(second_browser.get_by_text("Loaded.")).to_be_visible()
        expect(second_browser.locator("input[name=student]")).to_have_value(file["name"])
        import_progress(second_browser, json.dumps(file).encode())
        expect(second_browser.get_by_text("here already")).to_be_visible()
        values = {
            record["id"]: record["value"] for record in export_progress(second_browser)["records"]
        }
    [quarter], [sign] = values["qz-quarter"], values["qz-sign"]
    assert [quarter["first"]["response"], quarter["last"]["response"]] == ["0.5", "0.25"]
    assert (quarter["best"], sign["tries"]) == (quarter["last"], 1)
    assert (values["cell-a"], values["axis/found"]) == ("print(1)", True)


def test_import_changes_nothing_when_file_is_invalid(page, server, root):
    page.goto(server.url + "en/basics.html")
    submit_response(page, "qz-quarter", "0.25")
    page.goto(server.url + "en/review.html")
    before = page.evaluate(READ_STORAGE_SCRIPT)
    record = make_answer_record(get_quizzes(load_book(root))["qz-quarter"], "7", at=2**45)
    for data, message in [
        (make_progress_file("Ann", [record])[:-9], "damaged"),
        (make_progress_file("Ann", [record], version=3), "newer version"),
        (make_progress_file("Ann", [record, record | {"value": {"tries": 1}}]), "damaged"),
        (make_progress_file("Ann", [record], book="other"), "another book"),
        (b"null", "damaged"),
    ]:
        import_progress(page, data)
        expect(page.locator("[data-role=transfer] [role=alert]")).to_contain_text(message)
    assert page.evaluate(READ_STORAGE_SCRIPT) == before


def test_import_rejects_file_over_size_limit(page, server, tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(20_000_001)
    page.goto(server.url + "en/review.html")
    page.locator("input[type=file]").set_input_files(tmp_path / "huge.json")
    expect(page.locator("[data-role=transfer] [role=alert]")).to_contain_text("20 MB")


def test_tabs_on_two_builds_do_not_regrade_each_other(page, make_book, tmp_path):
    def open_build(tab, text):
        build_quiz_site(make_book({"content/en/01-a.md": f"# A\n{text}{SIGN}"}), tmp_path)
        tab.goto(server.url + "en/a.html")

    other_tab = page.context.new_page()
    with serve_directory(tmp_path, max_age=0) as server:
        open_build(page, QUARTER)
        submit_response(page, "qz-quarter", "0.31")
        page.evaluate(
            "writtenKeys = []; Storage.prototype.setItem = key => writtenKeys.push(key); 0"
        )
        open_build(other_tab, QUARTER.replace("001", "1"))
        choose_options(other_tab, "qz-sign", "Yes")
        expect(locate_question(page, "qz-sign")).to_have_attribute("data-result", "correct")
        assert "qz-quarter" not in str(page.evaluate("writtenKeys"))
        assert get_stored_answer(page, "qz-quarter")["best"]["correct"]


def test_cover_questions_count_but_cover_is_not_bookmarked(page, make_book):
    files = {"content/en/index.md": QUARTER, "content/en/01-a.md": f"# A\n{SIGN}"}
    with serve_directory(build_quiz_site(make_book(files))) as server:
        page.goto(server.url + "en/a.html")
        choose_options(page, "qz-sign", "Yes")
        page.goto(server.url + "en/index.html")
        submit_response(page, "qz-quarter", "0.5")
        page.goto(server.url + "en/review.html")
        expect(page.locator("[data-list=open] form[data-quiz=qz-quarter]")).to_be_visible()
        page.goto(server.url + "en/index.html")
        submit_response(page, "qz-quarter", "0.25")
        expect(page.locator("[data-role=totals]")).to_contain_text("2 of 2")
        expect(page.locator("[data-role=resume]")).to_have_text("Resume: A")


def test_import_keeps_response_when_file_has_only_grade(page, server, root):
    page.goto(server.url + "en/basics.html")
    submit_response(page, "qz-quarter", "0.25")
    page.goto(server.url + "en/review.html")
    grade_only_record = make_answer_record(get_quizzes(load_book(root))["qz-quarter"], "", at=2**45)
    import_progress(page, make_progress_file("", [grade_only_record]))
    expect(page.get_by_text("Loaded.")).to_be_visible()
    page.goto(server.url + "en/basics.html")
    expect(locate_question(page, "qz-quarter").locator("input")).to_have_value("0.25")
