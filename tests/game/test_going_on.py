"""A game that is stopped, saved, corrected and taken up again."""

import json
import re
from pathlib import Path

import pytest
from sandbox import at, blue, errors_of, order, red, site, world, write

import airsim
from airsim.present.plots import style


@pytest.fixture(autouse=True)
def _no_pictures(monkeypatch):
    monkeypatch.setattr(style, "render", lambda *_: b"")


def theatre(**more):
    """The bomber cannot miss the depot, and nobody has orders."""
    return world(
        {"sb": red("Bomber"), "ju": blue("Bomber"), "bf": blue("Fighter")},
        sites={"depot": site("blue", "target", 9, strength=1), "camp": site("red", "target", 13)},
        objectives={"keep": {"side": "blue", "type": "survive", "site": "depot", "points": 5}},
        aircraft={"Bomber": {"speed": 2, "maneuver": 2, "cruise": 4, "bombs": 40}},
        **more,
    )


def orders(side, **by_flight):
    return {"side": side, "orders": by_flight}


RAID = orders("red", sb=order("strike", site="depot"))


def score(run):
    return run.events[-1]["score"]


def test_survival_is_not_scored_at_a_stop_with_an_empty_sky():
    stopped = airsim.run(theatre(), seed=1, stop_after=1, save_state="s.yaml")
    assert (stopped.events[-1]["reason"], score(stopped)["blue"]) == ("stopped", 0)
    assert score(airsim.run("s.yaml", orders=RAID)) == {"blue": 0, "red": 0}
    assert score(airsim.run("s.yaml")) == {"blue": 5, "red": 0}


def test_survival_that_an_older_save_has_scored_is_judged_again():
    game = {
        "over": True,
        "score": {"blue": 7},
        "objectives": {"keep": {"progress": 1, "points": 5}},
    }
    saved = theatre(first_turn=2, game=game)
    assert score(airsim.run(saved, orders=RAID, seed=1))["blue"] == 2
    assert score(airsim.run(saved, seed=1))["blue"] == 7


def test_a_saved_game_goes_on_with_its_own_dice_in_every_command():
    whole = airsim.run("raid", seed=7, run=3)
    airsim.run("raid", seed=7, run=3, stop_after=1, save_state="s.yaml")
    rest = airsim.run("s.yaml")
    assert (rest.seed, rest.run, rest.metrics) == (7, 3, whole.metrics)
    assert airsim.referee("s.yaml", humans="none").finish().metrics == whole.metrics
    assert (airsim.run("s.yaml", seed=8).seed, airsim.run("s.yaml", seed=8).run) == (8, 0)


def test_a_saved_game_that_has_lost_its_seed_says_so():
    state = airsim.run("hex-331", seed=7, stop_after=1).state
    del state["game"]["seed"]
    assert [one["code"] for one in airsim.run(state).warnings] == ["other_dice"]
    assert airsim.run(state, seed=7).warnings == []


def test_a_roster_goes_on_with_its_own_dice():
    airsim.campaign("three-days", seed=7, run=3, stop_after=1, save_roster="r.yaml")
    whole = airsim.campaign("three-days", seed=7, run=3)
    assert airsim.campaign("three-days", roster="r.yaml").phases == whole.phases[1:]


def save_game(source="raid", **options):
    return airsim.run(source, **{"seed": 1, "stop_after": 2, "save_state": "s.yaml"} | options)


def save_roster(source="three-days", **options):
    return airsim.campaign(
        source, **{"seed": 1, "stop_after": 1, "save_roster": "s.yaml"} | options
    )


@pytest.mark.parametrize("save", [save_game, save_roster])
def test_only_an_untouched_save_of_the_same_game_is_replaced(save):
    def is_refused(**options):
        before = Path("s.yaml").read_bytes()
        message = errors_of(save, **options)[0].message
        return "untouched save" in message and Path("s.yaml").read_bytes() == before

    save(stop_after=2)
    save(stop_after=1)
    assert is_refused(seed=2)
    assert is_refused(overrides={"turns": 9})
    text = Path("s.yaml").read_text("utf-8")
    for edited in text.replace("strength: 2", "strength: 1", 1), text + "# my note\n":
        write("s.yaml", edited)
        assert is_refused()


def test_a_game_that_went_on_from_a_save_is_still_the_same_game():
    save_game(stop_after=1, save_state="first.yaml")
    save_game(stop_after=2)
    airsim.run("first.yaml", stop_after=3, save_state="s.yaml")
    assert airsim.load("s.yaml").first_turn == 4


