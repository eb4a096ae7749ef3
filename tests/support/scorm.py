"""A test LMS that stores, serves and launches SCORM packages as Moodle 5.0 does."""

import shutil
import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit
from xml.etree import ElementTree

from eigenbook.cli import main
from eigenbook.resources import BUNDLE_ROOT
from harness.server import serve_directory

SCORE = "cmi.core.score.raw"
STATUS = "cmi.core.lesson_status"
SUSPEND_DATA = "cmi.suspend_data"

_TIMEOUT_SECONDS = 60
_PLAYER_HTML = """<!doctype html><link rel="icon" href="data:,">
<script src="scorm12.min.js"></script><script src="scorm-player.js"></script>
<iframe id="sco" style="width: 1200px; height: 860px"></iframe>"""


def export_package(root, output_path, *options):
    return main(["export", "scorm", str(root), "-o", str(output_path), *options])


def make_long_book_files(question_count):
    template = ":::{{quiz}}\n:label: qz-{}\nWhich?\n\n= [1, 2, 3] +- 0.1\n:::\n"
    questions = [template.format(i) for i in range(question_count)]
    chapters = {
        f"content/en/0{i}-c{i}.md": "# Long\n" + "".join(questions[i::10]) for i in range(10)
    }
    return chapters | {"content/book.toml": 'id = "long"\ntitle = "Long"\nlanguages = ["en"]\n'}


def locate_banner(page):
    return page.frame_locator("#sco").locator(".scorm-banner")


def _is_same_number(stored_text, new_text):
    """Moodle compares values with PHP's `!=`, so it keeps "1.0" when it receives "1"."""
    try:
        return float(stored_text) == float(new_text)
    except ValueError:
        return False


class MockLms:
    """One SCORM activity. `commit_mode` is "ok", "error" (HTTP 503) or "dropped" (no response)."""

    def __init__(self, server):
        self.server = server
        self.commit_mode = "ok"
        self.commits = []  # the values of each commit that was stored
        self._revision = 0
        self._attempt_numbers = Counter()  # by student id
        self._tracks = defaultdict(dict)  # by (student id, attempt number)

    @property
    def content_path(self):
        return f"pluginfile.php/25/mod_scorm/content/{self._revision}/"

    def upload_package(self, path):
        self._revision += 1
        shutil.unpack_archive(path, self.server.directory / self.content_path)

    def get_values(self, student_id="s1"):
        """Return the mutable values of the student's current attempt, by element."""
        return self._tracks[student_id, self._attempt_numbers[student_id]]

    def start_new_attempt(self, student_id="s1"):
        self._attempt_numbers[student_id] += 1

    def launch_package(self, page, student_id="s1", *, is_preview=False):
        """Open the player in `page`, and return the book's frame."""
        query = urlencode({"student": student_id, "attempt": self._attempt_numbers[student_id]})
        page.unroute("**/datamodel.php?*")
        page.route("**/datamodel.php?*", self._handle_commit)
        page.goto(f"{self.server.url}player.html?{query}")
        values = self._get_launch_values(student_id, is_preview)
        page.evaluate("args => launchPackage(...args)", [values, self.content_path + "scorm.html"])
        page.wait_for_function("sco.contentWindow[0]?.document.querySelector('main')")
        frame = page.frames[-1]
        frame.wait_for_load_state()
        return frame

    def close_package(self, page):
        page.evaluate("closePackage()")

    def wait_for_result(self, page, score, status, student_id="s1"):
        """Wait until the server holds `score`, which may be None, and `status`."""
        values, deadline = self.get_values(student_id), time.monotonic() + _TIMEOUT_SECONDS
        expected = (None if score is None else str(score), status)
        while (actual := (values.get(SCORE), values.get(STATUS))) != expected:
            assert time.monotonic() < deadline, f"expected {expected}, but the LMS has {actual}"
            page.wait_for_timeout(20)  # routes are handled only during a Playwright call

    def _get_launch_values(self, student_id, is_preview):
        stored = self.get_values(student_id)
        is_complete = stored.get(STATUS) in ("completed", "passed", "failed")
        mode = "browse" if is_preview else "review" if is_complete else "normal"
        entry = "resume" if stored.get("cmi.core.exit") == "suspend" else ""
        manifest = ElementTree.parse(self.server.directory / self.content_path / "imsmanifest.xml")
        return {
            STATUS: "not attempted",
            **stored,
            "cmi.core.student_id": student_id,
            "cmi.core.student_name": "Kim, Minjun",
            "cmi.core.lesson_mode": mode,
            "cmi.core.credit": "credit" if mode == "normal" else "no-credit",
            "cmi.core.entry": entry if STATUS in stored else "ab-initio",
            "cmi.student_data.mastery_score": manifest.findtext(".//{*}masteryscore", ""),
        }

    def _handle_commit(self, route):
        if self.commit_mode == "dropped":
            route.abort()
        elif self.commit_mode == "error":
            route.fulfill(status=503)
        else:  # in every mode of the launch
            query = dict(parse_qsl(urlsplit(route.request.url).query))
            values = {name: str(value) for name, value in route.request.post_data_json.items()}
            values.pop("cmi.core.session_time", None)
            stored = self._tracks[query["student"], int(query["attempt"])]
            for name, value in values.items():
                if not _is_same_number(stored.get(name, ""), value):
                    stored[name] = value
            self.commits.append(values)
            route.fulfill(body="true\n0")


@contextmanager
def serve_lms(directory, package_path):
    """Serve an LMS from `directory`, with the package at `package_path` uploaded."""
    (directory / "player.html").write_text(_PLAYER_HTML)
    shutil.copy(Path(__file__).with_name("scorm-player.js"), directory)
    shutil.copy(BUNDLE_ROOT / "node_modules/scorm-again/dist/scorm12.min.js", directory)
    unknown_types = dict.fromkeys([".mjs", ".wasm"], "application/octet-stream")
    with serve_directory(directory, types=unknown_types) as server:
        lms = MockLms(server)
        lms.upload_package(package_path)
        yield lms
