"""Convert a title to a name that is safe in URLs and element ids."""

import re


def slugify(text: str) -> str:
    """Return the case-folded words of `text`, joined by hyphens. Apostrophes are dropped."""
    return "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", text.casefold())))
