import pytest

from eigenbook.book.i18n.korean import select_particle
from support.books import BILINGUAL, KOREAN, TOML, extract_text, make_theorem


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**주성분(PC)**은", "<strong>주성분(PC)</strong>은"),
        ("**95%**를", "<strong>95%</strong>를"),
        ("이른바**(PC)**는", "이른바<strong>(PC)</strong>는"),
        ("*기울기(β)*가 **크다**", "<em>기울기(β)</em>가 <strong>크다</strong>"),
        (
            "\"주성분\"은 '축'이다",
            '“주성분<span class="unbroken">”은</span> ‘축<span class="unbroken">’이</span>다',
        ),
        ("공분산\n행렬", "공분산\n행렬"),
        ("가 * 나 * 다", "가 * 나 * 다"),
    ],
)
def test_emphasis_and_quotes_work_next_to_hangul(chapter, text, html):
    assert chapter(text).html.strip() == f"<p>{html}</p>"


def test_bold_formula_closes_before_particle(chapter):
    html = chapter("**$x$**는").html
    assert html.startswith("<p><strong><span") and "</strong>는" in html


@pytest.mark.parametrize(("tex", "css_class"), [("x", "unbroken"), ("x + " * 9 + "x", "with-tail")])
def test_particle_stays_with_formula(chapter, tex, css_class):
    html = chapter(f"${tex}$에서는 참").html
    assert html.startswith(f'<p><span class="{css_class}">') and "에서는</span> 참" in html


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        *((f"3.{digit}", "을 이 은 과 으로") for digit in (3, 6, 10, 20)),
        *((f"3.{digit}", "을 이 은 과 로") for digit in (1, 7, 8)),
        *((f"3.{digit}", "를 가 는 와 로") for digit in (2, 4, 5, 9)),
        ("식 (3.2)", "를 가 는 와 로"),
        ("2장", "을 이 은 과 으로"),
        ("2.2절", "을 이 은 과 로"),
    ],
)
def test_select_particle_follows_final_sound(word, expected):
    for particles in ("을 이 은 과 으로", "를 가 는 와 로"):
        assert (
            " ".join(select_particle(word, particle) for particle in particles.split()) == expected
        )


def test_particle_after_reference_matches_its_name(chapter):
    theorems = make_theorem("thm-a") + make_theorem("thm-b")
    text = "@thm-a에 @thm-a를 @thm-b을 [](#thm-b)이 @thm-b이므로 @thm-b으로부터 @thm-a와는"
    files = {TOML: BILINGUAL, KOREAN: f"# 서론\n\n{theorems}{text}"}
    assert extract_text(chapter(theorems, files, "ko").html).endswith(
        "정리 1.1에 정리 1.1을 정리 1.2를 정리 1.2가 정리 1.2이므로 정리 1.2로부터 정리 1.1과는"
    )
