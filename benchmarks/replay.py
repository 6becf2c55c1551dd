"""How smoothly the replay plays 100 flights. Run: python benchmarks/replay.py

It needs the `test` extra, and Chromium on the PATH.
"""

import shutil
import statistics
import tempfile
from itertools import pairwise

from phases import front
from playwright.sync_api import sync_playwright
from timing import report

import airsim

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--no-first-run"]
FRAME_TIMES = """() => new Promise((done) => {
    const times = [];
    const note = (time) => times.push(time) < 600 ? requestAnimationFrame(note) : done(times);
    requestAnimationFrame(note);
})"""


def main():
    document = front(3).to_dict()
    document["flights"] = dict(list(document["flights"].items())[:100])
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        run = airsim.run(document, seed=1, out=folder, plots=None)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.goto((run.folder / "replay.html").as_uri())
        for key in ("ArrowDown", "ArrowDown"):  # By turn 3 everybody is up.
            page.keyboard.press(key)
        page.select_option("#speed", "4")
        page.click("#play")
        times = page.evaluate(FRAME_TIMES)
        assert page.get_attribute("#play", "aria-pressed") == "true"
    gaps = sorted(later - time for time, later in pairwise(times))
    report("frames a second, on average", f"{1000 / statistics.mean(gaps):.0f}")
    report("frame time, 95th percentile", f"{gaps[len(gaps) * 95 // 100]:.0f} ms")


if __name__ == "__main__":
    main()
