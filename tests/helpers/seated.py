"""Serving a game's seats on the loopback address, and sitting at one with no browser."""

import http.client
import json
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from sandbox import AIRSIM

from airsim.features.umpire.seats.access import Listening
from airsim.features.umpire.seats.serving import Seats
from airsim.runner.worker_options import WorkerOptions


class Seat:
    """It keeps every answer that it has had, with its status and headers."""

    def __init__(self, link):
        self.link, parts = link, urlsplit(link)
        self.port, self.secret, self.heard = parts.port, parts.fragment, []

    def request(self, path, body=None, headers=None, **query):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        headers = {"Authorization": f"Bearer {self.secret}"} | (headers or {})
        sent = body if body is None or isinstance(body, bytes) else json.dumps(body)
        try:
            connection.request(
                "GET" if body is None else "POST", f"{path}?{urlencode(query)}", sent, headers
            )
            response = connection.getresponse()
            self.heard.append((path, response.status, response.getheaders(), response.read()))
            return response.status, self.heard[-1][-1]
        finally:
            connection.close()

    def ask(self, path, body=None, **query):
        status, answer = self.request(path, body, **query)
        assert status == 200, answer
        return json.loads(answer)

    def state(self, **query):
        return self.ask("/state", **query)

    def until(self, condition):
        """Of the looks that it takes, only the last is kept, since their number is chance."""
        while not condition(state := self.state()):
            self.heard.pop()
            time.sleep(0.1)
        return state

    def send(self, orders, state=None):
        """As a page that shows that state. Gives the status, and the refusal if there is one."""
        state = state or self.state()
        body = {"round": state["round"], "orders": orders, "replaces": state["sentMark"]}
        status, answer = self.request("/send", body)
        return status, json.loads(answer).get("error")

    def after(self, state):
        """The state once the game has gone on from that one."""
        return self.until(lambda now: now["round"] != state["round"])


@contextmanager
def seats_of(folder, *, waits=False, **listening):
    """In this process. Gives a `Seat` for each side."""
    with Seats(
        Path(folder), Listening(**listening), waits=waits, workers=WorkerOptions(jobs=1)
    ) as open_:
        yield {side: Seat(link) for side, link in open_.addresses.items()}


@contextmanager
def served(*arguments):
    """In a process of its own. Gives that, with its `seats`, and later its `output`."""
    command = [*AIRSIM, "umpire", *map(str, arguments), "--serve", "--json"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    try:
        process.seats = json.loads(process.stdout.readline())["seats"]
        yield process
    finally:
        process.terminate()
        process.output = b"".join(process.communicate(timeout=60)).decode()
    assert "Traceback" not in process.output, process.output
