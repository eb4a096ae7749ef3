"""The `{quiz}` directive builds an answer key, or reports an error at the invalid line."""

import re

import numpy as np
import pytest

from eigenbook.book.loader import load_book
from eigenbook.book.quizzes.grader import grade_responses
from eigenbook.book.quizzes.variants import format_value
from eigenbook.errors import BookError
from eigenbook.resources import BUNDLE_ROOT
from support.quizzes import FILES, KOREAN, PARTS_FILES, SIGN, get_quizzes


def make_quiz(body, *options, label="qz"):
    return "\n".join([":::{quiz}", f":label: {label}", *options, body, ":::", ""])


def grade_response(variant, response):
    return grade_responses([(variant.key, response)])[0]


@pytest.fixture
def load_quizzes(make_book):
    def load_chapter(text, **files):
        return get_quizzes(load_book(make_book({"content/en/01-a.md": f"# A\n{text}", **files})))

    return load_chapter


@pytest.fixture(scope="module")
def tiny_book(make_book):
    return load_book(make_book(FILES))


def test_translation_shares_keys_and_has_own_text(tiny_book):
    english, korean = get_quizzes(tiny_book, "en"), get_quizzes(tiny_book, "ko")
    for label, original in english.items():
        assert korean[label].fingerprint == original.fingerprint
        assert [v.key for v in korean[label].variants] == [v.key for v in original.variants]
    assert "혼동" in korean["qz-quarter"].variants[0].answers[1].feedback


def test_quiz_renders_formulas_in_every_part(tiny_book):
    (variant,) = get_quizzes(tiny_book)["qz-sign"].variants
    for html in (variant.prompt, variant.answers[1].feedback, variant.explanation):
        assert 'class="katex"' in html


def test_variants_come_from_seeded_function(tiny_book):
    sigmas = [int(np.random.default_rng(seed).integers(3, 99)) for seed in range(5)]
    variants = get_quizzes(tiny_book)["qz-square"].variants
    assert [v.key.right.values for v in variants] == [(s**2,) for s in dict.fromkeys(sigmas)]
    assert all(f">{v.key.distractors[0].values[0]:g}<" in v.prompt for v in variants)


def test_format_value_uses_positional_notation():
    values = [2 / 3, 3.0, -0.0, 1.5e-7, 1234567.8, np.int64(4), np.array([[0.5, 1], [1, 2]])]
    assert [format_value(value) for value in values] == [
        *["0.666667", "3", "0", "0.00000015", "1234570", "4", "[[0.5, 1], [1, 2]]"]
    ]


def test_variant_keeps_digits_when_rounding_changes_key(load_quizzes):
    def load_with_tolerance(tolerance):
        text = make_quiz(
            f"What?\n\n= {{{{x}}}} +- {tolerance}\n\nIt is {{{{x}}}}.", ":variants: q.x"
        )
        return load_quizzes(
            text, **{"content/questions/q.py": "def x(rng): return {'x': 1234567.8}"}
        )["qz"]

    tight, loose = load_with_tolerance(0.01), load_with_tolerance(10)
    assert grade_response(tight.variants[0], "1234567.8").correct
    assert not grade_response(tight.variants[0], "1234570").correct
    assert "1234567.8" in tight.variants[0].explanation
    assert "1234570" in loose.variants[0].explanation
    assert tight.fingerprint == loose.fingerprint

    text = make_quiz("What?\n\n= 1500000 +- 0.01\n\n!= {{x}}", ":variants: q.x")
    distractor_quiz = load_quizzes(
        text, **{"content/questions/q.py": "def x(rng): return {'x': 9e6 / 7}"}
    )["qz"]
    assert grade_response(distractor_quiz.variants[0], "1285714.29").distractor_ids == ("0",)


def test_parser_ignores_equals_sign_in_formula_or_code(load_quizzes):
    prompt = "Given\n$$\na\n= 1\n$$\nand $b\n= 2$ and\n```text\n= 3\n- [x] no\n```\nwhat is it?"
    (variant,) = load_quizzes(make_quiz(f"{prompt}\n\n= −4 ± 0.5\n\n$$\nc\n= 5\n$$"))["qz"].variants
    assert (variant.key.right.values, variant.key.right.tolerance) == ((-4,), 0.5)
    assert "what is it?" in variant.prompt


