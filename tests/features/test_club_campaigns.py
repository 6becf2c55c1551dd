"""Handicaps, arrivals, relocation, sites that score once, remembered flak, and a game's end."""

import json
import re
from pathlib import Path

import pytest
from generated import make_campaign
from hypothesis import given, settings
from hypothesis import strategies as st
from sandbox import Played, at, blue, errors_of, order, play, red, site, world, write

import airsim
from airsim.present.plots import style
from airsim.reading.yamlfile import dump_yaml

BOTH = ["red", "blue"]
# With 48 dice, a bomber misses a site of strength 1 once in 2**48 times.
SURE = {"Sure": {"base": "Bomber", "bombs": 24}}
FEW = settings(max_examples=max(2, settings().max_examples // 20))


@pytest.fixture(autouse=True)
def _quick_pictures(monkeypatch):
    monkeypatch.setattr(style, "render", lambda *_: b"")


def days(scenario, *phases, **more):
    write("day.yaml", dump_yaml({"turns": 4} | scenario))
    return {"name": "War", **more, "phases": [{"scenario": "day.yaml"} | one for one in phases]}


def scores(result, side):
    return [phase["metrics"][f"side.{side}.score"] for phase in result.phases]


def of_type(result, number, kind):
    return [e for e in result.phases[number - 1]["events"] if e["type"] == kind]


def begin(campaign, out="game", **more):
    return airsim.umpire(campaign, out=out, seed=1, plots=None, **more)


def call(*orders, folder="game", **more):
    return airsim.umpire(folder, orders, plots=None, **more)


def handout(game, side, name="briefing.html"):
    text = Path(game.handouts[side], name).read_text("utf-8")
    return re.sub("<script.*?</script>", "", text, flags=re.S).replace("&#39;", "'")


def bridge(**keys):
    flights = {"sb": red("Sure", order("strike", site="bridge"))}
    sites = {"bridge": site("blue", "target", 5, strength=1, points=4, **keys)}
    return world(flights, sites=sites, aircraft=SURE, turns=4)


# Handicaps


def test_a_scenarios_handicap_counts_in_each_phase_and_a_campaigns_once():
    campaign = days(bridge() | {"handicap": {"blue": 1.5}}, {}, {}, handicap={"blue": 2, "red": -1})
    played = airsim.campaign(campaign, seed=1)
    assert (scores(played, "red"), scores(played, "blue")) == ([4, 0], [1.5, 1.5])
    assert played.roster["score"] == {"blue": 5, "red": 3}
    assert airsim.campaign(campaign, seed=1, runs=3).metrics["side.blue.win"]["mean"] == 1
    first = airsim.campaign(campaign, seed=1, stop_after=1)
    assert airsim.campaign(campaign, roster=first.roster).roster == played.roster


def test_a_handicap_is_known_to_both_sides_and_a_save_does_not_add_it_again():
    scenario = bridge() | {"handicap": {"blue": 5}}
    game = airsim.Game(scenario, seed=1)
    assert [game.view(side).score for side in BOTH] == [0, 5]
    assert "blue begins with a handicap (points: 5)" in str(game.copy().finish(side="red"))
    rest = airsim.run(airsim.run(scenario, seed=1, stop_after=1).state)
    assert (rest.metrics["side.blue.score"], rest.metrics["side.blue.win"]) == (5, 1)
    briefing = handout(begin(days(scenario, {}, handicap={"red": 2})), "red")
    assert "Handicap for the whole game: red +2." in briefing
    assert "Handicap in this phase: blue +5." in briefing


def test_a_score_that_somebody_wrote_gets_the_handicap_and_a_save_only_what_is_new():
    written = bridge() | {"game": {"score": {"blue": 1}}, "handicap": {"blue": 5}}
    saved = airsim.run(written, seed=1, stop_after=1)
    assert saved.metrics["side.blue.score"] == 6
    raised = airsim.run(saved.state, overrides={"handicap.blue": 7})
    assert raised.metrics["side.blue.score"] == 8
    position = airsim.Game(written, seed=1).view("blue").position
    assert airsim.run(position).metrics["side.blue.score"] == 6


def test_a_handicap_takes_a_sides_russian_name():
    assert airsim.load("raid", overrides={"handicap": {"СССР": 3}}).to_dict()["handicap"] == {
        "soviet": 3
    }


# Sites that score once


@pytest.mark.parametrize(("keys", "points"), [({}, [4, 4, 4]), ({"scores": "once"}, [4, 0, 0])])
def test_a_repaired_site_scores_again_unless_it_scores_once(keys, points):
    campaign = days(bridge(**keys), {}, {}, {}, repairs={"bridge": 1})
    played = airsim.campaign(campaign, seed=1)
    assert scores(played, "red") == points
    assert all(of_type(played, number, "site_destroyed") for number in (1, 2, 3))
    first = airsim.campaign(campaign, seed=1, stop_after=1, save_roster="roster.yaml")
    assert first.roster["sites"]["bridge"].get("scored") == (True if keys else None)
    assert scores(airsim.campaign(campaign, roster="roster.yaml"), "red") == points[1:]


def test_it_scores_once_within_a_phase_and_across_a_save_and_not_for_the_organisers_change():
    game = airsim.Game(bridge(scores="once") | {"turns": 9}, seed=1)
    for damage in 1, 0:
        game.change({"sites": {"bridge": {"damage": damage}}})
    game.step()
    game.change({"sites": {"bridge": {"damage": 0}}})
    game.order("red", {"sb": [order("strike", site="bridge")]})
    assert game.view("red").position.sites["bridge"].points == 0
    resumed = Played(airsim.run(game._position()))
    assert resumed.pick("site_destroyed", "points") == [0]
    assert Played(game.finish()).pick("site_destroyed", "points") == [4, 0]


def test_both_briefings_say_that_the_points_are_given():
    first = begin(days(bridge(scores="once"), {}, {}, repairs={"bridge": 1}))
    assert "4, once" in handout(first, "red")
    second = call(same=BOTH)
    assert all("given already" in handout(second, side) for side in BOTH)


# Arrivals, and what comes every day

NEW = {
    "airfields": {"strip": {"side": "red", "hex": at(3), "hidden": True}},
    "sites": {"mill": site("blue", "target", 6, strength=1, points=2)},
    "flights": {"pe": red("Sure", order("strike", site="mill"), airfield="strip", strength=1)},
}


def test_what_a_phase_adds_stays_and_takes_replacements_only_after_it_has_come():
    campaign = days(bridge(), {}, {"add": NEW}, {}, {"repairs": {"mill": 0}})
    played = airsim.campaign(campaign | {"replacements": {"pe": 1}, "repairs": {"mill": 1}}, seed=1)
    assert scores(played, "red") == [4, 2, 2, 0]
    strengths = [played.metrics[f"phase.{number}.side.red.strength"] for number in (1, 2, 3)]
    assert strengths == [2, 3, 4]
    assert [len(of_type(played, number, "flight_arrived")) for number in (1, 2, 3)] == [0, 1, 0]
    assert [e["site"] for e in of_type(played, 2, "site_arrived")] == ["mill", "strip"]


def test_each_side_is_told_only_of_the_arrivals_that_it_may_know():
    begin(days(bridge(), {}, {"add": NEW}))
    game = call(same=BOTH)
    assert "pe has arrived at strip, with strength 1." in handout(game, "red")
    assert "mill is new at 0605." in handout(game, "blue")
    everything = "".join(one.read_text("utf-8") for one in Path(game.handouts["blue"]).iterdir())
    assert not re.search(r"\bpe\b|\bstrip\b", everything)
    assert call(same=BOTH).score == {"blue": 0, "red": 6}
    assert "pe has arrived" in Path("game/phase-2/log.txt").read_text("utf-8")
    assert airsim.review("game/phase-2", side="red", runs=10, jobs=1)


def test_a_phases_changes_reach_what_was_added_and_come_after_the_campaigns():
    phases = {"add": NEW}, {"set": {"flights.pe.grounded": True, "turns": 2}}
    played = airsim.campaign(days(bridge(), *phases, set={"turns": 1}, repairs={"mill": 1}), seed=1)
    assert [phase["events"][-1]["turn"] for phase in played.phases] == [1, 1]
    assert [phase["metrics"]["flight.pe.sorties"] for phase in played.phases] == [1, 0]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("- {scenario: day, add: {flights: {sb: {aircraft: Po-2, airfield: west}}}}", 3, "'sb'"),
        ("- {scenario: day, add: {flights: {x: {aircraft: Bomber, airfield: wst}}}}", 3, "'west'"),
        ("- {scenario: day, add: {sites: {x: {side: red, kind: flak, hex: Z99}}}}", 3, "is off"),
        ("- {scenario: day, add: {sites: {x: {side: green, kind: flak, hex: B2}}}}", 3, "side"),
        ("- {scenario: day, add: {flight: {}}}", 3, "'flights'"),
        ("- {scenario: day, add: {flights: more.csv}}", 3, "entries by name"),
        ("- {scenario: day, add: more.csv}", 3, "entries here"),
        ("- &a {scenario: day, add: {airfields: {x: {side: red, hex: B2}}}}\n- *a", 3, "adds 'x'"),
        (
            "- {scenario: day, add: {airfields: {x: {side: red, hex: Z2}}}}\n"
            "- {scenario: day, set: {map.columns: 22}}",
            3,
            "stays for the later phases, but in phase 3",
        ),
        ("handicap: {green: 1}", 3, "no side 'green'"),
        ("handicap: {red: lots}", 3, "number"),
        ("replacements: {bs: 1}", 3, "no phase has a flight"),
        ("set: {rules.relocate: perhaps}", 3, "true"),
        ("set: {sites.bridge.scores: twice}", 3, "once"),
        ("set: {sites.bridge.scored: true, sites.bridge.points: 1}", None, "`scores: once`"),
    ],
)  # fmt: skip
def test_a_wrong_value_is_refused_at_its_line(text, line, cause):
    days(bridge())
    error = errors_of(airsim.campaign, write("war.yaml", f"phases:\n- day\n{text}\n"))[0]
    assert cause in error.message
    assert line is None or (error.file, error.line) == ("war.yaml", line)


