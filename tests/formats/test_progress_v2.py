"""Progress that was stored in format 2 opens completely in the PCA book.

The fixtures are users' data. If a test fails, fix the product or add a migration: never edit them.

Five points are earned: two in version 1, one with options, one before a later miss, and one with
a fresh variant after a reveal. One correct answer was revealed first, and earns nothing.
"""

import json

import pytest
from playwright.sync_api import expect

from eigenbook.cli import main
from eigenbook.resources import BUNDLE_ROOT
from support.quizzes import export_progress, import_progress

FIXTURE_DIRECTORY = BUNDLE_ROOT / "tests/fixtures/formats/v2"
PROGRESS_PATH = FIXTURE_DIRECTORY / "progress.json"
PROGRESS = json.loads(PROGRESS_PATH.read_bytes())


@pytest.mark.parametrize("source", ["storage", "file"])
def test_progress_opens_completely(page, site_url, source):
    page.goto(site_url + "en/review.html")
    if source == "file":
        import_progress(page, PROGRESS_PATH.read_bytes())
    else:
        entries = json.loads((FIXTURE_DIRECTORY / "local-storage.json").read_bytes())
        page.evaluate("entries => { Object.assign(localStorage, entries) }", entries)
        page.reload()
    expect(page.locator("input[name=student]")).to_have_value(PROGRESS["name"])
    for kind, expected in {"questions": 5, "goals": 1, "exercises": 1}.items():
        counts = page.locator(f"[data-count={kind}] .progress-count").all_text_contents()
        assert sum(int(count.split("/")[0]) for count in counts) == expected
    assert export_progress(page, PROGRESS["name"])["records"] == PROGRESS["records"]


def test_progress_file_has_same_points_in_gradebook(tmp_path):
    (tmp_path / "progress.json").write_bytes(PROGRESS_PATH.read_bytes())
    assert main(["grades", str(tmp_path), str(BUNDLE_ROOT), "-o", str(tmp_path)]) == 0
    assert (tmp_path / "gradebook.csv").read_text().splitlines()[1].startswith("Student B,5,")
