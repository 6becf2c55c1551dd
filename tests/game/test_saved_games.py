"""Starting in mid-game, saving a position, and playing at the terminal."""

import io
from pathlib import Path

import pytest
from sandbox import aloft, blue, errors_of, order, play, red

import airsim

SECOND_TURN = {"rolls": {"bf109": {"speed": [2]}, "lagg3": {"speed": [1]}, "i16": {"speed": [1]}}}


@pytest.mark.parametrize(
    "rest_of_the_dice", ["hex-331", SECOND_TURN], ids=["whole file", "the rest"]
)
def test_the_worked_example_stopped_after_turn_1_ends_as_published(rest_of_the_dice):
    first = airsim.run("hex-331", dice="hex-331", stop_after=1, save_state="saved.yaml")
    rest = airsim.run("saved.yaml", dice=rest_of_the_dice)
    assert first.warnings == rest.warnings == []
    assert rest.metrics == airsim.run("hex-331", dice="hex-331").metrics
    rolls = [
        (e["turn"], e["owner"], e["result"], e["from_table"])
        for e in rest.events
        if e["type"] == "roll"
    ]
    assert rolls == [(2, "bf109", 2, True), (2, "lagg3", 1, True), (2, "i16", 1, True)]


def test_a_saved_game_is_readable_and_its_orders_can_be_changed():
    airsim.run("hex-331", dice="hex-331", stop_after=1, save_state="saved.yaml")
    text = Path("saved.yaml").read_text("utf-8")
    assert "first_turn: 2\n" in text
    assert 'order: {type: landing, hex: "331", points: 4}\n' in text
    changed = airsim.compare(
        "saved.yaml", variants={"far": {"flights.li2.order.hex": "0101"}}, runs=50, seed=1
    )
    assert changed.metrics["flight.lagg3.lost"]["mean"] >= 1


def test_saving_never_overwrites_the_scenario():
    path = airsim.new("hex-331", out="mine.yaml")
    assert (
        "overwrite" in errors_of(airsim.run, path, stop_after=1, save_state="mine.yaml")[0].message
    )


def test_a_game_from_the_table_counts_on_from_its_record():
    flights = {
        "r": red(
            "Truck", order("recon", 9, turns=3, points=1), state=aloft(9, turns_flown=5, progress=2)
        ),
        "b": blue("Truck", order("recon", 20), state={"ready": 8}, strength=1, record={"lost": 1}),
    }
    played = play(flights, first_turn=5, game={"score": {"red": 4}})
    assert played.endings("r") == [(5, "completed", None)]
    assert played.landings("r") == [(7, "returned")]
    assert played.turns("take_off", "b") == [8]
    assert (played.metrics["side.red.score"], played.metrics["side.blue.lost"]) == (5, 1)


@pytest.mark.parametrize(
    ("state", "key"),
    [
        ({"progress": 2}, "progress"),
        (aloft(5, turns_flown=8), "turns_flown"),
        (aloft(5, ready=3), "ready"),
        (aloft(5, fight=1), "fight"),
        (aloft(5, target="b"), "target"),
        (aloft(5, waypoints_passed=1), "waypoints_passed"),
        (aloft(5, leg=1), "leg"),
        (aloft(5, quarry="b"), "quarry"),
    ],
)
def test_a_position_that_cannot_be_is_refused(state, key):
    errors = errors_of(
        play, {"r": red("Truck", order("recon", 9), state=state), "b": blue("Truck")}
    )
    assert {error.path for error in errors} == {f"flights.r.state.{key}"}


@pytest.mark.parametrize("combat", ["pool", "d10"])
@pytest.mark.parametrize("seed", range(4))
def test_a_refereed_game_with_every_default_is_the_ordinary_run(combat, seed):
    game = airsim.referee(
        "hex-331", humans=["none"], table_dice=True, seed=seed, overrides={"rules.combat": combat}
    )
    while game.question():
        game.answer(None)
    assert (
        game.finish().metrics
        == airsim.run("hex-331", seed=seed, overrides={"rules.combat": combat}).metrics
    )


