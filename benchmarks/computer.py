"""How quick and how strong the computer is.

Run: python benchmarks/computer.py [speed] [spread] [ladder] [equals] [scouting] [SEED ...]

The orders of a level depend on its seed alone, so all but `speed` give the same on any machine.
"""

import random
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from statistics import mean

import yaml
from timing import report

import airsim

OLD = Path(__file__).parent.parent / "tests" / "cases" / "kuban-0.2"
OLD_DAY, LIMITS = str(OLD / "kuban-theatre.yaml"), {"limits": "standard"}
ENEMY = {"german": "soviet", "soviet": "german"}
GAMES = 20  # for each seed, side and enemy


def generated(seed, is_large):
    """Targets and guns at places drawn by lot.

    The small theatre has 12 flights and 8 turns. The large one has the Kuban's 18 and 10.
    """
    rng = random.Random(seed)
    forces = {
        "german": ["Bf-109F2", "Bf-109F2", "Bf-109F2", "Ju-87", "Ju-88", "Hs-126"],
        "soviet": ["La-5FN", "LaGG-3", "LaGG-3", "Il-2", "SB-2", "Po-2"],
    }
    if is_large:
        forces["german"] += ["Bf-109F2", "Bf-109F2", "Ju-87"]
        forces["soviet"] += ["La-5FN", "LaGG-3", "Il-2"]
    turns, more = (10, 4) if is_large else (8, 0)
    theatre = {"turns": turns, "map": {"columns": 20, "rows": 12}, "airfields": {}, "sites": {}}
    for side, home, columns in ("german", 1, (4, 8)), ("soviet", 20, (13, 17)):
        theatre["airfields"][side] = {
            "side": side,
            "hex": [home, rng.randint(3, 10)],
            "strength": 12,
        }
        for n, kind in enumerate(["target", "target", "target", "flak"]):
            site = {"side": side, "kind": kind, "hex": [rng.randint(*columns), rng.randint(1, 12)]}
            worth = {"strength": rng.randint(3, 7) + more, "points": rng.randint(3, 7)}
            theatre["sites"][f"{side}{n}"] = site | (
                worth if kind == "target" else {"hidden": True}
            )
    return theatre | {
        "flights": {
            f"{side[0]}{n}": {"aircraft": card, "airfield": side}
            for side, cards in forces.items()
            for n, card in enumerate(cards)
        }
    }


THEATRES = {
    "Kuban 0.2": OLD_DAY,
    "Kuban": "kuban-theatre",
    "large generated": generated(1, is_large=True),
    "small generated": generated(1, is_large=False),
}


def speed(seeds):
    """Both sides of the Kuban day of release 0.2, with nothing else running."""
    for level, games in (1, range(20)), (2, seeds), (3, seeds[:1]):
        first, later = [], []
        for seed in games:
            for side in list(ENEMY)[: 1 if level == 3 else 2]:
                rival = {ENEMY[side]: airsim.Computer(1)}
                game = airsim.Game(OLD_DAY, seed=seed, overrides=LIMITS, commanders=rival)
                while not game.over:
                    start = time.perf_counter()
                    orders = airsim.Computer(level)(game.view(side))
                    (later if game.turn > 1 else first).append(time.perf_counter() - start)
                    game.order(side, orders or {"orders": "same", "side": side})
                    game.step()
        for name, times in ("a day's orders", first), ("between turns", later):
            figures = f"{mean(times):.3f}, {max(times):.3f}"
            report(f"level {level}, {name}: mean and most seconds", figures)


def orders_in(name):
    return yaml.safe_load((OLD / f"{name}.orders.yaml").read_text("utf-8"))["orders"]


def enemy_plans(side):
    """The sample orders of two days, the massed plan, and three that a player would try next."""
    massed, flights = orders_in(f"massed-{side}"), airsim.load(OLD_DAY).flights
    fighters = [id for id in massed if flights[id].card.role == "fighter"]
    bombers = [id for id in massed if flights[id].card.bombs > 1]
    home, field = ("Krymskaya", "gelendzhik") if side == "german" else ("Myskhako", "anapa")
    patrol = {"type": "patrol", "radius": 3, "repeat": True}
    return [
        orders_in(f"kuban-1-{side}"),
        orders_in(f"kuban-2-{side}"),
        massed,
        massed | dict.fromkeys(fighters, patrol | {"hex": home}),
        massed | dict.fromkeys(fighters, patrol | {"hex": {"anapa": "0409"}.get(field, "1613")}),
        massed | {id: {"type": "strike", "site": field, "repeat": True} for id in bombers},
    ]


