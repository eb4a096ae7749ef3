"""A small book with every interactive feature, and a workflow that uses them all."""

from playwright.sync_api import expect

from support.cells import make_cell_fence
from support.runtime import RUNTIME_BOOK_FILES, expect_status

SLIDE_SIMULATOR = """
    import numpy as np

    from eigenbook import sim


    @sim.simulator(x=sim.Slider(-3, 3, start=0, step=0.01))
    def scene(x: float) -> sim.Scene:
        handle = sim.Handle("x", at=(x, 0), drag=lambda pointer: pointer[0])
        plane = sim.Plane(extent=4, marks=[sim.Dots(np.eye(2)), handle])
        return sim.Scene(panels=[plane], readouts={"total": 2 * x})
"""
SLIDE_LABELS = """
    title = "Slide"
    description = "Twice x is {total}."
    [controls]
    x = "x"
    [readouts]
    total = "Twice x"
"""
SLIDE_CHAPTER = (
    "# Slide\n\nZebras slide.\n\n:::{simulator} slide\nDrag it.\n:::\n\n"
    + make_cell_fence("cell-sum", "import numpy as np\nint(np.arange(10).sum())")
)
FILES = RUNTIME_BOOK_FILES | {
    "content/en/02-plain.md": "# Plain\n\nFirst edition.\n",
    "content/en/03-slide.md": SLIDE_CHAPTER,
    "content/en/04-고유 값.md": "# Last\n\nFirst edition.\n",
    "content/labels/en/simulators/slide.toml": SLIDE_LABELS,
    "simulators/slide.py": SLIDE_SIMULATOR,
}
# Changed text, styles and data. The data also changes one of Python's archives.
REVISED_FILES = FILES | {
    "content/en/02-plain.md": "# Plain\n\nSecond edition.\n",
    "content/en/04-고유 값.md": "# Last\n\nSecond edition.\n",
    "content/data/own/own.csv": "a,b\n5,6\n7,8\n",
    "static/css/99-new.css": "h1 { color: rgb(1, 2, 3) }",
}


def answer_quiz(view):
    view.fill("input[name=answer]", "2")
    view.press("input[name=answer]", "Enter")
    expect_answered(view)


def expect_answered(view):
    expect(view.locator("form[data-quiz]")).to_have_attribute("data-result", "correct")


def run_reader_workflow(page, view=None):
    """From chapter 1 in `page`, or in its frame `view`: read, answer, search, drag, run a cell."""
    view = view or page
    expect(view.locator(".katex").first).to_be_visible()
    expect_status(view, "live")
    view.check("input[name=data]")
    expect(view.locator("output[name=total]")).to_have_attribute("data-value", "10.0")
    answer_quiz(view)

    view.click("[data-action=search]")
    view.fill("dialog.search input", "zebras")
    view.click("[data-role=search-results] a")
    expect(view.locator("h1")).to_have_text("Slide")
    expect_status(view, "live")

    handle = view.locator("[data-handle=x]")
    handle.hover()
    box = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + 1000, box["y"], steps=3)
    page.mouse.up()
    expect(view.locator("output[name=total]")).to_have_attribute("data-value", "6.0")

    view.click(".cell-code")
    view.locator(".cm-content").fill("import numpy as np\nint(np.arange(11).sum())")
    view.click("[data-cell] [data-action=run]")
    expect(view.locator("[data-cell] [data-role=output]")).to_have_text("55")
