"""Detection limits, ratings in words and codes for missing values."""

import pytest

from support.lab_import import ImportDriver
from support.lab_tables import CLEAN_CSV


@pytest.mark.parametrize(
    ("rule", "column"),
    [
        ("", [0.4, 1.5, 1.5 / 2, 9, 2, 3]),
        ("limit", [0.8, 1.5, 1.5, 9, 2, 3]),
        ("missing", [1.5, 2, 3]),
    ],
)
def test_detection_limit_is_substituted_and_reported(rule, column):
    lab = ImportDriver("a;b\n< 0,8;1\n1,5;4\n<LOD;2\n>9;8\n2;3\n3;1\n", censored=rule)
    assert lab.X[:, 0].tolist() == column and "“< 0,8” in a" in lab.get_text()


def test_age_ranges_remain_text():
    lab = ImportDriver("age,a,b\n<18,1,5\n18-65,4,2\n>65,9,7\n18-65,2,2\n")
    assert lab.selection.labels == ["<18", "18-65", ">65", "18-65"] and not lab.questions


@pytest.mark.parametrize(
    "levels",
    [
        "Strongly disagree|Disagree|Agree|Strongly Agree",
        "Never|Rarely|Sometimes|Often|Always",
        "Very dissatisfied|Dissatisfied|Neutral|Satisfied|Very satisfied",
        "전혀 그렇지 않다|그렇지 않다|보통이다|그렇다|매우 그렇다",
        "1 - Cold|2 - Mild|3 - Hot",
    ],
)
def test_ratings_are_coded_in_order(levels):
    words = levels.split("|")
    codes = [[i % len(words), i * i % len(words)] for i in range(9)]
    lab = ImportDriver("a,b\n" + "".join(f"{words[a]},{words[b]}\n" for a, b in codes))
    assert (lab.X - 1).tolist() == codes and f"{words[1]} = 2" in lab.get_text()
    assert ImportDriver(f"a,b\n{words[-1]},{words[0]}\n", reference=lab).X.tolist() == [
        [len(words), 1]
    ]


@pytest.mark.parametrize("has_counter", [False, True])
def test_unknown_words_are_named_as_cause(has_counter):
    rows = (f"{i}," * has_counter + ("meh,wow,meh\n", "wow,meh,wow\n")[i % 2] for i in range(12))
    assert (
        "hold words, such as" in ImportDriver("id," * has_counter + "a,b,c\n" + "".join(rows)).error
    )


def test_sentinel_is_questioned_and_can_count_as_missing():
    lab = ImportDriver(CLEAN_CSV.replace("-3.5", "-999"))
    assert "폭 holds -999" in lab.questions
    assert len(lab.click_button("Yes, it is missing").X) == 4
    assert "-999 counts as missing" in lab.get_text() and not lab.questions
