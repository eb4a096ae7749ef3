import re
from functools import partial

import pytest

from eigenbook import datasets
from eigenbook.book.directives.figures import Figure
from eigenbook.book.execution import figure_cache, fingerprints, plotting
from eigenbook.book.loader import load_book
from eigenbook.dataset_compiler import compile_dataset
from eigenbook.toolchain.node import get_node_modules
from support.books import BILINGUAL, INTRO, KOREAN, TOML, extract_text, get_error_messages

SCRIPT = """from matplotlib.figure import Figure
from eigenbook import datasets
from eigenbook.book import palette

def draw(words):
    figure = Figure(figsize=(4, 2), layout="constrained")
    axes = figure.subplots()
    axes.plot(datasets.load("mine").X[:, 0], "o-", color=palette.RESIDUAL)
    axes.set_xlabel(words["x"])
    axes.set_ylabel(words["x"] + r" $\\lambda_1$")
    return figure
"""
FIGURE = ":::{figure} figures/line.py\n:alt: A line\n  that rises\nCaption\n:::\n"
FILES = {
    INTRO: "# A\n" + FIGURE,
    "content/figures/line.py": SCRIPT,
    "content/data/mine/mine.csv": "y\n1\n2\n",
    "content/labels/en/figures/line.toml": 'x = "variance"',
    "content/labels/ko/figures/line.toml": 'x = "분산 −1"',
}


def load_figures(root, language="en"):
    return load_book(root).editions[language].chapters[0].get_blocks(Figure)


@pytest.mark.filterwarnings("error")
def test_figure_has_text_elements_and_theme_colors(make_book):
    root = make_book({**FILES, TOML: BILINGUAL, KOREAN: "# 가\n:::{figure}\n설명\n:::"})
    [figure] = load_figures(root, "ko")
    assert ">분산 −1</text>" in figure.svg
    assert extract_text(figure.svg).count("분산") == 2 and "λ" in figure.svg
    assert "var(--residual)" in figure.svg and not re.search(r": #[0-9a-f]{6}", figure.svg)
    assert "<style" not in figure.svg and "font-family" not in figure.svg
    assert figure.alt == "A line that rises"
    assert not list(root.rglob("__pycache__"))


def test_figure_ids_are_unique_when_used_twice_on_page(make_book):
    root = make_book({**FILES, INTRO: "# A\n" + FIGURE * 2})
    html = "".join(figure.svg for figure in load_figures(root))
    ids = re.findall(r' id="(.*?)"', html)
    assert ids and len(ids) == len(set(ids))
    assert set(re.findall(r'(?:url\(|href=")#([\w-]+)', html)) == set(ids)


def test_figure_is_cached_until_data_change(make_book, monkeypatch):
    [first] = load_figures(make_book(FILES))
    root = make_book(FILES)
    with monkeypatch.context() as patch:
        patch.delattr(figure_cache, "call_script")
        assert load_figures(root)[0].svg == first.svg
    (root / "content/data/mine/mine.csv").write_text("y\n5\n2\n")
    assert load_figures(root)[0].svg != first.svg


def test_figure_is_reproducible(make_book, monkeypatch):
    search_path = load_book(make_book(FILES)).search_path
    # The script runs in this process, and not in the worker that selects the book's data.
    read_dataset = partial(compile_dataset, search_path.root / "content/data")
    monkeypatch.setattr(datasets, "_read_dataset", read_dataset)
    script = search_path.root / "content/figures/line.py"
    first, second = (
        plotting.plot_figure(search_path, script, {"x": "x"}, "f", get_node_modules())
        for _ in range(2)
    )
    assert first == second


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("x = 1\ndef draw(:", ":2: SyntaxError"),
        ("def draw(words):\n    return 1 / 0", ":2: ZeroDivisionError"),
        ("def draw(words):\n    words['y']", ':2: LookupError: unknown label "y"'),
        ("x = 1", ":1: this file must define draw(words)"),
    ],
)
def test_script_error_is_reported_at_its_line(make_book, script, message):
    [error] = get_error_messages(make_book({**FILES, "content/figures/line.py": script}))
    assert error.startswith("content/figures/line.py" + message)


def test_edit_reparses_only_chapters_that_use_figure(make_book):
    two = "# B\n```pycon\n>>> 1\n1\n```"
    root = make_book({**FILES, "content/en/02-two.md": two})

    def load_chapters():
        one, two = load_book(root).editions["en"].chapters
        return one.html, two.blocks[0].location  # a new object each time the chapter is parsed

    _, before = load_chapters()
    (root / "content/figures/line.py").write_text(SCRIPT.replace("RESIDUAL", "TRIAL"))
    assert "var(--trial)" in load_chapters()[0]
    (root / "content/labels/en/figures/line.toml").write_text('x = "spread"')
    html, after = load_chapters()
    assert ">spread<" in html and after is before


@pytest.mark.parametrize("helper", ["tint.py", "tint/__init__.py"])
def test_figure_is_redrawn_when_transitive_import_changes(make_book, helper):
    script = "from look import COLOR\n" + SCRIPT.replace("palette.RESIDUAL", "COLOR")
    files = {"line.py": script, "look.py": "from tint import COLOR", helper: "COLOR = '#123456'"}
    root = make_book(FILES | {f"content/figures/{name}": text for name, text in files.items()})
    assert "#123456" in load_figures(root)[0].svg
    (root / "content/figures" / helper).write_text("COLOR = '#654321'")
    assert "#654321" in load_figures(root)[0].svg
    assert not list(root.rglob("__pycache__"))


@pytest.mark.parametrize(
    ("statement", "module", "is_dependency"),
    [
        ("from eigenbook import sim", "sim/marks.py", True),
        ("from eigenbook import pca", "array_types.py", True),
        ("", "book/execution/inline_svg.py", True),
        ("from eigenbook.book import palette", "book/palette.py", True),
        ("from eigenbook.book import highlight", "book/highlight.py", True),
        ("import eigenbook.grading.scoring", "book/quizzes/keys.py", True),
        ("from eigenbook.book import palette", "site/writer.py", False),
    ],
)
def test_cache_key_covers_importable_engine_modules(
    tmp_path, monkeypatch, statement, module, is_dependency
):
    script, module_path = tmp_path / "line.py", tmp_path / "eigenbook" / module
    script.write_text(statement)
    module_path.parent.mkdir(parents=True)
    monkeypatch.setattr(fingerprints, "PACKAGE_DIRECTORY", tmp_path / "eigenbook")
    uncached_digest = fingerprints.compute_library_digest.__wrapped__
    monkeypatch.setattr(figure_cache, "compute_library_digest", uncached_digest)
    digests = set()
    for source in ("x = 1", "x = 22"):
        module_path.write_text(source)
        digests.add(figure_cache._compute_code_digest([script]))
    assert len(digests) == (2 if is_dependency else 1)


def test_figure_has_phone_layout_when_script_takes_narrow(make_book):
    script = SCRIPT.replace("(words)", "(words, narrow)").replace("(4, 2)", "(4 - narrow, 2)")
    [figure] = load_figures(make_book({**FILES, "content/figures/line.py": script}))
    versions = re.findall(r'<svg width="(\d+)"[^>]* class="(\w+)"', figure.svg)
    assert versions == [("360", "broad"), ("270", "narrow")]
    ids = re.findall(r' id="(.*?)"', figure.svg)
    assert len(ids) == len(set(ids))