def test_fingerprint_depends_on_content_but_not_layout(load_quizzes):
    def get_hashes(text):
        quizzes = load_quizzes(text)["qz-sign"]
        return quizzes.fingerprint, set(quizzes.variants[0].key.options)

    reordered = SIGN.replace("- [x] Yes\n", "").replace("part.\n", "part.\n- [x] Yes\n")
    reworded = SIGN.replace("keeps its line", "changes nothing").replace(" also ", "\nalso ")
    assert get_hashes(SIGN) == get_hashes(reordered) == get_hashes(reworded)
    assert get_hashes(SIGN.replace("first", "second"))[0] != get_hashes(SIGN)[0]
    flipped = SIGN.replace("[x] Yes", "[ ] Yes").replace("[ ] No", "[x] No")
    assert get_hashes(flipped)[0] != get_hashes(SIGN)[0]


def test_fingerprint_matches_stored_format(tiny_book):
    quizzes = get_quizzes(tiny_book)
    assert quizzes["qz-sign"].variants[0].key.right == ("85a39a",)
    assert [quizzes[label].fingerprint for label in ("qz-sign", "qz-quarter")] == [
        "eb03ba363b",
        "106f0ca47b",
    ]


PART = ":::{quiz-part}\nWhy?\n\n= 1\n:::\n"
INVALID_QUIZZES = [
    (make_quiz("Why?", label="a"), "quiz}", "no right answer"),
    (make_quiz("Why?\n\n- [ ] p\n- [ ] q", label="b"), "quiz}", "no right answer"),
    (make_quiz("Why?\n\n!= 2", label="c"), "quiz}", "no right answer"),
    (make_quiz("Why?\n\n= 1", label="a"), "quiz}", "already used"),
    (":::{quiz}\nWhy?\n\n= 1\n:::\n", "quiz}", 'needs a ":label:"'),
    (make_quiz("Why?\n\n- [x] p", label="d"), "[x]", "two options"),
    (make_quiz("Why?\n\n- [x] p\n- [ ] p", label="e"), "[ ]", "appears twice"),
    (make_quiz("Why?\n\n- [x] p\nloose\n- [ ] q", label="f"), "loose", "interrupts"),
    (make_quiz("Why?\n\n= 0,5", label="g"), "= 0", "cannot read"),
    (make_quiz("Why?\n\n= [[1, 2], [3]]", label="h"), "= [", "cannot read"),
    (make_quiz("Why?\n\n= 1 +- -1", label="i"), "= 1", "tolerance"),
    (make_quiz("Why?\n\n= 1\n\n= 2", label="j"), "= 2", 'one "="'),
    (make_quiz("Why?\n\n= 1\n\n!= [1, 2]", label="k"), "!=", "another shape"),
    (make_quiz("Why?\n\n= 1 +- 0.1\n\n!= 1.1", label="l"), "!=", "within the tolerance"),
    (make_quiz("Why?\n\n= [1, 2]\n\n!= [-1, -2]", ":up-to-sign:", label="m"), "!=", "within the"),
    (make_quiz("Why?\n\n= 1", ":multiple:", label="n"), ":multiple:", "does not fit"),
    (make_quiz("Why?\n\n= {{x}}\n\n!= {{y}}", ":variants: q.pair", label="o"), "!=", "within the"),
    (make_quiz("Why?\n\n= {{xx}}", ":variants: q.pair", label="p"), "{{", 'did you mean "x"'),
    (make_quiz("Why?\n\n= 1", ":variants: q.pare", label="q"), ":variants:", 'did you mean "pair"'),
    (make_quiz("Why?\n\n- [x] p\n- [ ] q\n  > $\\alhpa$", label="r"), "alhpa", "alhpa"),
    (make_quiz("Why?\n\n= 100 +- 1%\n\n!= 101", label="s"), "!=", "within the tolerance"),
    (make_quiz("Why?\n\n= 0 +- 1%", label="t"), "= 0", "other than zero"),
    (make_quiz("Why?\n\n= 90%", label="u"), "= 9", '":unit: %"'),
    (make_quiz("Why?\n\n= 1", ":unit:", label="v"), ":unit:", "needs a value"),
    (make_quiz("Why?\n\n= 1", ":up-to-scale:", label="w"), "= 1", "needs a vector"),
    (make_quiz("Why?\n\n= [0, 0]", ":up-to-scale:", label="x"), "= [", "above the tolerance"),
    (make_quiz("Why?\n\n= [1, 2]\n\n!= [-2, -4]", ":up-to-scale:", label="y"), "!=", "multiple"),
    (make_quiz("Why?\n\n= 1", ":fixed-order:", label="z"), ":fixed", "does not fit"),
    (make_quiz("Why?\n\n- [x] p\n- [ ] q", ":unit: %", label="aa"), ":unit:", "does not fit"),
    (PART, "quiz-part", "directly inside"),
    (f"::::{{quiz}}\n:label: ab\nWhy?\n\n= 2\n\n{PART}::::\n", "= 2", "belongs in a"),
    (f"::::{{quiz}}\n:label: ac\nStem\n\n{PART}\nStray\n::::\n", "quiz-part", "may follow"),
    (f"::::{{quiz}}\n:label: ad\n:unit: %\nStem\n\n{PART}::::\n", ":unit:", "in a {quiz-part}"),
]
# The two values collide for one of the later seeds only.
PAIR = "def pair(rng):\n    return {'x': int(rng.integers(1, 10)), 'y': 5}\n"