def test_the_ground_cannot_take_an_id_that_a_later_phase_adds():
    begin(days(bridge(), {}, {"add": NEW}))
    (error,) = errors_of(call, ground={"sites": {"mill": site("red", "flak", 2)}})
    assert (error.path, "later phase" in error.message) == ("sites.mill", True)


@pytest.mark.parametrize(
    ("roster", "path"),
    [
        ({"fired_on": [{"side": "red", "hex": "ZZ99"}]}, "fired_on.0.hex"),
        ({"fired_on": [{"side": "red", "hex": {"a": 1}}]}, "fired_on.0.hex"),
        ({"sightings": {"sb": {"side": "blue"}}}, "sightings.sb"),
        ({"sites": {"bridge": {"scored": False}}}, "sites.bridge.scored"),
    ],
)
def test_a_roster_that_cannot_hold_is_refused(roster, path):
    campaign = days(bridge(scores="once", scored=True), {})
    assert errors_of(airsim.campaign, campaign, roster=roster)[0].path == path


def test_what_can_have_no_effect_is_warned_of():
    last = airsim.campaign(days(bridge(), {}, {"add": NEW}, replacements={"pe": 1}))
    assert [one["code"] for one in last.warnings] == ["never_comes"]
    worthless = airsim.check(bridge(scores="once"), overrides={"sites.bridge.points": 0})
    assert [one["code"] for one in worthless.warnings] == ["nothing_to_score"]


