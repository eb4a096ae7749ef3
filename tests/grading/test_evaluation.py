"""Which attempts earn a point in `eigenbook grades`, and what the report shows of a file."""

import pytest

from support.quizzes import FILES, make_answer_record, make_progress_file


def make_attempt(response, correct, at, **fields):
    return {"variant": 0, "response": response, "correct": correct, "at": at, **fields}


def make_record(quiz, first, last, best=None):
    history = {"fingerprint": quiz.fingerprint, "tries": 3, "first": first, "last": last}
    return {"kind": "answer", "id": quiz.label, "at": 9, "value": [history | {"best": best}]}


MISS, LATER_MISS = make_attempt("1", False, 1), make_attempt("2", False, 3)
HIT = make_attempt("1/4", True, 2)


@pytest.mark.parametrize(
    ("attempts", "score", "first_try"),
    [
        ((HIT, LATER_MISS), "1", "1"),
        ((MISS, LATER_MISS, HIT), "1", "0"),
        ((MISS, HIT | {"revealed": True}), "0", "0"),
        ((HIT | {"revealed": True}, HIT | {"revealed": True}), "0", "0"),
    ],
)
def test_point_is_earned_by_any_correct_attempt_before_reveal(
    grade_files, quizzes, attempts, score, first_try
):
    file = make_progress_file("Ann", [make_record(quizzes["qz-quarter"], *attempts)], version=2)
    (row,), warnings = grade_files({"a.json": file})
    assert (row["Score"], row["Right first time"], warnings) == (score, first_try, {})


def test_point_without_response_is_credited_and_flagged(grade_files, quizzes):
    file = make_progress_file("Ann", [make_answer_record(quizzes["qz-quarter"], "")])
    (row,), warnings = grade_files({"a.json": file})
    assert row["Score"] == "1"
    assert "not checked" in warnings["a.json"] and "qz-quarter" in warnings["a.json"]


def test_version_1_points_survive_rewording(grade_files, quizzes, make_book):
    right_ids = list(quizzes["qz-sign"].variants[0].key.right)
    records = [
        make_answer_record(quizzes["qz-sign"], right_ids),
        make_answer_record(quizzes["qz-quarter"], "0.25"),
    ]
    reworded = {
        name: text.replace("[x] ", "[x] Surely: ").replace("What", "Say what")
        for name, text in FILES.items()
    }
    file = make_progress_file("Ann", records)
    (row,), warnings = grade_files({"a.json": file}, root=make_book(reworded))
    assert row["Score"] == "2"
    assert warnings["a.json"].endswith("reworded: qz-sign")


def test_earlier_file_contributes_its_earned_points(grade_files, quizzes):
    quiz = quizzes["qz-quarter"]
    files = {
        "early.json": make_progress_file("Ann", [make_record(quiz, MISS, HIT)]),
        "late.json": make_progress_file(
            "Ann", [make_record(quiz, MISS, LATER_MISS)], exported="2030-04-01T00:00:00Z"
        ),
    }
    (row,), _ = grade_files(files)
    assert (row["Score"], row["File"]) == ("1", "late.json")


def test_file_with_invalid_record_is_reported(grade_files):
    files = {
        "a.json": make_progress_file("Ann", []),
        "b.json": make_progress_file("Bo", [{"kind": "answer", "id": "x", "at": 1, "value": 3}]),
        "c.json": make_progress_file("Cy", [None]),
    }
    rows, warnings = grade_files(files)
    assert [row["Name"] for row in rows] == ["Ann"]
    assert "damaged" in warnings["b.json"] and "damaged" in warnings["c.json"]


def test_report_size_is_bounded_when_name_and_code_are_huge(grade_files, quizzes, tmp_path):
    records = [make_answer_record(quizzes["qz-quarter"], "0.25")]
    records += [{"kind": "code", "id": f"c{i}", "at": 1, "value": "<" * 30_000} for i in range(99)]
    (row,), warnings = grade_files({"a.json": make_progress_file("&" * 9_000_000, records)})
    assert (row["Name"], row["Score"]) == ("&" * 200, "1")
    assert "200 characters" in warnings["a.json"] and "too long" in warnings["a.json"]
    assert (tmp_path / "report.html").stat().st_size < 2_500_000


def test_report_shows_written_answer_as_text_without_scoring_it(grade_files, make_book, tmp_path):
    problem = "# A\n::::{exercise} Spread\n:label: exr-a\nShow it.\n\n:::{part}\nFirst\n:::\n::::"
    root = make_book(
        {"content/book.toml": FILES["content/book.toml"], "content/en/01-a.md": problem}
    )
    value = {"text": "$a<b$ <script>", "rating": "partial", "revealed": True, "at": 1}
    records = [{"kind": "written", "id": "exr-a.a", "at": 1, "value": value}]
    (row,), _ = grade_files({"a.json": make_progress_file("Ann", records, version=2)}, root=root)
    report = (tmp_path / "report.html").read_text()
    assert (row["Score"], row["Out of"]) == ("0", "0")
    assert "$a&lt;b$ &lt;script&gt;" in report
    assert "Exercise 1.1 (a)</a> · self-rated partly right · edited after opening" in report
    assert "Show it." in report