@pytest.mark.parametrize("combat", ["pool", "d10"])
def test_the_dice_file_of_a_refereed_game_replays_it_under_any_seed(combat):
    rules = {"rules.combat": combat}
    game = airsim.referee("hex-331", seed=4, save="game.dice.yaml", overrides=rules)
    told = game.news()
    while question := game.question():
        game.answer(len(question.options) if "target" in question.text else None)
        told += game.news()
    again = airsim.run("hex-331", dice="game.dice.yaml", seed=99, overrides=rules)
    assert again.warnings == []
    assert again.metrics == game.finish().metrics
    assert all(
        line.text.replace("*", "") in str(again).replace("*", "")
        for line in told
        if "fortitude" not in line.text
    )


def test_the_odds_shown_are_those_of_the_calculator():
    game = airsim.referee(
        "turn-five", humans="soviet", seed=1, overrides={"flights.il2.state.hex": "340"}
    )
    fight = {
        "lagg3": {"side": "s", "aircraft": "LaGG-3", "strength": 1},
        "bf109": {"side": "g", "aircraft": "Bf-109", "target": "lagg3"},
    }
    for odds, command in zip(game.question().odds, ("attack", "withdraw"), strict=True):
        exact = airsim.odds({"flights": fight}, overrides={"flights.lagg3.command": command})
        assert odds.startswith(f"destroyed {exact.flights['lagg3']['destroyed']:.1%},")


def test_the_terminal_takes_rolls_undoes_and_saves_an_unfinished_game(cli, monkeypatch):
    typed = ["u", "99", "1", "u", "6", "3", "5", "0", "attack", "li2", "q"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(typed) + "\n"))
    done = cli("referee", "hex-331", "--human", "german", "--table-dice", "--save", "my.dice.yaml")
    assert done.status == 0
    for said in (
        "nothing to undo",
        "from 0 to 9",
        "Undone",
        "bf109 6/9*",
        "bf109 targets li2",
        "not finished",
    ):
        assert said in done.out
    assert "bf109 targets li2" in cli("run", "hex-331", "--dice", "my.dice.yaml", "--no-plots").out


def session(game, answers):
    """Give up to that many answers, each fixed by its question alone."""
    for _ in range(answers):
        if question := game.question():
            options = len(question.options)
            game.answer(options if "target" in question.text else None)
    return game.finish()


@pytest.mark.parametrize("combat", ["pool", "d10"])
@pytest.mark.parametrize(("table_dice", "answers"), [(False, 5), (True, 2), (True, 14)])
def test_a_game_left_and_taken_up_again_is_the_same_game(combat, table_dice, answers):
    settings = {"table_dice": table_dice, "overrides": {"rules.combat": combat}}
    whole = session(airsim.referee("hex-331", seed=4, **settings), 999)
    session(airsim.referee("hex-331", seed=4, save="game.yaml", **settings), answers)
    rest = session(airsim.referee("hex-331", dice="game.yaml", save="game.yaml", **settings), 999)
    assert (rest.dice, rest.metrics) == (whole.dice, whole.metrics)


def test_the_printed_command_goes_on_with_the_commands_given(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("withdraw\nq\n"))
    first = cli("referee", "turn-five", "--human", "soviet", "--seed", 1, "--save", "my.yaml")
    command = "referee turn-five --dice my.yaml --save my.yaml --human soviet"
    assert f"airsim {command}\n" in first.out
    saved = Path("my.yaml").read_text("utf-8")
    again = cli(*command.split())
    assert "is told to: withdraw" in again.out
    assert Path("my.yaml").read_text("utf-8") == saved


def test_a_new_game_never_wipes_out_a_saved_one():
    session(airsim.referee("hex-331", seed=4, save="game.yaml"), 5)
    saved = Path("game.yaml").read_bytes()
    assert "--dice" in errors_of(airsim.referee, "hex-331", save="game.yaml")[0].message
    other = {"dice": "game.yaml", "save": "game.yaml", "overrides": {"rules.combat": "d10"}}
    assert "left over" in errors_of(airsim.referee, "hex-331", **other)[0].message
    assert Path("game.yaml").read_bytes() == saved
