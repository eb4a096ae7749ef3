"""Any input gives a chapter or errors with locations, and never a traceback."""

import random
from collections import defaultdict

from eigenbook.book import loader
from eigenbook.book.math.katex import TypesetResult
from eigenbook.errors import BookError
from support.books import BILINGUAL, INTRO, KOREAN, TOML

SYNTAX_FRAGMENTS = r"""
    $ $$ \[ \] \( \) \ ` ``` ::: :::: | |-| --- = * ** [ ] ( ) < > # ## - + : @a 을 x 3
    (a)= (a) [^a] [^a]: [](#a) ![]( {term}` {data}` {ref}`a` <b> 1. &amp; " %00
    :::{note} :::{glossary} :::{prf:lemma} :::{figure} ```{math} :label:
"""
SEPARATORS = ["\n", "\n", "\n\n", " ", "\n> ", "\n- ", "\n: ", "\n  ", "\n    ", "\t"]
FRAGMENTS = SYNTAX_FRAGMENTS.split() + SEPARATORS * 3


def test_load_book_returns_chapter_or_diagnostics_for_random_text(make_book, monkeypatch):
    monkeypatch.setattr(
        loader, "typeset_formulas", lambda *_: defaultdict(lambda: TypesetResult("x", "", 0))
    )
    root = make_book({TOML: BILINGUAL, INTRO: "", KOREAN: ""})
    rng = random.Random(0)
    outcomes = set()
    for _ in range(200):
        texts = {}
        for name in (INTRO, KOREAN):
            body = "".join(rng.choices(FRAGMENTS, k=rng.randrange(30)))
            texts[name] = rng.choice(["# T\n", "# T\n", "# T\n", ""]) + body
            (root / name).write_text(texts[name], "utf-8")
        try:
            book = loader.load_book(root)
        except BookError as error:
            outcomes.add("errors")
            for diagnostic in error.diagnostics:
                assert (
                    1 <= diagnostic.location.line <= texts[diagnostic.location.path].count("\n") + 1
                ), texts
        else:
            outcomes.add("chapter")
            html = book.editions["ko"].chapters[0].html
            assert "zqslot" not in html and "\ufdd0" not in html, texts
    assert outcomes == {"errors", "chapter"}
