"""This checkout against the last release, or against the commit named, in CPU time.

Run it in a clone: python benchmarks/release.py [COMMIT]
"""

import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from timing import report

ROOT = Path(__file__).resolve().parent.parent
RELEASE = sys.argv[1] if sys.argv[1:] else "fd2ec4d"
KUBAN = str(ROOT / "tests" / "cases" / "kuban" / "kuban.yaml")
BATCHES = """
import sys, time, airsim
for line in sys.stdin:
    runs, name = line.strip().split(" ", 1)
    scenario, start = airsim.load(name), time.process_time()
    airsim.batch(scenario, runs=int(runs), seed=1, jobs=1)
    print((time.process_time() - start) / int(runs), flush=True)
"""


def python(package, folder, *arguments, **options):
    settings = os.environ | {"PYTHONPATH": str(package)}
    return subprocess.Popen(
        [sys.executable, *arguments], cwd=folder, env=settings, text=True, **options
    )


def phase_seconds(player, name, runs):
    print(runs, name, file=player.stdin, flush=True)
    return float(player.stdout.readline())


def run_seconds(package, folder, seed):
    before = os.times()
    with python(
        package,
        folder,
        "-m",
        "airsim",
        "run",
        KUBAN,
        "--seed",
        str(seed),
        stdout=subprocess.DEVNULL,
    ) as run:
        assert run.wait() == 0
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def main():
    with tempfile.TemporaryDirectory() as folder:
        old = Path(folder) / "release"
        subprocess.run(["git", "archive", "-o", f"{old}.tar", RELEASE], cwd=ROOT, check=True)
        with tarfile.open(f"{old}.tar") as archive:
            archive.extractall(old, filter="data")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with (
            python(old, folder, "-c", BATCHES, **pipes) as then,
            python(ROOT, folder, "-c", BATCHES, **pipes) as now,
        ):
            for label, name, runs in (("kuban", KUBAN, 500), ("hex-331", "hex-331", 4000)):
                times = [[phase_seconds(one, name, runs) for one in (then, now)] for _ in range(7)]
                before, after = map(min, zip(*times, strict=True))
                report(
                    f"a {label} phase: times as fast ({1e6 * before:.0f} us, {1e6 * after:.0f} us)",
                    f"{before / after:.2f}",
                )
        times = [
            [run_seconds(package, folder, seed) for package in (old, ROOT)] for seed in range(1, 6)
        ]
        before, after = (sum(column) / len(times) for column in zip(*times, strict=True))
        report(
            f"airsim run kuban, with plots: share of the time ({before:.1f} s, {after:.1f} s)",
            f"{after / before:.2f}",
        )


if __name__ == "__main__":
    main()
