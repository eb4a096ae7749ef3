"""The keyboard on every simulator, and axe-core on what appears only once a reader acts."""

import re

import pytest
from playwright.sync_api import expect

from eigenbook.book.directives.simulator import SimulatorBlock
from support import access
from support.cells import CellDriver
from support.quizzes import get_quizzes, locate_question, submit_response
from support.simulators import SimulatorDriver

GET_POSITION = "handle => [handle.getAttribute('style'), handle.getAttribute('aria-valuetext')]"


@pytest.fixture(scope="module")
def tab(browser):
    with access.open_page_without_python(browser) as page:
        yield page


def test_simulator_descriptions_are_in_page_language(book):
    descriptions = [
        (chapter.language, block.id, block.frame["description"])
        for edition in book.editions.values()
        for chapter in edition.chapters
        for block in chapter.get_blocks(SimulatorBlock)
    ]
    assert descriptions
    for language, simulator_id, description in descriptions:
        assert len(description.split()) > 5 and not re.search(r"[{}]|\bnan\b", description), (
            simulator_id
        )
        assert bool(re.search("[가-힣]", description)) == (language == "ko"), simulator_id


def move_with_arrow_keys(figure, handle):
    """Return whether any arrow key moves `handle`: a constrained one ignores some of them."""
    before = handle.evaluate(GET_POSITION)
    for arrow in ("Right", "Left", "Up", "Down"):
        handle.press(f"Arrow{arrow}")
        figure.wait_until_idle()
        expect(handle).to_be_focused()
        if all(old != new for old, new in zip(before, handle.evaluate(GET_POSITION), strict=True)):
            return True
    return False


def test_every_handle_moves_by_keyboard(book, book_driver):
    handle_count, immobile_handles = 0, []
    for chapter in book.editions["en"].chapters:
        for block in chapter.get_blocks(SimulatorBlock):
            if not any(panel["handles"] for panel in block.frame["panels"]):
                continue
            figure = SimulatorDriver(
                book_driver.open_simulator(chapter.slug, block.id).page, block.id
            )
            figure.root = figure.page.locator(f"#{block.label}")
            for handle in figure.wait_until_idle().root.locator(".handle").all():
                handle_count += 1
                assert handle.get_attribute("tabindex") == "0"
                if not move_with_arrow_keys(figure, handle):
                    immobile_handles.append((block.label, handle.get_attribute("aria-label")))
    assert handle_count and immobile_handles == []
    book_driver.page.errors.assert_empty()


def test_formula_is_tab_stop_only_when_it_overflows(tab, site_url):
    access.open_expanded(tab, f"{site_url}en/svd.html")
    tab.set_viewport_size(access.PHONE)
    tab_stops = tab.get_by_role("group", name="Formula")
    tab_stops.first.press("ArrowRight")
    tab.wait_for_function("document.activeElement.scrollLeft > 0")
    tab.set_viewport_size(access.DESKTOP)
    expect(tab_stops).to_have_count(0)


def test_answered_questions_are_accessible(tab, book, site_url):
    access.open_expanded(tab, f"{site_url}en/components.html")
    quizzes = get_quizzes(book)
    labels = tab.locator("[data-quiz]").evaluate_all("all => all.map(form => form.id)")
    for index, label in enumerate(labels):
        form, variant = locate_question(tab, label), quizzes[label].variants[0]
        if variant.shape is None:
            answer = next(option for option in variant.answers if option.right == bool(index % 2))
            form.locator(f"input[value='{answer.id}']").check()
            form.locator("[type=submit]").click()
        else:
            submit_response(tab, label, "-123")
    for result in ("correct", "incorrect"):
        expect(tab.locator(f".quiz[data-result={result}]").first).to_be_visible()
    tab.evaluate(access.EXPAND_ALL)
    assert access.find_layout_errors(tab) + access.find_axe_errors(tab, ".quiz") == []
    access.open_expanded(tab, f"{site_url}en/review.html")
    assert access.find_layout_errors(tab) + access.find_axe_errors(tab) == []


def test_chapter_drawer_and_search_are_accessible(tab, site_url):
    access.open_expanded(tab, f"{site_url}en/colophon.html")
    access.set_appearance(tab, access.PHONE, "dark")
    tab.locator(".bar-menu").click()
    assert access.find_violations(tab, within=".chapter-list") == []
    tab.keyboard.press("Escape")
    tab.keyboard.press("/")
    tab.keyboard.type("variance")
    expect(tab.locator(".search li").first).to_be_visible()
    assert access.find_axe_errors(tab, ".search") == []


def test_simulator_drawers_are_accessible(tab, site_url):
    access.open_expanded(tab, f"{site_url}en/index.html")
    for drawer in ("share", "source"):
        tab.locator(f"[data-action={drawer}]").first.click()
        assert (
            access.find_layout_errors(tab) + access.find_axe_errors(tab, f"[data-drawer={drawer}]")
            == []
        )


def test_preview_and_editor_are_accessible(tab, site_url):
    access.open_expanded(tab, f"{site_url}en/data.html")
    CellDriver(tab, tab.locator("[data-cell]").first.get_attribute("data-cell")).set_code(
        "x = 1  # a"
    )
    tab.locator("a.ref[data-ref^=thm-]").first.hover()
    expect(tab.locator(".preview")).to_be_visible()
    for theme in ("dark", "light"):
        tab.emulate_media(color_scheme=theme)
        assert access.find_violations(tab, within=".preview, .cell:has(.cm-editor)") == []


def test_checks_report_injected_errors(tab, site_url):
    access.open_expanded(tab, f"{site_url}en/notices.html")
    faulty_html = """<p style="color: #333">Dim in the dark</p><input>
        <p style="width: 400px">Wide</p>
        <pre style="overflow: auto; white-space: pre">%s</pre>""" % ("long " * 40)
    tab.locator("main").evaluate("(main, html) => { main.innerHTML = html }", faulty_html)
    errors = "\n".join(access.find_axe_errors(tab))
    assert "dark phone, color-contrast" in errors and "light desktop, label" in errors
    tab.set_viewport_size(access.PHONE)
    assert "Wide" in "".join(tab.evaluate(access.FIND_OVERFLOW))
    assert "long" in "".join(tab.evaluate(access.FIND_UNFOCUSABLE_SCROLLERS))
