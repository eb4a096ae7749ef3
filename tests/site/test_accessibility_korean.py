"""WCAG 2.2 AA on the Korean pages."""

from support.access import assert_pages_accessible


def test_korean_pages_are_accessible(browser, site, site_url):
    assert_pages_accessible(browser, site, site_url, "ko/*.html")


def test_korean_embeds_are_accessible(browser, site, site_url):
    assert_pages_accessible(browser, site, site_url, "ko/*/**/*.html")
