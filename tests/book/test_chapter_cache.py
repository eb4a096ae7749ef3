"""Loading a book again sees edits, and loads only the requested translations."""

from eigenbook.book.loader import load_book
from eigenbook.book.quizzes.model import Quiz
from support.books import BILINGUAL, INTRO, KOREAN, TOML, extract_text


def test_variant_script_reads_edited_data(make_book):
    root = make_book(
        {
            INTRO: "# A\n\n:::{quiz}\n:label: qz-a\n:variants: own.f\nIs {{x}} one?\n\n= 1\n:::",
            "content/data/own/own.csv": "a\n5\n",
            "content/questions/own.py": """
                from eigenbook import datasets
                X = datasets.load("own").X
                f = lambda rng: {"x": X[0, 0]}
                """,
        }
    )

    def load_prompt():
        (quiz,) = load_book(root).editions["en"].chapters[0].get_blocks(Quiz)
        return extract_text(quiz.variants[0].prompt)

    assert load_prompt() == "Is 5 one?"
    (root / "content/data/own/own.csv").write_text("a\n77\n")
    assert load_prompt() == "Is 77 one?"


def test_load_book_skips_unrequested_translations(make_book):
    root = make_book({TOML: BILINGUAL, INTRO: "# Intro", KOREAN: "# 소개\n\n$\\alhpa$"})
    assert list(load_book(root, translations=[]).editions) == ["en"]
