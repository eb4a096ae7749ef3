"""Progress survives eviction by the browser, and a move to another directory."""

import json
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

from eigenbook.book.loader import load_book
from eigenbook.site import render_site
from harness.server import serve_directory
from support.pages import open_guarded_page
from support.quizzes import (
    FILES,
    build_quiz_site,
    choose_options,
    export_progress,
    import_progress,
    locate_question,
    submit_response,
)

SAFARI = (
    "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) "
    "Version/26.0 Safari/605.1.15"
)
MOCK_PERSISTENCE_SCRIPT = """
    window.requestCount = 0;
    navigator.storage.persist = async () => (requestCount++, false);
    navigator.storage.persisted = async () => "isGranted" in sessionStorage;
"""


@pytest.fixture(scope="module")
def directory(make_book, tmp_path_factory):
    """A directory with two copies of one site."""
    path = tmp_path_factory.mktemp("origin")
    shutil.copytree(build_quiz_site(make_book(FILES), path / "new"), path / "옛 책")
    return path


@pytest.fixture(scope="module")
def url(directory):
    with serve_directory(directory) as server:
        yield server.url


def test_safari_requests_persistence_and_offers_file_daily(browser, url):
    with open_guarded_page(browser, user_agent=SAFARI) as page:
        page.add_init_script(MOCK_PERSISTENCE_SCRIPT)
        page.goto(url + "new/en/basics.html")
        notice = page.locator("[data-notice=unsaved]")
        assert page.evaluate("requestCount") == 0
        expect(notice).to_have_count(0)
        page.set_viewport_size({"width": 320, "height": 500})
        box = locate_question(page, "qz-quarter").locator("input[name=answer]")
        box.fill("0.7")
        box.evaluate("box => box.scrollIntoView({block: 'end', behavior: 'instant'})")
        page.keyboard.press("Enter")
        expect(notice).to_contain_text("seven days")
        page.wait_for_function("""() => document.activeElement.getBoundingClientRect().bottom
            < document.querySelector("[data-notice]").getBoundingClientRect().top""")
        choose_options(page, "qz-sign", "Yes")
        with page.expect_download() as download:
            notice.get_by_role("button", name="Save to a file").click()
        assert b"qz-sign" in download.value.path().read_bytes()
        submit_response(page, "qz-quarter", "0.25")
        assert page.evaluate("requestCount") == 1
        expect(notice).to_have_count(0)

        page.clock.set_fixed_time(datetime.now(UTC) + timedelta(days=2))
        page.reload()
        expect(notice).to_be_visible()
        page.evaluate("sessionStorage.isGranted = 1")
        page.reload()
        expect(locate_question(page, "qz-sign")).to_have_attribute("data-result", "correct")
        expect(notice).to_have_count(0)


def test_other_browsers_offer_file_on_cover_until_work_is_saved(page, url):
    page.goto(url + "new/en/basics.html")
    choose_options(page, "qz-sign", "Yes")
    expect(page.locator("[data-notice]")).to_have_count(0)
    page.goto(url + "new/en/index.html")
    expect(page.locator("[data-notice=unsaved]")).to_contain_text("only in this browser")
    page.goto(url + "new/en/review.html")
    note = page.locator("[data-role=unsaved]")
    expect(note).to_contain_text("only in this browser")
    file = export_progress(page)
    expect(note).to_be_empty()

    page.evaluate("localStorage.clear()")
    import_progress(page, json.dumps(file).encode())
    expect(page.get_by_text("Loaded.")).to_be_visible()
    expect(note).to_be_empty()


def test_progress_in_another_directory_is_offered(page, url):
    page.goto(url + "옛 책/en/basics.html")
    choose_options(page, "qz-sign", "Yes")
    page.goto(url + "new/en/basics.html")
    offer = page.locator("[data-notice=moved]")
    expect(offer).to_contain_text("/옛 책/")
    expect(page.locator("form[data-result]")).to_have_count(0)
    offer.get_by_role("button", name="Add it here").click()
    expect(locate_question(page, "qz-sign")).to_have_attribute("data-result", "correct")
    expect(offer).to_have_count(0)
    page.goto(url + "옛 책/en/basics.html")
    expect(locate_question(page, "qz-sign")).to_have_attribute("data-result", "correct")
    expect(offer).to_have_count(0)


def test_declined_offer_remains_on_review_page(page, url):
    page.goto(url + "옛 책/en/basics.html")
    choose_options(page, "qz-sign", "Yes")
    page.goto(url + "new/en/index.html")
    page.locator("[data-notice=moved]").get_by_role("button", name="Close").click()
    page.reload()
    expect(page.locator("[data-notice]")).to_have_count(0)
    page.goto(url + "new/en/review.html")
    page.get_by_role("button", name="Add it here").click()
    expect(page.locator("tr[data-slug=basics] .progress-count")).to_have_text("1/2")
    page.reload()
    expect(page.locator(".progress-offer")).to_have_count(0)


def test_progress_of_lms_student_or_other_book_is_not_offered(page, url):
    page.goto(url + "옛 책/en/basics.html")
    choose_options(page, "qz-sign", "Yes")
    page.evaluate("""() => {
        const [, text] = Object.entries(localStorage).find(([key]) => key.endsWith("qz-sign"));
        localStorage.clear();
        for (const prefix of ["tiny:%2Fa%2F%23s1", "tiny:scorm%3As1", "other:%2Fa%2F"])
            localStorage.setItem(`eigenbook:${prefix}:answer:qz-sign`, text);
    }""")
    page.goto(url + "new/en/review.html")
    expect(page.locator("tr[data-slug=basics] .progress-count")).to_have_text("0/2")
    expect(page.locator(".progress-offer")).to_have_count(0)


@pytest.mark.parametrize(
    ("path", "language"), [("index.html", "en"), ("ko/basics.html", "ko")], ids=["root", "chapter"]
)
def test_browser_accepts_web_app_manifest(page, url, directory, path, language):
    page.goto(f"{url}new/{path}")
    result = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert (result["url"], result["errors"]) == (f"{url}new/{language}/manifest.json", [])
    assert result["manifest"]["scope"] == f"{url}new/"
    assert result["manifest"]["startUrl"] == f"{url}new/{language}/index.html"
    manifest = json.loads(result["data"])
    assert (manifest["name"], manifest["display"]) == ("Tiny", "standalone")
    *png_icons, svg_icon = manifest["icons"]
    assert (directory / "new/en" / svg_icon["src"]).is_file()
    shapes = [imread(directory / "new/en" / icon["src"]).shape[:2] for icon in png_icons]
    assert shapes == [(192, 192), (512, 512)]


def test_book_with_own_icon_does_not_use_png_icons_of_theme(make_book):
    files = {"static/icon.svg": "<svg/>", "static/icon-512.png": b"", "content/en/01-a.md": "# A"}
    site = render_site(load_book(make_book(files)))
    sources = [icon["src"] for icon in json.loads(site["en/manifest.json"])["icons"]]
    assert sources == ["../assets/icon-512.png", "../assets/icon.svg"]
    assert b"icon-192.png" not in site["en/a.html"]
