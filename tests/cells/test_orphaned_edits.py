"""Edits in a cell without a label survive a change to that cell. No test here starts Python."""

import json

import pytest
from playwright.sync_api import expect

from eigenbook.book.directives.cell import Cell
from eigenbook.book.loader import load_book
from eigenbook.site import build_site
from harness.server import serve_directory
from support.cells import CellDriver

OLD_CODE = "values = [1, 2, 3]\ntotal = sum(values)\nprint(total)"
OLD_ID = "cell-850d9afb689a"  # as version 1 computed it for OLD_CODE in the chapter "one"
EDIT = f"{OLD_CODE}\nprint('my edit')"


def make_chapter(*codes):
    return "# Title\n\n" + "".join(f"```{{code-cell}} python\n{code}\n```\n\n" for code in codes)


@pytest.fixture(scope="module")
def changed_book(make_book):
    """The site's URL and its cells' ids, after the author changed OLD_CODE and added a cell."""
    root = make_book(
        {
            "content/book.toml": 'title = "T"\nid = "t"\nlanguages = ["en"]',
            "content/en/01-one.md": make_chapter("x = 0", OLD_CODE.replace("3]", "3, 4]")),
            "content/en/02-two.md": make_chapter("values = [1, 2, 3]\nprint(values)"),
        }
    )
    book = load_book(root)
    build_site(book, root / "site")
    cells = [*chapter.get_blocks(Cell) for chapter in book.editions["en"].chapters]
    with serve_directory(root / "site") as server:
        yield server.url, [cell.label for cell in cells]


def store_version_1_edits(page, url, edits):
    page.route("**/runtime/**", lambda route: None)
    page.goto(f"{url}en/index.html")
    for label, code in edits.items():
        record = {"version": 1, "kind": "code", "id": label, "at": 1, "value": code}
        page.evaluate(
            "([key, value]) => localStorage.setItem(key, value)",
            [f"eigenbook:t:%2F:code:{label}", json.dumps(record)],
        )


def test_cell_without_label_keeps_version_1_id(make_book):
    book = load_book(make_book({"content/en/01-one.md": make_chapter(OLD_CODE)}))
    assert book.editions["en"].chapters[0].get_blocks(Cell)[0].label == OLD_ID


def test_edit_moves_to_most_similar_cell_of_book(page, changed_book):
    url, (_, changed_id, other_id) = changed_book
    store_version_1_edits(page, url, {OLD_ID: EDIT, "cell-000000000000": "unlike(anything)"})
    page.goto(f"{url}en/two.html")
    expect(page.locator("[data-orphans=code] pre")).to_have_text("unlike(anything)")
    assert "my edit" not in CellDriver(page, other_id).root.text_content()

    page.goto(f"{url}en/one.html")
    cell = CellDriver(page, changed_id)
    expect(cell.notes).to_contain_text("has changed since you edited it")
    page.reload()
    expect(cell.editor).to_contain_text("my edit")
    cell.click_button("reset")
    page.reload()
    expect(page.locator("[data-orphans=code] pre")).to_have_text("unlike(anything)")
    assert "my edit" not in cell.root.text_content()


def test_edit_is_listed_until_discarded_when_cell_has_newer_edit(page, changed_book):
    url, (_, changed_id, other_id) = changed_book
    store_version_1_edits(page, url, {OLD_ID: EDIT, changed_id: "newer", other_id: "elsewhere"})
    page.goto(f"{url}en/one.html")
    orphans = page.locator("[data-orphans=code]")
    orphans.locator("summary").click()
    expect(orphans.locator("pre")).to_have_text(EDIT)
    expect(CellDriver(page, changed_id).editor).to_have_text("newer")
    orphans.locator("[data-action=discard]").click()
    expect(orphans).to_have_count(0)
