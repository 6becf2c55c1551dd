"""How good `plan`'s own orders are, and what they cost.

Run: python benchmarks/plans.py [crossing] [kuban] [guessing] [SEED ...]
"""

import os
import re
import sys
import time
from pathlib import Path

from timing import report

import airsim

KUBAN = Path(__file__).parent.parent / "tests" / "cases" / "kuban" / "kuban.yaml"
JUDGING = {"runs": 4000, "seed": 987_654}  # dice that no search has met


def timed(name, scenario, **options):
    """The CPU time includes that of the workers, which have ended by then."""
    start, before = time.perf_counter(), sum(os.times()[:4])
    found = airsim.plan(scenario, jobs=2, **options)
    wall, cpu = time.perf_counter() - start, sum(os.times()[:4]) - before
    report(f"{name}: seconds on two workers, and of CPU", f"{wall:.0f}, {cpu:.0f}")
    return found


def judge(name, scenario, side):
    margin = airsim.batch(scenario, **JUDGING).metrics[f"side.{side}.margin"]
    report(f"{name}: margin ({margin['low']:.2f} to {margin['high']:.2f})", f"{margin['mean']:.2f}")


def crossing(seeds):
    """As it is shipped, and with one more German fighter as the transport's escort."""
    best = airsim.plan("best-patrol", seed=1).best["scenario"]
    judge("crossing, best of 366", best, "soviet")
    escorted = airsim.load("crossing").to_dict()
    escort = {"type": "escort", "flight": "ju52"}
    escorted["flights"]["bf109f2"] = {"aircraft": "Bf-109F2", "airfield": "west", "order": escort}
    edited = airsim.load(escorted, overrides={"flights.cap.order.start": 2})
    judge("escorted, the best single edit", edited, "soviet")
    for title, scenario in ("crossing", "crossing"), ("escorted", escorted):
        for seed in seeds:
            name = f"{title}, seed {seed}"
            judge(name, timed(name, scenario, side="soviet", seed=seed).best["scenario"], "soviet")


def kuban(seeds):
    judge("Kuban, as written", KUBAN, "СССР")
    for seed in seeds:
        name = f"Kuban, seed {seed}"
        judge(name, timed(name, KUBAN, side="СССР", seed=seed).best["scenario"], "СССР")


def guessing(seeds):
    """Against a table of every patrol that the guard can reach, with every raid."""
    hexes = [[column, row] for column in range(7, 14) for row in range(1, 14)]
    guards = {
        f"{row < 7} {column} {row} {radius}": {
            "type": "patrol",
            "hex": [column, row],
            "radius": radius,
        }
        for column, row in hexes
        for radius in (1, 3)
    } | {"False intercept": {"type": "intercept", "hex": "G7", "radius": 12}}
    raids = {
        f"{site == 'fuel'} {site} {stance}": {
            "type": "strike", "site": site, "doctrine": {"stance": stance},
        }
        for site in ("fuel", "food")
        for stance in ("press_on", "flee")
    } | {"False airfield": {"type": "strike", "site": "east", "aim": "aircraft"}}  # fmt: skip
    choices = {
        side: {"plans": {name: {f"flights.{id}.order": order} for name, order in orders.items()}}
        for side, id, orders in (("soviet", "guard", guards), ("german", "raider", raids))
    }
    study = {"scenario": "two-depots", "side": "soviet", "choices": choices}
    table = airsim.plan(study, seed=1, budget=1000 * len(guards) * len(raids))
    shares = [
        sum(share for name, share in table.sides[side]["mix"].items() if name.startswith("True"))
        for side in ("soviet", "german")
    ]
    show_mix(f"{len(guards)} x {len(raids)} plans", *shares, table.value["mean"])
    for seed in seeds:
        name = f"two-depots, seed {seed}"
        found = timed(name, "two-depots", side="soviet", against="reply", seed=seed)
        guarded = sum(
            one["share"] for one in found.mix if row_of(one["orders"]["guard"][0]["hex"]) < 7
        )
        raided = sum(
            one["share"] for one in found.enemy_mix if one["orders"]["raider"][0]["site"] == "fuel"
        )
        show_mix(name, guarded, raided, found.value["mean"])


def row_of(hex):
    """Of L2 or of 1202."""
    return int(re.sub(r"^(\D|\d\d)", "", hex))


def show_mix(name, guarded, raided, value):
    report(f"{name}: the fuel is guarded {guarded:.0%}, raided {raided:.0%}; value", f"{value:.2f}")


def main():
    seeds = [int(word) for word in sys.argv[1:] if word.isdigit()] or [1]
    parts = [crossing, kuban, guessing]
    for part in [one for one in parts if one.__name__ in sys.argv] or parts:
        part(seeds)


if __name__ == "__main__":
    main()
