"""How quickly the app answers, on the 24-flight Kuban day, in headless Chromium with no GPU."""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

TESTS = Path(__file__).parent.parent / "tests"
sys.path.insert(0, str(TESTS / "helpers"))

from chromium import QUIET  # noqa: E402
from inapp import Planner, serving  # noqa: E402

# From the change of a field to the frame that shows its routes, and to the one with its chances.
EDIT = """async (radius) => {
    const frame = () => new Promise(requestAnimationFrame);
    const until = async (test) => { do await frame(); while (!test()); return performance.now(); };
    const field = document.querySelector("#panel input[data-key*=radius]");
    const start = performance.now();
    field.value = radius;
    field.dispatchEvent(new Event("change"));
    const routes = await until(() => document.querySelector("#app[data-settled=true]"));
    const chances = await until(() => document.querySelector("#chances:not(.stale)"));
    return [routes - start, chances - start];
}"""
PAN = """async () => {
    const send = (target, type, step) => target.dispatchEvent(new PointerEvent(type, {
        bubbles: true, isPrimary: true, pointerId: 9,
        clientX: 700 + 200 * Math.sin(step / 20), clientY: 400 + 150 * Math.sin(step / 13),
    }));
    const [map, times] = [document.getElementById("pieces"), []];
    send(map, "pointerdown", 0);
    for (let step = 1; step <= 240; step++) {
        send(map, "pointermove", step);
        times.push(await new Promise(requestAnimationFrame));
    }
    send(map, "pointerup", 0);
    return times.slice(1).map((time, index) => time - times[index]);
}"""


def edits(page, caption):
    times = []
    for number in range(15):
        times.append(page.evaluate(EDIT, 3 + number % 2 + number // 2 % 3 * 2))
        time.sleep(0.7)  # The next edit finds more runs of this one being played.
    for what, own in zip(
        ("routes and warnings", "first chances"), zip(*times, strict=True), strict=True
    ):
        print(f"{caption}, {what}: median {statistics.median(own):.0f} ms, most {max(own):.0f} ms")


def main():
    folder = Path(shutil.copytree(TESTS / "cases/kuban", Path(tempfile.mkdtemp()) / "club"))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1400, "height": 860})
        start = time.perf_counter()
        with serving(folder) as app:
            page.goto(f"{app.url}#file=kuban.yaml")
            page.wait_for_selector(".counter")
            print(f"From the command to the plan on the map: {time.perf_counter() - start:.2f} s")
            page.click("#panel .entry")
            page.wait_for_selector("#chances")
            edits(page, "An edit")
            options = {"runs": 1_000_000}
            job = app.do("start", kind="batch", title="", file="kuban.yaml", options=options)
            while not app.do("jobs")["jobs"][0]["done"]:
                time.sleep(0.2)
            edits(page, "An edit during a batch on every core")
            app.do("jobs", cancel=job["id"])
            app.set("kuban.yaml", "map.columns", 100)
            app.set("kuban.yaml", "map.rows", 100)
            page.reload()
            Planner(page).settle()
            for caption, zooms in ("whole", 0), ("zoomed in", 5):
                for _ in range(zooms):
                    page.click("#zoom-in")
                gaps = sorted(page.evaluate(PAN))
                print(
                    f"Panning 100 x 100, {caption}: {1000 / statistics.mean(gaps):.0f} frames a "
                    f"second, 95% within {gaps[int(0.95 * len(gaps))]:.0f} ms"
                )
    shutil.rmtree(folder.parent)


if __name__ == "__main__":
    main()