def begin(scenario=None, *given):
    Path("day.json").write_text(json.dumps(scenario or theatre()))
    return airsim.umpire({"phases": ["day.json"] * 3}, given, out="G", seed=1, plots=None)


def test_an_umpired_games_roster_is_never_replaced():
    airsim.umpire("three-days", out="G", seed=1, plots=None)
    assert "untouched save" in errors_of(save_roster, save_roster="G/roster.yaml")[0].message


def events_of(phase):
    return list(map(json.loads, Path(f"G/phase-{phase}/events.jsonl").read_text().splitlines()))


def test_a_hex_in_the_roster_moves_a_site_or_an_airfield_for_good():
    begin()
    write("G/roster.yaml", 'sites: {camp: {hex: "1705"}, east: {hex: "2505"}}')
    game = airsim.umpire("G")
    for file in game.scenario, *(Path(one, "known.yaml") for one in game.handouts.values()):
        assert airsim.load(file).to_dict()["sites"]["camp"]["hex"] == "1705"
    sent = orders("blue", ju=order("recon", "camp"))
    game = airsim.umpire("G", [sent, orders("red")], plots=None)
    places = [(e["type"], e["hex"]) for e in events_of(1) if e["type"] in ("take_off", "on_task")]
    assert places == [("take_off", at(25)), ("on_task", at(17))]
    assert airsim.load(game.scenario).to_dict()["airfields"]["east"]["hex"] == "2505"


def test_a_roster_cannot_put_a_site_where_no_flight_can_reach_it():
    begin(theatre(map={"blocked": [[25, row] for row in range(1, 10)]}))
    write("G/roster.yaml", 'sites: {camp: {hex: "2705"}, depot: {waypoints_passed: 1}}')
    paths = [one.path for one in errors_of(airsim.umpire, "G")]
    assert paths == ["sites.camp.hex", "sites.depot.waypoints_passed"]


def test_what_a_side_knows_to_be_futile_is_warned_of():
    begin(None, RAID, orders("blue"))
    [warning] = airsim.umpire("G", RAID).warnings
    assert (warning["code"], warning["path"]) == ("futile", "orders.sb")
    assert "site already destroyed" in warning["message"]


@pytest.mark.parametrize(
    ("futile", "changes", "code"),
    [
        (order("rebase", airfield="spare"), {"airfields.spare.damage": 6}, "futile"),
        (
            order("escort", flight="ju"),
            {"flights.ju.strength": 0, "flights.ju.grounded": True},
            "futile",
        ),
        (order("patrol", 9, until=2), {"first_turn": 3}, "futile"),
        (order("recon", 9, then=order("strike", site="camp")), {"sites.camp.damage": 3}, "futile"),
        (
            order("escort", flight="ju"),
            {"flights.ju.airfield": "spare", "airfields.spare.damage": 6},
            "never_takes_off",
        ),
    ],
)
def test_every_kind_of_futile_order_is_warned_of(futile, changes, code):
    scenario = theatre(airfields={"spare": {"side": "blue", "hex": at(23)}})
    scenario["flights"]["ju"]["orders"] = [order("recon", 15)]

    def codes(**options):
        found = airsim.check(scenario, orders=orders("blue", bf=futile), side="blue", **options)
        return [one["code"] for one in found.warnings if one["path"].startswith("orders.bf")]

    assert code in codes(overrides=changes)
    assert code not in codes()


def test_the_handouts_say_which_flights_cannot_fly_and_why():
    game = begin(theatre(airfields={"east": {"side": "blue", "hex": at(21), "damage": 6}}))
    template = Path(game.handouts["blue"], "orders.yaml").read_text("utf-8")
    assert re.search("bf: .*cannot fly: its airfield is destroyed", template)
    assert "reach" not in template
    page = Path(game.handouts["blue"], "briefing.html").read_text("utf-8")
    assert "cannot fly: its airfield is destroyed" in page


@pytest.mark.parametrize(
    "sheet", ["id;order;hex;mood\nbf;patrol;D4;bold", "id;order;hex\n#ju;recon;D4\nbf;patrol;D4"]
)
def test_nothing_is_played_on_orders_that_were_read_in_part(sheet):
    begin(None, orders("red"))
    [error] = errors_of(airsim.umpire, "G", write("blue.csv", sheet))
    assert (error.file, "until all of them are read" in error.message) == ("blue.csv", True)
    assert airsim.umpire("G").waiting == ["blue"]
