"""A review splits a result into what was expected, luck and choices."""

import json
import random
import shutil
import statistics
from pathlib import Path

import pytest
from onpage import HOSTILE
from sandbox import ROOT, aloft, blue, errors_of, order, red, site, world

import airsim
from airsim.features.review import breakdown, moments

STORED = ROOT / "tests" / "stored"
BLUNDER = {"choices": {"lagg3": [{"turn": 1, "stage": 1, "command": "withdraw"}]}}


def review(game, side="red", **options):
    return airsim.review(game, side=side, **{"seed": 1, "runs": 2, "jobs": 1} | options)


def of_kind(result, kind):
    return [moment for moment in result.moments if moment["kind"] == kind]


def within(estimate, value):
    return estimate["low"] <= value <= estimate["high"]


def bombing(**bomber):
    """Four dice, each a hit at even chances."""
    return world(
        {"b": red("Bomber", {"type": "strike", "site": "depot"}, **bomber)},
        sites={"depot": site("blue", "target", 3, strength=9)},
        turns=1,
    )


def duel():
    patrol = order("patrol", 10, radius=2)
    state = aloft(10, fight=1)
    flights = {"r": red("Fighter", patrol, state=state), "b": blue("Fighter", patrol, state=state)}
    return world(flights, turns=1, rules={"stages_per_turn": 3})


def test_one_roll_is_worth_what_the_dice_say():
    dice = {"rolls": {"b": {"bombs": [3]}}}
    done = review(bombing(), dice=dice, metric="site.depot.damage", runs=1000)
    assert (done.result, done.choices, done.goal) == (3, 0, "maximize")
    assert within(done.estimates["expected"], 2)
    assert within(done.estimates["luck"], 1)
    # Of 16 ways, 11 give fewer hits and 4 give as many.
    assert within(done.estimates["percentile"], 100 * 13 / 16)
    assert [moment["swing"]["mean"] for moment in done.moments] == [pytest.approx(done.luck)]
    assert "The dice were kind." in str(done)

    bombed = review(bombing(), "blue", dice=dice, metric="site.depot.damage", runs=1000)
    assert (bombed.luck, bombed.percentile) == (done.luck, pytest.approx(100 - done.percentile))
    assert "The dice were unkind." in str(bombed)


def test_a_draw_is_luck_and_stays_as_it_fell():
    scenario = world({"r": red("Fighter", order("recon", 3, turns=1, points=4), present=0.25)})
    seed = next(n for n in range(99) if airsim.run(scenario, seed=n).metrics["side.red.score"])
    done = review(scenario, seed=seed, runs=400)
    assert within(done.estimates["expected"], 1)
    assert [(m["text"], m["value"]["mean"]) for m in done.moments] == [("Drawn: r is present", 4)]

    later = review(bombing(present=0.5), seed=seed, metric="site.depot.damage", runs=400)
    assert within(later.estimates["expected"], 1)
    assert within(later.moments[0]["value"], 2)


def test_a_game_with_no_chance_has_no_luck():
    done = review(world({"r": red("Fighter", order("recon", 3, turns=1, points=4))}), out="quiet")
    assert (done.expected, done.luck, done.percentile, done.moments) == (4, 0, 50, [])
    assert "The dice made no difference." in str(done)


def test_luck_averages_zero_while_a_bad_habit_does_not():
    """A fighter that always runs gives up the points of its patrol."""
    scenario = duel()
    scenario["flights"]["r"]["orders"] = [order("patrol", 10, radius=2, turns=1, points=3)]
    habit = {"choices": {"r": [{"turn": 1, "stage": 1, "command": "withdraw"}]}}
    scenario = airsim.load(scenario)
    games = [review(scenario, seed=seed, dice=habit) for seed in range(100)]

    def standard_errors(values):
        return statistics.mean(values) / statistics.stdev(values) * len(values) ** 0.5

    assert abs(standard_errors([game.luck for game in games])) < 2.5
    assert abs(standard_errors([game.moments[0]["swing"]["mean"] for game in games])) < 2.5
    assert standard_errors([game.choices for game in games]) < -4


