"""The reader's workflow on each kind of server. tests/runtime covers failed downloads."""

from playwright.sync_api import expect

from harness.browser import find_browser
from harness.server import serve_directory
from support.hosts import run_reader_workflow
from support.pages import open_guarded_page

CHAPTER = "en/intro.html"
# The strictest policy in docs/hosting.md.
POLICY = (
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data:"
)
DENY_STORAGE = (
    "Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied') }})"
)


def expect_offline_unavailable(view, root_url, reason):
    view.goto(root_url + "en/offline.html")
    expect(view.locator(".offline-card")).to_contain_text(reason)
    expect(view.locator("[data-action=save]")).to_be_hidden()


def test_workflow_succeeds_when_server_is_restrictive(page, first_site):
    server_options = {
        "prefix": "/~kim/linear algebra/",
        "allowed_suffixes": {".html", ".css", ".js", ".svg", ".woff2", ".txt", ".bin"},
        "types": dict.fromkeys([".mjs", ".wasm", ".woff2"], "application/octet-stream"),
        "drop_hidden": True,
        "headers": {"Content-Security-Policy": POLICY, "X-Content-Type-Options": "nosniff"},
    }
    with serve_directory(first_site, **server_options) as server:
        page.goto(server.url)
        page.click("a[data-role=start]")
        run_reader_workflow(page)
        page.click("#chapter-list a[href$='offline.html']")
        page.click("[data-action=save]")
        expect(page.locator("[data-role=offline]")).to_have_attribute("data-state", "whole")
        assert {request.status for request in server.log} <= {200, 304}


def test_workflow_succeeds_when_context_is_insecure(playwright, first_site):
    """Browsers trust 127.0.0.1, so this one reaches the server through a host name."""
    options = ["--host-resolver-rules=MAP book.test 127.0.0.1", "--no-proxy-server"]
    with (
        playwright.chromium.launch(
            executable_path=find_browser(playwright), args=options
        ) as browser,
        open_guarded_page(browser, service_workers="allow") as page,
        serve_directory(first_site) as server,
    ):
        page.errors.expect("another host: http://book.test:")
        root_url = server.url.replace("127.0.0.1", "book.test")
        page.goto(root_url + CHAPTER)
        assert page.evaluate("[navigator.serviceWorker, window.caches]") == [None, None]
        run_reader_workflow(page)
        expect_offline_unavailable(page, root_url, "https")


def test_workflow_succeeds_when_cross_origin_frame_denies_storage(page, first_site, tmp_path):
    page.add_init_script(DENY_STORAGE)
    with serve_directory(first_site) as server, serve_directory(tmp_path) as lms_server:
        (tmp_path / "index.html").write_text(
            '<!doctype html><link rel="icon" href="data:,">'
            f'<iframe name="book" src="{server.url}{CHAPTER}" width="1200" height="860" sandbox='
            '"allow-scripts allow-same-origin allow-forms allow-downloads"></iframe>'
        )
        page.goto(lms_server.url)
        frame = page.frame("book")
        run_reader_workflow(page, frame)
        expect(frame.locator(".progress-warning")).to_contain_text("not keeping your progress")
        expect_offline_unavailable(frame, server.url, "another site’s page")
        assert "service-worker.js" not in [request.path for request in server.log]


def test_offline_save_is_unavailable_when_opened_from_disk(page, first_site):
    expect_offline_unavailable(page, first_site.as_uri() + "/", "opened from disk")


def test_pages_open_when_service_worker_is_missing(page, first_site):
    page.errors.expect("404")
    with serve_directory(first_site, missing=["service-worker.js"]) as server:
        expect_offline_unavailable(page, server.url, "does not allow a saved copy")
        page.click("#chapter-list a[data-chapter=plain]")
        expect(page.locator("h1")).to_have_text("Plain")
