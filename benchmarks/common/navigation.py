"""Navigation between the chapters of the built book."""

from pathlib import Path

from playwright.sync_api import Page

_ARE_ALL_SIMULATORS_LIVE = """() => [...document.querySelectorAll("figure[data-simulator]")]
  .every((figure) => figure.dataset.status === "live" && figure.ariaBusy === "false")"""
_CLICK_LINK = """async (url) => {
  const link = [...document.links].find(({ href }) => href === url);
  const liveTime = metrics.waitForLiveSimulator();
  const startTime = performance.now();
  link.click();
  return (await liveTime) - startTime;
}"""


def open_chapter(page: Page, url: str) -> None:
    """Load `url` and wait until all of its simulators are live."""
    page.add_init_script(path=Path(__file__).with_name("moves.js"))
    page.goto(url)
    page.wait_for_function(_ARE_ALL_SIMULATORS_LIVE)


def follow_link(page: Page, url: str) -> float:
    """Click the link to `url` without hovering. Return the seconds until a simulator is live."""
    milliseconds: float = page.evaluate(_CLICK_LINK, url)
    page.wait_for_function(_ARE_ALL_SIMULATORS_LIVE)
    return milliseconds / 1000
