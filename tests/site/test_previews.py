"""References show their targets on hover, focus and tap."""

import pytest
from playwright.sync_api import expect

from support.access import wait_until_shown
from support.pages import open_guarded_page


@pytest.mark.parametrize(
    ("chapter", "link", "expected_text", "has_formula"),
    [
        ("shape", "[data-ref=thm-spread]", "Spread is positive", True),
        ("shape", "a.term", "of all covariances", True),
        ("shape", "[role=doc-noteref]", "A remark at the foot", False),
        ("spread", "[data-ref=eq-spread]", "(1.1)", True),
    ],
)
def test_hover_shows_preview_of_target(page, host, chapter, link, expected_text, has_formula):
    page.goto(f"{host.url}en/{chapter}.html")
    page.locator(link).hover()
    card = page.get_by_role("tooltip")
    expect(card).to_contain_text(expected_text)
    expect(card).to_be_in_viewport(ratio=1)
    expect(card.locator(".katex")).to_have_count(int(has_formula))
    expect(card).not_to_contain_text("whitening")
    card.hover()
    page.wait_for_timeout(400)
    expect(card).to_be_visible()
    page.locator(".bar-title").hover()
    expect(card).to_have_count(0)


def test_keyboard_opens_and_closes_preview_and_follows_link(page, host):
    page.goto(host.url + "en/shape.html#main")
    wait_until_shown(page)
    page.keyboard.press("Tab")
    link = page.locator("[data-ref=thm-spread]")
    expect(page.get_by_role("tooltip")).to_contain_text("Spread is positive")
    expect(link).to_have_attribute("aria-describedby", "preview-content")
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.locator("#thm-spread")).to_be_in_viewport()


def test_first_tap_shows_preview_and_second_follows_link(browser, host):
    with open_guarded_page(browser, viewport={"width": 320, "height": 640}, has_touch=True) as page:
        page.goto(host.url + "en/shape.html")
        card, link = page.get_by_role("tooltip"), page.locator("[data-ref=thm-spread]")
        link.tap()
        expect(card).to_be_in_viewport(ratio=1)
        page.locator("h1").tap()
        expect(card).to_have_count(0)
        link.tap()
        expect(card).to_be_visible()
        link.tap()
        expect(page.locator("#thm-spread")).to_be_in_viewport()
        expect(card).to_have_count(0)

        page.go_back()
        page.get_by_role("link", name="the ending").tap()  # a heading has no preview
        expect(page.locator("#sec-ending")).to_be_in_viewport()
