from eigenbook.book.loader import load_book
from eigenbook.site import build_site
from support.books import INTRO, KOREAN, TOML

FIND_WRAPPED_SUFFIXES = """() => {
  const failures = [];
  for (const paragraph of document.querySelectorAll(".prose p:has(.katex)")) {
    for (let width = 150; width < 640; width += 2) {
      paragraph.style.width = `${width}px`;
      const end = [...paragraph.querySelectorAll(".katex-html .mord")].at(-1);
      const suffix = document.createRange();
      suffix.selectNode(paragraph.querySelector(".katex").nextSibling);
      const isWrapped = suffix.getClientRects()[0].top >= end.getBoundingClientRect().bottom - 4;
      if (isWrapped || paragraph.scrollWidth > width) failures.push([paragraph.textContent, width]);
    }
  }
  return failures;
}"""


def test_formula_keeps_suffix_on_its_line_at_every_width(make_book, page, tmp_path):
    long_tex = "a + b + c + d + e + f + g + h = z"
    text = "\n\n".join(
        f"Some words ${tex}${suffix} end" for tex in ("U", long_tex) for suffix in ",는"
    )
    build_site(load_book(make_book({INTRO: f"# A\n\n{text}"})), tmp_path / "site")
    page.goto((tmp_path / "site/en/intro.html").as_uri())
    assert page.locator(".prose p:has(.katex)").count() == 4
    assert page.evaluate(FIND_WRAPPED_SUFFIXES) == []


GET_LINES = """equation => {
  const lines = [];
  for (const base of equation.querySelectorAll(".katex-base")) {
    const top = base.firstChild.getBoundingClientRect().top;
    if (!lines.length || top > lines.at(-1).top + 10) lines.push({ top, text: "" });
    lines.at(-1).text += base.textContent;
  }
  return lines.map((line) => line.text);
}"""


def test_display_formula_breaks_at_preferred_position_that_fits(make_book, page, tmp_path):
    tex = r"a + b = (c - d) + |e - f|, \qquad g = h"
    build_site(load_book(make_book({INTRO: f"# A\n\n$$\n{tex}\n$$"})), tmp_path / "site")
    page.goto((tmp_path / "site/en/intro.html").as_uri())
    equation, layouts = page.locator(".equation"), []
    page.evaluate("document.fonts.ready")
    for width in range(500, 90, -10):
        equation.evaluate("(equation, width) => { equation.style.width = `${width}px` }", width)
        if (lines := equation.evaluate(GET_LINES)) not in layouts:
            layouts.append(lines)
    assert layouts == [
        ["a+b=(c−d)+∣e−f∣,g=h"],
        ["a+b=(c−d)+∣e−f∣,", "g=h"],
        ["a+b", "=(c−d)+∣e−f∣,", "g=h"],
        ["a+b", "=(c−d)", "+∣e−f∣,", "g=h"],
    ]


def test_particle_stays_with_bracket_and_hangul_in_formula_has_font(make_book, page, tmp_path):
    sentences = ["받치는 척(chuck)의", "분산의 92%의", "앞에서 본 @eq-a의", "여기서 `f(x)`의"]
    text = "# 가\n\n" + "\n\n".join(sentences) + "\n\n$$ a \\text{곧} b $$ (eq-a)"
    toml = 'title = "Test"\nlanguages = ["ko"]\n'
    build_site(load_book(make_book({KOREAN: text, TOML: toml})), tmp_path / "site")
    page.goto((tmp_path / "site/ko/intro.html").as_uri())
    find_wrapped_particles = """paragraphs => paragraphs.filter((paragraph) => {
      Object.assign(paragraph.style, { width: 0, overflowWrap: "normal" });
      const last = paragraph.lastChild.firstChild ?? paragraph.lastChild;
      const particle = new Range();
      particle.setStart(last, last.length - 1);
      particle.setEnd(last, last.length);
      return particle.getBoundingClientRect().left < paragraph.getBoundingClientRect().left + 2;
    }).map((paragraph) => paragraph.textContent)"""
    paragraphs = page.locator(".prose > p", has_text="의")
    assert paragraphs.count() == len(sentences)
    assert paragraphs.evaluate_all(find_wrapped_particles) == []
    font = page.locator(".katex-html").get_by_text("곧").evaluate("e => getComputedStyle(e).font")
    assert "Pretendard" in font
