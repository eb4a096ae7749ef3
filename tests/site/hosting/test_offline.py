"""The offline cache: its contents, and its update from one build to the next."""

import shutil
import time
from collections import Counter

import pytest
from playwright.sync_api import expect

from support.hosts import answer_quiz, expect_answered, run_reader_workflow
from support.offline import (
    LIST_CACHED_PATHS,
    UPDATE_WORKER,
    go_offline,
    list_site_files,
    serve_unreliably,
)
from support.runtime import expect_status, expect_total

LAST_CHAPTER = "en/고유 값.html"


@pytest.fixture
def host(first_site, page):
    page.errors.expect("Failed to load resource")
    with serve_unreliably(first_site, prefix="/~kim/linear algebra/", gzip=True) as server:
        yield server


def wait_until_cached(page, root, paths):
    deadline = time.monotonic() + 40
    while missing_paths := set(paths) - set(page.evaluate(LIST_CACHED_PATHS, root)):
        assert time.monotonic() < deadline, missing_paths
        page.wait_for_timeout(100)


def wait_until_served_files_cached(page, host):
    """Wait until every file that `host` has served is cached, except the worker's own code."""
    served_paths = {r.path for r in host.log if r.status == 200 and "assets/offline-" not in r.path}
    wait_until_cached(
        page, host.url, served_paths & list_site_files(host.directory) | {"en/offline.html"}
    )


def click_action(page, action, expected_status):
    page.click(f"[data-role=offline] [data-action={action}]")
    expect(page.locator(".offline-card [role=status]")).to_contain_text(expected_status)


def save_book(page, root):
    page.goto(root + "en/offline.html")
    click_action(page, "save", "The whole book is on this device")


def expect_build(page, root, ordinal):
    for path in ("en/plain.html", LAST_CHAPTER):
        page.goto(root + path)
        expect(page.locator("article")).to_contain_text(f"{ordinal} edition")
        colour = page.locator("h1").evaluate("h1 => getComputedStyle(h1).color")
        assert (colour == "rgb(1, 2, 3)") == (ordinal == "Second")


def test_visited_page_works_offline_and_python_is_downloaded_once(page, host):
    page.goto(host.url + "en/intro.html")
    expect_status(page, "live")
    wait_until_served_files_cached(page, host)
    page.check("input[name=data]")
    expect_total(page, 10)
    wait_until_served_files_cached(page, host)
    requested_paths = [request.path for request in host.log]
    archive_paths = [path for path in requested_paths if path.endswith(".bin")]
    assert set(Counter(archive_paths).values()) == {1}
    assert not [path for path in archive_paths if "-rest-" in path]
    assert all(
        requested_paths.index(p) < requested_paths.index("en/offline.html")
        for p in archive_paths[:-1]
    )

    go_offline(page, host)
    page.goto(host.url + "en/intro.html?from=bookmark#sim-tiny")
    expect_status(page, "live")
    page.check("input[name=data]")
    expect_total(page, 10)

    page.click("a[rel=next]")
    expect(page.locator("[data-role=absent]")).to_be_visible()
    expect(page.locator(".offline-chapters a:visible")).to_have_text(["Intro"])
    host.is_down = False
    page.reload()
    expect(page.locator("h1")).to_have_text("Plain")


def test_buttons_save_and_remove_whole_book(page, host, first_site):
    size_mb = sum((first_site / path).stat().st_size for path in list_site_files(first_site)) / 1e6
    page.goto(host.url + "ko/offline.html")
    expect(page.locator(".offline-card [role=status]")).to_contain_text(f"{size_mb:.1f} MB가")
    expect(page.locator("[data-role=absent]")).to_be_hidden()
    host.missing = ["runtime/numpy-rest-*"]
    click_action(page, "save", "runtime/numpy-rest-")
    assert 0.1 < page.locator("progress").evaluate("bar => bar.value") < 1
    host.missing, host.is_down = (), True
    click_action(page, "save", "연결할 수 없습니다")
    host.is_down = False
    save_book(page, host.url)
    expect(page.locator("[data-role=amount]")).to_have_text(f"{size_mb:.1f} of {size_mb:.1f} MB")
    archive_paths = [r.path for r in host.log if r.status == 200 and r.path.endswith(".bin")]
    assert set(Counter(archive_paths).values()) == {1}

    go_offline(page, host)
    page.goto(host.url)
    page.click("a[data-role=start]")
    run_reader_workflow(page)
    page.goto(host.url + "en/offline.html")
    click_action(page, "remove", "The whole book takes")
    assert "en/intro.html" not in page.evaluate(LIST_CACHED_PATHS, host.url)
    host.is_down = False
    page.goto(host.url + "en/intro.html")
    expect_answered(page)


