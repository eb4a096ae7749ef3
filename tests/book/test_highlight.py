import pytest

from eigenbook.book.highlight import highlight_code


@pytest.mark.parametrize("language", ["python", "Python", "py", "python3", "r", "c++"])
def test_highlight_code_accepts_language_alias(language):
    assert "<span" in highlight_code("x = 1", language)


@pytest.mark.parametrize("language", ["", "no-such-language"])
def test_highlight_code_escapes_once_when_language_is_unknown(language):
    assert highlight_code("a < b & c\n", language) == "a &lt; b &amp; c"