# Relocation


def bombed_out(*phases, **more):
    """Blue's `near` is destroyed in turn 1. From there it is 3 hexes to `mid`, and 16 to `east`."""
    airfields = {
        "near": {"side": "blue", "hex": at(5), "strength": 1},
        "mid": {"side": "blue", "hex": at(8)},
        "ours": {"side": "red", "hex": at(4)},
    }
    flights = {
        "sb": red("Sure", order("strike", site="near")),
        "hs": blue("Truck", order("recon", 9, start=3), airfield="near"),
    }
    return days(world(flights, airfields=airfields, aircraft=SURE, turns=4), *phases, **more)


def test_a_flight_moves_to_its_sides_nearest_working_airfield_only_under_the_rule():
    stays = airsim.campaign(bombed_out({}, {}), seed=1)
    assert stays.metrics["phase.2.flight.hs.sorties"] == 0
    rule = {"rules.relocate": True}
    moves = airsim.campaign(bombed_out({}, {}, {"repairs": {"near": 1}}, set=rule), seed=1)
    homes = [
        [e["airfield"] for e in of_type(moves, n, "take_off") if e["flight"] == "hs"]
        for n in (1, 2, 3)
    ]
    assert homes == [[], ["mid"], ["mid"]]
    assert [len(of_type(moves, number, "new_home")) for number in (1, 2, 3)] == [0, 1, 0]
    repaired = airsim.campaign(bombed_out({}, {"repairs": {"near": 1}}, set=rule), seed=1)
    assert not of_type(repaired, 2, "new_home")


