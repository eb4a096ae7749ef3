"""Time the first search, which waits for the index, and each later keystroke."""

from collections.abc import Iterator

from benchmarks.common.environment import THROTTLED_SERVER, Environment
from benchmarks.common.report import Result, compute_p95
from harness.server import serve_directory

_ENTER_QUERY = """async (query) => {
  const input = document.querySelector("input[type=search]");
  const results = document.querySelector("[data-role=search-results]");
  const placeholderInserted = new Promise((resolve) => {
    new MutationObserver(resolve).observe(results, { childList: true });
  });
  results.replaceChildren(document.createElement("li"));
  await placeholderInserted;
  const startTime = performance.now();
  input.value = query;
  input.dispatchEvent(new Event("input"));
  await new Promise((resolve) => {
    new MutationObserver(resolve).observe(results, { childList: true });
  });
  results.offsetHeight;
  return performance.now() - startTime;
}"""


def run_benchmark(environment: Environment) -> Iterator[Result]:
    with serve_directory(environment.site, **THROTTLED_SERVER) as server:
        for language, edition in environment.book.editions.items():
            titles = [chapter.title.text for chapter in edition.chapters]
            queries = [title[:length] for title in titles for length in (1, 3, 6, len(title))]
            with environment.open_page() as page:
                page.goto(f"{server.url}{language}/notices.html")
                page.evaluate("document.querySelector('dialog.search').showModal()")
                first_time, *later_times = (
                    page.evaluate(_ENTER_QUERY, query) for query in [titles[0], *queries]
                )
            yield Result(f"first search at 20 Mbit/s, {language}", first_time, "ms")
            yield Result(
                f"keystroke to results, 95th percentile, {language}", compute_p95(later_times), "ms"
            )
