"""Number formats that the lab's warnings and views share."""


def format_percent(share: float) -> str:
    """Format `share` to one decimal. A `share` below 1 is never rounded up to 100%."""
    return "100%" if share >= 1 - 1e-12 else f"{min(100 * share, 99.9):.1f}%"
