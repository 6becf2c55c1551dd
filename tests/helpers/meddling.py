"""Random legal orders and changes to the ground, for any game."""

import contextlib

import airsim


def random_orders(view, chance):
    """For a few of the side's flights. They depend on nothing but the view and the dice."""
    orders = {}
    for id in chance.sample(sorted(view.flights), min(len(view.flights), chance.randint(0, 3))):
        options, own = view.candidates(id), list(view.flights[id].orders)
        picks = [dict(chance.choice(options)) for _ in range(chance.randint(0, 2)) if options]
        for one in picks:
            extras = {"repeat": True, "doctrine": {"stance": "flee"}, "avoid": ["flak"]}
            one |= {key: value for key, value in extras.items() if chance.random() < 0.15}
            if "arrive" not in one and chance.random() < 0.2:
                one["start"] = view.turn + 1
        orders[id] = chance.choice([picks, picks, own[:1] + picks, picks + own])
    return orders


def random_change(game, chance):
    scenario = game._live.scenario
    hex = list(chance.choice(list(scenario.board.positions.values())))
    site, flight = chance.choice(list(scenario.sites)), chance.choice(list(scenario.flights))
    new = {"side": chance.choice(scenario.sides), "hex": hex, "hidden": chance.random() < 0.5}
    keys = {"hex": hex, "damage": chance.randint(0, 1), "hidden": chance.random() < 0.6}
    return chance.choice([
        {"sites": {site: {key: keys[key] for key in chance.sample(list(keys), 2)}}},
        {"sites": {site: keys}},
        {"sites": {site: None}},
        {"sites": {f"new{game.turn}": new | {"kind": chance.choice(["flak", "target"])}}},
        {"airfields": {f"strip{game.turn}": new}},
        {"flights": {flight: {"strength": chance.randint(0, 1)}}},
        {"flights": {flight: {"strength": 0}}},
        {"weather": [{"kind": chance.choice(["rain", "fog", "darkness"]), "until": game.turn + 1}]},
    ])  # fmt: skip


def meddle(game, chance):
    """Before one turn."""
    if chance.random() < 0.5:
        with contextlib.suppress(airsim.InputError):  # The hex may be blocked.
            game.change(random_change(game, chance))
    for side in game.scenario.sides:
        game.order(side, random_orders(game.view(side), chance))
