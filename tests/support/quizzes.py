"""A small book with one question of each kind, and helpers to answer and submit it."""

import json
from pathlib import Path

from eigenbook.book.loader import load_book
from eigenbook.book.quizzes.model import Quiz
from eigenbook.site import build_site

SIGN = """
:::{quiz}
:label: qz-sign
Is $-v_1$ also a first principal direction?

- [x] Yes
- [ ] No
  > Negating $v_1$ keeps its line.
- [ ] Only in the plane
  > The dimension plays no part.

Both vectors span one line, so $u^{\\mathsf T} C u$ is the same.
:::
"""

QUARTER = """
:::{quiz}
:label: qz-quarter
What share of the variance does $\\lambda = 1$ hold when the trace is 4?

= 0.25 +- 0.001

!= 0.5
> You took $\\sigma$ for $\\lambda$.

One part in four.
:::
"""

MORE = """
## Harder ones

:::{quiz}
:label: qz-guess
:predict:
Will the axis turn?

- [ ] It stays
  > One far point has great leverage.
- [x] It turns
:::

:::{quiz}
:label: qz-several
:multiple:
Which are true of a covariance matrix?

- [x] It is symmetric
- [ ] It is invertible
  > Collinear data give a zero eigenvalue.
- [x] Its diagonal is never negative
:::

:::{quiz}
:label: qz-vector
:up-to-sign:
Give a unit vector along $(3, 4)$.

= [0.6, 0.8] +- 0.01
:::

:::{quiz}
:label: qz-matrix
Write the covariance matrix with variances 4 and 2 and covariance 1.

= [[4, 1], [1, 2]]
:::

:::{quiz}
:label: qz-square
:variants: numbers.square
A singular value is ${{sigma}}$ and $n = 2$. What is the eigenvalue?

= {{answer}} +- 0.01

!= {{sigma}}
> You forgot to square ${{sigma}}$.
:::
"""

KOREAN = """
# 기초

:::{quiz}
:label: qz-sign
$-v_1$도 첫 주성분 방향입니까?

- [x] 그렇다
- [ ] 아니다
  > 부호를 바꾸어도 같은 직선입니다.
- [ ] 평면에서만 그렇다
  > 차원과는 상관없습니다.

두 벡터는 같은 직선을 이룹니다.
:::

:::{quiz}
:label: qz-quarter
대각합이 4일 때 $\\lambda = 1$의 비율은 얼마입니까?

=

!=
> $\\sigma$와 $\\lambda$를 혼동했습니다.

넷 중 하나입니다.
:::
"""

FILES = {
    "content/book.toml": 'id = "tiny"\ntitle = "Tiny"\nlanguages = ["en", "ko"]\n',
    "content/en/01-basics.md": f"# Basics\n{SIGN}{QUARTER}",
    "content/ko/01-basics.md": KOREAN,
    "content/en/02-more.md": f"# More\n\nRecall @qz-sign.\n{MORE}",
    "content/questions/numbers.py": """
        def square(rng):
            sigma = int(rng.integers(3, 99))
            return {"sigma": sigma, "answer": float(sigma**2)}
    """,
}

PARTS_FILES = {
    "content/en/03-parts.md": """# Parts

::::{quiz}
:label: qz-pair
:variants: numbers.square
A singular value is {{sigma}}.

:::{quiz-part}
What is its square?

= {{answer}} +- 1%
:::

:::{quiz-part}
:up-to-scale:
Give a vector with two equal entries.

= [{{sigma}}, {{sigma}}] +- 0.01
:::

:::{quiz-part}
:label: qz-pair-kind
:fixed-order:
:revision: 2
What is its sign?

- [ ] Negative
- [ ] Zero
- [x] Positive
:::
::::

See [](#qz-pair.b).
""",
    "content/ko/03-parts.md": """# 소문항

::::{quiz}
:label: qz-pair
특이값이 {{sigma}}입니다.

:::{quiz-part}
제곱은?

=
:::

:::{quiz-part}
두 원소가 같은 벡터를 쓰세요.

=
:::

:::{quiz-part}
:label: qz-pair-kind
부호는?

- [ ] 음수
- [ ] 0
- [x] 양수
:::
::::
""",
}

GOAL_SIMULATOR_FILES = {
    "simulators/switch.py": """
        import numpy as np

        from eigenbook import sim


        @sim.simulator(enabled=sim.Toggle(False))
        def scene(enabled: bool) -> sim.Scene:
            plane = sim.Plane(extent=4, marks=[sim.Dots(np.eye(2))])
            goals = {"enable": sim.Goal(enabled, solution={"enabled": True})}
            return sim.Scene(panels=[plane], goals=goals)
    """,
    "content/labels/en/simulators/switch.toml": """
        title = "Switch"
        description = "Two points."
        [controls]
        enabled = "Enabled"
    """,
}


def make_goal_directive(label):
    """Return a directive for the simulator in `GOAL_SIMULATOR_FILES`, with its goal."""
    return f":::{{simulator}} switch\n:label: {label}\n- {{goal}}`enable` Enable it.\n:::\n"


def build_quiz_site(root: Path, output_directory: Path | None = None) -> Path:
    output_directory = output_directory or root / "site"
    build_site(load_book(root), output_directory)
    return output_directory


def get_quizzes(book, language=None) -> dict[str, Quiz]:
    edition = book.editions[language or book.settings.languages[0]]
    return {quiz.label: quiz for chapter in edition.chapters for quiz in chapter.get_blocks(Quiz)}


def locate_question(page, label):
    return page.locator(f'form[data-quiz="{label}"]')


def choose_options(page, label, *options):
    form = locate_question(page, label)
    for option in options:
        form.get_by_label(option, exact=True).check()
    form.locator("[type=submit]").click()
    return form


def submit_response(page, label, text):
    form = locate_question(page, label)
    form.locator("input[name=answer]").fill(text)
    form.locator("input[name=answer]").press("Enter")
    return form


def export_progress(page, name="") -> dict:
    """Download and parse the progress file. `page` must show the review page."""
    page.locator("input[name=student]").fill(name)
    tab = getattr(page, "page", page)  # `page` may be a frame
    with tab.expect_download() as download:
        page.locator("[data-action=export]").click()
    return json.loads(download.value.path().read_bytes())


def import_progress(page, data):
    file = {"name": "progress.json", "mimeType": "application/json", "buffer": data}
    page.locator("input[type=file]").set_input_files(file)


def get_stored_answer(page, label):
    """Return the last history in the answer record of `label`, or `None`."""
    return page.evaluate(
        """label => Object.values(localStorage).map(text => JSON.parse(text))
               .find(record => record.id === label)?.value.at(-1)""",
        label,
    )


def make_answer_record(quiz, first, last=None, at=1, variant=0):
    """Return an answer record with `correct` set to true, whatever the responses are."""
    attempts = {
        name: {"variant": variant, "response": response, "correct": True, "at": at}
        for name, response in {"first": first, "last": last or first}.items()
    }
    value = {"fingerprint": quiz.fingerprint, "tries": 2 if last else 1, **attempts}
    return {"kind": "answer", "id": quiz.label, "at": at, "value": value}


def make_progress_file(name, records, **overrides) -> bytes:
    data = {
        "format": "eigenbook-progress",
        "version": 1,
        "book": "tiny",
        "name": name,
        "exported": "2030-03-01T09:00:00.000Z",
        "records": records,
    }
    return json.dumps(data | overrides).encode()
