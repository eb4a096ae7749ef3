"""An offline copy in format version 1 opens whole, and is updated to the current build.

The fixture holds the script of a version 1 service worker, and the Cache Storage that it wrote when
it saved a site of six files. `{root}` stands for the site's URL. Never regenerate the fixture.
"""

import json
from pathlib import Path
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from eigenbook.site.service_worker import add_service_worker
from support.offline import (
    LIST_CACHED_PATHS,
    UPDATE_WORKER,
    go_offline,
    list_site_files,
    serve_unreliably,
)

FIXTURE = json.loads(
    (Path(__file__).parents[2] / "fixtures/formats/v1/offline-cache.json").read_text()
)
SAVED_FILES = {
    path: entry["body"].encode()
    for entries in FIXTURE["caches"].values()
    for entry in entries
    if (path := unquote(entry["url"].removeprefix("{root}").partition("?")[0]))
}
RESTORE_CACHES = """async ([storage, root]) => {
  for (const [name, entries] of Object.entries(storage)) {
    const cache = await caches.open(name.replace("{root}", root));
    for (const { url, content_type, body } of entries) {
      const response = new Response(body, { headers: { "Content-Type": content_type } });
      await cache.put(url.replace("{root}", root), response);
    }
  }
}"""
REGISTER_WORKER = """async () => {
  await navigator.serviceWorker.register("service-worker.js");
  await navigator.serviceWorker.ready;
}"""


def write_site(directory, files):
    for path, data in files.items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_bytes(data)
    return directory


@pytest.fixture
def server(page, tmp_path):
    """The server of a site that `page` has saved, with the version 1 worker active."""
    page.errors.expect("Failed to load resource")
    files = SAVED_FILES | {
        "service-worker.js": FIXTURE["service_worker"].encode(),
        "index.html": b'<!doctype html><link rel="icon" href="data:,">',
    }
    directory = write_site(tmp_path / "v1", files)
    with serve_unreliably(directory, prefix="/~kim/linear algebra/") as running_server:
        page.goto(running_server.url)
        page.evaluate(RESTORE_CACHES, [FIXTURE["caches"], running_server.url])
        page.evaluate(REGISTER_WORKER)
        assert page.evaluate(UPDATE_WORKER) == "activated"
        yield running_server


def test_worker_serves_v1_files_without_downloading_them(page, server, first_site, tmp_path):
    bundle = next(first_site.glob("assets/offline-*.js"))
    saved_files = {path: data for path, data in SAVED_FILES.items() if "/offline-" not in path}
    files = add_service_worker(saved_files | {f"assets/{bundle.name}": bundle.read_bytes()})
    server.directory, server.missing = write_site(tmp_path / "current", files), list(saved_files)
    assert page.evaluate(UPDATE_WORKER) == "activated"
    assert set(page.evaluate(LIST_CACHED_PATHS, server.url)) == list_site_files(server.directory)

    go_offline(page, server)
    page.goto(server.url + "en/고유 값.html")
    expect(page.locator("h1")).to_have_text("Saved 고유 값")
    expect(page.locator("h1")).to_have_css("color", "rgb(4, 5, 6)")
    for path, data in saved_files.items():
        text = page.evaluate("async url => (await fetch(url)).text()", server.url + path)
        assert text == data.decode()


def test_whole_v1_copy_is_updated_to_whole_current_build(page, server, first_site):
    server.directory = first_site
    assert page.evaluate(UPDATE_WORKER) == "activated"
    assert set(page.evaluate(LIST_CACHED_PATHS, server.url)) == list_site_files(first_site)

    go_offline(page, server)
    page.goto(server.url + "en/plain.html")
    expect(page.locator("article")).to_contain_text("First edition")
    page.goto(server.url + "en/offline.html")
    expect(page.locator("[data-role=offline]")).to_have_attribute("data-state", "whole")


def test_v1_copy_stays_readable_when_update_fails(page, server, first_site):
    server.directory, server.missing = first_site, ["en/slide.html"]
    assert page.evaluate(UPDATE_WORKER) == "redundant"
    go_offline(page, server)
    page.goto(server.url + "en/plain.html")
    expect(page.locator("h1")).to_have_text("Saved plain")