def test_a_plainly_bad_choice_is_found():
    """The LaGG-3 goes home unpursued, and with it the 2 points of its recon."""
    done = review("hex-331", "soviet", dice=BLUNDER, seed=3, runs=60)
    (moment,) = of_kind(done, "choice")
    assert (moment["flight"], moment["chosen"], moment["sure"]) == ("lagg3", "withdraw", True)
    assert moment["swing"]["mean"] == done.own_choices == done.choices < -1.5
    (decision,) = [one for one in done.decisions if not one["by_doctrine"]]
    assert decision["missed"]
    assert decision["best"] != "withdraw"
    assert decision["against_best"]["mean"] <= decision["against_doctrine"]["mean"] < -1.5
    assert "The costliest choice was at 1.1, lagg3: withdraw." in str(done)

    enemy = review("hex-331", "german", dice=BLUNDER, seed=3, runs=60)
    assert (enemy.own_choices, enemy.enemy_choices) == (0, -done.choices)
    assert {one["flight"] for one in enemy.decisions} == {"bf109"}


def test_bad_doctrine_is_found_though_choices_come_to_nothing():
    """It cannot be hurt, and yet its doctrine is to flee."""
    scenario = duel()
    scenario["flights"]["r"] |= {"aircraft": "Tank", "doctrine": {"stance": "flee"}}
    scenario["flights"]["r"]["orders"] = [order("patrol", 10, radius=2, turns=1, points=3)]
    done = review(scenario, runs=40)
    first = done.decisions[0]
    assert (done.choices, first["by_doctrine"], first["best"]) == (0, True, "attack")
    assert first["missed"]


def test_a_difference_within_its_noise_is_called_so():
    done = review("hex-331", "soviet", dice="hex-331", runs=4)
    assert not any(moment["sure"] for moment in done.moments)
    assert not any(decision["missed"] for decision in done.decisions)
    assert ", noise)" in str(done)


@pytest.mark.parametrize("combat", ["pool", "d10"])
def test_the_parts_add_up_in_a_game_of_random_choices(combat, monkeypatch):
    monkeypatch.setattr("airsim.features.referee.questions._QUICK_BUDGET", 1)
    changes, picks = {"rules.combat": combat}, random.Random(5)
    game = airsim.referee("hex-331", seed=4, overrides=changes, out="game")
    while question := game.question():
        game.answer(picks.choice([*question.options, None, None]))
    played = game.finish(plots=None)
    done = review("game", "soviet", runs=6)
    assert done.result == played.metrics["side.soviet.margin"]
    assert done.expected + done.luck + done.choices == pytest.approx(done.result, abs=1e-9)
    assert done.own_choices + done.enemy_choices == pytest.approx(done.choices)
    for kind, total in (("luck", done.luck), ("choice", done.choices)):
        assert of_kind(done, kind)
        assert sum(one["swing"]["mean"] for one in of_kind(done, kind)) == pytest.approx(total)
    assert done.moments[-1]["value"]["mean"] == done.result
    told = [played.events[one["event"]] for one in of_kind(done, "choice")]
    assert [event["flight"] for event in told] == [one["flight"] for one in of_kind(done, "choice")]


def test_a_long_game_is_cut_coarsely_and_loses_no_roll(monkeypatch):
    whole = review("hex-331", "soviet", dice="hex-331", runs=20)
    monkeypatch.setattr(moments, "MOST_CUTS", 6)
    monkeypatch.setattr(moments, "_FIRST_CUTS", 3)
    monkeypatch.setattr(breakdown, "MOST_WEIGHED", 2)
    coarse = review("hex-331", "soviet", dice="hex-331", runs=20)
    assert len(coarse.moments) == 7 < len(whole.moments)
    assert sum(one["rolls"] for one in coarse.moments) == 29
    assert sum(one["swing"]["mean"] for one in coarse.moments) == pytest.approx(whole.luck)
    assert any(one["text"].startswith("Fight 1: ") for one in coarse.moments)
    assert (len(coarse.decisions), coarse.unweighed) == (2, len(whole.decisions) - 2)
    monkeypatch.setattr(breakdown, "MOST_ROLLS", 28)
    assert "too long" in errors_of(review, "hex-331", "soviet", dice="hex-331")[0].message


def test_a_folder_gives_what_its_scenario_gives_on_any_workers():
    airsim.run("hex-331", dice=BLUNDER, seed=3, out="run", plots=None)
    heard = []
    stored = review("run", "soviet", seed=None, jobs=2, progress=lambda *both: heard.append(both))
    assert stored.to_dict() == review("hex-331", "soviet", dice=BLUNDER, seed=3).to_dict()
    assert heard == sorted(heard)
    assert heard[-1][0] == heard[-1][1]


