import pytest

from support.hosts import FILES, REVISED_FILES
from support.pages import open_guarded_page
from support.runtime import build_runtime_site


@pytest.fixture(scope="session")
def first_site(make_book):
    return build_runtime_site(make_book(FILES))


@pytest.fixture(scope="session")
def second_site(make_book):
    return build_runtime_site(make_book(REVISED_FILES))


@pytest.fixture
def page(browser):
    with open_guarded_page(browser, service_workers="allow") as guarded_page:
        yield guarded_page
