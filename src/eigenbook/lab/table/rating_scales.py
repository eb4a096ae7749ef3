"""The words of common rating scales, in ascending order."""

import re
from collections.abc import Collection

# Spaces separate the levels, and bars their synonyms. "?" marks a level that a scale may lack.
_SCALE_DEFINITIONS = (
    "stronglydisagree|disagreestrongly|completelydisagree|totallydisagree disagree"
    " ?somewhatdisagree|slightlydisagree|tendtodisagree"
    " ?neutral|neither|neitheragreenordisagree|neitherdisagreenoragree|undecided"
    " ?somewhatagree|slightlyagree|tendtoagree"
    " agree stronglyagree|agreestrongly|completelyagree|totallyagree",
    *(
        f"very{low}|extremely{low} {low} ?somewhat{low}|slightly{low}"
        f" ?neutral|neither|neither{high}nor{low}"
        f" ?somewhat{high}|slightly{high} {high} very{high}|extremely{high}"
        for low, high in (
            ("dissatisfied", "satisfied"),
            ("unsatisfied", "satisfied"),
            ("unlikely", "likely"),
            ("unimportant", "important"),
        )
    ),
    "notatallimportant|notimportant slightlyimportant moderatelyimportant ?important"
    " veryimportant ?extremelyimportant",
    "never ?almostnever rarely|seldom ?occasionally sometimes often|frequently ?veryoften|usually"
    " ?almostalways always",
    "?verypoor|verybad|terrible poor|bad ?fair ?average|neutral good ?verygood ?excellent",
    "?verylow low medium|moderate high ?veryhigh",
    "notatall slightly|alittle moderately|somewhat very|quiteabit extremely|verymuch",
    "전혀그렇지않다|매우그렇지않다|전혀아니다|매우아니다 그렇지않다|아니다"
    " ?별로그렇지않다|그렇지않은편이다 ?보통|보통이다 ?약간그렇다|그런편이다|대체로그렇다"
    " 그렇다 매우그렇다|항상그렇다",
    "전혀동의하지않는다|전혀동의하지않음|매우반대 동의하지않는다|동의하지않음|반대"
    " ?보통|보통이다|중립 동의한다|동의함|동의|찬성 매우동의한다|매우동의함|매우동의|매우찬성",
    "매우불만족|매우불만 불만족|불만 ?약간불만족 ?보통|보통이다 ?약간만족 만족 매우만족",
    "매우나쁨|매우나쁘다 나쁨|나쁘다 ?보통|보통이다 좋음|좋다 매우좋음|매우좋다",
)
_SCALES = [
    [(level[0] == "?", set(level.lstrip("?").split("|"))) for level in definition.split()]
    for definition in _SCALE_DEFINITIONS
]
_ALL_WORDS = {word for scale in _SCALES for _, synonyms in scale for word in synonyms}
_NUMBERED_ANSWER = re.compile(r"\(?(\d\d?)(?:\)|\.| ?[-–=:(]) ?[^\W\d][^\d]*")  # "4 - Agree"


def normalize_word(cell: str) -> str:
    return "".join(cell.casefold().replace("_", " ").split())


def is_scale_word(cell: str) -> bool:
    return normalize_word(cell) in _ALL_WORDS or bool(_NUMBERED_ANSWER.fullmatch(cell))


def assign_codes(cells: Collection[str]) -> dict[str, int]:
    """Return a code for each of `cells` that is in the scale that contains most of them."""
    numbered_codes = {
        cell: int(match[1]) for cell in cells if (match := _NUMBERED_ANSWER.fullmatch(cell))
    }
    words = {cell: normalize_word(cell) for cell in cells}
    used_words = set(words.values())
    candidates = [numbered_codes]
    for scale in _SCALES:
        levels = [level for is_optional, level in scale if not is_optional or level & used_words]
        codes = {word: code for code, level in enumerate(levels, 1) for word in level}
        candidates.append({cell: codes[word] for cell, word in words.items() if word in codes})
    return max(candidates, key=len)


def identify_scale(cells: Collection[str]) -> int:
    """Return the index of the scale that contains most of `cells`."""
    words = set(map(normalize_word, cells))
    counts = [sum(len(level & words) for _, level in scale) for scale in _SCALES]
    return counts.index(max(counts))