def test_one_persons_refereed_game_is_reviewed_only_beside_its_secrets(monkeypatch):
    monkeypatch.setattr("airsim.features.referee.questions._QUICK_BUDGET", 1)
    games = [
        airsim.referee(duel(), seed=1, out="open", humans=["red"]),
        airsim.referee(duel(), seed=1, out="secret", side="red"),
    ]
    assert "not been played to its end" in errors_of(review, "open")[0].message
    for game in games:
        while game.question():
            game.answer("withdraw")
    assert "airsim review open-secrets" in str(games[0].finish(plots=None))
    games[1].finish(plots=None)
    for folder in "open", "open-secrets", "secret":
        assert [one["chosen"] for one in of_kind(review(folder), "choice")] == ["withdraw"]
    Path("secret-secrets").rename("taken-away")
    assert "only what one side knows" in errors_of(review, "secret")[0].message


def test_a_phase_of_an_umpired_game():
    airsim.umpire("three-days", seed=1, out="war", plots=None)
    assert "not been played" in errors_of(review, "war/phase-1")[0].message
    orders = [{"side": side, "orders": {}} for side in ("soviet", "german")]
    state = airsim.umpire("war", orders, plots=None)
    assert review("war/phase-1", "soviet").result == state.score["soviet"] - state.score["german"]
    assert "phase-1" in errors_of(review, "war")[0].message
    handout = Path(state.handouts["soviet"])
    for secret in (handout, handout / "known.yaml"):
        assert "only what one side knows" in errors_of(review, secret, "soviet")[0].message


@pytest.mark.parametrize("name", ["run", "phase"])
def test_folders_of_the_first_release(name):
    score = json.loads((STORED / name / "events.jsonl").read_text().splitlines()[-1])["score"]
    assert review(STORED / name, "soviet").result == score["soviet"] - score["german"]


def test_refusals(cli):
    airsim.run("hex-331", dice="hex-331", seed=1, out="run", plots=None)
    airsim.run("hex-331", seed=1, stop_after=1, out="stopped", plots=None)
    Path("empty").mkdir()
    events = shutil.copytree("run", Path("edited")) / "events.jsonl"
    events.write_text(events.read_text().replace('"result": 6', '"result": 60'))
    for arguments, cause in (
        (["run", "--side", "sovet"], "soviet"),
        (["run", "--side", "soviet", "--dice", "hex-331"], "--dice: a stored game"),
        (["run", "--side", "soviet", "--metric", "luck"], "has no metric"),
        (["run", "--side", "soviet", "--runs", 1], "from 2 to 100,000"),
        (["stopped", "--side", "soviet"], "not been played to its end"),
        (["empty", "--side", "soviet"], "holds no played game"),
        (["edited", "--side", "soviet"], "do not follow from the stored scenario"),
    ):
        done = cli("review", *arguments)
        assert (done.status, cause in done.err) == (2, True), done.err
    assert not Path("output").exists()


def test_the_report_links_to_the_replay_and_its_curve(cli, visit):
    name = f"flights.lagg3.name={json.dumps(HOSTILE)}"
    done = cli(
        "review", "hex-331", "--dice", "hex-331", "--side", "soviet", "--seed", 1, "--runs", 20,
        "--set", name, "--no-plots", "--out", "told", "--json",
    ).json  # fmt: skip
    largest = max(done["moments"], key=lambda moment: abs(moment["swing"]["mean"]))
    page = visit("told/report.html")
    link = page.locator("td a").first
    assert link.text_content() == largest["text"]
    link.click()
    page.wait_for_selector(".moment[aria-current=true]")
    assert largest["text"].startswith(page.text_content("#caption"))
    assert page.text_content("#swing-now").startswith(f"luck {largest['swing']['mean']:+.2f}")

    assert page.locator(".moment").count() == len(done["moments"])
    page.locator(".moment").last.click()
    assert page.text_content("#caption") == done["moments"][-1]["text"]
    assert page.text_content("#value-now") == "expected margin 6.00"
    page.keyboard.press("Home")
    assert page.text_content("#value-now") == f"expected margin {done['expected']:.2f}"
    assert not visit("told/replay.html", "#side=german").is_visible("#curve")
