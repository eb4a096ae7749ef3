import random

import pytest

from eigenbook.book.markdown.placeholders import Formula
from eigenbook.book.math import katex
from eigenbook.book.math.formula_store import read_entries, write_entries

ENTRIES = {f"key-{index}": f"<span>{index}</span>".encode() * 20 for index in range(40)}


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: b"not a database" * 100,
        lambda data: data.replace(b"<mi>x</mi>", b"<mi>y</mi>"),
    ],
    ids=["empty", "truncated", "overwritten", "changed value"],
)
def test_typeset_formulas_rebuilds_corrupt_store(monkeypatch, tmp_path, corrupt):
    path = tmp_path / "formulas.sqlite"
    monkeypatch.setattr(katex, "get_cache_path", lambda *_: path)
    monkeypatch.setattr(katex, "_get_memory_cache", lambda _: {})
    expected = katex.typeset_formulas([Formula("x")], {})
    original_data = path.read_bytes()
    assert corrupt(original_data) != original_data
    path.write_bytes(corrupt(original_data))
    assert katex.typeset_formulas([Formula("x")], {}) == expected
    monkeypatch.delattr(katex, "run_node")
    assert katex.typeset_formulas([Formula("x")], {}) == expected


def test_read_entries_returns_no_wrong_value_when_bytes_change(tmp_path):
    path = tmp_path / "formulas.sqlite"
    write_entries(path, ENTRIES)
    original_data = path.read_bytes()
    assert read_entries(path, ENTRIES) == ENTRIES
    rng = random.Random(0)
    for _ in range(60):
        data = bytearray(original_data)
        for offset in rng.sample(range(len(data)), 30):
            data[offset] = rng.randrange(256)
        path.write_bytes(data)
        assert read_entries(path, ENTRIES).items() <= ENTRIES.items()