def test_build_reports_every_quiz_error_at_its_line(load_quizzes):
    with pytest.raises(BookError) as raised:
        load_quizzes(
            "".join(text for text, _, _ in INVALID_QUIZZES), **{"content/questions/q.py": PAIR}
        )
    first_line = 2
    for (text, marker, message), diagnostic in zip(
        INVALID_QUIZZES, raised.value.diagnostics, strict=True
    ):
        assert diagnostic.location.line == first_line + text[: text.index(marker)].count("\n"), (
            diagnostic
        )
        assert message in diagnostic.message
        first_line += text.count("\n")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[x] 그렇다\n- [ ] 아니다", "[ ] 그렇다\n- [x] 아니다", r"\[x\], \[ \], \[ \]"),
        ("\n=\n\n!=\n", "\n= 0.3\n\n!= 0.5\n", "differs from the original"),
    ],
)
def test_build_fails_when_translation_changes_key(make_book, old, new, message):
    with pytest.raises(BookError, match=rf"content/ko/01-basics.md:\d+: .*{message}"):
        load_book(make_book(FILES | {"content/ko/01-basics.md": KOREAN.replace(old, new)}))


def test_documented_examples_build(load_quizzes):
    manual = (BUNDLE_ROOT / "docs/quizzes.md").read_text("utf-8")
    examples = re.findall(r"```markdown\n(.*?)```", manual, re.DOTALL)
    (script,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    quizzes = load_quizzes("\n".join(examples), **{"content/questions/examples.py": script})
    assert len({label.partition(".")[0] for label in quizzes}) == len(examples) >= 3


@pytest.mark.parametrize("value", ["1048576", "0.12345678", "[1048576, 0.5]"])
def test_key_accepts_displayed_answer(load_quizzes, value):
    (variant,) = load_quizzes(make_quiz(f"What?\n\n= {value}"))["qz"].variants
    (displayed_tex,) = re.findall(r"<annotation[^>]*>(.*?)<", variant.answers[0].html)
    assert grade_response(variant, displayed_tex).correct


def test_parts_are_quizzes_that_share_each_variant(make_book):
    book = load_book(make_book(FILES | PARTS_FILES))
    english, korean = get_quizzes(book, "en"), get_quizzes(book, "ko")
    parts = [english["qz-pair.a"], english["qz-pair.b"], english["qz-pair-kind"]]
    assert [part.number for part in parts] == ["3.1a", "3.1b", "3.1c"]
    assert "qz-pair" not in english
    assert len({part.fingerprint for part in parts}) == 3
    for square, double in zip(parts[0].variants, parts[1].variants, strict=True):
        sigma = int(square.placeholders["sigma"])
        assert (square.key.right.values, double.key.right.values) == ((sigma**2,), (sigma, sigma))
        assert f"is {sigma}." in square.stem
    for part in parts:
        translation = korean[part.label]
        assert (translation.fingerprint, translation.revision) == (part.fingerprint, part.revision)
        assert [v.key for v in translation.variants] == [v.key for v in part.variants]
        assert "특이값" in translation.variants[0].stem
    assert (korean["qz-pair-kind"].fixed_order, korean["qz-pair-kind"].revision) == (True, "/2")
    assert "Question\xa03.1b" in book.editions["en"].chapters[2].html.rpartition("See")[2]


def test_build_fails_when_translation_lacks_a_part(make_book):
    path = "content/ko/03-parts.md"
    text = PARTS_FILES[path].replace(":::{quiz-part}\n제곱은?\n\n=\n:::\n", "")
    with pytest.raises(BookError, match=r'the translation lacks "qz-pair\.b"'):
        load_book(make_book(FILES | PARTS_FILES | {path: text}))


def test_relative_tolerance_is_inherited_by_distractors(load_quizzes):
    text = make_quiz("What?\n\n= 200 +- 1.5%\n\n!= 400\n\n!= 100 +- 0.1")
    (variant,) = load_quizzes(text)["qz"].variants
    grades = grade_responses((variant.key, text) for text in ["203", "203.1", "405", "100.5"])
    assert [(grade.correct, grade.distractor_ids) for grade in grades] == [
        *[(True, ()), (False, ()), (False, ("0",)), (False, ())]
    ]
    assert variant.tolerance_text == "1.5%"