def played(theatre, seed, side, orders=(), games=GAMES, **commanders):
    """A side's mean margin, and the shares of the games that it and its enemy win."""
    players = {one: airsim.Computer(level) for one, level in commanders.items()}
    options = {"orders": list(orders), "overrides": LIMITS, "commanders": players}
    figures = airsim.batch(theatre, runs=games, seed=seed, jobs=1, **options).metrics
    names = f"side.{side}.margin", f"side.{side}.win", f"side.{ENEMY[side]}.win"
    return [figures[name]["mean"] for name in names]


def against_the_spread(side, level, seed):
    """Level 0 is the massed plan."""
    own = [] if level else [{"side": side, "orders": orders_in(f"massed-{side}")}]
    commanders, games = {side: level} if level else {}, [200, GAMES, GAMES // 3, GAMES // 3][level]
    return [
        played(
            OLD_DAY, seed, side, [*own, {"side": ENEMY[side], "orders": plan}], games, **commanders
        )[0]
        for plan in enemy_plans(ENEMY[side])
    ]


def against_the_level_below(name, side, level, seeds):
    """Level 3 takes minutes for a search, so it has the first seed alone, and more games."""
    seeds, games = (seeds[:1], GAMES * 3 // 2) if level == 3 else (seeds, GAMES)
    levels = {side: level, ENEMY[side]: level - 1}
    return [[*played(THEATRES[name], seed, side, games=games, **levels), games] for seed in seeds]


def strength(side, seeds, parts):
    """One side's part, in one process, which makes each search only once."""
    found = {}
    for level in (0, 1, 2, 3) if "spread" in parts else ():
        own = seeds[:1] if level == 3 else seeds
        found["spread", level] = [against_the_spread(side, level, seed) for seed in own]
    for name, level in product(THEATRES, (2, 3)) if "ladder" in parts else ():
        found[name, level] = against_the_level_below(name, side, level, seeds)
    return found


def report_strength(seeds, parts):
    with ProcessPoolExecutor(2) as pool:
        found = dict(zip(ENEMY, pool.map(strength, ENEMY, [seeds] * 2, [parts] * 2), strict=True))
    for name, level in found["german"]:
        rows = {side: own[name, level] for side, own in found.items()}
        if name == "spread":
            who = f"level {level}" if level else "the massed plan"
            for side, own in rows.items():
                figures = f"{mean(map(mean, own)):+.1f}, {mean(row[0] for row in own):+.1f}"
                report(f"{who}, {side}: margin against the spread, and the sample orders", figures)
        else:
            *figures, games = zip(*rows["german"], *rows["soviet"], strict=True)
            margin, won, lost = map(mean, figures)
            title = f"{name}, level {level} against {level - 1}, {sum(games)} games"
            report(f"{title}: won, lost, margin", f"{won:.0%}, {lost:.0%}, {margin:+.1f}")


def equals():
    """Each seed's search favours one side or the other, so there are many seeds and few games."""
    rows = [
        played("kuban-theatre", seed, "soviet", games=16, german=2, soviet=2)
        for seed in range(11, 17)
    ]
    margin, won, lost = map(mean, zip(*rows, strict=True))
    title = "Kuban day, level 2 against itself: the Soviets won, lost, margin"
    report(title, f"{won:.0%}, {lost:.0%}, {margin:+.1f}")


def scouting(seeds):
    """The Kuban campaign between two computers of level 1, with and without a side's scout."""

    def figures(**changes):
        options = {"computer": list(ENEMY), "level": 1, "overrides": LIMITS | changes}
        return airsim.campaign("kuban", runs=100, seed=seeds[0], **options).metrics

    both = figures()
    for side, scout in ("german", "rama"), ("soviet", "po2"):
        without, name = figures(**{f"flights.{scout}.grounded": True}), f"side.{side}.margin"
        report(f"Kuban: {side} wins", f"{both[f'side.{side}.win']['mean']:.0%}")
        report(
            f"Kuban: what {scout} is worth", f"{both[name]['mean'] - without[name]['mean']:+.1f}"
        )


def main():
    seeds = [int(word) for word in sys.argv[1:] if word.isdigit()] or [1, 2]
    parts = {"speed", "spread", "ladder", "equals", "scouting"}
    parts = parts & {*sys.argv} or parts
    if "speed" in parts:
        speed(seeds)
    if parts & {"spread", "ladder"}:
        report_strength(seeds, parts)
    if "equals" in parts:
        equals()
    if "scouting" in parts:
        scouting(seeds)


if __name__ == "__main__":
    main()
