"""Starting the app, and using it: by requests, or by clicks in a browser."""

import http.client
import json
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlencode, urlsplit

import pytest

from airsim.rules.board import Board


class App:
    def __init__(self, folder, url):
        self.folder, self.url = folder, url
        self.port, self.token = urlsplit(url).port, url.partition("token=")[2]

    def request(self, method, path, body=None, **headers):
        """The status, the body and the headers. `~` stands for the token."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request(method, path.replace("~", self.token, 1), body, headers)
            response = connection.getresponse()
            return response.status, response.read(), response.headers
        finally:
            connection.close()

    def answer(self, action, **arguments):
        status, body, _ = self.request("POST", f"/~/do/{action}", json.dumps(arguments))
        return status, json.loads(body)

    def do(self, action, **arguments):
        status, answer = self.answer(action, **arguments)
        assert status == 200, answer
        return answer

    def refusal(self, action, **arguments):
        status, answer = self.answer(action, **arguments)
        assert status == 400, answer
        return "\n".join(answer["errors"])

    def act(self, action, file, **arguments):
        revision = self.do("standing", file=file)["revision"]
        return self.do(action, file=file, revision=revision, **arguments)

    def set(self, file, path, value=None):
        keys = [int(key) if key.isdigit() else key for key in path.split(".")]
        return self.act("edit", file, changes=[{"keys": keys, "value": value}])

    def upload(self, name, data):
        return self.upload_together([(name, data)])

    def upload_together(self, files, into=""):
        """Pairs of a name and its bytes."""
        listed = json.dumps([[name, len(data)] for name, data in files])
        query, sent = urlencode({"files": listed, "into": into}), b"".join(one for _, one in files)
        status, body, _ = self.request("POST", f"/~/upload/?{query}", sent)
        return status, json.loads(body)

    def bring_in(self, files, into=""):
        """Texts or bytes by name. Gives the names that they are stored under."""
        pairs = [
            (name, one.encode() if isinstance(one, str) else one) for name, one in files.items()
        ]
        status, answer = self.upload_together(pairs, into)
        assert status == 200, answer
        return answer["files"]

    def ended(self, job):
        while (found := self.do("jobs")["jobs"][job["id"]])["state"] in ("running", "stopping"):
            time.sleep(0.05)
        return found

    def carry_out(self, kind, file, **options):
        return self.ended(self.do("start", kind=kind, title=kind, file=file, options=options))


@contextmanager
def serving(folder, command=("-m", "airsim", "app", "--no-browser", "--json")):
    process = subprocess.Popen(
        [sys.executable, *command, str(folder)], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    try:
        app = App(folder, json.loads(process.stdout.readline())["url"])
        app.process = process
        yield app
    finally:
        process.terminate()
        _, complaints = process.communicate(timeout=60)
    # On Windows that was a kill, of which a worker that was still starting complains.
    faults = [one for one in complaints.split(b"Traceback")[1:] if b"DuplicateHandle" not in one]
    assert not faults, complaints.decode()


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("around") / "клуб") as started:
        yield started


class Planner:
    """A page that has the map editor on it."""

    def __init__(self, page, columns=16, rows=11):
        self.page, self.board = page, Board(columns, rows, "flat-even", frozenset())

    def settle(self):
        self.page.wait_for_selector("#app[data-settled=true], #editor")

    def press(self, words, within="body"):
        self.page.locator(within).get_by_role("button", name=words, exact=True).first.click()
        self.settle()

    def tab(self, name):
        self.page.click(f"[data-tab={name}]")

    def point(self, hex):
        """On the screen. The hex is given as four digits."""
        self.page.locator("#stage").scroll_into_view_if_needed()
        centre = self.board.centre(self.board.at(int(hex[:2]), int(hex[2:])))
        return self.page.evaluate(
            """([x, y]) => {
                const point = new DOMPoint(100 * x, 100 * y);
                const world = document.getElementById("world");
                const found = point.matrixTransform(world.getScreenCTM());
                return [found.x, found.y]; }""",
            centre,
        )

    def click_hex(self, hex):
        self.page.mouse.click(*self.point(hex))
        self.settle()

    def drag(self, start, *hexes):
        """From a hex, or from a handle's selector."""
        if start.isdigit():
            self.page.mouse.move(*self.point(start))
        else:
            self.page.locator(start).last.hover()
        self.page.mouse.down()
        for hex in hexes:
            self.page.mouse.move(*self.point(hex), steps=1 if start.isdigit() else 3)
        self.page.mouse.up()
        self.settle()

    def field(self, label, within="#panel"):
        return (
            self.page.locator(within).get_by_label(label, exact=True).locator("visible=true").first
        )

    def fill(self, label, text):
        self.field(label).fill(str(text))
        self.field(label).press("Tab")
        self.settle()

    def pick(self, label, words):
        self.field(label).select_option(label=words)
        self.settle()

    def answer(self, text):
        self.page.fill("dialog input", text)
        self.page.keyboard.press("Enter")
        self.settle()


@pytest.fixture
def enter(browser):
    """Opens the app, and fails the test on any script error, dialog or outside request."""
    context, trouble = browser.new_context(viewport={"width": 1400, "height": 860}), []
    context.set_default_timeout(60_000)

    def open_app(app, fragment="", lang="en", **board):
        page, own = context.new_page(), ("data:", "blob:", "http://127.0.0.1:")
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: trouble.append(dialog))
        page.on("request", lambda one: one.url.startswith(own) or trouble.append(one.url))
        page.goto(f"{app.url}&lang={lang}#{fragment}")
        planner = Planner(page, **board)
        planner.settle()
        return planner

    yield open_app
    context.close()
    assert not trouble, trouble
