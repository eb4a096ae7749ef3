"""Written problems in the browser, opened from disk unless a test needs two tabs."""

import pytest
from playwright.sync_api import expect

from eigenbook.book.loader import load_book
from eigenbook.site import build_site
from harness.server import serve_directory
from support.access import find_axe_errors, find_layout_errors
from support.books import BILINGUAL, INTRO, KOREAN, TOML

CHAPTER = r"""# Problems

See @exr-a and @exr-b.

::::{exercise} Shifting
:label: exr-a
Show that the variance of $x_i + c$ does not depend on $c$.

:::{hint}
Consider the mean.
:::
::::

:::{solution} exr-a
The zebra argument gives
$$ s^2 = \sum_i (x_i - \bar x)^2 $$ (eq-zebra)
:::

:::::{exercise} Scaling
:label: exr-b
Let $y_i = c x_i$.

::::{part}
Find the mean.

:::{solution}
The first okapi.
:::
::::

:::{part}
Find the variance.
:::

:::{solution}
The second okapi.
:::
:::::

:::{exercise}
A problem with no label.
:::

The last paragraph.
"""


@pytest.fixture(scope="module")
def written_site(make_book):
    settings = BILINGUAL + "id = 'test'\n[macros]\n'\\Var' = '\\operatorname{Var}'\n"
    root = make_book({TOML: settings, INTRO: CHAPTER, KOREAN: CHAPTER})
    build_site(load_book(root), root / "site")
    return root / "site"


@pytest.fixture
def chapter_page(page, written_site):
    page.goto((written_site / "en/intro.html").as_uri())
    return page


def get_box(page, label):
    box = page.locator(f'[data-written="{label}"]')
    return box.locator("textarea"), *(
        box.locator(f"[data-role={role}]") for role in ("preview", "status")
    )


def test_site_has_no_python_and_search_index_has_no_solutions(written_site):
    paths = " ".join(str(path.relative_to(written_site)) for path in written_site.rglob("*"))
    assert not [word for word in ("runtime", "python", "editor", "wasm") if word in paths]
    index = (written_site / "en/search-index.js").read_text("utf-8")
    assert "Find the variance" in index and "Consider the mean" in index
    assert not [word for word in ("zebra", "okapi", "Your answer") if word in index]


def test_site_has_no_formula_preview_when_book_has_no_written_problem(make_book):
    root = make_book({INTRO: "# Intro\n"})
    build_site(load_book(root), root / "site")
    assert not list((root / "site").rglob("formula-preview*"))


def test_preview_loads_on_first_formula_and_keeps_text_as_text(chapter_page):
    textarea, preview, _ = get_box(chapter_page, "exr-a")
    script = chapter_page.locator("script[src*=formula-preview]")
    textarea.fill("It costs $5 or $6.")
    expect(preview).to_be_hidden()
    expect(script).to_have_count(0)

    textarea.fill(r"<img src=x> $\Var \residual{e}$ $\href{x.html}{a}$ $\oops{<b>}$")
    expect(preview.locator(".katex .role-residual").first).to_be_visible()
    expect(preview).to_contain_text("<img src=x> Var")
    expect(preview.locator(".written-error")).to_contain_text(r"Undefined control sequence: \oops")
    expect(preview.locator("img, a, b")).to_have_count(0)
    expect(script).to_have_count(1)


@pytest.mark.parametrize(
    ("tex", "message"),
    [
        (r"\def\a#1{\a{#1#1}}\a x", r"\def cannot be used"),
        (r"\begin{alignedat}{999999999} x \end{alignedat}", "alignedat} cannot be used"),
        (r"\neq " * 390, "Too many expansions"),
        ("x" * 2001, "longer than 2000 characters"),
    ],
    ids=["recursion", "columns", "expansions", "length"],
)
def test_preview_reports_formula_over_limit(chapter_page, tex, message):
    textarea, preview, _ = get_box(chapter_page, "exr-a")
    textarea.fill(f"${tex}$ and $y$")
    expect(preview.locator(".written-error")).to_contain_text(message)
    expect(preview.locator(".katex")).to_have_count(1)


