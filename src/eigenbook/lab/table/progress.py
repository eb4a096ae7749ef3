"""The callback through which long operations report progress."""

from collections.abc import Callable

# Receives a key of [progress] in lab.toml, and the completed fraction of that stage.
type ProgressCallback = Callable[[str, float], None]


def ignore_progress(stage: str, fraction: float) -> None:
    """Discard a progress report. This is the default callback."""
