"""What a built site holds."""

import re

from eigenbook.book.loader import load_book
from eigenbook.site import render_site
from eigenbook.site.html_urls import rebase_urls
from eigenbook.toolchain.node import get_node_modules

COMMON_SUFFIXES = {
    ".html",
    ".css",
    ".js",
    ".json",
    ".woff2",
    ".svg",
    ".png",
    ".txt",
    ".bin",
    ".csv",
}


def test_file_names_are_servable_by_any_host(small_site):
    for path in small_site.rglob("*"):
        assert not path.name.startswith(("_", "."))
        assert path.is_dir() or path.suffix in COMMON_SUFFIXES


def test_styles_refer_only_to_existing_files(small_site):
    (style,) = small_site.glob("assets/style-*.css")
    urls = re.findall(r"url\((?![\"']?data:)(.*?)\)", style.read_text("utf-8"))
    assert len(urls) > 20
    assert [url for url in urls if not (style.parent / url).is_file()] == []


def test_pretendard_is_published_unchanged(small_site):
    originals = get_node_modules() / "pretendard/dist/web/static/woff2-dynamic-subset"
    known = {path.read_bytes() for path in originals.glob("Pretendard-[RS]*.woff2")}
    published = {path.read_bytes() for path in small_site.glob("assets/fonts/Pretendard-*")}
    assert published
    assert published < known


def test_notices_cover_published_packages(site):
    notices = (site / "en/notices.html").read_text("utf-8")
    for name in ("Pyodide", "CPython", "NumPy", "katex", "@codemirror/view", "minisearch"):
        assert name in notices
    assert notices.count("SIL OPEN FONT LICENSE") == 3
    assert not re.search(r"<pre>\s*</pre>", notices)


def test_korean_only_book_has_korean_front_page(make_book):
    settings = 'title = "선형대수 </script>"\nlanguages = ["ko"]\n'
    root = make_book({"content/book.toml": settings, "content/ko/01-소개.md": "# 소개\n"})
    files = render_site(load_book(root))
    front = files["index.html"].decode()
    assert '<html lang="ko">' in front
    assert "<title>선형대수 &lt;/script&gt;</title>" in front
    assert "ko/소개.html" in files
    assert 'data-action="language"' not in front


def test_own_styles_and_static_files_are_published(make_book):
    own = {
        "static/css/99-mine.css": ".mine { background: url(../images/seal.svg) }",
        "static/images/seal.svg": "<svg/>",
    }
    files = render_site(load_book(make_book({"content/en/01-one.md": "# One\n", **own})))
    (style,) = (data for name, data in files.items() if name.startswith("assets/style-"))
    assert style.strip().endswith(b".mine{background:url(images/seal.svg)}")
    assert files["assets/images/seal.svg"] == b"<svg/>"


def test_rebase_urls_rewrites_attributes_but_not_text():
    html = '<a href="a.html#x">say href="a.html"</a><a href="#y"><img src="../assets/i.png"></a>'
    assert rebase_urls(html, "en", "index.html") == (
        '<a href="en/a.html#x">say href="a.html"</a><a href="#y"><img src="assets/i.png"></a>'
    )
    assert rebase_urls('<a href="a.html">', "en", "en/embed/b.html") == '<a href="../a.html">'
