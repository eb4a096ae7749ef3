"""`eigenbook grades`: from a directory of valid and invalid files to a gradebook and a report."""

import csv
import json

import pytest
from playwright.sync_api import expect

from eigenbook.book.loader import load_book
from eigenbook.book.outline import build_outline
from eigenbook.cli import main
from harness.server import serve_directory
from support.quizzes import (
    FILES,
    GOAL_SIMULATOR_FILES,
    QUARTER,
    SIGN,
    build_quiz_site,
    choose_options,
    export_progress,
    locate_question,
    make_answer_record,
    make_goal_directive,
    make_progress_file,
    submit_response,
)

MARKUP = "<img src=x onerror=alert(1)>"


def test_gradebook_matches_browser_when_file_is_saved_in_korean(page, root, grade_files, quizzes):
    with serve_directory(build_quiz_site(root)) as server:
        page.goto(server.url + "ko/basics.html")
        choose_options(page, "qz-sign", "아니다")
        choose_options(page, "qz-sign", "그렇다")
        submit_response(page, "qz-quarter", "０,25")
        page.goto(server.url + "ko/more.html")
        choose_options(page, "qz-guess", "It turns")
        submit_response(page, "qz-matrix", "4 1; 1 3")
        locate_question(page, "qz-square").locator("[data-action=another]").click()
        submit_response(page, "qz-square", quizzes["qz-square"].variants[1].placeholders["answer"])
        page.goto(server.url + "ko/review.html")
        file = json.dumps(export_progress(page, "김민준")).encode()
    (row,), warnings = grade_files({"a.json": file})
    assert warnings == {}
    assert row == {
        "Name": "김민준",
        "Score": "3",
        "Out of": "6",
        "Percent": "50",
        "Right first time": "2",
        "Answered": "4",
        "Goals": "0",
        "Exercises passed": "0",
        "1 Basics": "2",
        "2 More": "1",
        "qz-sign": "1",
        "qz-quarter": "1",
        "qz-several": "",
        "qz-vector": "",
        "qz-matrix": "0",
        "qz-square": "1",
        "File": "a.json",
    }


def test_grades_ignores_verdicts_in_file(grade_files, quizzes):
    records = [
        make_answer_record(quizzes["qz-quarter"], "7"),
        make_answer_record(quizzes["qz-sign"], ["nonsense"]),
        make_answer_record(quizzes["qz-square"], "1", variant=99),
        make_answer_record(quizzes["qz-vector"], ["0.6", "0.8"]),
        {"kind": "goal", "id": "unknown/goal", "at": 1, "value": True},
    ]
    (row,), warnings = grade_files({"a.json": make_progress_file("Ann", records)})
    assert (row["Score"], row["Answered"], row["Goals"]) == ("0", "4", "0")
    assert "no point: qz-quarter, qz-sign, qz-square, qz-vector" in warnings["a.json"]


def test_grades_reports_irregular_files_and_continues(grade_files, quizzes, tmp_path):
    def make_records(at, last=None):
        record = make_answer_record(quizzes["qz-quarter"], "0.5", last, at=at)
        record["value"]["first"]["correct"] = False
        record["value"]["last"]["correct"] = last is not None
        return [record]

    old = [*make_records(5, "0.25"), make_answer_record(quizzes["qz-vector"], "0.6 0.8", at=9)]
    old[1]["id"] = "qz-removed"
    files = {
        "ann.json": make_progress_file("Ann Lee", make_records(1)),
        "Ann Lee_7/later.json": make_progress_file(
            "ann  lee", make_records(1, "1/4"), exported="2030-03-02T00:00:00Z"
        ),
        "another-ann.json": make_progress_file("Ann Lee", make_records(2)),
        "bo.json": b"\xef\xbb\xbf" + make_progress_file("Bo", old),
        "copy.json": make_progress_file("Cy", make_records(2)),
        "unnamed.json": make_progress_file("", make_records(3)),
        "cut.json": make_progress_file("Di", make_records(4))[:-5],
        "deep.json": b"[" * 100_000,
        "wrong-type.json": make_progress_file(["Ed"], []),
        "essay.pdf": b"%PDF-1.7\xff\xfe",
        "newer.json": make_progress_file("Flo", [], version=3),
        "other.json": make_progress_file("Gil", [], book="other"),
        "huge.json": b" " * 20_000_001,
        ".DS_Store": b"",
    }
    expected = {
        "ann.json": "in favour of Ann Lee_7/later.json",
        "another-ann.json": "the same name",
        "bo.json": "older or other edition",
        "copy.json": "same work as another-ann.json",
        "unnamed.json": "no name",
        **dict.fromkeys(["cut.json", "deep.json", "wrong-type.json", "essay.pdf"], "damaged"),
        "newer.json": "newer format",
        "other.json": "another book",
        "huge.json": "too large",
    }
    rows, warnings = grade_files(files)
    assert [(row["Name"], row["Score"]) for row in rows] == [
        *[("unnamed.json", "0"), ("ann lee", "1"), ("Ann Lee", "0"), ("Bo", "1"), ("Cy", "0")]
    ]
    assert warnings.keys() == expected.keys()
    report = (tmp_path / "report.html").read_text("utf-8")
    for file, message in expected.items():
        assert message in warnings[file]
        assert f"<td>{file}</td>" in report
    assert grade_files({}) == (rows, warnings)  # the output files are not read as submissions


