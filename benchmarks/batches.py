"""What size costs a batch that writes its files. Run: python benchmarks/batches.py [RUNS ...]"""

import sys
import tempfile
import time
from functools import partial

from phases import front
from timing import report

import airsim

RUN_COUNTS = (40, 200, 1000)
RUNS_MEASURED = 120  # Small batches are repeated until they come to this many.
SECTORS = 10


def cpu_seconds(scenario, runs, plots):
    """One process plays every run, so its CPU time is the whole cost."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.process_time()
        airsim.batch(scenario, runs=runs, seed=1, jobs=1, out=folder, plots=plots)
        return time.process_time() - start


def main():
    small, large = (partial(cpu_seconds, front(sectors)) for sectors in (1, SECTORS))
    for batch in (small, large):
        batch(2, "png")  # Imports, fonts and templates would flatter the ratio.
    for runs in map(int, sys.argv[1:] or RUN_COUNTS):
        for plots in (None, "png"):
            # The small batch is played on both sides of the large, in case the machine drifts.
            rounds = [
                [batch(runs, plots) for batch in (small, large, small)]
                for _ in range(max(1, RUNS_MEASURED // runs))
            ]
            before, many, after = (sum(own) / len(rounds) for own in zip(*rounds, strict=True))
            few = (before + after) / 2
            name = f"{runs} runs, {'plots' if plots else 'no plots'} ({many:.1f} s, {few:.2f} s)"
            report(f"400 flights against 40, {name}", f"{many / few:.1f}")


if __name__ == "__main__":
    main()
