"""Nothing of the user's is overwritten, and nothing that was asked for is silently ignored."""

import csv
import os
from pathlib import Path

import pytest
from sandbox import Played, at, blue, errors_of, order, red, site, world, write

import airsim
from airsim.base import files
from airsim.commands import declaration
from airsim.reading.yamlfile import dump_yaml

SHEET = "id,aircraft,airfield,order,hex\na,I-16,west,recon,C5\n"


def codes(result):
    return [warning["code"] for warning in result.warnings]


@pytest.mark.parametrize("name", ["orders.csv", "notes.txt", "other.yaml", "older.yaml"])
def test_a_save_replaces_no_file_but_an_earlier_save_of_the_same_thing(name):
    write("orders.csv", SHEET)
    write("notes.txt", "Bring the dice.")
    write("other.yaml", "name: Drop on hex 331\nflights: {}\n")
    airsim.run("raid", stop_after=1, save_state="older.yaml")
    before = Path(name).read_bytes()
    scenario = world("orders.csv")
    for function, subject, option in (
        (airsim.run, scenario, "save_state"),
        (airsim.campaign, "three-days", "save_roster"),
        (airsim.referee, scenario, "save"),
    ):
        (error,) = errors_of(function, subject, **{option: name})
        assert (error.file, Path(name).read_bytes()) == (name, before)


def test_a_save_replaces_an_earlier_one():
    for turn in (1, 2):
        airsim.run("raid", seed=1, stop_after=turn, save_state="game.yaml")
        airsim.campaign("three-days", seed=1, stop_after=turn, save_roster="roster.yaml")
    assert "first_turn: 3" in Path("game.yaml").read_text("utf-8")
    assert "next_phase: 3" in Path("roster.yaml").read_text("utf-8")


def test_a_save_does_not_replace_the_result_that_it_comes_with():
    errors_of(airsim.run, "recon", out="d", plots=None, save_state="d/log.txt")
    assert Path("d/log.txt").read_text("utf-8").startswith("Find the depot")


def test_a_result_moves_aside_for_files_that_it_did_not_write():
    def play(out):
        return airsim.campaign("three-days", seed=1, out=out, plots=None).folder

    Path("mine/phase-1").mkdir(parents=True)
    write("mine/phase-1/log.txt", "What I saw")
    assert play("mine").parent == Path("mine")
    assert Path("mine/phase-1/log.txt").read_text("utf-8") == "What I saw"
    assert play("d") == play("d") == Path("d")
    for corrected in ("d/roster.yaml", "d/phase-2/log.txt"):
        original = Path(corrected).read_bytes()
        write(corrected, "# corrected by hand")
        assert play("d") != Path("d")
        assert Path(corrected).read_text("utf-8") == "# corrected by hand"
        Path(corrected).write_bytes(original)


@pytest.mark.parametrize(
    ("name", "arguments", "options"),
    [
        ("run", ["hex-331"], {"seed": 1}),
        ("compare", ["recon", "patrol"], {"runs": 2, "tables": ["events"]}),
        ("campaign", ["three-days"], {}),
        ("campaign", ["three-days"], {"runs": 2}),
        ("plan", ["drop-zone"], {"budget": 50}),
        ("interactions", ["hex-331"], {"runs": 2}),
        ("odds", ["I-16 vs SB-2"], {}),
        ("matchups", [], {}),
        ("check", ["hex-331"], {}),
        ("umpire", ["kuban"], {}),
    ],
)
def test_every_name_that_a_command_writes_is_one_that_it_declares(name, arguments, options):
    getattr(airsim, name)(*arguments, out="out", **options)
    written, declared = (
        [one for one in os.listdir("out") if one[0] != "."],
        declaration.find(name).writes,
    )
    assert written
    assert [one for one in written if not files.is_among(one, declared)] == []


def test_results_that_differ_never_share_a_folder():
    def odds(**options):
        return airsim.odds("I-16 vs SB-2", seed=1, out="d", plots=None, **options).folder

    asked = [
        {"method": "sampled", "runs": 50},
        {"method": "sampled", "runs": 10},
        {"budget": 1, "runs": 9},
        {},
    ]
    assert len({odds(**options) for options in asked}) == 4
    assert odds(**asked[0]) == Path("d")


def test_a_tilde_is_the_home_folder(monkeypatch, tmp_path):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    airsim.run("recon", out="~/res", plots=None, save_state="~/game.yaml")
    airsim.run("~/game.yaml")
    assert airsim.replay("~/res") == tmp_path / "home" / "res" / "replay.html"
    assert not Path("~").exists()


def test_csv_for_a_russian_excel(cli):
    cli(
        "batch",
        "hex-331",
        "--runs",
        7,
        "--seed",
        1,
        "--out",
        "plain",
        "--no-plots",
        "--rows",
        "csv",
    )
    cli(
        "batch",
        "hex-331",
        "--runs",
        7,
        "--seed",
        1,
        "--out",
        "ru",
        "--no-plots",
        "--rows",
        "csv",
        "--csv",
        "excel-ru",
        "--lang",
        "ru",
    )

    def rows(path, delimiter):
        return list(csv.reader(Path(path).read_text("utf-8-sig").splitlines(), delimiter=delimiter))

    for plain, russian in zip(
        rows("plain/summary.csv", ","), rows("ru/summary.csv", ";"), strict=True
    ):
        assert russian == [*plain[:2], *(cell.replace(".", ",") for cell in plain[2:5]), *plain[5:]]
    assert rows("ru/runs.csv", ";") == rows("plain/runs.csv", ",")
    assert "--csv excel-ru --lang ru" in Path("ru/report.html").read_text("utf-8")
    assert ";0," in cli("matchups", "--format", "csv", "--csv", "excel-ru").out


