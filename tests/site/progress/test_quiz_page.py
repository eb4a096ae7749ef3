"""Answering questions in a browser."""

import pytest
from playwright.sync_api import expect

from harness.server import serve_directory
from support.pages import open_guarded_page
from support.quizzes import (
    FILES,
    PARTS_FILES,
    build_quiz_site,
    choose_options,
    get_stored_answer,
    locate_question,
    submit_response,
)

EDGES = """# Edges
:::{quiz}
:label: qz-edge
About?

= 0.3 +- 0.1
:::

:::{quiz}
:label: qz-percent
:unit: %
What percentage?

= 83.9 +- 0.05
:::
"""


@pytest.fixture(scope="module")
def site_directory(make_book):
    return build_quiz_site(make_book(FILES | PARTS_FILES | {"content/en/04-edges.md": EDGES}))


@pytest.fixture(scope="module")
def server(site_directory):
    with serve_directory(site_directory) as running_server:
        yield running_server


def test_wrong_option_shows_feedback_and_retry_is_recorded(page, server):
    page.goto(server.url + "en/basics.html")
    form = choose_options(page, "qz-sign")
    expect(form.get_by_role("status")).to_have_text("Choose an option first.")
    assert get_stored_answer(page, "qz-sign") is None

    choose_options(page, "qz-sign", "No")
    expect(form).to_have_attribute("data-result", "incorrect")
    expect(form.get_by_text("keeps its line")).to_be_visible()
    expect(form.get_by_text("dimension plays no part")).to_be_hidden()
    expect(form.get_by_text("span one line")).to_be_hidden()

    choose_options(page, "qz-sign", "Yes")
    expect(form).to_have_attribute("data-result", "correct")
    expect(form.get_by_text("span one line")).to_be_visible()
    expect(form.get_by_text("keeps its line")).to_be_hidden()
    saved = get_stored_answer(page, "qz-sign")
    assert (saved["first"]["correct"], saved["last"]["correct"], saved["tries"]) == (False, True, 2)


def test_number_input_accepts_common_notations(page, server):
    page.goto(server.url + "en/basics.html")
    form = submit_response(page, "qz-quarter", "1,250")
    expect(form.get_by_role("status")).to_contain_text("1.250 or 1250")
    assert form.get_attribute("data-result") is None
    assert get_stored_answer(page, "qz-quarter") is None

    for response in [".25", "0,25", "1/4", "２.５e-1", " 0.25 ", "2.5e−1"]:
        assert (
            submit_response(page, "qz-quarter", response).get_attribute("data-result") == "correct"
        ), response
    assert submit_response(page, "qz-quarter", "0.5").get_attribute("data-result") == "incorrect"
    expect(form.get_by_text("You took")).to_be_visible()

    page.goto(server.url + "en/edges.html")
    for response, result in {"0.2": "correct", "0.41": "incorrect", "0.4": "correct"}.items():
        assert submit_response(page, "qz-edge", response).get_attribute("data-result") == result


def test_root_after_divisor_needs_brackets_unless_saved(page, server):
    page.goto(server.url + "en/basics.html")
    for response in ["1/2√4", "1/2sqrt(4)"]:
        expect(submit_response(page, "qz-quarter", response).get_by_role("status")).to_contain_text(
            "brackets"
        )
    assert get_stored_answer(page, "qz-quarter") is None

    submit_response(page, "qz-quarter", "1/(2√4)")
    page.evaluate("""Object.entries(localStorage).forEach(([key, text]) =>
        localStorage.setItem(key, text.replaceAll("(2√4)", "2√4")))""")
    page.reload()
    expect(locate_question(page, "qz-quarter").locator("input[name=answer]")).to_have_value("1/2√4")
    expect(locate_question(page, "qz-quarter")).to_have_attribute("data-result", "correct")

    page.goto(server.url + "en/more.html")
    form = submit_response(page, "qz-vector", "(6, 8)/5√4")
    expect(form.get_by_role("status")).to_contain_text("brackets")


def test_form_grades_multiple_choices_vectors_and_matrices(page, server):
    page.goto(server.url + "en/more.html")
    form = choose_options(page, "qz-several", "It is symmetric")
    expect(form).to_have_attribute("data-result", "incorrect")
    expect(form.get_by_role("status")).to_contain_text("more to choose")
    choose_options(page, "qz-several", "Its diagonal is never negative")
    expect(form).to_have_attribute("data-result", "correct")

    expect(submit_response(page, "qz-vector", "−0.6, −0.8")).to_have_attribute(
        "data-result", "correct"
    )
    expect(submit_response(page, "qz-vector", "0.6, −0.8")).to_have_attribute(
        "data-result", "incorrect"
    )
    expect(submit_response(page, "qz-matrix", "4 1 2").get_by_role("status")).to_contain_text(
        "2 rows of 2"
    )
    form = submit_response(page, "qz-matrix", "4 1; 1 4/2")
    expect(form).to_have_attribute("data-result", "correct")
    expect(form.locator(".quiz-values > span")).to_have_text(["4", "1", "1", "2"])