def test_answer_and_rating_are_stored_and_shared_between_languages(page, written_site):
    with serve_directory(written_site) as server:
        page.goto(f"{server.url}en/intro.html")
        first, _, first_status = get_box(page, "exr-b.a")
        second, _, second_status = get_box(page, "exr-b.b")
        first.fill("Mean $c x$")
        solution = page.locator('[data-solution="exr-b.a"]')
        solution.locator("summary").click()
        solution.get_by_label("Partly right").check()
        second.fill("Variance")
        expect(first_status).to_have_text("Your rating: Partly right")
        expect(second_status).to_have_text("")
        first.press_sequentially("!")
        expect(first_status).to_contain_text("Edited after you opened the solution")

        other_tab = page.context.new_page()
        other_tab.goto(f"{server.url}ko/intro.html")
        textarea, preview, status = get_box(other_tab, "exr-b.a")
        expect(textarea).to_have_value(first.input_value())
        expect(preview.locator(".katex")).to_be_visible()
        expect(status).to_contain_text("일부 맞음")
        whole_solution = other_tab.locator('[data-solution="exr-b"]')
        whole_solution.locator("summary").click()
        whole_solution.locator('[data-rating-of="exr-b.b"] [value=correct]').check()
        expect(second_status).to_have_text("Your rating: Right")


def test_answer_is_not_cut_or_stored_when_too_long(chapter_page):
    textarea, *_ = get_box(chapter_page, "exr-a")
    textarea.fill("Short")
    textarea.fill("x" * 20_001)
    expect(chapter_page.locator("#exr-a [role=alert]")).to_contain_text("20001 characters")
    assert len(textarea.input_value()) == 20_001
    chapter_page.reload()
    expect(textarea).to_have_value("Short")


def test_answer_is_listed_when_problem_without_label_is_reworded(chapter_page, written_site):
    problem = chapter_page.locator("[data-problem]").last
    problem.locator("textarea").fill("My <b>proof</b>")
    html = (written_site / "en/intro.html").read_text("utf-8")
    reworded_path = written_site / "en/reworded.html"
    reworded_path.write_text(html.replace(problem.get_attribute("id"), "exr-new"), "utf-8")
    chapter_page.goto(reworded_path.as_uri())
    expect(chapter_page.locator("[data-orphans=written] pre")).to_have_text("My <b>proof</b>")


def test_reference_preview_omits_answers_hints_and_solutions(chapter_page):
    get_box(chapter_page, "exr-b.a")[0].fill("Private $x$")
    chapter_page.locator("a[data-ref=exr-b]").hover()
    card = chapter_page.locator(".preview")
    expect(card).to_contain_text("Find the variance")
    assert not [word for word in ("okapi", "Private", "Your answer") if word in card.text_content()]


def test_whole_book_page_has_solutions_at_end(page, written_site):
    page.goto((written_site / "en/print.html").as_uri())
    expect(page.locator(".print-answers .exercise-head")).to_have_text(
        ["Solution to Exercise 1.1", "Solution to Exercise 1.2(a)", "Solution to Exercise 1.2"]
    )
    expect(page.locator(".print-answers #eq-zebra")).to_be_visible()
    expect(page.locator("textarea:visible, [data-solution]:visible")).to_have_count(0)


def test_printed_chapter_has_answer_and_then_solutions(chapter_page):
    textarea, _, status = get_box(chapter_page, "exr-a")
    textarea.fill("My proof")
    chapter_page.emulate_media(media="print")
    chapter_page.evaluate("dispatchEvent(new Event('beforeprint'))")
    text = chapter_page.locator("main").inner_text()
    assert text.index("My proof") < text.index("The last paragraph") < text.index("zebra")

    chapter_page.evaluate("dispatchEvent(new Event('afterprint'))")
    chapter_page.emulate_media(media="screen")
    expect(chapter_page.locator('[data-solution="exr-a"]')).to_contain_text("zebra")
    textarea.fill("My longer proof")
    expect(status).to_have_text("")


def test_problems_are_accessible_on_narrow_screen(chapter_page):
    chapter_page.set_viewport_size({"width": 320, "height": 700})
    textarea, preview, _ = get_box(chapter_page, "exr-b.a")
    textarea.fill(f"$${'x + ' * 40}x$$ $\\oops$")
    expect(preview.locator(".katex")).to_be_visible()
    for summary in chapter_page.locator("[data-solution] > summary").all():
        summary.click()
    assert not find_axe_errors(chapter_page) and not find_layout_errors(chapter_page)
