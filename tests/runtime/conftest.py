import pytest

from support.runtime import RUNTIME_BOOK_FILES, build_runtime_site

# A site includes the lab's archives if one of the book's own scripts names that profile.
LAB_CLIENT = {
    "static/js/entries/lab-client.js": """
        import { startPython } from "../python/client.js";
        startPython({ profile: "lab" });
    """
}


@pytest.fixture(scope="session")
def tiny_site(make_book):
    return build_runtime_site(make_book(RUNTIME_BOOK_FILES | LAB_CLIENT))
