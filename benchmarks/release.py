"""This checkout against the last release, each as pip installs it, in CPU time.

Run it in a clone: python benchmarks/release.py [batch] [review] [run] [SITE]
SITE is a folder for the installs. Those that are there already are used as they are.
"""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from timing import report

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "fd2ec4d"
KUBAN = str(ROOT / "tests" / "cases" / "kuban" / "kuban.yaml")
BUILDS = {
    "release": (f"git+{ROOT.as_uri()}@{RELEASE}", ""),
    "compiled": (str(ROOT), ""),
    "plain": (str(ROOT), "plain"),
}
# With the runs in one batch. The engine was tuned on the first alone.
BATCHES = {KUBAN: 500, "hex-331": 3000, "crossing": 2000, "raid": 1000, "june-22": 1000}
PLAYER = """
import sys, time, airsim
for line in sys.stdin:
    runs, name = line.strip().split(" ", 1)
    scenario, start = airsim.load(name), time.process_time()
    airsim.batch(scenario, runs=int(runs), seed=1, jobs=1)
    print((time.process_time() - start) / int(runs), flush=True)
"""


def install(site):
    for build, (source, choice) in BUILDS.items():
        if not (site / build).exists():
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target"]
            settings = os.environ | {"AIRSIM_BUILD": choice}
            subprocess.run([*pip, site / build, source], env=settings, check=True)


def python(site, build, *arguments, **options):
    settings = os.environ | {"PYTHONPATH": str(site / build)}
    return subprocess.Popen(
        [sys.executable, *arguments], cwd=site, env=settings, text=True, **options
    )


def compare(name, rounds, unit):
    """Each round has a time for the release, and then for the other builds.

    The machine's speed wanders, so a time is compared only with that of its own round.
    """
    before, *others = zip(*rounds, strict=True)
    for build, after in zip(list(BUILDS)[1:], others, strict=False):
        times = f"{median(before):.3g} {unit}, {median(after):.3g} {unit}"
        ratio = median(old / new for old, new in zip(before, after, strict=True))
        report(f"{name}, {build}: times as fast ({times})", f"{ratio:.2f}")


def batch(site):
    def milliseconds(player, name):
        print(BATCHES[name], name, file=player.stdin, flush=True)
        return 1000 * float(player.stdout.readline())

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with ExitStack() as stack:
        players = [stack.enter_context(python(site, one, "-c", PLAYER, **pipes)) for one in BUILDS]
        for name in BATCHES:
            rounds = [[milliseconds(player, name) for player in players] for _ in range(7)]
            compare(f"a phase of {Path(name).stem}", rounds, "ms")


def command(site, name, rounds, *arguments):
    """The whole of it: its start, its workers, its plots and its pages."""

    def seconds(build):
        with tempfile.TemporaryDirectory() as out:
            before = sum(os.times()[2:4])
            words = "-m", "airsim", *arguments, "--seed", "1", "--out", out
            with python(site, build, *words, stdout=subprocess.DEVNULL) as process:
                assert process.wait() == 0
            return sum(os.times()[2:4]) - before

    compare(name, [[seconds("release"), seconds("compiled")] for _ in range(rounds)], "s")


def review(site):
    example = "hex-331", "--dice", "hex-331", "--side", "soviet"
    command(site, "review of the worked example", 3, "review", *example)
    command(site, "review of the Kuban day", 1, "review", KUBAN, "--side", "СССР")


def run(site):
    command(site, "run of the Kuban day, with all plots", 5, "run", KUBAN)


def main():
    parts = {one.__name__: one for one in (batch, review, run)}
    folders = [word for word in sys.argv[1:] if word not in parts]
    with tempfile.TemporaryDirectory() as temporary:
        site = Path(*folders or [temporary]).resolve()
        install(site)
        for part in [parts[word] for word in sys.argv if word in parts] or parts.values():
            part(site)


if __name__ == "__main__":
    main()
