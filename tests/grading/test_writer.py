import pytest

from eigenbook.errors import UserError
from eigenbook.grading.writer import DIGEST_FILE_NAME, write_outputs


def read_outputs(directory):
    return {p.name: p.read_bytes() for p in directory.iterdir() if p.name != DIGEST_FILE_NAME}


def test_outputs_of_earlier_run_are_replaced(tmp_path):
    write_outputs(tmp_path, {"a.csv": [b"1"]})
    write_outputs(tmp_path, {"a.csv": [b"2", b"3"]})
    assert read_outputs(tmp_path) == {"a.csv": b"23"}


@pytest.mark.parametrize("has_earlier_run", [True, False])
def test_nothing_is_written_when_a_file_was_edited(tmp_path, has_earlier_run):
    if has_earlier_run:
        write_outputs(tmp_path, {"a.html": [b"1"], "b.csv": [b"1"]})
    (tmp_path / "b.csv").write_bytes(b"extra credit")
    expected = read_outputs(tmp_path)
    with pytest.raises(UserError, match=r"b\.csv was edited"):
        write_outputs(tmp_path, {"a.html": [b"2"], "b.csv": [b"2"]})
    assert read_outputs(tmp_path) == expected


def test_previous_outputs_stay_when_disk_is_full(tmp_path):
    def generate_until_full():
        yield b"half"
        raise OSError(28, "No space left on device")

    write_outputs(tmp_path, {"a.csv": [b"1"], "b.html": [b"1"]})
    with pytest.raises(UserError, match=r"b\.html: No space"):
        write_outputs(tmp_path, {"a.csv": [b"2"], "b.html": generate_until_full()})
    assert read_outputs(tmp_path) == {"a.csv": b"1", "b.html": b"1"}
