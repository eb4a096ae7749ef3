"""Printed pages have open proofs, the answers at the end, and no navigation."""

from io import BytesIO

from playwright.sync_api import expect
from pypdf import PdfReader


def print_to_text(page):
    """Print `page`, and return each sheet's text without spaces, which a PDF does not keep."""
    page.evaluate("document.fonts.ready")
    sheets = PdfReader(BytesIO(page.pdf())).pages
    return ["".join(sheet.extract_text().split()) for sheet in sheets]


def test_chapter_prints_every_block_and_then_answers(page, host):
    page.goto(host.url + "en/spread.html")
    expect(page.locator("#qz-spread")).to_have_css("content-visibility", "auto")
    text = "".join(print_to_text(page))
    assert text.count("ishereonlytomakethepagelong") == 90
    assert "Asumofsquarescannotbenegative" in text
    assert text.count("Zebras") == 1
    assert text.index("Zebras") > text.rindex("Paragraph29")
    assert "Search" not in text
    assert "Glossary" not in text
    expect(page.get_by_text("A sum of squares")).to_be_hidden()


def test_whole_book_prints_chapters_on_new_sheets_and_answers_last(page, host):
    page.goto(host.url + "en/print.html")
    sheets = print_to_text(page)
    assert sheets[0].startswith("Small")
    assert "CHAPTER1Spread" in sheets[2]
    assert any("CHAPTER2Shape" in sheet[:16] for sheet in sheets)
    assert "Asumofsquares" in "".join(sheets)
    assert [number for number, sheet in enumerate(sheets, 1) if "Zebras" in sheet] == [len(sheets)]


def test_whole_book_links_stay_on_page(page, host):
    page.goto(host.url + "en/print.html")
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map((element) => element.id)")
    assert len(ids) == len(set(ids))
    expect(page.locator("article a:not([href^='#'])")).to_have_count(0)
    page.get_by_role("link", name="the spread").click()
    expect(page.locator("#eq-spread")).to_be_in_viewport()
