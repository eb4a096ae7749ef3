import pytest

from eigenbook.book.loader import load_book
from eigenbook.site import build_site
from harness.server import serve_directory
from support.small_book import FILES


@pytest.fixture(scope="session")
def small_site(make_book):
    root = make_book(FILES)
    build_site(load_book(root), root / "site")
    return root / "site"


@pytest.fixture
def host(small_site):
    with serve_directory(small_site, prefix="/~kim/linear algebra/", max_age=0) as server:
        yield server