def test_report_shows_feedback_and_escapes_student_text(grade_files, quizzes, page, tmp_path):
    execution_marker = tmp_path / "execution_marker"
    code = f"open({str(execution_marker)!r}, 'w') # </pre><script>alert(1)</script>"
    square, sign = quizzes["qz-square"], quizzes["qz-sign"]
    files = {}
    for i, name in enumerate(["=1+1", MARKUP, "@x \ud800", "이서연"]):
        blanks = square.variants[i].placeholders
        records = [
            make_answer_record(square, blanks["sigma" if i else "answer"], at=i, variant=i),
            make_answer_record(sign, [sign.variants[0].key.options[min(i, 2)]], at=i),
            make_answer_record(quizzes["qz-quarter"], MARKUP, at=i),
            {"kind": "code", "id": MARKUP, "at": 1, "value": code},
        ]
        files[f"{i}.json"] = make_progress_file(name, records)
    rows, _ = grade_files(files)
    assert [row["Name"] for row in rows] == [MARKUP, "'=1+1", "'@x ?", "이서연"]
    assert (tmp_path / "gradebook.csv").read_bytes().startswith(b"\xef\xbb\xbfName,")

    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#qz-square [data-role=first-try]")).to_have_text("25%")
    expect(page.locator("#qz-square tbody td")).to_contain_text(["", "3", "forgot to square"])
    expect(page.locator("#qz-sign tbody td")).to_contain_text(
        ["C", "2", "dimension plays no part", "B", "1", "keeps its line"]
    )
    expect(page.locator("summary").first).to_contain_text(MARKUP)
    assert page.locator("pre").first.text_content() == code
    assert page.locator("img, script").count() == 0
    assert not execution_marker.exists()


def test_outputs_use_requested_language(grade_files, tmp_path):
    (row,), _ = grade_files({"a.json": make_progress_file("Ann", [])}, "--language", "ko")
    assert (row["이름"], row["1 기초"]) == ("Ann", "0")
    assert "수업 보고서" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("directory", "message"), [(".", "no progress file"), ("x", "not a directory")]
)
def test_grades_fails_when_there_is_no_submission(root, tmp_path, capsys, directory, message):
    assert main(["grades", str(tmp_path / directory), str(root), "-o", str(tmp_path / "out")]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_unnamed_copies_in_two_directories_are_both_graded(grade_files, quizzes):
    file = make_progress_file("", [make_answer_record(quizzes["qz-quarter"], "0.25")])
    names = ["Lee_1/progress.json", "Park_2/PROGRESS.JSON.txt"]
    rows, warnings = grade_files({**dict.fromkeys(names, file), "late.ZIP": b"PK"})
    assert [(row["Name"], row["Score"]) for row in rows] == [(name, "1") for name in names]
    assert "unpack it" in warnings["late.ZIP"]


@pytest.mark.parametrize("kind", ["exercise", "goal"])
def test_duplicates_are_detected_when_files_have_no_quiz_answers(grade_files, kind):
    def make_file(day, *times):
        records = [
            {"kind": kind, "id": f"x{i}", "at": t, "value": True} for i, t in enumerate(times)
        ]
        return make_progress_file("Ann", records, exported=f"2030-03-0{day}T00:00:00Z")

    files = {
        "early": make_file(1, 5),
        "late": make_file(2, 5, 6),
        "namesake": make_file(3, 7),
        "empty": make_file(4),
    }
    rows, warnings = grade_files(files)
    assert [row["File"] for row in rows] == ["namesake", "late"]
    assert "in favour of late" in warnings["early"]


def test_unnumbered_pages_are_graded(grade_files, make_book):
    root = make_book(
        {
            "content/book.toml": FILES["content/book.toml"],
            "content/en/index.md": QUARTER + make_goal_directive("sim-cover"),
            "content/en/01-a.md": "# A\n",
            "content/en/guess.md": "# Guess\n" + SIGN.replace("sign\n", "sign\n:predict:\n"),
            **GOAL_SIMULATOR_FILES,
            "content/en/notes.md": "# Notes\n",
            "content/en/play.md": "# Play\n" + make_goal_directive("sim-play"),
        }
    )
    edition = load_book(root).editions["en"]
    goals = {page["slug"]: len(page["goals"]) for page in build_outline(edition)}
    assert goals == {"index": 0, "a": 0, "guess": 0, "play": 1}
    records = [
        make_answer_record(edition.cover.blocks[0], "0.25"),
        {"kind": "goal", "id": "switch/enable", "at": 1, "value": True},
    ]
    (row,), warnings = grade_files({"a.json": make_progress_file("Ann", records)}, root=root)
    assert (row["Score"], row["Out of"], row["Tiny"], row["Goals"]) == ("1", "1", "1", "1")
    assert warnings == {}


def test_report_embeds_each_image_once(grade_files, make_book, page, tmp_path):
    images = "![Dot](점.svg)\n\n```{figure} figures/line.py\n:alt: A line\nIt rises.\n```\n\nWhat"
    root = make_book(
        {
            "content/book.toml": FILES["content/book.toml"],
            "content/en/01-a.md": "# A\n" + QUARTER.replace("What", images),
            "content/점.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
            "content/figures/line.py": """
                from matplotlib.figure import Figure

                def draw(words, narrow):
                    figure = Figure((3.8 if narrow else 6, 2))
                    figure.subplots().plot([0, 1])
                    return figure
            """,
        }
    )
    grade_files({"a.json": make_progress_file("Ann", [])}, root=root)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".drawing > svg:visible")).to_have_count(1)
    expect(page.get_by_alt_text("Dot")).to_have_js_property("naturalWidth", 9)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_gradebook_has_no_formula_under_any_separator(grade_files, tmp_path, separator):
    (row,), _ = grade_files({"x;=2+2;y.json": make_progress_file("a;=1+1;b", [])})
    assert row["Name"] == "a;=1+1;b"
    with (tmp_path / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [*cells for cells in csv.reader(file, delimiter=separator)]
    assert [cell for cell in cells if cell.startswith("=")] == []