def test_flak_with_no_dice_turns_a_flight_back_in_every_run_of_a_batch():
    chain = order("recon", 3, repeat=True, then=order("recon", 12, doctrine={"withdraw_at": 1}))
    scenario = world(
        {"f": red("Bomber", chain, strength=1)},
        sites={"gun": site("blue", "flak", 12, firepower=0)},
    )
    rows = airsim.batch(scenario, runs=3, seed=1).to_arrow().to_pylist()
    assert [row["flight.f.sorties"] for row in rows] == [3] * 3


def test_a_repeating_order_that_was_flown_before_the_save_is_not_called_unflown():
    flights = {
        "f": red("Truck", order("recon", 2, repeat=True)),
        "g": red("Truck", order("recon", 2, turns=6)),
    }
    scenario = world(
        flights, turns=4, airfields={"west": {"side": "red", "hex": at(1), "turnaround": 5}}
    )
    assert Played(airsim.run(airsim.run(scenario, stop_after=2).state)).endings("f") == []


def test_a_circle_that_only_a_draw_makes_is_warned_of_and_its_save_is_read():
    either = {"random": [order("patrol", 5), order("patrol", 5, relieves="b")]}
    flights = {
        "a": red("Fighter", either),
        "b": red("Fighter", order("patrol", 5, relieves="a")),
        "c": red("Truck", order("recon", 20)),
    }
    assert "a -> b -> a" in airsim.check(world(flights)).warnings[0]["message"]
    for seed in range(4):
        saved = airsim.run(world(flights), seed=seed, stop_after=1).state
        assert airsim.run(saved, seed=seed).metrics == airsim.run(world(flights), seed=seed).metrics


def test_check_warns_of_a_destroyed_airfield_an_escort_led_into_flak_and_an_alert_overflown():
    wrecked = {"west": {"side": "red", "hex": at(1), "damage": 6}}
    assert codes(
        airsim.check(world({"a": red("Truck", order("recon", 3))}, airfields=wrecked))
    ) == ["never_takes_off"]

    def escorted(start):
        flights = {
            "a": red("Bomber", order("recon", 14, avoid=["flak"], turns=4)),
            "e": red("Fighter", order("escort", flight="a", avoid=["flak"], start=start)),
        }
        return codes(airsim.check(world(flights, sites={"guns": site("blue", "flak", 7, range=1)})))

    assert escorted(4) == ["follows_through_flak"]

    def alert(radius, **rules):
        flights = {
            "a": red("Truck", order("recon", 13, turns=9)),
            "i": blue("Fighter", order("intercept", 7, radius=radius)),
        }
        return codes(airsim.check(world(flights, rules=rules)))

    assert "alert_overflown" in alert(1)
    assert "alert_overflown" not in alert(2) + alert(1, scramble="instant")


DAY = world(
    {"b": red("Bomber", order("strike", site="tanks"))},
    sites={"tanks": site("blue", "target", 5, strength=12)},
)


def days(*changes, **options):
    write("day.yaml", dump_yaml(DAY))
    write(
        "days.yaml",
        dump_yaml({"phases": [{"scenario": "day.yaml", "set": one} for one in changes]}),
    )
    return airsim.campaign("days.yaml", seed=1, **options)


def test_a_later_phase_is_told_that_the_roster_overrules_it():
    played = days({}, {"flights.b.strength": 1, "sites.tanks.damage": 9})
    assert [(one["code"], one["file"], "roster" in one["message"]) for one in played.warnings] == [
        ("set_by_roster", "days.yaml", True)
    ] * 2
    assert days({"flights.b.strength": 1}, {}).warnings == []


@pytest.mark.parametrize(("second", "sorties"), [({}, 1), ({"sites.tanks.revealed": False}, 0)])
@pytest.mark.parametrize("runs", [None, 2])
def test_a_later_phase_can_hide_a_site_again(second, sorties, runs):
    hidden = {"sites.tanks.hidden": True}
    found = days(
        hidden | {"flights.b.order": order("recon", 5)}, hidden | second, runs=runs
    ).metrics
    flown = found["phase.2.flight.b.sorties"]
    assert (flown["mean"] if runs else flown) == sorties


def test_a_flight_counts_toward_strength_from_its_first_phase():
    both = DAY["flights"] | {"late": red("Fighter")}
    played = days({}, {"flights": both})
    assert [played.metrics[f"phase.{n}.side.red.strength"] for n in (1, 2)] == [2, 4]
    assert "red, starting with strength 2" in str(played)


def test_a_count_in_the_short_form_of_a_fight():
    assert list(airsim.odds("2xI-16 vs SB-2", stages=1).flights) == ["a1", "a2", "b1"]


def test_a_large_fight_is_sampled_only_as_far_as_the_budget_goes(monkeypatch):
    monkeypatch.setattr("airsim.features.odds.solving.BUDGET", 20_000)
    assert 5 < airsim.odds("20xI-16 vs 20xBf-109", seed=1).runs < 50
    assert airsim.odds("20xI-16 vs 20xBf-109", seed=1, runs=60).runs == 60
