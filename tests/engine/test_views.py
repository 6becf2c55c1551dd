"""What a side is told: all that it saw, and nothing else."""

import copy
import json
import os
import random
from collections import defaultdict
from itertools import groupby

import pytest
from fogged import field, flight
from generated import make

import airsim
from airsim.base.files import Under
from airsim.engine.views.view import view_of

SEEDS = range(int(os.environ.get("AIRSIM_EXAMPLES", 40)))


def told(scenario, side="soviet", *kinds, **arguments):
    events = airsim.run(scenario, seed=1, side=side, **arguments).events
    return [event for event in events if not kinds or event["type"] in kinds]


def files_in(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize(("post", "first", "last"), [({}, 12, 8), ({"sight": 4}, 14, 6)])
def test_an_enemy_is_in_sight_while_it_is_within_a_posts_range(post, first, last):
    scenario = field(
        sites={"post": {"side": "soviet", "kind": "target", "hex": "1003"} | post},
        flights={"ju": flight("Ju-52", "west", type="landing", hex="0503")},
        turns=4,
    )
    sighted, lost = told(scenario, "soviet", "sighted", "lost_sight")
    assert (sighted["flight"], sighted["hex"][0], sighted["strength"]) == ("ju", first, 4)
    assert (lost["type"], lost["hex"][0]) == ("lost_sight", last)


def test_a_modifier_changes_how_far_a_flight_sees():
    scenario = field(
        flights={
            "po": flight("Po-2", "east", type="recon", hex="0703", turns=4),
            "ju": flight("Ju-52", "west", type="landing", hex="1103"),
        }
    )
    assert not told(scenario, "soviet", "sighted")
    keen = scenario | {"modifiers": [{"when": {"order": "recon"}, "add": {"sight": 2}}]}
    assert [event["hex"][0] for event in told(keen, "soviet", "sighted")] == [11]


def test_hidden_flak_fires_from_nowhere_until_it_is_revealed(tmp_path):
    scenario = field(
        sites={"wasps": {"side": "german", "kind": "flak", "hex": "0703", "hidden": True}},
        flights={"po": flight("Po-2", "east", type="landing", hex="0603")},
    )
    result = airsim.run(scenario, seed=1, side="soviet", out=tmp_path, plots="svg")
    assert {e["site"] for e in result.events if e["type"] == "flak"} == {None}
    assert "Hidden flak fires at po over 05" in str(result)
    assert not [name for name, data in files_in(tmp_path).items() if b"wasps" in data]
    telling = scenario | {"rules": {"flak_reveals": True}}
    assert {event["site"] for event in told(telling, "soviet", "flak", "revealed")} == {"wasps"}
    assert not told(telling, "german", "revealed")


def test_aircraft_bombed_on_the_ground_score_and_stay_unnamed():
    raid = flight("Ju-88", "west", type="strike", site="east", aim="aircraft")
    scenario = field(flights={"ju": raid, "parked": flight("Po-2", "east")})
    result = airsim.run(scenario, seed=1, side="german", dice={"rolls": {"ju": {"bombs": [6]}}})
    assert result.metrics["side.german.score"] == 2
    assert [e["points"] for e in result.events if e["type"] == "unseen_loss"] == [2]
    assert "parked" not in json.dumps(result.to_dict()) + str(result)


def test_what_a_sides_own_order_names_is_known_by_id_alone(tmp_path):
    scenario = field(
        sites={"dump": {"side": "german", "kind": "target", "hex": "1801", "hidden": True}},
        flights={
            "sb": flight("SB-2", "east", type="strike", site="dump"),
            "i16": flight("I-16", "east", type="intercept", flight="ju"),
            "ju": flight("Ju-52", "west"),
        },
    )
    airsim.run(scenario, seed=1, side="soviet", out=tmp_path)
    known = json.loads((tmp_path / "summary.json").read_text("utf-8"))["scenario"]
    assert known["sightings"] == {"ju": {"side": "german"}}
    assert known["view"]["unlocated"] == ["dump"]
    assert "sites" not in known
    assert airsim.check(known).warnings == []
    assert airsim.run(known, seed=1).metrics["flight.sb.sorties"] == 0


def test_the_side_maps_of_a_large_run_are_true_views(tmp_path):
    patrol = {"type": "patrol", "radius": 1}
    scenario = field(
        sites={"secret": {"side": "german", "kind": "target", "hex": "1501", "hidden": True}},
        flights={
            "i16": flight("I-16", "east", hex="0202", **patrol) | {"count": 7},
            "bf": flight("Bf-109", "west", hex="1902", **patrol) | {"count": 6},
        },
    )
    airsim.run(scenario, seed=1, out=tmp_path, plots="svg")
    assert "secret" in (tmp_path / "map-1-german.svg").read_text("utf-8")
    assert "secret" not in (tmp_path / "map-2-soviet.svg").read_text("utf-8")


def test_a_stored_run_gives_the_same_view_and_keeps_its_own_replay(tmp_path):
    airsim.run("raid", seed=3, out=tmp_path / "all", plots=False)
    airsim.run("raid", seed=3, out=tmp_path / "one", plots=False, side="german")
    whole = (tmp_path / "all" / "replay.html").read_bytes()
    page = airsim.replay(tmp_path / "all", side="german")
    assert page.read_bytes() == (tmp_path / "one" / "replay.html").read_bytes()
    assert (tmp_path / "all" / "replay.html").read_bytes() == whole
    assert airsim.replay(tmp_path / "one").read_bytes() == page.read_bytes()
    with pytest.raises(airsim.InputError, match="no view for 'soviet'"):
        airsim.replay(tmp_path / "one", side="soviet")


@pytest.mark.parametrize("table_dice", [False, True])
def test_one_human_is_shown_the_view_and_asked_only_for_rolls_in_it(table_dice):
    scenario = field(
        sites={"nest": {"side": "german", "kind": "flak", "hex": "0701", "hidden": True}},
        flights={
            "i16": flight("I-16", "east", type="patrol", hex="0802"),
            "bf": flight("Bf-109", "west", type="patrol", hex={"random": ["0902", "0903"]}),
            "ghost": flight("Ju-52", "west", type="recon", hex="1901"),
        },
    )
    game, said = airsim.referee(scenario, humans=["soviet"], seed=2, table_dice=table_dice), []
    while True:
        said += [line.text for line in game.news()]
        if (question := game.question()) is None:
            break
        said.append(question.text)
        game.answer(None)
    text = "\n".join([*said, str(game.finish())])
    assert "bf (2 x Bf-109F2) is sighted" in text
    assert "Hidden flak" in text
    assert not [secret for secret in ("ghost", "nest", "Drawn", "west", "seed") if secret in text]


def test_the_referees_odds_do_not_depend_on_the_enemys_doctrine():
    def first_odds(doctrine):
        flights = {
            "i16": flight("I-16", "east", type="patrol", hex="0902"),
            "bf": flight("Bf-109", "west", type="patrol", hex="0902") | {"doctrine": doctrine},
        }
        return airsim.referee(field(flights=flights), side="soviet", seed=1).question().odds

    assert first_odds({}) == first_odds({"withdraw_at": 1}) != ["", ""]


# Properties, against sightings that are worked out here by brute force.


def sightings(scenario, events, side):
    """Each turn, enemy, hex and instant at which the side had that enemy within its sight."""
    distance, at = scenario.board.distance, lambda place: scenario.board.at(*place)
    posts = {
        id: site.hex
        for id, site in scenario.sites.items()
        if site.side == side and site.damage < site.strength
    }
    aloft, quarries, found = {}, {}, set()
    unfound = {(e["turn"], e["flight"]) for e in events if e["type"] == "search" and not e["found"]}

    def look(turn, instant):
        own = {id: hex for id, hex in aloft.items() if scenario.flights[id].side == side}
        for id, hex in aloft.items():
            near = any(distance(hex, eye) <= 2 for eye in [*own.values(), *posts.values()])
            if (
                id not in own
                and (turn, id) not in unfound
                and (near or id in map(quarries.get, own))
            ):
                found.add((turn, id, hex, instant))

    def follow(event):
        kind, id = event["type"], event.get("flight")
        if kind in ("take_off", "pulled_back", "fight_joined"):
            aloft[id] = at(event["hex"])
        if kind == "fight_joined" and scenario.flights[id].side != side:
            found.add((event["turn"], id, aloft[id], event["at"]))
            unfound.discard((event["turn"], id))
        elif kind in ("order_begun", "order_ended"):
            quarries[id] = event.get("quarry")
        elif kind == "site_moved" and event["site"] in posts:
            posts[event["site"]] = at(event["path"][-1])
        elif kind == "site_destroyed":
            posts.pop(event["site"], None)
        gone = event.get("fate") in ("withdrew", "recalled") or kind in ("landed", "turned_back")
        if gone or (kind == "loss" and not event["strength"]):
            aloft.pop(id, None)

    for (turn, moving), run in groupby(events, lambda event: (event["turn"], "at" in event)):
        steps, others = defaultdict(dict), defaultdict(list)
        for event in run:
            if event["type"] == "move":
                for instant, place in zip(event["times"], event["path"][1:], strict=True):
                    steps[instant][event["flight"]] = at(place)
            else:
                others[event.get("at", 0)].append(event)
        for instant in sorted({*steps, *others}):
            if moving:
                look(turn, 0) if instant == min({*steps, *others}) else None
                aloft.update(steps[instant])
                look(turn, instant)
            for event in others[instant]:
                follow(event)
        look(turn, None)
    return found


def shown(scenario, view):
    """Each turn, enemy and hex at which a view has that enemy's counter."""
    now, found = {}, set()
    by_turn = {turn: list(run) for turn, run in groupby(view, lambda event: event["turn"])}
    for turn in range(1, scenario.turns + 1):
        found |= {(turn, id, hex) for id, hex in now.items()}
        for event in by_turn.get(turn, ()):
            kind, id = event["type"], event.get("flight")
            if kind == "sighted" or (kind == "move" and id in now):
                for place in event.get("path") or [event["hex"]]:
                    now[id] = scenario.board.at(*place)
                    found.add((turn, id, now[id]))
            elif kind == "lost_sight" or (kind == "loss" and not event["strength"]):
                now.pop(id, None)
    return found


@pytest.mark.parametrize("seed", SEEDS)
def test_everything_that_a_side_sighted_is_in_its_view(seed):
    scenario = airsim.load(make(seed))
    truth = airsim.run(scenario, seed=seed)
    for side in scenario.sides:
        view = airsim.run(scenario, seed=seed, side=side)
        ids = view_of(scenario, truth.events, side)._numbering
        seen = {
            (turn, ids[id], hex) for turn, id, hex, _ in sightings(scenario, truth.events, side)
        }
        assert seen <= shown(scenario, view.events)
        dice = [
            e | {"owner": ids.get(e["owner"], e["owner"])}
            for e in truth.events
            if e["type"] == "roll" and "fight" in e
        ]
        assert dice == [e for e in view.events if e["type"] == "roll" and "fight" in e]
        assert view.metrics[f"side.{side}.score"] == truth.metrics[f"side.{side}.score"]
        assert str(view)


def with_other_secrets(document, chance):
    """Side b's secrets, changed at random. Some of the changes will be seen."""
    other, hex = copy.deepcopy(document), [chance.randint(1, 6), chance.randint(1, 3)]
    other["description"] = f"Secret plan {chance.random()}"
    other["sites"]["zz-dump"] = {"side": "b", "kind": "target", "hex": hex, "hidden": True}
    other["objectives"] = other.get("objectives", {}) | {
        "zz-goal": {"side": "b", "type": "survive", "site": "zz-dump", "points": chance.random()}
    }
    other["modifiers"] = [
        *other.get("modifiers", []),
        {"when": {"flight": "0-spy"}, "add": {"speed": 1}},
    ]
    order = {"type": "recon", "hex": hex, "start": chance.randint(1, 14), "repeat": True}
    other["flights"] = {"0-spy": {"aircraft": "Po-2", "airfield": "b1", "name": "Spy"}} | other[
        "flights"
    ]
    other["flights"]["0-spy"]["orders"] = [order] * chance.randint(0, 1)
    for entry in other["flights"].values():
        if entry["airfield"].startswith("b") and "doctrine" in entry:
            for order in entry["orders"]:
                order |= {"points": chance.randint(0, 9)} if "type" in order else {}
            if chance.random() < 0.25:
                entry |= chance.choice(
                    [
                        {"orders": []},
                        {"airfield": "b2"},
                        {"doctrine": {"withdraw_after": 6}},
                        {"present": 0.5},
                    ]
                )
    return other


def witnessed(scenario, events):
    """All that touched side a, whatever the view makes of it."""

    def touches(event):
        ids = [event.get(key) for key in ("flight", "owner", "site")]
        pieces = [scenario.flights.get(id) or scenario.sites.get(id) for id in ids]
        return "fight" in event or any(piece and piece.side == "a" for piece in pieces)

    def is_leftover(event):
        if event["type"] == "search" or event.get("kind") == "find":  # The enemy rolls these.
            return True
        return event["type"] == "waiting" or event.get("result") in ("not_flown", "unfinished")

    own = [
        {key: value for key, value in event.items() if key not in ("reason", "airfield")}
        for event in events
        if touches(event) and not is_leftover(event) and event["type"] not in ("move", "modified")
    ]
    seen = defaultdict(list)
    for turn, id, hex, instant in sightings(scenario, events, "a"):
        seen[turn, id, hex] += [] if instant is None else [instant]
    firsts = {key: min(instants, default=None) for key, instants in seen.items()}
    return own, firsts, events[-1]["score"]["a"]


def test_changing_what_a_side_does_not_know_changes_nothing_that_it_is_told(tmp_path):
    compared = 0
    for seed in SEEDS:
        document = make(seed)
        try:
            pair = (
                airsim.load(document),
                airsim.load(with_other_secrets(document, random.Random(seed))),
            )
        except airsim.InputError:
            continue
        first, second = (witnessed(one, airsim.run(one, seed=seed).events) for one in pair)
        if first != second:
            continue
        compared += 1
        outputs = []
        for number, scenario in enumerate(pair):
            out, plots = tmp_path / f"{seed}-{number}", compared <= 1
            run = airsim.run(scenario, seed=seed, side="a", out=out / "run", plots=plots)
            check = airsim.check(scenario, side="a", out=out / "check", plots=plots)
            outputs.append(
                [run.events, run.to_dict(), str(run), check.to_dict(), str(check), files_in(out)]
            )
        assert outputs[0] == outputs[1], seed
    assert compared >= len(SEEDS) / 4


def test_neither_the_seed_nor_the_last_enemy_landing_is_told(tmp_path):
    def outputs(seed, start):
        flights = {
            "po": flight("Po-2", "east", type="recon", hex="0303"),
            "i16": flight("I-16", "east", type="intercept", hex="0103", radius=2),
            "ju": flight("Ju-52", "west", type="recon", hex="1903", start=start),
        }
        home = {"side": "soviet", "type": "survive", "site": "east", "points": 1}
        scenario = field(flights=flights, objectives={"home": home}, turns=9)
        out = tmp_path / str(seed)
        airsim.run(scenario, seed=seed, side="soviet", out=Under(out), plots=False)
        return files_in(out)

    assert outputs(111, 1) == outputs(222, 7)
