"""The batch API. tests/js/quiz has the tests of the grading rules."""

from eigenbook.book.quizzes import grader
from eigenbook.book.quizzes.grader import Grade, grade_responses
from eigenbook.book.quizzes.keys import ChoiceKey, NumberKey, NumericTarget

NUMBER_KEY = NumberKey((), NumericTarget((0.25,), 0), (NumericTarget((4,), 0),))
CHOICE_KEY = ChoiceKey(("a", "b"), ("a",))


def record_requests(monkeypatch):
    requests, run_script = [], grader.run_theme_script

    def run_and_record(entry, stdin):
        requests.append(stdin)
        return run_script(entry, stdin)

    monkeypatch.setattr(grader, "run_theme_script", run_and_record)
    return requests


def test_grade_responses_keeps_order_and_grades_duplicates_once(monkeypatch):
    requests = record_requests(monkeypatch)
    cases = [
        (NUMBER_KEY, "1/2√4", Grade(True, values=(0.25,))),
        (CHOICE_KEY, ["b"], Grade(False, ("b",))),
        (NUMBER_KEY, "２²", Grade(False, ("0",), (4.0,))),
        (NUMBER_KEY, "\ud800", Grade(False, error="unreadable")),
        (NUMBER_KEY, ["a"], Grade(False, error="unreadable")),
        (CHOICE_KEY, "", Grade(False, error="empty")),
    ] * 100
    grades = grade_responses((key, response) for key, response, _ in cases)
    assert grades == [expected for _, _, expected in cases]
    (request,) = requests
    assert request.count("1/2") == 1


def test_grade_responses_starts_no_process_when_batch_is_empty_or_cached(monkeypatch):
    expected = grade_responses([(NUMBER_KEY, "1/4")], use_cache=True)
    requests = record_requests(monkeypatch)
    assert grade_responses([]) == []
    assert grade_responses([(NUMBER_KEY, "1/4")], use_cache=True) == expected
    assert requests == []
