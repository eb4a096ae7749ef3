"""The theme and language switches, the menu, and reading without scripts or a server."""

from playwright.sync_api import expect

from eigenbook.book.loader import load_book
from eigenbook.site import build_site
from support.books import BILINGUAL, INTRO, KOREAN, TOML, make_theorem
from support.pages import open_guarded_page
from support.small_book import FILLER

PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True}
LIGHT, DARK = "rgb(253, 252, 250)", "rgb(21, 24, 28)"


def test_theme_choice_persists_until_it_matches_system(page, host):
    page.goto(host.url + "en/spread.html")
    switch, html = page.get_by_role("button", name="Dark theme"), page.locator("html")
    switch.click()
    page.reload()
    expect(html).to_have_css("background-color", DARK)
    expect(switch).to_have_attribute("aria-pressed", "true")
    switch.click()
    expect(html).to_have_css("background-color", LIGHT)
    page.emulate_media(color_scheme="dark")
    expect(html).to_have_css("background-color", DARK)


def test_language_switch_keeps_current_section(page, host):
    page.goto(host.url + "en/spread.html")
    page.evaluate("document.getElementById('eigenvectors').scrollIntoView(); scrollBy(0, 200)")
    expect(page.locator(".sections:visible [aria-current]")).to_have_text("Eigenvectors")
    page.get_by_role("link", name="한국어").click()
    expect(page.get_by_role("heading", name="방향")).to_be_in_viewport()
    expect(page.locator("html")).to_have_attribute("lang", "ko")


def test_language_switch_keeps_block_with_any_label(page, make_book):
    blocks = {"lem-x": make_theorem("lem-x"), "pythagoras": "$$ x $$ (pythagoras)\n\n"}
    text = "# A\n\n## B\n\n" + "".join(f"{FILLER}\n\n{x}" for x in blocks.values()) + FILLER
    root = make_book({TOML: BILINGUAL, INTRO: text, KOREAN: text})
    build_site(load_book(root), root / "site")
    for label in blocks:
        page.goto((root / "site/en/intro.html").as_uri() + f"#{label}")
        expect(page.locator(f"#{label}")).to_be_in_viewport()
        switch = page.get_by_role("link", name="한국어").bounding_box()
        page.mouse.click(switch["x"] + 9, switch["y"] + 9)  # a locator's click would scroll first
        page.wait_for_url("**/ko/*")
        assert page.url.endswith(f"#{label}")


def test_untranslated_chapter_shows_notice(page, host):
    page.goto(host.url + "ko/shape.html")
    expect(page.locator(".untranslated")).to_contain_text("아직 번역되지 않아")
    expect(page.locator("article")).to_have_attribute("lang", "en")


def test_skip_link_is_first_tab_stop_and_skips_navigation(page, host):
    page.goto(host.url + "en/shape.html")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the text")).to_be_in_viewport()
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    expect(page.locator("article a").first).to_be_focused()


def test_phone_menu_closes_when_section_is_chosen(browser, host):
    with open_guarded_page(browser, **PHONE) as page:
        page.goto(host.url + "en/spread.html")
        menu = page.locator("#chapter-list")
        expect(menu).to_be_hidden()
        page.get_by_role("button", name="Chapters").tap()
        menu.get_by_role("link", name="Eigenvectors").tap()
        expect(menu).to_be_hidden()
        expect(page.locator("#eigenvectors")).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_phone_navigation_works_when_scripts_are_disabled(browser, host):
    with open_guarded_page(browser, java_script_enabled=False, **PHONE) as page:
        page.goto(host.url)
        page.get_by_role("link", name="Start reading").tap()
        expect(page.locator("#thm-spread .katex")).to_be_visible()
        page.get_by_role("button", name="Chapters").tap()
        page.locator("#chapter-list").get_by_role("link", name="Shape").tap()
        expect(page.locator("h1")).to_have_text("Shape")


def test_text_is_shown_when_fonts_stall(host, page):
    host.stalled = ["*.woff2"]
    page.goto(host.url + "en/spread.html", wait_until="domcontentloaded")
    expect(page.locator("body")).to_have_css("opacity", "1")


def test_search_works_when_site_is_opened_from_disk(page, small_site):
    page.goto((small_site / "index.html").as_uri())
    page.keyboard.press("/")
    page.keyboard.type("eigenvector")
    page.locator("[data-role=search-results] a").first.click()
    expect(page.locator("#eigenvectors")).to_be_in_viewport()
