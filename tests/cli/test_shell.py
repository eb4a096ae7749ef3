from pathlib import PurePosixPath, PureWindowsPath

import pytest

from eigenbook.cli.shell import quote_path


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (PurePosixPath("course"), "course"),
        (PurePosixPath("my $course"), "'my $course'"),
        (PurePosixPath("-course"), "./-course"),
        (PureWindowsPath(r"C:\books\강의"), r"C:\books\강의"),
        (PureWindowsPath("books/Kim's R&D course"), '"books\\Kim\'s R&D course"'),
        (PureWindowsPath("-course"), r".\-course"),
        (PureWindowsPath("$course"), None),
        (PureWindowsPath("%course%"), None),
    ],
)
def test_quote_path_follows_the_shells_of_the_platform(path, expected):
    assert quote_path(path) == expected
