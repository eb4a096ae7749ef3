"""Search, through its dialog, in both languages."""

import pytest
from playwright.sync_api import expect

from harness.server import serve_directory
from support.pages import open_guarded_page

HIT_SELECTOR = "[data-role=search-results] a"


@pytest.fixture(scope="module")
def search(browser, small_site):
    """`search(language, query)` enters `query` in the dialog, and returns the page."""
    with serve_directory(small_site) as host, open_guarded_page(browser) as page:

        def enter_query(language, query):
            if page.url != f"{host.url}{language}/index.html":
                page.goto(f"{host.url}{language}/index.html")
                page.keyboard.press("/")
                page.locator("input[type=search]").fill("shape")
                expect(page.locator(HIT_SELECTOR).first).to_be_visible()
            page.locator("input[type=search]").fill(query)
            return page

        yield enter_query


@pytest.mark.parametrize(
    ("language", "query", "expected_url", "expected_highlight"),
    [
        ("en", "eigenvectors", "spread.html#eigenvectors", "Eigenvectors"),
        ("en", "EIGENV", "spread.html#eigenvectors", "Eigenvectors"),
        ("en", "eigenvecter", "spread.html#eigenvectors", "Eigenvectors"),
        ("en", "spare eigenvector", "shape.html#recalling", "eigenvector"),
        ("en", "centering", "spread.html#measuring-it", "Centring"),
        ("en", "covariance matrices", "glossary.html#term-covariance-matrix", "covariance"),
        ("en", "<img onerror", "spread.html#eigenvectors", "img"),
        ("ko", "고유벡터를", "spread.html#eigenvectors", "고유벡터"),
        ("ko", "벡터", "spread.html#eigenvectors", "벡터"),
        ("ko", "행렬 대각선", "spread.html#measuring-it", "행렬"),
        ("ko", "공분산행렬", "glossary.html#term-covariance-matrix", "공분산 행렬"),
        ("ko", "축은", "spread.html#measuring-it", "축"),
        ("ko", "whitening", "glossary.html#term-whitening", "whitening"),
    ],
)
def test_search_ranks_best_hit_first(search, language, query, expected_url, expected_highlight):
    hit = search(language, query).locator(HIT_SELECTOR).first
    assert hit.get_attribute("href").endswith(f"/{language}/{expected_url}")
    expect(hit.locator("mark").first).to_have_text(expected_highlight)
    expect(hit.locator("img")).to_have_count(0)


@pytest.mark.parametrize(
    ("language", "query", "expected_count"),
    [
        ("ko", "행렬", 2),  # in 공분산행렬의 and in 공분산 행렬
        ("ko", "분산", 2),  # but not in 부분 산출
        ("ko", "정의", 1),  # 의 is no particle here, so 정말 is no hit
        ("ko", "eigenvectors", 2),  # the untranslated chapter, and 방향 by its English title
        ("en", "zebras", 0),  # the answer to a question
        ("en", "(((", 0),
    ],
)
def test_search_returns_expected_hit_count(search, language, query, expected_count):
    expect(search(language, query).locator(HIT_SELECTOR)).to_have_count(expected_count)


def test_snippet_shows_formulas_as_text(search):
    expect(search("en", "positive").locator(HIT_SELECTOR)).to_contain_text("s² ≥ 0")


def test_index_loads_on_first_use_and_dialog_works_by_keyboard(page, host):
    page.goto(host.url + "en/glossary.html", wait_until="load")
    assert not [request for request in host.log if "search" in request.path]
    page.keyboard.press("/")
    page.keyboard.type("eigenvector")
    expect(page.locator(".search-status")).to_have_text("2 results")
    page.keyboard.press("ArrowDown")
    expect(page.locator(HIT_SELECTOR).first).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#eigenvectors")).to_be_in_viewport()

    page.keyboard.press("/")
    page.keyboard.type("a/b")
    expect(page.locator("input[type=search]")).to_have_value("a/b")
    page.keyboard.press("Escape")
    expect(page.locator("dialog.search")).to_be_hidden()


def test_enter_keeps_dialog_open_when_it_ends_composition(search):
    page = search("ko", "벡터")
    page.locator("input[type=search]").dispatch_event(
        "keydown", {"key": "Enter", "isComposing": True}
    )
    expect(page.locator("dialog.search")).to_be_visible()


def test_index_load_is_retried_after_failure(page, host):
    host.missing = ["*/search-index.js"]
    page.errors.expect("404")
    page.goto(host.url + "en/glossary.html")
    page.keyboard.press("/")
    expect(page.locator(".search-status")).to_contain_text("could not be loaded")
    host.missing = []
    page.keyboard.type("spare")
    expect(page.locator(HIT_SELECTOR)).to_have_count(1)
