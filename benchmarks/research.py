"""What a policy and the tables add to the cost of a batch, on one core."""

import time
from statistics import median

from timing import report

import airsim

ROUNDS = 5


def seconds(scenario, runs, **options):
    start = time.process_time()
    airsim.batch(scenario, runs=runs, seed=1, jobs=1, **options)
    return time.process_time() - start


def main():
    for name, runs in (("hex-331", 2000), ("raid", 500), ("june-22", 200)):
        scenario = airsim.load(name)
        cases = {
            "a policy for both sides": {
                "policies": dict.fromkeys(scenario.sides, lambda one: one.default)
            },
            "the losses table": {"tables": ["losses"]},
            "all four tables": {"tables": ["fights", "losses", "orders", "events"]},
        }
        for what, options in cases.items():
            ratios = [
                seconds(scenario, runs, **options) / seconds(scenario, runs) for _ in range(ROUNDS)
            ]
            report(f"{name} with {what}, against without", f"{median(ratios):.2f}")


if __name__ == "__main__":
    main()