def test_a_briefing_says_who_has_moved_and_who_cannot_fly():
    for out, changes in ("moves", {"rules.relocate": True}), ("stays", {}):
        begin(bombed_out({}, {}, set=changes), out)
    moves, stays = (handout(call(same=BOTH, folder=one), "blue") for one in ("moves", "stays"))
    assert "hs has moved to mid, as its airfield is destroyed." in moves
    assert "cannot fly: its airfield is destroyed" in stays


def test_a_side_with_nothing_to_fly_is_told_so_and_is_still_waited_for():
    begin(bombed_out({}, {}))
    game = call(same=BOTH)
    assert "None of your flights can fly" in handout(game, "blue")
    assert "None of your flights can fly" not in handout(game, "red")
    assert call(same="red").waiting == ["blue"]
    ended = call(Path(game.handouts["blue"], "orders.yaml"))
    assert (ended.phase, ended.warnings) == (None, [])


# Open objectives


def test_an_open_objective_is_known_to_the_enemy_but_not_how_far_it_has_got():
    objectives = {
        "look": {"side": "red", "type": "recon", "hex": at(4), "points": 3, "secret": False},
        "peek": {"side": "red", "type": "recon", "hex": at(3), "points": 1},
        "keep": {"side": "red", "type": "survive", "site": "dump", "points": 2, "secret": False},
        "come": {"side": "red", "type": "arrive", "site": "tanks", "points": 1, "secret": False},
    }
    sites = {
        "dump": site("red", "target", 2, hidden=True),
        "tanks": site("red", "target", 2, route=[at(3)]),
    }
    scenario = world({"po": red("Truck", order("recon", 4))}, sites=sites, objectives=objectives)
    game = airsim.Game(scenario, seed=1)
    game.step()
    view = game.view("blue")
    assert (list(view.position.objectives), game.view("red").score) == (["come", "keep", "look"], 4)
    assert "dump" not in view.sites
    assert not [event for event in view.events if event["type"] == "scored"]
    assert not airsim.check(scenario, side="blue").warnings
    assert "names_hidden_site" in [one["code"] for one in airsim.check(scenario).warnings]
    briefing = handout(begin(scenario), "blue")
    assert re.search("The enemy's open objectives.*recon over 0405.*worth 3", briefing, re.S)
    assert "0305" not in briefing


# Remembered flak


def gauntlet():
    """Each gun covers only its own hex, and has no dice."""
    guns = {f"gun{n}": site("blue", "flak", n, range=0, firepower=0, hidden=True) for n in (3, 7)}
    return world({"po": red("Truck", order("landing", 9))}, sites=guns, turns=4)


def test_a_side_remembers_where_hidden_flak_fired_until_it_finds_that_site():
    game = airsim.Game(gauntlet() | {"turns": 9}, seed=1)
    game.step()
    assert (game.view("red").fired_on, game.view("blue").fired_on) == ([at(3)], [])
    game.step()
    game.change({"sites": {"gun7": None}})  # Nobody tells red of this.
    for one in game, airsim.Game(game._position()):
        assert one.view("red").fired_on == [at(3), at(7)]
        view = one.view("red")
        assert not re.search("gun[37]", json.dumps([view.to_dict(), view.position.to_dict()]))
        one.change({"sites": {"gun3": {"hidden": False}}})
        one.change({"sites": {"gun3": {"hidden": True}}})
        assert one.view("red").fired_on == [at(7)]
    assert not play({}, sites=gauntlet()["sites"]).result.state.get("fired_on")


def test_it_remembers_from_phase_to_phase_in_an_umpired_game():
    begin(days(gauntlet(), {}, {}, {}))
    game = call(same=BOTH)
    assert "Hidden flak has fired at you over: 0305, 0705." in handout(game, "red")
    assert "gun3" not in handout(game, "red", "known.yaml")
    game = call({"side": "red", "orders": {"po": order("recon", at(3, 6))}}, same="blue")
    assert "Hidden flak has fired at you over: 0705." in handout(game, "red")
    with Path("game/roster.yaml").open("a") as roster:
        roster.write("fired_on: [{side: red, hex: B2}]\n")
    assert "over: 0202, 0705." in handout(call(), "red")


