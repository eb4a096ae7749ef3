"""The `serve` command, in a browser."""

import re
import signal
import subprocess
import sys
from functools import partial

import pytest

from support.simulators import SimulatorDriver

CHAPTER = "content/en/01-pendulum.md"


def test_serve_shows_errors_reloads_and_exits_with_a_tab_open(starter_book, replace_text, page):
    command = [sys.executable, "-m", "eigenbook", "serve", str(starter_book), "--port", "0"]
    # A shell's background job ignores SIGINT, and its children would inherit that.
    restore_sigint = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, preexec_fn=restore_sigint, **options) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            page.goto(url + "en/pendulum.html")
            pendulum = SimulatorDriver(page, "pendulum").wait_until_idle().set_controls(length=0.99)
            assert pendulum.get_readouts()["period"] == pytest.approx(1.996, abs=1e-3)
            assert pendulum.is_goal_reached("two-seconds")

            page.evaluate("scrollTo({top: 400, behavior: 'instant'})")
            replace_text(CHAPTER, "A weight", r"$\alhpa$ A weight")
            overlay = page.locator("[data-role=build-errors]")
            assert f"{CHAPTER}:3:" in overlay.inner_text()

            replace_text(CHAPTER, r"$\alhpa$ A weight", "A marble")
            page.get_by_text("A marble").wait_for()
            page.wait_for_function("Math.abs(scrollY - 400) < 30")
            assert overlay.count() == 0

            page.errors.assert_empty()
            page.errors.expect("net::ERR_")  # the open tab tries to reconnect
            process.send_signal(signal.SIGINT)
            _, stderr = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode == 130
    assert f"{CHAPTER}:3:" in stderr and "Traceback" not in stderr
