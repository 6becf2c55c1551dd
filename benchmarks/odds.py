"""The speed of exact odds, start-up apart. Run: python benchmarks/odds.py"""

from functools import partial
from itertools import combinations_with_replacement, product

from icepool import Die, d6
from timing import fastest, report, seconds

import airsim

OVER = -1


def duel_in_icepool(cards):
    """The pool duel of two fighters. Returns the first one's mean losses.

    A state is both strengths, whether each is broken, and who is on whose tail.
    """
    success = d6 <= 3
    pools = [count @ success for count in range(12)]
    breaks = (2 @ d6) > 7

    def value(flight, column, strength):
        return cards[flight][column][2 - strength[flight]]

    def after_pass(strength, broken, attacker, lead):
        target = 1 - attacker
        if lead <= 0:
            return strength, broken, attacker if lead == 0 else target
        hit = pools[value(attacker, "firepower", strength)] > value(target, "protection", strength)
        left = tuple(count - (flight == target) for flight, count in enumerate(strength))
        if left[target]:
            hurt = breaks.map(
                lambda fails: (
                    left,
                    tuple(b or (fails and f == target) for f, b in enumerate(broken)),
                    attacker,
                )
            )
        else:
            hurt = left, broken, OVER
        return hit.if_else(hurt, (strength, broken, attacker))

    def stage(strength, broken, attacker):
        if attacker == OVER or all(broken):
            return strength, broken, OVER
        speed = [pools[value(flight, "speed", strength)] for flight in (0, 1)]
        maneuver = [pools[value(flight, "maneuver", strength)] for flight in (0, 1)]
        if not any(broken):
            leads = (speed[attacker] - maneuver[1 - attacker]).sign()
            return leads.map(lambda lead: after_pass(strength, broken, attacker, lead))
        runner = broken.index(True)

        def pursue(run, chase):
            if run >= chase:
                return strength, broken, OVER if run > chase else attacker
            leads = (chase - maneuver[runner]).sign()
            return leads.map(lambda lead: after_pass(strength, broken, 1 - runner, lead))

        runs = speed[runner] + (runner == attacker)
        return runs.map(lambda run: speed[1 - runner].map(lambda chase: pursue(run, chase)))

    first, second = (pools[card["speed"][0] + card["maneuver"][0]] for card in cards)
    leads = (first - second).reroll([0], depth="inf")
    # The start holds live states only, since icepool 2.1.3 drops any that are already over.
    start = Die([leads.map(lambda lead: ((2, 2), (False, False), int(lead < 0)))])
    end = start.map(stage, star=True, repeat="inf")
    return float(2 - end.map(lambda state: state[0][0], star=False).mean())


def slowest(fights, rounds):
    times = {
        name: fastest(partial(airsim.odds, fight, method="exact"), rounds=rounds)[0]
        for name, fight in fights.items()
    }
    name = max(times, key=times.get)
    return name, times[name]


def fight_of(a, b, combat, **doctrine):
    sides = {"a": a, "b": b}
    flights = {
        f"{side}{n}": {"side": side, "aircraft": aircraft, "doctrine": doctrine}
        for side, own in sides.items()
        for n, aircraft in enumerate(own)
    }
    return {"rules": {"combat": combat}, "flights": flights}


def main():
    cards = airsim.aircraft().aircraft
    airsim.odds("I-16 vs Bf-109")
    kinds = ["I-16", "La-5FN", "Il-2", "SB-2", "Li-2"]
    for combat in ("pool", "d10"):
        name, time = slowest(
            {f"{a} vs {b}": fight_of([a], [b], combat) for a, b in product(cards, cards)}, 2
        )
        report(f"{combat}: slowest duel ({name})", f"{1000 * time:.1f} ms")
        (time,) = fastest(partial(airsim.matchups, overrides={"rules.combat": combat}), rounds=3)
        report(f"{combat}: all 144 duels", f"{time:.2f} s")
        threes = {
            f"{' '.join(pair)} vs {lone}": fight_of(
                pair, [lone], combat, stance="attack", targets="bombers"
            )
            for pair, lone in product(combinations_with_replacement(kinds, 2), kinds)
        }
        name, time = slowest(threes, 1)
        report(f"{combat}: slowest of {len(threes)} threes ({name})", f"{time:.2f} s")
    for a, b, targets in (
        (["LaGG-3", "I-16"], ["Bf-109", "Bf-109"], "fighters"),
        (["I-16", "SB-2"], ["Bf-109", "Ju-88"], "bombers"),
        (["I-16", "Li-2"], ["Bf-109", "Ju-52"], "bombers"),
    ):
        time = seconds(
            partial(airsim.odds, fight_of(a, b, "pool", targets=targets), method="exact")
        )
        report(f"pool: {' '.join(a)} vs {' '.join(b)}, {targets} first", f"{time:.1f} s")

    theirs = partial(duel_in_icepool, [cards["I-16"], cards["Bf-109F2"]])
    ours = partial(airsim.odds, "I-16 vs Bf-109F2")
    assert abs(theirs() - ours().flights["a1"]["lost"]) < 1e-9
    icepool_time, own_time = fastest(theirs, ours, rounds=15)
    name = f"icepool's time over airsim's ({1000 * icepool_time:.0f} ms, {1000 * own_time:.1f} ms)"
    report(name, f"{icepool_time / own_time:.1f}")


if __name__ == "__main__":
    main()