def test_a_commander_remembers_across_a_saved_roster():
    flights = gauntlet()["flights"] | {"hs": blue("Truck", order("recon", 11))}
    sites = gauntlet()["sites"] | {"post": site("red", "target", 17)}
    campaign, known = days(gauntlet() | {"flights": flights, "sites": sites}, {}, {}), []

    def commander(view):
        if view.turn == 1:
            known.append((view.fired_on, list(view.last_seen)))

    options = {"commanders": {"red": commander}}
    airsim.campaign(campaign, seed=1, **options)
    airsim.campaign(campaign, seed=1, stop_after=1, save_roster="roster.yaml", **options)
    airsim.campaign(campaign, roster="roster.yaml", **options)
    assert known == [([], []), ([at(3), at(7)], ["hs"])] * 2


# The end


def test_at_the_end_both_sides_are_told_both_scores_and_the_winner():
    assert begin(days(bridge(), {}, handicap={"blue": 1})).winner is None
    game = call(same=BOTH)
    assert (game.winner, game.conceded) == ("red", None)
    for side in BOTH:
        assert "Score: blue 1, red 4. The winner is red." in handout(game, side)


@pytest.mark.parametrize("rounds", [0, 1, 2])
def test_a_side_that_concedes_loses_whatever_the_score_and_that_can_be_taken_back(rounds, cli):
    before = begin(days(bridge(), {}, {}), every=2)
    for _ in range(rounds):
        before = call(same=BOTH)
    ended = cli("umpire", "game", "--concede", "red", "--json").json
    assert (ended["winner"], ended["conceded"], ended["phase"]) == ("blue", "red", None)
    assert ended["score"] == {"blue": 0, "red": 4 if rounds else 0}
    for page in [
        *(Path(one, "briefing.html") for one in ended["handouts"].values()),
        Path("game/report.html"),
    ]:
        assert re.search("red has conceded.*The winner is blue", page.read_text("utf-8"))
    assert "is over" in errors_of(call, same="blue")[0].message
    assert call(undo=True).to_dict() == before.to_dict()
    assert not Path("game/report.html").exists()
    assert not Path("game/handouts/final").exists()


def test_a_concession_is_refused_for_no_such_side_or_beside_orders():
    begin(bridge())
    assert "'red'" in errors_of(call, concede="rad")[0].message
    assert "send nothing" in errors_of(call, concede="red", same="blue")[0].message
    assert call().winner is None


# For campaigns made at random


@FEW
@given(st.integers(0, 10**6))
def test_a_campaign_is_the_same_whole_through_a_roster_and_under_the_umpire(seed):
    campaign = make_campaign(seed, Path.cwd())
    whole = airsim.campaign(campaign, seed=seed)
    first = airsim.campaign(campaign, seed=seed, stop_after=1 + seed % 2)
    assert first.phases + airsim.campaign(campaign, roster=first.roster).phases == whole.phases
    game = airsim.umpire(campaign, out=f"game-{seed}", seed=seed, every=2 * (seed % 2), plots=None)
    while game.phase:
        game = call(same=["a", "b"], folder=game.folder)
    assert game.score == whole.roster["score"]


@FEW
@given(st.integers(0, 10**6))
def test_the_enemys_unseen_arrivals_and_repairs_change_nothing_that_a_side_is_sent(seed):
    plain, sent = make_campaign(seed, Path.cwd()), []
    secret = json.loads(json.dumps(plain))
    added = secret["phases"][1]["add"]
    hex = added["sites"]["gun"]["hex"]
    added["airfields"]["lair"] = {"side": "b", "hex": hex, "hidden": True, "scores": "once"}
    added["flights"]["reserve"] = {"aircraft": "I-16", "airfield": "lair", "strength": 1}
    secret["replacements"] = {"reserve": 1}
    for name, campaign in ("plain", plain), ("secret", secret):
        airsim.umpire(campaign, out=f"{name}-{seed}", seed=seed, plots=None)
        folder = Path(call(same=["a", "b"], folder=f"{name}-{seed}").handouts["a"])
        sent.append({file.name: file.read_bytes() for file in folder.iterdir()})
    assert sent[0] == sent[1]
