"""What the benchmarks share."""

import time


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def fastest(*actions, rounds=7):
    """The least time of each. They take turns, so that a busy spell slows all of them alike."""
    times = [[seconds(action) for action in actions] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def report(name, figure):
    print(f"{name:<66}{figure:>12}", flush=True)
