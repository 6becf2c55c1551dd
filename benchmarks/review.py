"""How long a review takes, as a user runs it. Run: python benchmarks/review.py [--kuban]"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import report, seconds

KUBAN = Path(__file__).parent.parent / "tests" / "cases" / "kuban" / "kuban.yaml"
WORKED_EXAMPLE = ["hex-331", "--dice", "hex-331", "--side", "soviet"]


def measure(name, *arguments):
    """The whole command: its start, its workers, its plot and its pages."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "airsim", "review", *arguments]
        command += ["--seed", "1", "--out", folder]
        before = sum(os.times()[2:4])
        wall = seconds(lambda: subprocess.run(command, check=True, capture_output=True))
    report(name, f"{wall:.1f} s")
    report("  CPU time", f"{sum(os.times()[2:4]) - before:.1f} s")


def main():
    measure("the worked example (target: 20 s)", *WORKED_EXAMPLE)
    measure("the worked example on one core", *WORKED_EXAMPLE, "--jobs", "1")
    if "--kuban" in sys.argv:
        measure("the Kuban day, 24 flights", str(KUBAN), "--side", "СССР")


if __name__ == "__main__":
    main()