def test_saved_book_updates_atomically(page, host, second_site):
    page.goto(host.url + "en/intro.html")
    answer_quiz(page)
    save_book(page, host.url)

    host.directory, host.truncated = second_site, [LAST_CHAPTER]  # an upload that is not finished
    page.reload()
    assert page.evaluate(UPDATE_WORKER) == "redundant"
    go_offline(page, host)
    expect_build(page, host.url, "First")

    host.is_down, host.truncated = False, ()
    host.log.clear()
    assert page.evaluate(UPDATE_WORKER) == "activated"
    assert not [r for r in host.log if "interpreter" in r.path or "fonts/" in r.path]
    assert sorted(page.evaluate(LIST_CACHED_PATHS, host.url)) == sorted(
        list_site_files(second_site)
    )
    go_offline(page, host)
    expect_build(page, host.url, "Second")
    page.goto(host.url + "en/intro.html")
    expect_answered(page)
    expect_status(page, "live")
    page.check("input[name=data]")
    expect_total(page, 26)


def test_visited_pages_update_when_build_is_published_during_visit(page, host, second_site):
    for path in ("en/plain.html", LAST_CHAPTER, "en/intro.html"):
        page.goto(host.url + path)
        wait_until_served_files_cached(page, host)
    expect_status(page, "live")
    wait_until_served_files_cached(page, host)
    answer_quiz(page)

    host.directory = second_site
    assert page.evaluate(UPDATE_WORKER) == "activated"
    assert "en/slide.html" not in page.evaluate(LIST_CACHED_PATHS, host.url)
    page.check("input[name=data]")  # the old Python must not be given the new data
    expect(page.locator(".sim-error")).to_contain_text("Reload the page")
    page.click("a[rel=next]")  # the HTTP cache still has a fresh copy of the old page
    expect(page.locator("article")).to_contain_text("Second edition")

    go_offline(page, host)
    expect_build(page, host.url, "Second")
    page.goto(host.url + "en/intro.html")
    expect_answered(page)
    expect_status(page, "live")
    page.check("input[name=data]")
    expect_total(page, 26)


def test_server_response_is_preferred_until_it_times_out(page, host, second_site):
    host.max_age = 0
    page.goto(host.url + "en/plain.html")
    wait_until_served_files_cached(page, host)
    host.directory, host.missing = second_site, ["service-worker.js"]
    page.reload()
    expect(page.locator("article")).to_contain_text("Second edition")
    host.delay_seconds = 30
    page.reload()
    expect(page.locator("article")).to_contain_text("First edition")


def test_save_reports_error_when_quota_is_exceeded(page, host):
    page.goto(host.url + "en/offline.html")
    quota = {"origin": page.evaluate("origin"), "quotaSize": 2_000_000}
    page.context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
    click_action(page, "save", "no room")


def test_books_on_one_origin_have_separate_caches(page, first_site, second_site, tmp_path):
    """The second_site book is in a subdirectory of the first_site."""
    page.errors.expect("Failed to load resource")
    shutil.copytree(first_site, tmp_path / "site")
    shutil.copytree(second_site, tmp_path / "site/inner")
    with serve_unreliably(tmp_path / "site") as host:
        outer, inner = host.url, host.url + "inner/"
        save_book(page, outer)
        save_book(page, inner)
        go_offline(page, host)
        expect_build(page, inner, "Second")
        page.goto(inner + "en/offline.html")
        click_action(page, "remove", "The whole book takes")
        expect_build(page, outer, "First")
        assert set(page.evaluate(LIST_CACHED_PATHS, outer)) == list_site_files(first_site)
