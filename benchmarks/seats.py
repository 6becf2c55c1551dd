"""The Kuban day from two seats in Chromium, a turn at a time, in wall time."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright
from timing import report

import airsim

SIDES = ("soviet", "german")


def open_seat(context, link):
    page, start = context.new_page(), time.perf_counter()
    page.goto(link)
    page.wait_for_selector("#counters .counter", state="attached")
    return page, time.perf_counter() - start


def play_turn(pages):
    """From the click that sends the last orders until both pages show the next turn."""
    before = [page.text_content("#standing") for page in pages]
    if pages[0].locator("#send").count():
        pages[0].click("#send")
    pages[0].wait_for_selector("#sending .done")
    pages[1].wait_for_selector("#send:enabled")
    pages[1].locator("#send").scroll_into_view_if_needed()
    start = time.perf_counter()
    pages[1].evaluate("document.getElementById('send').click()")
    for page, text in zip(pages, before, strict=True):
        page.wait_for_function(
            "(text) => document.getElementById('standing').textContent !== text",
            arg=text,
            polling=10,
        )
    return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch, "game")
        # The first day's sample orders are the flights' own, so that every turn is a busy one.
        day = airsim.load("kuban-theatre", orders=[f"kuban-1-{side}" for side in SIDES])
        airsim.umpire(day, every=1, seed=1, out=folder, plots=None)
        command = [sys.executable, "-m", "airsim", "umpire", folder, "--serve", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
            try:
                links = json.loads(server.stdout.readline())["seats"]
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                context = browser.new_context(
                    viewport={"width": 390, "height": 844}, bypass_csp=True
                )
                pages, openings = zip(*(open_seat(context, links[s]) for s in SIDES), strict=True)
                turns = [play_turn(pages) for _ in range(day.turns)]
            finally:
                server.terminate()
        plots = len(list(folder.rglob("*.png")))
    report("the slower seat opens in, s", f"{max(openings):.2f}")
    report("both pages show a turn after, s (mean)", f"{sum(turns) / len(turns):.2f}")
    report("the same in the slowest turn, s", f"{max(turns):.2f}")
    report("plots drawn", plots)


if __name__ == "__main__":
    main()
