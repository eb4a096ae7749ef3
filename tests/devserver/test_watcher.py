from contextlib import closing

import pytest
from watchfiles import Change

from eigenbook.devserver import watcher


@pytest.mark.parametrize(
    ("name", "is_watched"),
    [
        ("content/en/01-intro.md", True),
        ("locales/en/page.toml", True),
        ("simulators/__pycache__/a.pyc", False),
        ("site/index.html", False),
    ],
)
def test_watcher_selects_only_source_files(tmp_path, monkeypatch, name, is_watched):
    root = tmp_path / ".venv" / "book"  # the default filter ignores paths with this name

    def watch_one_change(_root, watch_filter, **_options):
        yield set()
        yield set()
        yield {name} if watch_filter(Change.modified, str(root / name)) else set()

    monkeypatch.setattr(watcher, "watch", watch_one_change)
    with closing(watcher.watch_sources(root)) as batches:
        assert len(list(batches)) == 1 + is_watched
