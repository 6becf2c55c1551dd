"""The ground war: what the organiser changes between turns."""

import pytest
from meetings import brawl
from sandbox import Played, at, blue, errors_of, order, red, site, world, write

import airsim

SITES = {"depot": site("blue", "target", 13, strength=100, points=5)}
RAID = {"a": red("Bomber", order("strike", site="depot"))}


def changed(flights, turn, change, **more):
    game = airsim.Game(world(flights, **{"sites": SITES} | more), seed=1)
    while game.turn < turn:
        game.step()
    game.change(change)
    return game


def test_a_strike_flies_to_where_its_site_now_is():
    game = changed(RAID, 2, {"sites": {"depot": {"hex": at(7), "damage": 10}}})
    seen = game.view("red").sites["depot"]
    assert (seen.hex, seen.strength) == (at(7), 90)
    assert Played(game.finish()).turns("bombed") == [2]


def test_if_the_site_is_hidden_it_flies_to_the_hex_last_known_and_fails_there():
    game = changed(RAID, 2, {"sites": {"depot": {"hex": at(7), "hidden": True}}})
    assert "depot" not in game.view("red").sites
    assert game.view("blue").sites["depot"].hex == at(7)
    stopped = Played(airsim.run(game._position(), seed=1))
    for run in Played(game.finish()), stopped:
        assert (run.track("a", 3)[-1], run.endings("a")) == (
            at(13),
            [(3, "failed", "site_not_found")],
        )


def test_a_recon_finds_it_again_as_it_is_then():
    flights = {"s": red("Truck", order("recon", 7))}
    game = changed(flights, 1, {"sites": {"depot": {"hex": at(7), "hidden": True, "damage": 4}}})
    game.step()
    game.step()
    seen = game.view("red").sites["depot"]
    assert (seen.hex, seen.strength) == (at(7), 96)


def test_a_removed_site_counts_as_destroyed_and_nobody_scores():
    objectives = {"keep": {"side": "blue", "type": "survive", "site": "depot", "points": 3}}
    run = Played(changed(RAID, 2, {"sites": {"depot": None}}, objectives=objectives).finish())
    assert run.endings("a") == [(2, "failed", "site_destroyed")]
    keys = "site.depot.destroyed", "side.red.score", "side.blue.score"
    assert [run.metrics[key] for key in keys] == [1, 0, 0]


def test_added_flak_fires_and_is_secret_if_it_is_hidden():
    guns = site("blue", "flak", 9, hidden=True, range=0, accuracy=0)
    game = changed(RAID, 2, {"sites": {"guns": guns}})
    assert "guns" in game.view("blue").sites
    run = game.copy().finish(out="run", plots=None)
    assert Played(run).turns("flak")[0] == 2
    assert airsim.run("run/summary.json").events == run.events
    assert airsim.replay("run", side="blue").is_file()
    assert "guns" not in str(game.finish(side="red").to_dict())


def test_a_revealed_site_can_be_struck():
    sites = {"depot": SITES["depot"] | {"hidden": True}}
    game = changed(RAID, 4, {"sites": {"depot": {"hidden": False}}}, sites=sites)
    assert Played(game.finish()).turns("take_off") == [4]


def test_a_column_that_is_moved_goes_on_toward_its_next_waypoint():
    sites = {"tanks": site("blue", "target", 20, route=[at(10)])}
    game = changed({"a": red("Truck")}, 3, {"sites": {"tanks": {"hex": at(5)}}}, sites=sites)
    game.step()
    assert game.view("red").sites["tanks"].hex == at(6)


def test_parked_flights_move_with_their_airfield_and_a_repair_lets_them_fly():
    fields = {"west": {"side": "red", "hex": at(1), "strength": 2, "damage": 2}}
    game = changed(RAID, 5, {"airfields": {"west": {"hex": at(10), "damage": 0}}}, airfields=fields)
    assert game.view("red").flights["a"].hex == at(10)
    assert Played(game.finish()).turns("bombed") == [5]


def test_weather_begins_with_the_coming_turn():
    flights = {"a": red("Truck", order("recon", 3, start=4))}
    run = Played(changed(flights, 3, {"weather": [{"kind": "fog", "until": 6}]}).finish())
    assert run.pick("weather", "turn", "state") == [(3, "begins"), (7, "ends")]
    assert run.turns("take_off") == [7]


def test_a_flight_that_is_taken_out_of_a_fight_ends_it_and_is_no_loss():
    game = changed(brawl(9), 2, {"flights": {"r": {"strength": 0}}})
    assert game.view("blue").flights["b"].status == "air"
    assert game.view("red").flights["r"].status == "destroyed"
    metrics = game.finish().metrics
    assert [metrics[key] for key in ("flight.r.destroyed", "flight.r.lost", "side.blue.score")] == [
        1,
        0,
        0,
    ]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("sites: {dpot: {damage: 1}}", "did you mean 'depot'"),
        ("sites: {depot: {damage: 101}}", "more than the strength"),
        ("sites: {depot: {points: 1}}", "only hex, damage and hidden"),
        ("sites: {depot: {hex: Z99}}", "off the map"),
        ("sites: {depot: 3}", "write null to remove it"),
        ("sites: {depot: }", "write null to remove it"),
        ("sites: {depot: {side: red}}", "on the map already"),
        ("sites: [depot]", "entries by name"),
        ("sites: {new: {side: green, kind: flak, hex: C3}}", "third side"),
        ("sites: {a: {side: red, kind: flak, hex: C3}}", "under `flights`"),
        ("flights: {a: {strength: 3}}", "at most 2"),
        ("flights: {z: {strength: 1}}", "no flight"),
        ("weather: [{kind: rain, from: 1}]", "is over"),
        ("weather: [{kind: rain, chance: 0.5}]", "is sure"),
        ("weather: [hail]", "hail"),
        ("turn: 3\nweather: [rain]", "for turn 3"),
    ],
)
def test_a_faulty_change_is_located_and_changes_nothing(text, says):
    game = changed(RAID | {"x": blue("Truck")}, 2, {})
    before = game.events
    fault = errors_of(game.change, write("ground.yaml", f"# Tuesday\n{text}\n"))[0]
    assert (says in fault.message, fault.file, fault.line) == (True, "ground.yaml", 2), fault
    assert game.events == before
