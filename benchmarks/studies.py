"""The long studies, in wall time on two workers.

Run: python benchmarks/studies.py [factorial] [crowd] [balance] [campaign]
"""

import sys
import tempfile
import time
from pathlib import Path

from phases import front
from timing import report

import airsim

KUBAN = Path(__file__).parent.parent / "tests" / "cases" / "kuban" / "kuban.yaml"


def timed(name, study, subject, **options):
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        found = study(subject, seed=1, jobs=2, out=folder, **options)
        report(f"{name}: seconds, with its files", f"{time.perf_counter() - start:.0f}")
    return found


def factorial():
    flights = [id for id, plan in airsim.load(KUBAN).flights.items() if plan.side == "СССР"]
    name = f"a factorial of {len(flights)} flights of the Kuban day"
    timed(name, airsim.interactions, KUBAN, factorial=True, flights=flights)


def crowd():
    found = timed("interactions of 240 flights, one run", airsim.interactions, front(6), runs=1)
    report("  pairs that can meet, of 28,680", len(found.pairs))


def balance(subject="kuban-theatre"):
    found = timed(f"balance of {subject}", airsim.balance, subject)
    print(*found.findings, sep="\n")
    for one in found.plans:
        report(
            f"  {one['side']}: {one['name']}, against its answer", f"{one['margin']['mean']:+.1f}"
        )


def campaign():
    balance("kuban")


def main():
    parts = [factorial, crowd, balance, campaign]
    for part in [one for one in parts if one.__name__ in sys.argv] or parts:
        part()


if __name__ == "__main__":
    main()