def test_prediction_is_revealed_on_request_and_not_scored(page, server):
    page.goto(server.url + "en/more.html")
    form = choose_options(page, "qz-guess", "It stays")
    expect(form.get_by_role("status")).to_contain_text("noted")
    expect(form.get_by_text("great leverage")).to_be_hidden()
    form.locator("summary").click()
    expect(form.get_by_text("great leverage")).to_be_visible()
    choose_options(page, "qz-guess", "It turns")
    expect(form.get_by_role("status")).to_have_text("Your guess was right.")
    expect(page.locator(".progress-mark")).to_have_count(0)


def test_next_variant_has_new_numbers_and_is_restored(page, server):
    page.goto(server.url + "en/more.html")
    form = locate_question(page, "qz-square")

    def get_sigma():
        return int(form.locator(".quiz-prompt annotation").first.text_content())

    first = get_sigma()
    expect(submit_response(page, "qz-square", str(first**2))).to_have_attribute(
        "data-result", "correct"
    )
    form.locator("[data-action=another]").click()
    second = get_sigma()
    assert second != first
    assert form.get_attribute("data-result") is None
    expect(form.locator("input")).to_be_focused()
    expect(
        submit_response(page, "qz-square", str(second)).get_by_text("forgot to square")
    ).to_be_visible()

    page.reload()
    expect(form).to_have_attribute("data-result", "incorrect")
    assert get_sigma() == second
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert get_sigma() == first
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert get_sigma() == second


def test_quiz_works_by_keyboard_when_opened_from_disk(page, site_directory):
    page.goto((site_directory / "en/basics.html").as_uri())
    locate_question(page, "qz-sign").get_by_label("Yes", exact=True).focus()
    for key in ["ArrowDown", "ArrowUp", "Tab", "Space"]:
        page.keyboard.press(key)
    expect(locate_question(page, "qz-sign")).to_have_attribute("data-result", "correct")
    for key in ["Tab", "Tab", "1", "/", "4", "Enter"]:
        page.keyboard.press(key)
    page.reload()
    expect(page.locator("form[data-result=correct]")).to_have_count(2)


@pytest.mark.parametrize("key", ["Enter", "Shift+Enter"])
def test_enter_submits_once_when_ime_is_composing(page, server, key):
    page.goto(server.url + "ko/review.html")
    name = page.locator("input[name=student]")
    name.fill("김민")
    page.evaluate("submitCount = 0; addEventListener('submit', () => submitCount++)")
    ime = page.context.new_cdp_session(page)
    ime.send("Input.imeSetComposition", {"text": "준", "selectionStart": 1, "selectionEnd": 1})
    ime.send(
        "Input.dispatchKeyEvent",
        {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229},
    )
    ime.send("Input.insertText", {"text": "준"})
    with page.expect_download() as download:
        page.keyboard.press(key)
    assert (name.input_value(), page.evaluate("submitCount")) == ("김민준", 1)
    assert download.value.suggested_filename.endswith(".json")

    page.goto(server.url + "ko/basics.html")
    field = locate_question(page, "qz-quarter").locator("input")
    field.fill("0.2")
    ime.send("Input.imeSetComposition", {"text": "５", "selectionStart": 1, "selectionEnd": 1})
    ime.send(
        "Input.dispatchKeyEvent",
        {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229},
    )
    assert get_stored_answer(page, "qz-quarter") is None
    ime.send("Input.insertText", {"text": "５"})
    page.keyboard.press(key)
    page.keyboard.press(key)
    saved = get_stored_answer(page, "qz-quarter")
    assert (field.input_value(), saved["tries"], saved["first"]["correct"]) == ("0.2５", 1, True)


def test_solution_opens_when_scripts_are_disabled(browser, server):
    with open_guarded_page(browser, java_script_enabled=False) as page:
        page.goto(server.url + "en/basics.html")
        form = locate_question(page, "qz-quarter")
        expect(form.locator("[type=submit]")).to_be_hidden()
        form.locator("summary").click()
        expect(form.get_by_text("One part in four.")).to_be_visible()


