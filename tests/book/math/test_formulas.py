import pytest

from eigenbook.book.markdown.plain_text import convert_formula_to_text
from support.books import INTRO, TOML, extract_formulas, extract_text, get_error_messages


@pytest.mark.parametrize(
    "text",
    ["A pen is $3 and a book is $12.", "US$3 or US$4", "$5/$10", "3 $ and 4 $ each", "$3,\n$4"],
)
def test_prices_are_text(chapter, text):
    assert chapter(text).html.strip() == f"<p>{text}</p>"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$2x$이고", ["2x"]),
        ("It costs $3, and $x$ is free.", ["x"]),
        (r"\$5 and $a\$b$", [r"a\$b"]),
        (r"\(x^2\) and \[y^2\]", ["x^2", "y^2"]),
        ("$ x_1 $ and $a *b* c_1 d_2$", ["x_1", "a *b* c_1 d_2"]),
        (r"$1 \text{ if $x$}$", [r"1 \text{ if $x$}"]),
        ("`$x$` and `$$`\n\n```\n$$\n```", []),
    ],
)
def test_formula_delimiters_are_recognized(chapter, text, expected):
    assert extract_formulas(chapter(text).html) == expected


def test_formula_has_html_and_mathml(chapter):
    html = chapter(r"$\trial{u}$").html
    assert "<math" in html and 'class="katex-html"' in html and "role-trial" in html


@pytest.mark.parametrize(("opening", "closing"), [("$$", "$$"), (r"\[", r"\]")])
@pytest.mark.parametrize(
    ("first", "rest"), [("", ""), ("- ", "  "), ("> ", "> "), ("> 1. ", ">    ")]
)
@pytest.mark.parametrize("separator", ["\n", " "])
def test_display_formula_contains_lines_that_resemble_markdown(
    chapter, opening, closing, first, rest, separator
):
    text = f"We have{separator}{opening}\na\n=\nb\n+ c\n- d\n{closing}\nas claimed."
    parsed = chapter(first + text.replace("\n", "\n" + rest))
    assert extract_formulas(parsed.html) == ["a\n=\nb\n+ c\n- d"]
    assert parsed.html.count("katex-display") == 1
    assert parsed.html.count("<li>") == (first not in ("", "> "))
    assert extract_text(parsed.html).endswith("as claimed.") and not parsed.headings


def test_list_can_follow_display_formula(chapter):
    assert chapter("$$\na\n$$\n- one\n- two").html.count("<li>") == 2


def test_pipe_in_formula_splits_no_cell(chapter):
    html = chapter("| $|a|$ | b |\n|---|---|\n| $P(A|B)$ | $\\|x\\|$ |\n| `a|b` | c \\| d |").html
    assert extract_formulas(html) == ["|a|", "P(A|B)", r"\|x\|"]
    assert html.count("<td>") == 4
    assert "<code>a|b</code>" in html and "<td>c | d</td>" in html


def test_prices_in_table_keep_their_cells(chapter):
    assert "<td>$3</td>\n<td>$4</td>" in chapter("a|b\n-|-\n|$3|$4|").html


def test_formulas_are_rendered_in_all_blocks(chapter):
    html = chapter(
        ":::{prf:theorem} On $a$\n$b$[^n]\n:::\n\n"
        ":::{figure} dot.svg\nCaption $c$\n:::\n\n"
        ":::{quiz}\n:label: qz-a\n$d$?\n\n- [x] $e$\n- [ ] $f$\n  > Not $g$.\n\nSo $h$.\n:::\n\n"
        "[^n]: Note $i$",
        {"content/dot.svg": "<svg/>"},
    ).html
    assert set(extract_formulas(html)) == set("abcdefghi")


def test_macros_come_from_settings(make_book, chapter):
    toml = "title = 'T'\nlanguages = ['en']\n[macros]\n'\\half' = '\\frac{#1}{2}'"
    assert "<mfrac>" in chapter(r"$\half{x}$", {TOML: toml}).html
    assert r"\half" in get_error_messages(make_book({INTRO: "# T\n$\\half{x}$"}))[0]


def test_heading_with_formula_has_plain_text_and_stable_anchor(chapter):
    first, second = "## $\\lambda$의 뜻\n\n", "## $\\mu$의 뜻\n\n"
    headings = chapter(first + second).headings
    assert [heading.text for heading in headings] == ["λ의 뜻", "μ의 뜻"]
    assert extract_formulas(headings[0].html) == [r"\lambda"]
    anchors = [heading.anchor for heading in headings]
    assert anchors[0] != anchors[1]
    assert [heading.anchor for heading in chapter(second + first).headings] == anchors[::-1]


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\lambda_1^2", "λ₁²"),
        (r"u\T C u", "uᵀ C u"),
        (r"\frac{1}{n-1}", "1/(n-1)"),
        (r"\mathbf{x} \le \infty", "x ≤ ∞"),
        (r"\norm{x}", "‖x‖"),
    ],
)
def test_formula_to_text_returns_unicode(tex, text):
    assert convert_formula_to_text(tex, {r"\T": r"^{\mathsf T}", r"\norm": r"\|#1\|"}) == text
