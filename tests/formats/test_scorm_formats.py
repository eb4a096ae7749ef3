"""What released packages stored, in an LMS and in localStorage, opens completely in the PCA book.

The fixtures are users' data. If a test fails, fix the product or add a migration: never edit them.
"""

import json
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from eigenbook.resources import BUNDLE_ROOT
from support.quizzes import export_progress, locate_question
from support.scorm import SCORE, STATUS, SUSPEND_DATA, export_package, serve_lms

FIXTURE_DIRECTORY = BUNDLE_ROOT / "tests/fixtures/formats"

# The contents of each scorm.json: (variant, first response, last response, attempt count, earned).
ANSWERS = {
    "v1": {
        "qz-covariance-along": (1, "9.52", "9.52", 1, True),
        "qz-covariance-correlation": (0, "−6/√(9*16)", "−6/√(9*16)", 1, True),
        "qz-covariance-diagonal": (0, "4.6", "3,08", 2, True),
        "qz-covariance-level": (0, ["f0ac2f"], ["8033db"], 2, True),
        "qz-covariance-possible": (0, ["d7fbc4"], ["d7fbc4"], 1, False),
        "qz-covariance-rescale": (0, ["f678b1"], ["38966f", "f678b1"], 2, True),
        "qz-covariance-three-points": (0, "8/3 0; 0 8", "[[4,0],[0,12]]", 2, True),
        "qz-covariance-predict-shift": (0, ["639f1d"], ["639f1d"], 1, True),
    },
}
ANSWERS["v2"] = ANSWERS["v1"] | {
    "qz-covariance-along": (1, "9.52", "9.52", 1, False),  # correct, but revealed first
    "qz-covariance-diagonal": (0, "4.6", "3.5", 3, True),  # earned by the second attempt
}
INCORRECT_LABELS = {
    "v1": {"qz-covariance-possible"},
    "v2": {"qz-covariance-possible", "qz-covariance-diagonal"},
}


@pytest.fixture(scope="module")
def package_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("package") / "chapter.zip"
    assert export_package(BUNDLE_ROOT, path, "--chapters", "2") == 0
    return path


@pytest.fixture
def lms(package_path, tmp_path):
    with serve_lms(tmp_path, package_path) as mock_lms:
        yield mock_lms


def read_fixture(path):
    return json.loads((FIXTURE_DIRECTORY / path).read_bytes())


def export_records(book, kind):
    book.goto(book.url.partition("/en/")[0] + "/en/review.html")
    records = export_progress(book)["records"]
    return {record["id"]: record["value"] for record in records if record["kind"] == kind}


def summarize_history(history):
    first, last = history["first"], history["last"]
    responses = (first["response"], last["response"])
    return (last["variant"], *responses, history["tries"], history["best"] is not None)


@pytest.mark.parametrize("version", ANSWERS)
def test_suspend_data_resumes_completely(page, lms, version):
    stored = read_fixture(f"{version}/scorm.json")
    values = lms.get_values()
    values |= {name: stored[name] for name in (SUSPEND_DATA, "cmi.core.lesson_location")}
    for _ in range(2):  # the second launch has only the data that the first one wrote
        # Without a score and a status, the package has to compute them.
        values.pop(SCORE, None)
        values.pop(STATUS, None)
        book = lms.launch_package(page)
        lms.wait_for_result(page, stored[SCORE], stored[STATUS])
        assert book.url.endswith("/en/covariance.html#questions")
        for label, (_, _, response, _, _) in ANSWERS[version].items():
            form = locate_question(book, label)
            if isinstance(response, str):
                expect(form.locator("input[name=answer]")).to_have_value(response)
            result = "incorrect" if label in INCORRECT_LABELS[version] else "correct"
            expect(form).to_have_attribute("data-result", result)

        answers = export_records(book, "answer")
        actual = {label: summarize_history(history) for label, (history,) in answers.items()}
        assert actual == ANSWERS[version]
        assert export_records(book, "exercise") == {"exr-covariance": True}
        lms.close_package(page)
        page.evaluate("localStorage.clear()")


@pytest.mark.parametrize("has_suspend_data", [True, False])
def test_version_1_local_storage_survives_upload_but_not_new_attempt(
    page, lms, package_path, has_suspend_data
):
    scope = quote(f"/{lms.content_path}#s1", safe="")
    entries = {
        key.replace(":%2F:", f":{scope}:"): text
        for key, text in read_fixture("v1/local-storage.json").items()
    }
    page.goto(lms.server.url + "player.html")
    page.evaluate("entries => { Object.assign(localStorage, entries) }", entries)
    if has_suspend_data:
        lms.get_values()[SUSPEND_DATA] = read_fixture("v1/scorm.json")[SUSPEND_DATA]
    lms.upload_package(package_path)

    assert export_records(lms.launch_package(page, "s2"), "code") == {}
    records = read_fixture("v1/progress.json")["records"]
    book = lms.launch_package(page)
    assert export_records(book, "code") == {
        record["id"]: record["value"] for record in records if record["kind"] == "code"
    }
    labels = {record["id"] for record in records if record["kind"] == "answer"}
    assert export_records(book, "answer").keys() >= labels
    lms.close_package(page)

    lms.start_new_attempt()
    assert export_records(lms.launch_package(page), "answer") == {}