def test_print_shows_answers_only_at_end(page, server):
    page.goto(server.url + "en/basics.html")
    submit_response(page, "qz-quarter", "0.25")
    page.emulate_media(media="print")
    expect(locate_question(page, "qz-quarter").get_by_text("One part in four.")).to_be_hidden()
    expect(page.locator(".quiz-answers").get_by_text("One part in four.")).to_be_visible()


def test_unreadable_or_imprecise_response_is_explained_and_not_counted(page, server):
    page.goto(server.url + "en/edges.html")
    form = locate_question(page, "qz-percent")
    expect(form.locator(".quiz-precision")).to_have_text("Give a percentage. Accurate to ±0.05.")
    form.locator("input").press_sequentially("100*2/3")
    expect(form.locator(".quiz-values")).to_have_text("66.6667…%")

    for response, message in {
        "0.839": "percentage",
        "84": "more digits",
        "(84": "no partner",
    }.items():
        status = submit_response(page, "qz-percent", response).get_by_role("status")
        expect(status).to_contain_text(message)
    expect(submit_response(page, "qz-percent", "83.9 kg").locator("mark")).to_have_text("kg")
    assert get_stored_answer(page, "qz-percent") is None
    expect(submit_response(page, "qz-percent", "83.9%")).to_contain_text("Right first time")


def test_point_survives_later_miss_and_is_forfeited_by_reveal(page, server):
    page.goto(server.url + "en/basics.html")
    submit_response(page, "qz-quarter", "0.25")
    expect(submit_response(page, "qz-quarter", "7")).to_contain_text("You keep the point")
    assert get_stored_answer(page, "qz-quarter")["best"]["response"] == "0.25"

    form = choose_options(page, "qz-sign", "No")
    expect(form.locator("summary")).to_contain_text("earns no point")
    form.locator("summary").click()
    expect(form.locator(".quiz-history")).to_contain_text("Answer shown")
    page.reload()
    expect(choose_options(page, "qz-sign", "Yes").get_by_role("status")).to_contain_text("no point")
    assert get_stored_answer(page, "qz-sign")["best"] is None


def get_option_ids(page, label):
    inputs = locate_question(page, label).locator("input")
    return inputs.evaluate_all("inputs => inputs.map(input => input.value)")


def test_option_order_is_stable_for_a_reader_and_differs_between_readers(page, server):
    page.goto(server.url + "en/basics.html")
    choose_options(page, "qz-sign", "No")
    expected = get_option_ids(page, "qz-sign")
    for path in ["en/basics.html", "ko/basics.html", "en/review.html"]:
        page.goto(server.url + path)
        assert get_option_ids(page, "qz-sign") == expected

    page.goto(server.url + "en/basics.html")
    page.emulate_media(media="print")
    orders = set()
    for seed in range(4):
        page.evaluate("localStorage.clear()")
        page.add_init_script(f"crypto.getRandomValues = array => array.fill({seed})")
        page.reload()
        orders.add(tuple(get_option_ids(page, "qz-sign")))
        options = locate_question(page, "qz-sign").locator("label").all()
        options.sort(key=lambda option: option.bounding_box()["y"])
        assert [option.inner_text() for option in options] == ["Yes", "No", "Only in the plane"]
    assert len(orders) > 1


def test_parts_share_a_variant_and_are_graded_separately(page, server):
    page.goto(server.url + "en/parts.html")
    stem = page.locator(".quiz-stem")

    def get_sigma():
        return int(stem.inner_text().split()[-1].rstrip("."))

    expect(locate_question(page, "qz-pair-kind").locator("label")).to_have_text(
        ["Negative", "Zero", "Positive"]
    )
    first_sigma = get_sigma()
    vector = submit_response(page, "qz-pair.b", "(2, 2)")
    expect(vector).to_have_attribute("data-result", "correct")
    page.locator("[data-action=another]").click()
    sigma = get_sigma()
    assert sigma != first_sigma
    expect(vector.locator("input")).to_have_value("")
    square = submit_response(page, "qz-pair.a", f"{first_sigma}^2")
    expect(square).to_have_attribute("data-result", "incorrect")

    page.reload()
    assert get_sigma() == sigma
    expect(square).to_have_attribute("data-result", "incorrect")
    expect(vector).to_contain_text("Right first time")

    page.goto(server.url + "en/review.html")
    assert get_sigma() == sigma
    expect(submit_response(page, "qz-pair.a", f"{sigma}²")).to_contain_text("Point earned")
