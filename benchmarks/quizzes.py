"""Time from submitting an answer until its result is saved and laid out, for every question."""

from collections.abc import Iterator
from statistics import median

from benchmarks.common.environment import Environment
from benchmarks.common.report import Result, compute_p95
from eigenbook.book.quizzes.model import get_scored_quizzes
from harness.server import serve_directory

# Submits the correct answer to each question. Python is blocked, since grading does not use it.
_ANSWER_ALL = """async () => {
  const times = [];
  for (const form of document.querySelectorAll("form[data-quiz]")) {
    const { options, right } = JSON.parse(form.querySelector("[data-key]").dataset.key);
    for (const input of form.querySelectorAll("input")) {
      if (options) input.checked = right.includes(input.value);
      else input.value = right.values.join(" ");
    }
    form.scrollIntoView({ behavior: "instant" });
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const startTime = performance.now();
    form.requestSubmit();
    await null;
    const gradingMs = performance.now() - startTime;
    form.getBoundingClientRect();
    times.push([gradingMs, performance.now() - startTime]);
    if (form.dataset.result !== "correct") throw new Error(`${form.id} rejected its answer key`);
  }
  return times;
}"""


def run_benchmark(environment: Environment) -> Iterator[Result]:
    times: list[tuple[float, float]] = []
    with (
        serve_directory(environment.site, missing=["*.bin"]) as server,
        environment.open_page() as page,
    ):
        for chapter in filter(get_scored_quizzes, environment.book.editions["en"].chapters):
            page.goto(f"{server.url}en/{chapter.slug}.html")
            times += page.evaluate(_ANSWER_ALL)
    names = ("grading and saving an answer", "the same with the layout of its explanation")
    for name, values in zip(names, zip(*times, strict=True), strict=True):
        note = f"{len(values)} questions; median {median(values):.1f} ms"
        yield Result(f"{name}, 95th percentile", compute_p95(list(values)), "ms", note=note)
